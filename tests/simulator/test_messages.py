"""Sending, editing and deleting: formatting, sizes and request encodings."""

import json

import aiohttp
import pytest

from .api_client import build_keyboard, expect_api_error


def get_entity_spans(message):
    return [(entity["type"], entity["offset"], entity["length"]) for entity in message.entities]


@pytest.mark.parametrize(
    ("source", "text", "entities"),
    [
        ("💀 <b>a🌹<i>b</i></b>", "💀 a🌹b", [("bold", 3, 4), ("italic", 6, 1)]),
        ("<u><S>a</S></u><b></b>", "a", [("underline", 0, 1), ("strikethrough", 0, 1)]),
        ("&lt;b&gt; &amp;lt; &#39;&#x41; &nbsp; > &", "<b> &lt; 'A &nbsp; > &", []),
        ("\n <b> a </b>\n", "a", [("bold", 0, 1)]),
        ("<blockquote expandable>a</blockquote>", "a", [("expandable_blockquote", 0, 1)]),
        ("<span class='tg-spoiler'>a</span>", "a", [("spoiler", 0, 1)]),
        ('<a href="javascript:go()">a</a><a href="tg://user?id=7">b</a>', "ab", []),
        ("/a 1/2 <code>/b</code>", "/a 1/2 /b", [("bot_command", 0, 2), ("code", 7, 2)]),
        ("https://example.org/a.", "https://example.org/a.", [("url", 0, 21)]),
    ],
)
async def test_html_is_parsed_to_text_and_entities(bot, group, source, text, entities):
    message = await bot.send_message(group, source)
    assert (message.text, get_entity_spans(message), message.html) == (text, entities, source)


@pytest.mark.parametrize(
    "source",
    [
        "1 < 2",
        "<b>a",
        "a</b>",
        "<b><i>a</b></i>",
        "a<br>",
        "<span>a</span>",
        "<tg-time>a</tg-time>",
    ],
)
async def test_malformed_html_is_rejected(bot, group, source):
    with expect_api_error("400 Bad Request: can't parse entities"):
        await bot.send_message(group, source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("💀@durov -@durov \u2068@durov\u2069", [("mention", "@durov")] * 3),
        ("a@durov é@durov @abc @durové @\u2060durov", []),
        ("@<b>durov</b>", [("mention", "@durov"), ("bold", "durov")]),
        ("(/go@skull_bot) a/b /c/ /d@e", [("bot_command", "/go@skull_bot")]),
        ("#win #победа #1 a#b #a#b", [("hashtag", "#win"), ("hashtag", "#победа")]),
        ("$USD $usd $5 a$USD", [("cashtag", "$USD")]),
        ("t.me/a, (EXAMPLE.COM)", [("url", "t.me/a"), ("url", "EXAMPLE.COM")]),
        ("пример.рф 192.0.2.1", [("url", "пример.рф"), ("url", "192.0.2.1")]),
        ("tg://resolve?domain=a", [("url", "tg://resolve?domain=a")]),
        ("Mr.Smith e.g. 1.5 a.\u2060com end. next", []),
        ("ann.b@example.org", [("email", "ann.b@example.org")]),
        ("+1 (555) 010-0199", [("phone_number", "+1 (555) 010-0199")]),
        ("+12, 1500, 2027-01-07", []),
        ("<code>@durov t.me</code>", [("code", "@durov t.me")]),
    ],
)
async def test_entities_are_detected_without_markup(bot, group, source, expected):
    message = await bot.send_message(group, source)
    encoded = message.text.encode("utf-16-le")
    assert [
        (entity_type, encoded[2 * offset : 2 * (offset + length)].decode("utf-16-le"))
        for entity_type, offset, length in get_entity_spans(message)
    ] == expected


