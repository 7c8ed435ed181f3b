"""Uploads and the bot's profile, through python-telegram-bot's typed methods."""

import pytest
import telegram
from telegram.error import BadRequest

from .conformance import list_schema_violations
from .images import JPEG, build_png


@pytest.fixture
async def client(sim):
    async with telegram.Bot(sim.token, base_url=f"{sim.url}/bot") as bot:
        yield bot


async def test_photo_is_uploaded_and_reused_by_file_id(sim, client, group):
    data = build_png(800, 600) + bytes(2**21)
    sent = await client.send_photo(group.id, data, caption="<b>Won</b>", parse_mode="HTML")
    assert (sent.caption, sent.text, sent.photo[-1].width) == ("Won", None, 800)
    await client.send_photo(group.id, sent.photo[-1].file_id)
    assert [message.photo.data == data for message in group.messages] == [True, True]
    assert list_schema_violations(sim.calls) == []
    with pytest.raises(BadRequest, match="no text in the message"):
        await sent.edit_text("Lost")


@pytest.mark.parametrize(
    ("photo", "caption", "expected"),
    [
        (b"text", None, "image_process_failed"),
        (JPEG[:12], None, "image_process_failed"),
        (build_png(9000, 1001), None, "photo_invalid_dimensions"),
        (build_png(21, 1), None, "photo_invalid_dimensions"),
        ("unknown_id", None, "wrong file identifier"),
        pytest.param(JPEG, "a" * 1025, "caption is too long", id="caption"),
    ],
)
async def test_invalid_photo_is_rejected(client, group, photo, caption, expected):
    with pytest.raises(BadRequest, match=f"(?i){expected}"):
        await client.send_photo(group.id, photo, caption)


async def test_profile_photo_must_be_a_jpeg_upload(sim, client):
    with pytest.raises(BadRequest, match=r"(?i)photo_ext_invalid"):
        await client.set_my_profile_photo(telegram.InputProfilePhotoStatic(build_png(640, 640)))
    assert (await client.get_user_profile_photos(client.id)).total_count == 0
    await client.set_my_profile_photo(telegram.InputProfilePhotoStatic(JPEG))
    ((size,),) = (await client.get_user_profile_photos(client.id)).photos
    assert (size.width, size.height, sim.profile.photos[0].data) == (640, 480, JPEG)
    assert list_schema_violations(sim.calls) == []


@pytest.mark.parametrize(
    ("field", "max_length"), [("name", 64), ("description", 512), ("short_description", 120)]
)
async def test_profile_text_is_stored_by_language(client, field, max_length):
    set_text, get_text = getattr(client, f"set_my_{field}"), getattr(client, f"get_my_{field}")
    await set_text("a" * max_length)
    await set_text("Schädel", language_code="de")
    assert (await get_text())[field] == "a" * max_length
    assert (await get_text(language_code="de"))[field] == "Schädel"
    with pytest.raises(BadRequest):
        await set_text("a" * (max_length + 1))


async def test_menu_button_of_a_private_chat_overrides_the_default(client, ann, group):
    ann.say(ann.chat, "/start")
    button = telegram.MenuButtonWebApp("Play", telegram.WebAppInfo("https://example.org/app/"))
    await client.set_chat_menu_button(menu_button=button)
    assert await client.get_chat_menu_button() == button
    assert ann.get_menu_button().web_app_url == "https://example.org/app/"
    await client.set_chat_menu_button(ann.id, telegram.MenuButtonCommands())
    assert (await client.get_chat_menu_button(ann.id)).type == "commands"
    await client.set_chat_menu_button(ann.id)
    assert await client.get_chat_menu_button(ann.id) == button
    with pytest.raises(BadRequest, match="chat_id"):
        await client.set_chat_menu_button(group.id, button)
