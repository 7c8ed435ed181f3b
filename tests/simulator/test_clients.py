"""Real client libraries against the simulator."""

import pytest
import telegram
lazy import aiogram
lazy from aiogram import types
lazy from aiogram.client.session.aiohttp import AiohttpSession
lazy from aiogram.client.telegram import TelegramAPIServer

from skullbot.simulator import Call

from .api_client import build_keyboard
from .conformance import find_unknown_fields, list_schema_violations
from .images import JPEG

UPDATE_TYPES = ["message", "edited_message", "callback_query", "my_chat_member", "chat_member"]
HTML_WITH_ALL_ENTITIES = (
    '<b>b</b><i>i</i><u>u</u><s>s</s><code>c</code><pre>p</pre><a href="https://example.org">a</a>'
    '<a href="tg://user?id={}">m</a><tg-spoiler>x</tg-spoiler><blockquote>q</blockquote>'
    '<blockquote expandable>e</blockquote><tg-time unix="1800000000" format="r">t</tg-time> /help'
)


@pytest.fixture
async def client(sim):
    session = AiohttpSession(api=TelegramAPIServer.from_base(sim.url))
    async with aiogram.Bot(sim.token, session) as bot:
        yield bot


@pytest.fixture
async def queued_update_count(sim, bot, ann, group):
    """Queue updates of every type, and return their count."""
    # A later call with the same offset would return only one update.
    await bot.call_method("getUpdates", offset=1, allowed_updates=UPDATE_TYPES)
    bo = sim.add_user("Bo", "pt-br", last_name="Silva", username="bo_silva")
    board = await bot.send_message(group, HTML_WITH_ALL_ENTITIES.format(ann.id), ["Pass"])
    ann.edit(ann.say(group, "/newgame", reply_to=board), "/help")
    ann.tap(board, "Pass")
    ann.tap(board, "Pass", inaccessible=True)
    bo.tap(bo.forward(board, bo.chat), "Pass")
    bo.block()
    bo.unblock()
    group.say_anonymously("/endgame")
    group.say_as_channel("/endgame")
    group.rename("Other group")
    group.mute_bot()
    group.remove_bot()
    group.add_bot(admin=True)
    for change_status in group.join, group.promote, group.demote, group.leave:
        change_status(bo)
    group.restrict(bo)
    bo.allow_write_access()
    supergroup = group.upgrade()
    ann.say(supergroup, "/newgame", reply_to=supergroup.post_from_channel())
    forum = sim.add_group("Forum", [ann], forum=True)
    topic = forum.open_topic("Games")
    ann.say(forum, "/newgame", topic=topic)
    forum.close_topic(topic)
    forum.reopen_topic(topic)
    return len(sim.updates.pending)


async def test_aiogram_parses_every_update_type(client, queued_update_count):
    updates = await client.get_updates()
    assert len(updates) == queued_update_count
    assert {update.event_type for update in updates} == set(UPDATE_TYPES)
    assert list(find_unknown_fields(updates)) == []
    tapped = [type(u.callback_query.message) for u in updates if u.callback_query]
    assert tapped == [types.Message, types.InaccessibleMessage, types.Message]


async def test_python_telegram_bot_parses_every_update_type(sim, queued_update_count):
    async with telegram.Bot(sim.token, base_url=f"{sim.url}/bot") as client:
        updates = await client.get_updates(allowed_updates=UPDATE_TYPES)
    assert len(updates) == queued_update_count
    assert all(update.effective_chat and update.effective_user for update in updates)
    assert list_schema_violations(sim.calls) == []


async def test_aiogram_parses_every_result(sim, client, ann, group):
    bo = sim.add_user("Bo")
    group.promote(bo)
    sent = await client.send_message(
        group.id,
        HTML_WITH_ALL_ENTITIES.format(ann.id),
        parse_mode="HTML",
        reply_markup=build_keyboard([{"text": "Go", "callback_data": "go", "style": "success"}]),
        reply_parameters=types.ReplyParameters(message_id=ann.say(group, "Hi").id),
        link_preview_options=types.LinkPreviewOptions(is_disabled=True),
        disable_notification=True,
    )
    assert len({entity.type for entity in sent.entities}) == 13
    assert group.last.silent
    message_address = {"chat_id": group.id, "message_id": sent.message_id}
    results = [
        sent,
        await client.get_me(),
        await client.set_my_commands([types.BotCommand(command="help", description="Help")]),
        await client.answer_callback_query(ann.tap(group.last, "go").id, "Done", show_alert=True),
        await client.edit_message_text("Edited", **message_address),
        await client.delete_message(**message_address),
        await client.get_chat_member(group.id, sim.bot["id"]),
        await client.get_chat_administrators(group.id),
        await client.delete_webhook(drop_pending_updates=True),
        await client.set_webhook(f"{sim.url}/hook", secret_token="s3cret"),
        await client.get_webhook_info(),
        await client.get_chat(group.id),
        await client.get_my_commands(),
        await client.get_my_name(),
        await client.get_my_description(),
        await client.get_my_short_description(),
        await client.get_chat_menu_button(),
        await client.send_photo(group.id, types.BufferedInputFile(JPEG, "a.jpg"), caption="/help"),
        await client.get_user_profile_photos(ann.id),
    ]
    assert all(results)
    assert [admin.status for admin in results[7]] == ["creator", "administrator"]
    assert list(find_unknown_fields(results)) == []
    assert list_schema_violations(sim.calls) == []


@pytest.mark.parametrize(
    ("method", "params", "expected"),
    [
        ("sendSkull", {}, "unknown method"),
        ("sendMessage", {"chat_id": 1}, "text: Field required"),
        ("sendMessage", {"chat_id": 1, "text": "a", "silent": True}, "unknown field silent"),
        (
            "editMessageText",
            {"text": "a", "reply_markup": build_keyboard([{"text": "a", "colour": "red"}])},
            "unknown field reply_markup.inline_keyboard.colour",
        ),
    ],
)
def test_conformance_check_reports_violations(method, params, expected):
    assert list_schema_violations([Call(method, params, None, 0)]) == [f"{method}: {expected}"]