async def test_monospace_command_is_delivered_without_a_command_entity(bot, ann, group):
    ann.say(group, "/endgame", monospace=True)
    (update,) = await bot.get_updates()
    assert update["message"]["entities"] == [{"offset": 0, "length": 8, "type": "code"}]
    message = ann.say(group, "💀 /a /b", entities=[{"type": "code", "offset": 3, "length": 2}])
    assert get_entity_spans(message) == [("code", 3, 2), ("bot_command", 6, 2)]


async def test_effect_requires_a_private_chat_and_a_known_id(bot, ann, group):
    effect_id = "5046509860389126442"
    ann.say(ann.chat, "/start")
    assert (await bot.send_message(ann.chat, message_effect_id=effect_id)).effect == effect_id
    with expect_api_error("can't use message effects"):
        await bot.send_message(group, message_effect_id=effect_id)
    with expect_api_error("EFFECT_ID_INVALID"):
        await bot.send_message(ann.chat, message_effect_id="7")


async def test_edit_message_reply_markup_keeps_the_text(bot, group):
    message = await bot.send_message(group, "<b>Go</b>", ["Pass"])
    address = {"chat_id": group.id, "message_id": message.id}
    await bot.call_method("editMessageReplyMarkup", **address)
    assert (message.html, message.buttons) == ("<b>Go</b>", [])
    with expect_api_error("message is not modified"):
        await bot.call_method("editMessageReplyMarkup", **address)


async def test_message_at_the_size_limits_is_accepted(bot, group):
    rows = [["é" * 32] * 8] * 12 + [["a"] * 4]
    message = await bot.send_message(group, "<b>a</b>" * 100 + "a" * 3996, *rows)
    assert (len(message.text), len(message.entities), len(message.buttons)) == (4096, 100, 100)


@pytest.mark.parametrize(
    ("text", "rows", "reason"),
    [
        ("<b> </b>", [], "message text is empty"),
        pytest.param("a" * 4097, [], "message is too long", id="long"),
        pytest.param("<b>a</b>" * 101, [], "ENTITIES_TOO_LONG", id="entities"),
        ("a", [["a"] * 9], "reply markup is too long"),
        ("a", [["a"]] * 101, "reply markup is too long"),
        ("a", [["é" * 33]], "BUTTON_DATA_INVALID"),
        ("a", [[{"text": "a"}]], "inline keyboard button"),
        ("a", [[" "]], "inline keyboard button"),
        ("a", [[{"text": "a", "url": "javascript:go()"}]], "BUTTON_URL_INVALID"),
        ("a", [[{"text": "a", "callback_data": "a", "style": "pink"}]], "pink"),
    ],
)
async def test_invalid_message_is_rejected(bot, group, text, rows, reason):
    with expect_api_error(f"400 .*{reason}"):
        await bot.send_message(group, text, *rows)
    assert group.messages == []


async def test_unmodified_edit_is_rejected(bot, group):
    message = await bot.send_message(group, "<b>Round 1</b>", ["Pass"])
    with expect_api_error("message is not modified"):
        await bot.edit_message(message, "<strong>Round 1</strong> ", ["Pass"])
    await bot.edit_message(message, "<b>Round 1</b>")
    assert message.buttons == []
    assert message.edited_at > message.sent_at


async def test_edit_and_delete_check_sender_age_and_existence(bot, ann, group):
    user_message, old, deleted = (
        ann.say(group, "Hi"),
        await bot.send_message(group),
        await bot.send_message(group),
    )
    old.date -= 49 * 3600
    deleted.delete()
    with expect_api_error("message can't be edited"):
        await bot.edit_message(user_message, "Bye")
    with expect_api_error("message to edit not found"):
        await bot.edit_message(deleted, "Bye")
    with expect_api_error("message to delete not found"):
        await bot.delete_message(deleted)
    with expect_api_error("message to be replied not found"):
        await bot.send_message(group, reply_parameters={"message_id": deleted.id})
    for message in user_message, old:
        with expect_api_error("message can't be deleted"):
            await bot.delete_message(message)
    await bot.edit_message(old, "Still editable")
    assert [message.text for message in group.messages] == ["Hi", "Still editable"]


