"""The page's files, the buttons that open it, and its setting."""

import gzip

import pytest

from skullbot import doctor
from skullbot.config import load_settings
from skullbot.errors import StartupError
from skullbot.miniapp.static_files import STATIC_DIRECTORY
from tests.harness import wait_for_message, wait_until
from tests.miniapp.client import create_miniapp_settings
from tests.support.inspection import get_table_id, send_http_request


async def test_the_panel_and_the_board_open_the_table(harness, clients):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    table_id = get_table_id(harness)
    expected_url = f"http://127.0.0.1:{clients.port}/app/?table={table_id}"
    assert (await wait_until(lambda: ann.panel.button("Open table"))).web_app_url == expected_url

    eve = harness.sim.add_user("Eve")
    eve.open_link(harness.board.button("Open table").url)
    launcher = await wait_for_message(eve.chat, "live table")
    assert launcher.button("Open table").web_app_url == expected_url

    harness.sim.has_main_web_app = True
    await harness.start_bot(**create_miniapp_settings(clients.port))
    await ann.tap("Flower")
    await wait_until(lambda: f"?startapp={table_id}" in harness.board.button("Open table").url)


@pytest.mark.publishes_profile
async def test_the_menu_button_follows_the_setting(harness, clients):
    get_button = harness.sim.profile.get_menu_button
    await wait_until(lambda: get_button().type == "web_app")
    assert get_button().web_app.url == f"http://127.0.0.1:{clients.port}/app/"
    await harness.start_bot(port=clients.port)
    await wait_until(lambda: get_button().type == "commands")
    assert (await send_http_request(clients.port, "/app/"))[0] == 404
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    await wait_until(lambda: ann.panel.button("Flower"))
    assert "Open table" not in [b.label for b in ann.panel.buttons + harness.board.buttons]


async def test_the_page_is_small_and_has_a_strict_policy(harness_without_bot, clients):
    await harness_without_bot.start_bot(port=clients.port, miniapp_url="https://skull.test")
    root, total_bytes = f"http://127.0.0.1:{clients.port}/app", 0
    for path in STATIC_DIRECTORY.rglob("*.*"):
        url = f"{root}/{path.relative_to(STATIC_DIRECTORY)}"
        async with clients.session.get(url, auto_decompress=False) as response:
            total_bytes += len(body := await response.read())
        assert path.suffix == ".html" or gzip.decompress(body) == path.read_bytes()
    assert 10_000 < total_bytes < 70_000  # Telegram's script is extra

    async with clients.session.get(f"{root}?table=abc") as response:
        assert response.url.path_qs == "/app/?table=abc"
        assert 'src="https://telegram.org/js/telegram-web-app.js"' in await response.text()
    policy = response.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy
    assert "wss://skull.test" in policy and "127.0.0.1" not in policy
    cached = {"If-None-Match": response.headers["ETag"]}
    assert (await send_http_request(clients.port, "/app/", headers=cached))[0] == 304
    assert (await send_http_request(clients.port, "/app/..%2Fauth.py"))[0] == 404
    public = {"Host": "skull.test"}
    assert (await send_http_request(clients.port, "/metrics", headers=public))[0] == 404


@pytest.mark.parametrize("url", ["https://skull.test", "https://skull.test/app"])
def test_the_url_is_completed(url):
    settings = load_settings(None, token="1:a", miniapp_url=url)
    assert settings.miniapp_url == "https://skull.test/app/"


@pytest.mark.parametrize(
    "url",
    ["skull.test", "http://skull.test/app/", "http://127.0.0.1/app/", "https://skull.test/?a=1"],
)
def test_an_invalid_url_is_rejected(url):
    with pytest.raises(StartupError, match="SKULLBOT_MINIAPP_URL should"):
        load_settings(None, token="1:a", api_url="https://api.test", miniapp_url=url)


async def test_the_doctor_checks_the_public_url(harness, clients, capsys):
    async def get_report(path):
        url, sim = f"http://127.0.0.1:{clients.port}{path}", harness.sim
        await doctor.run_checks(
            load_settings(
                None, token=sim.token, api_url=sim.url, redis_url=harness.redis.url, miniapp_url=url
            )
        )
        return capsys.readouterr().out

    report = await get_report("/app/")
    assert "ok      Mini App" in report and "Main app: none" in report
    assert "answers 404" in await get_report("/other/")
    await harness.stop_bot()
    assert "PROBLEM Mini App" in await get_report("/app/")
