"""Mini App buttons, initData and write access."""

from urllib.parse import parse_qs, urlsplit

import pytest
lazy from aiogram.utils.web_app import check_webapp_signature, safe_parse_webapp_init_data

from skullbot.simulator.init_data import sign_fields

from .api_client import build_web_app_button, expect_api_error


def test_signature_matches_the_test_vector():
    fields = {
        "user": r'{"id":42,"first_name":"A + \/ é"}',
        "auth_date": "1800000000",
        "chat_instance": "-42",
        "chat_type": "supergroup",
        "signature": "c2ln",
        "start_param": "36359f17ae4b",
    }
    assert sign_fields(fields, "42:TEST").endswith(
        "%22A%20%2B%20%5C%2F%20%C3%A9%22%7D"
        "&hash=0f05d92ab3c55b860f147e67083f0ca341c1d8a12994efe7ffe9a8b8bd9106fb"
    )


async def test_aiogram_validates_init_data(sim, group):
    user = sim.add_user("A + / é&=", "de")
    data = safe_parse_webapp_init_data(sim.token, user.sign_init_data("t1", 1000, chat=group))
    assert (data.user.id, data.user.first_name) == (user.id, user.name)
    assert (data.start_param, data.auth_date.timestamp(), data.chat_type) == ("t1", 1000, "group")
    assert not check_webapp_signature(sim.token, user.sign_init_data(token="1:other"))


async def test_launch_url_keeps_the_query_and_fragment_of_the_app(sim, ann):
    parts = urlsplit(ann.get_launch_url("https://example.org/app/?table=1#view=a"))
    fragment = parse_qs(parts.fragment)
    assert (parts.query, fragment["view"]) == ("table=1", ["a"])
    assert check_webapp_signature(sim.token, fragment["tgWebAppData"][0])


async def test_startapp_link_requires_a_main_web_app(sim, ann):
    link = f"https://t.me/{sim.username}?startapp=t1"
    sim.main_web_app_url = "https://example.org/app/"
    with pytest.raises(ValueError, match="has_main_web_app"):
        ann.get_launch_url(link)
    sim.has_main_web_app = True
    assert ann.get_launch_url(link).startswith("https://example.org/app/?tgWebAppStartParam=t1#")


async def test_write_access_opens_the_private_chat(sim, bot, ann):
    assert "allows_write_to_pm" not in ann.sign_init_data()
    ann.allow_write_access()
    (update,) = await bot.get_updates()
    assert update["message"]["write_access_allowed"] == {"from_request": True}
    assert await bot.send_message(ann.chat)
    assert safe_parse_webapp_init_data(sim.token, ann.sign_init_data()).user.allows_write_to_pm


@pytest.mark.parametrize("url", ["https://example.org/app/?table=1", "http://127.0.0.1:8080/app/"])
async def test_web_app_button_requires_a_private_chat(bot, ann, group, url):
    ann.say(ann.chat, "/start")
    message = await bot.send_message(ann.chat, "Go", [build_web_app_button("Open", url)])
    button = message.button("Open")
    assert button.web_app_url == (await ann.tap(message, button)).url == url
    with expect_api_error("BUTTON_TYPE_INVALID"):
        await bot.send_message(group, "Go", [build_web_app_button("Open", url)])


@pytest.mark.parametrize("url", ["http://example.org/", "tg://app", "https://", ""])
async def test_web_app_button_requires_https(bot, ann, url):
    with expect_api_error("Only HTTPS links are allowed"):
        await bot.send_message(ann.chat, "Go", [build_web_app_button("Open", url)])


async def test_get_me_reports_the_main_web_app(sim, bot):
    assert (await bot.call_method("getMe"))["has_main_web_app"] is False
    sim.has_main_web_app = True
    assert (await bot.call_method("getMe"))["has_main_web_app"] is True