async def test_a_button_is_found_with_or_without_its_emoji(bot, group):
    message = await bot.send_message(group, "Go", ["🔥 Bid 5", "Discard 🌹", "ℹ️ Rules"])
    assert [message.button(label) for label in ("Bid 5", "Discard 🌹", "Rules")] == message.buttons
    assert message.button("🔥 Bid 5").data == "🔥 Bid 5"
    with pytest.raises(LookupError, match="Discard 🌹"):
        message.button("Bid")


async def test_changes_notify_listeners_and_waiters(sim, bot, group):
    changes = []
    sim.listen(lambda change, message: changes.append((change, message.text)))
    changed = group.changed()
    message = await bot.send_message(group, "One")
    assert await changed is await group.until(lambda: group.last) is message
    await bot.edit_message(message, "Two")
    await bot.delete_message(message)
    assert changes == [("new", "One"), ("edited", "Two"), ("deleted", "Two")]


@pytest.mark.parametrize("encoding", ["query", "form", "multipart"])
async def test_all_request_encodings_are_parsed(bot, http, group, encoding):
    fields = {"chat_id": str(group.id), "text": "123", "disable_notification": "true"}
    fields["reply_markup"] = json.dumps(build_keyboard(["🌹"]))
    body = aiohttp.FormData(fields, default_to_multipart=encoding == "multipart")
    request = {"params": fields} if encoding == "query" else {"data": body}
    await http.post(f"{bot.base_url}/sendMessage", **request)
    assert (group.last.text, group.last.silent, group.last.buttons[0].data) == ("123", True, "🌹")


async def test_invalid_request_returns_an_error_object(sim, bot, http, group):
    with expect_api_error("404 Not Found"):
        await bot.call_method("sendSkull")
    with expect_api_error("400 .*chat_id"):
        await bot.call_method("sendMessage", text="Hi")
    with expect_api_error("400 .*can't parse parameters"):
        await bot.call_method("sendMessage", chat_id=group.id, text="Hi", reply_markup="{")
    with expect_api_error("unsupported parse_mode"):
        await bot.call_method("sendMessage", chat_id=group.id, text="Hi", parse_mode="Markdown")
    reply = await (await http.get(f"{sim.url}/bot1:wrong/getMe")).json()
    assert reply == {"ok": False, "error_code": 401, "description": "Unauthorized"}


async def test_answer_url_is_opened_only_without_text(sim, bot, ann, group):
    message, url = await bot.send_message(group), f"t.me/{sim.username}?start=seat"
    with_text, without_text = ann.tap(message, "data"), ann.tap(message, "data")
    await bot.answer_tap(with_text.id, text="In", url=url)
    await bot.answer_tap(without_text.id, url=url)
    assert (with_text.text, with_text.url, with_text.requested_url) == ("In", None, url)
    assert ann.open_link(without_text.url).text == "/start seat"


async def test_tap_can_be_answered_once_before_it_expires(sim, bot, ann, group):
    message = await bot.send_message(group, "Go", ["Join"])
    tap, expired_tap = ann.tap(message, message.button("Join")), ann.tap(message, "invented")
    with expect_api_error("MESSAGE_TOO_LONG"):
        await bot.answer_tap(tap.id, text="a" * 201)
    with expect_api_error("URL_INVALID"):
        await bot.answer_tap(tap.id, url=f"https://t.me/{sim.username}?start=no.dots")
    await bot.answer_tap(tap.id, text="In", show_alert=True)
    answer = await tap
    assert (answer.text, answer.alert) == ("In", True)
    expired_tap.expire()
    for closed_tap in tap, expired_tap:
        with expect_api_error("query is too old"):
            await bot.answer_tap(closed_tap.id)
