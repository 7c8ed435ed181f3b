"""Groups that the bot cannot write to."""

import pytest

from tests.harness import get_bot_messages, get_move_buttons, wait_for_message, wait_until
from tests.support.inspection import get_table_id, load_running_timers, load_stored_table


def create_forum_harness(harness):
    forum = harness.sim.add_group("Forum", forum=True)
    return harness.add_group(group=forum, topic=forum.open_topic("Games"))


@pytest.mark.parametrize("restriction", ["removed", "muted", "topic closed", "permissions"])
async def test_game_continues_in_private_and_board_recovers(harness, restriction):
    harness = create_forum_harness(harness)
    forum = harness.group
    block, unblock = {
        "removed": (forum.remove_bot, forum.add_bot),
        "muted": (forum.mute_bot, forum.unmute_bot),
        "topic closed": (
            lambda: forum.close_topic(harness.topic),
            lambda: forum.reopen_topic(harness.topic),
        ),
        # Neither change produces an update, so only a probe finds the recovery.
        "permissions": (
            lambda: forum.set_default_permissions(can_send_messages=False),
            lambda: forum.set_default_permissions(can_send_messages=True),
        ),
    }[restriction]
    ann, bo, cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.wait_until_idle()
    block()
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    for player, label in ((ann, "Bid 1"), (bo, "Pass"), (cy, "Pass"), (ann, "Flower")):
        await player.make_move(label)
    panel = await wait_for_message(bo.chat, "I cannot write in the group")
    assert not any(button.url for button in panel.buttons)
    assert sum(c.chat_id == forum.id and c.status != 200 for c in harness.sim.calls) <= 4

    unblock()
    harness.clock.advance(20)
    await harness.wait_for_board_text("Round 2")
    await wait_until(lambda: "Ann makes it" in harness.boards[-2].text)  # a repost deletes later
    await wait_until(lambda: "cannot write" not in bo.panel.text)


async def test_table_waits_for_player_whom_no_chat_reaches(harness):
    harness = create_forum_harness(harness)
    ann, bo, cy = await harness.start_game(
        "Ann", "Bo", await harness.add_player("Cy", started=False)
    )
    await wait_until(lambda: 2 in load_running_timers(harness))
    harness.group.close_topic(harness.topic)
    await harness.place_tiles([ann, bo], "Flower", "Flower")
    await wait_for_message(ann.chat, "waits for anyone")
    await wait_until(lambda: 2 not in load_running_timers(harness))

    harness.group.reopen_topic(harness.topic)
    await wait_until(lambda: 2 in load_running_timers(harness))
    assert "You placed" in (await cy.tap_board("Flower")).text


async def test_game_abandoned_after_bot_is_removed_has_no_result(harness):
    ann, *_ = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.wait_until_idle()
    harness.group.remove_bot()
    await harness.modify_table(lambda table: setattr(table, "default_turn_seconds", 0.1))
    await wait_for_message(ann.chat, "Paused")
    old_table_id = get_table_id(harness)

    harness.group.add_bot()
    ann.say(f"/newgame@{harness.sim.username}")
    await wait_until(lambda: any("Who is in" in m.text for m in get_bot_messages(harness.group)))
    await wait_until(lambda: f"table:{old_table_id}" not in harness.redis.keys())
    assert [(await harness.load_record(player)).game_count for player in players] == [0, 0, 0]


async def test_host_is_told_in_private_when_lobby_cannot_be_posted(harness):
    ann = await harness.add_player("Ann")
    harness.group.mute_bot()
    ann.say("/newgame")
    notice = await wait_for_message(ann.chat, "I cannot write in the group")
    ann.say("/newgame")
    await harness.wait_until_idle()
    assert not any("already open" in message.text for message in ann.chat.messages)

    harness.group.unmute_bot()
    await harness.wait_for_board_text("Who is in")
    await wait_until(lambda: notice.deleted and not load_stored_table(harness).is_chat_blocked)


async def test_unknown_400_does_not_disable_a_panel(harness):
    ann, bo, _cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    await harness.wait_until_idle()
    harness.sim.faults.fail(chat=bo.chat, status=400, description="INVENTED_NEXT_YEAR")
    await ann.make_move("Bid 1")
    assert "You passed" in (await bo.make_move("Pass")).text


async def test_board_that_cannot_be_edited_is_replaced(harness):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    await harness.wait_until_idle()
    board = harness.board
    harness.sim.faults.fail(
        "editMessageText",
        harness.group,
        status=400,
        description="EDIT_MESSAGE_TEMP_RESTRICTED",
        times=1000,
    )
    await ann.make_move("Flower")
    await harness.wait_for_board_text("Ann 🟫")
    await wait_until(lambda: board.deleted)


async def test_requested_probe_of_a_blocked_group_backs_off_after_a_502(harness):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    await harness.wait_until_idle()
    harness.group.mute_bot()
    await ann.make_move("Flower")
    await wait_for_message(ann.chat, "I cannot write in the group")
    harness.sim.faults.fail(chat=harness.group, status=502, times=20)
    ann.say("/board")
    await wait_until(lambda: any(call.status == 502 for call in harness.sim.calls))
    await harness.wait_until_idle()
    assert sum(call.status == 502 for call in harness.sim.calls) < 10


async def test_duplicate_prompt_is_deleted_once_a_tap_reveals_its_id(harness):
    ann, bo, _cy = await harness.open_lobby("Ann", "Bo", "Cy")
    harness.sim.faults.lose_reply("sendMessage", bo.chat)
    harness.sim.faults.fail("sendMessage", bo.chat, status=502, times=2)
    await ann.tap_board("Start")
    await wait_until(lambda: len([m for m in bo.chat.messages if get_move_buttons(m)]) == 2)
    await wait_until(lambda: 1 in load_running_timers(harness))
    await harness.wait_until_idle()
    duplicate, panel = get_bot_messages(bo.chat)[-2:]
    await bo.tap_button(duplicate, duplicate.button("Flower"))
    await wait_until(lambda: duplicate.deleted and not get_move_buttons(panel))
    assert bo.stack == "🌹" and not panel.deleted
