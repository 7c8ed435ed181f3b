"""Updates as Telegram sends them: privacy mode, entities, threads and absent fields."""

import copy

import pytest

from skullbot.bot import parsing
from tests.harness import get_bot_messages, get_move_buttons, wait_for_message, wait_until
from tests.support.inspection import load_stored_table


def remove_each_field(value):
    """Yield (name, copy of `value` without that field), for each field at any depth."""
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(value, dict):
            yield key, {k: v for k, v in value.items() if k != key}
        if isinstance(child, dict | list):
            for name, reduced in remove_each_field(child):
                result = copy.copy(value)
                result[key] = reduced
                yield f"{key}.{name}", result


async def test_greeting_is_sent_once_and_its_button_opens_a_lobby(harness):
    harness = harness.add_group(group=harness.sim.add_group("New", has_bot=False))
    ann, bo = await harness.add_player("Ann"), await harness.add_player("Bo")
    assert "Win two bets" in ann.panel.text

    ann.user.open_link(ann.panel.button("Add me to a group").url, harness.group)
    await harness.wait_until_idle()

    (greeting,) = get_bot_messages(harness.group)
    assert f"/newgame@{harness.sim.username}" in greeting.text
    for player in (ann, bo):
        await player.tap_button(greeting, greeting.button("New game"))
    assert "Ann" in (await harness.wait_for_board_text("Bo")).text


async def test_bot_greets_each_time_it_is_added(harness):
    for expected_count in (1, 2):
        harness.group.remove_bot()
        harness.group.add_bot()
        await harness.wait_until_idle()
        assert len(get_bot_messages(harness.group)) == expected_count


async def test_new_game_button_opens_the_lobby_in_its_topic(harness):
    forum = harness.sim.add_group("Forum", forum=True)
    harness = harness.add_group(group=forum, topic=forum.open_topic("Games"))
    ann = await harness.add_player("Ann")
    ann.say(f"/start@{harness.sim.username}", topic=harness.topic)
    welcome = await wait_for_message(forum, "pure bluff")

    await ann.tap_button(welcome, welcome.button("New game"))

    assert (await wait_for_message(forum, "Ann")).topic == harness.topic


async def test_only_entities_make_commands_and_service_messages_get_no_reply(harness):
    (ann,) = await harness.open_lobby("Ann")
    harness.group.add_bot(admin=True)
    await harness.wait_until_idle()
    message_count = len(get_bot_messages(ann.chat))
    base = {"message_id": 900, "chat": ann.chat.to_json(), "from": ann.user.to_json()}

    ann.say("/endgame", monospace=True)
    ann.user.allow_write_access()
    harness.sim.push({"message": base | {"invented_next_year": {}}})
    ann.say("/rules", entities=[{"type": "bold", "offset": 0, "length": 6}])

    await wait_for_message(harness.group, "How to play")
    await harness.wait_until_idle()
    assert harness.board.button("Join")
    assert len(get_bot_messages(ann.chat)) == message_count
    harness.sim.push({"message": base | {"sticker": {}}})
    await wait_for_message(ann.chat, "I play by buttons")


@pytest.mark.parametrize("is_nested", [False, True])
async def test_game_in_comments_stays_in_the_thread(harness, is_nested):
    harness = harness.add_group(group=harness.sim.add_group("Comments", supergroup=True))
    ann, post = await harness.add_player("Ann"), harness.group.post_from_channel()
    parent = ann.say("Who is in?", reply_to=post) if is_nested else post

    ann.say("/newgame", reply_to=parent)
    lobby = await wait_for_message(harness.group, "Ann")
    for label in ("Add computer", "Add computer", "Start"):
        await ann.tap_button(lobby, lobby.button(label))
    ann.say("/rules", reply_to=parent)
    await wait_for_message(harness.group, "How to play")
    await harness.play_until_game_over([ann])

    assert {message.thread for message in get_bot_messages(harness.group)} == {post.id}


async def test_no_absent_field_drops_a_command(harness):
    ann = await harness.add_player("Ann", started=False)
    message = ann.say("/rules", reply_to=ann.say("Hello")).to_json()
    for name, reduced in remove_each_field(message):
        if name not in ("chat", "chat.id", "text", "entities", "entities.0.type"):
            parsed = parsing.parse_message({"message": reduced}, None).message
            assert parsed.from_user and parsed.parse_entities().popitem()[1] == "/rules", name


async def test_restricted_admin_lookup_and_membership_update_need_no_rights(
    harness, get_log_events
):
    ann = await harness.add_player("Ann")
    harness.group.add_bot(admin=True)
    harness.group.restrict(ann.user, omit_fields=["can_react_to_messages", "until_date"])
    ann.say("/settings")
    await wait_for_message(harness.group, "Only an admin")
    assert not get_log_events("error")


async def test_tap_without_name_or_language_changes_neither(harness):
    hans = await harness.add_player("Hans", language="de")
    await harness.start_game("Ann", hans, "Cy")
    button = await wait_until(lambda: get_move_buttons(hans.panel)[0])
    query = {"id": "1", "from": {"id": hans.user.id}, "data": button.data}
    message = {"chat": {"id": hans.chat.id}}

    harness.sim.push({"callback_query": query | {"message": message}})

    await wait_until(lambda: load_stored_table(harness).game.players[1].stack)
    seat = load_stored_table(harness).seats[1]
    assert (seat.name, seat.language) == ("Hans", "de")


@pytest.mark.parametrize("command", ["/settings", "/language"])
async def test_anonymous_admin_is_told_how_to_use_a_menu(harness, command):
    ann = await harness.add_player("Ann")
    harness.group.promote(ann.user, anonymous=True)
    ann.say(command)
    menu = await wait_for_message(harness.group, "Remain Anonymous")

    assert "Remain Anonymous" in (await ann.tap_button(menu, menu.buttons[0])).text

    harness.group.promote(ann.user)
    assert "Remain Anonymous" not in (await ann.tap_button(menu, menu.buttons[0])).text
