"""Chat migrations, topics, restrictions and Bot API faults."""

import pytest

from tests.harness import get_bot_messages, wait_for_message, wait_until


@pytest.mark.parametrize("announced", [True, False])
async def test_table_migrates_with_group_to_supergroup(harness, announced):
    ann, bo = await harness.add_player("Ann", admin=True), await harness.add_player("Bo")
    ann.say("/settings")
    menu = await wait_for_message(harness.group, "Defaults")
    await ann.tap_button(menu, menu.button("5 min"))
    await harness.play_until_game_over(await harness.start_game(ann, bo, "Cy"))

    ann, bo, cy = players = await harness.start_game(ann, bo, "Cy")
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    await ann.make_move("Bid 1")
    await harness.wait_until_idle()
    harness.group = harness.group.upgrade(notify=announced)
    await bo.make_move("Bid 2")
    await harness.wait_for_board_text("Bo bids 2")
    await cy.tap_board("Pass")
    await harness.wait_for_board_text("Cy passes")
    ann.say("/top")
    ann.say("/settings")
    assert "Ann" in (await wait_for_message(harness.group, "The best of")).text
    await wait_for_message(harness.group, "5 min")


async def test_each_topic_has_its_own_table(harness):
    forum = harness.sim.add_group("Forum", forum=True)
    tables = [harness.add_group(group=forum, topic=forum.open_topic(name)) for name in "AB"]
    games = [await table.start_game(f"Host{table.topic}", computers=2) for table in tables]
    for table, (host,) in zip(tables, games, strict=True):
        host.say("/help", topic=table.topic)
        await table.play_until_game_over([host])
    for table, other in zip(tables, tables[::-1], strict=True):
        assert "🏆" in table.board.text and any("/rules" in m.text for m in table.boards)
        assert not any(f"Host{other.topic}" in message.text for message in table.boards)
    assert all(message.topic for message in get_bot_messages(forum))


async def test_panel_keeps_topic_name_after_forum_rename(harness):
    forum = harness.sim.add_group("Forum", forum=True)
    harness = harness.add_group(group=forum, topic=forum.open_topic("<b>Late</b> games"))
    (ann,) = await harness.start_game("Ann", computers=2)
    await wait_for_message(ann.chat, "Forum › <b>Late</b> games")
    forum.rename("Club")
    await harness.wait_until_idle()
    await ann.make_move("Flower")
    await wait_for_message(ann.chat, "Club › <b>Late</b> games")


async def test_reply_thread_in_plain_group_is_not_a_topic(harness):
    ann = await harness.add_player("Ann")
    ann.say("/newgame", reply_to=ann.say("Who is in?"))
    await harness.wait_for_board_text("Ann")
    assert not any("message_thread_id" in call.params for call in harness.sim.calls)


async def test_deleted_board_and_panel_are_each_resent_once(harness):
    ann, bo, _cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    await harness.wait_until_idle()
    harness.board.delete()
    bo.chat.clear()
    await ann.make_move("Bid 1")
    await harness.wait_until_idle()
    (board,), (panel,) = harness.boards, bo.chat.messages
    assert board.button("Pass") and panel.button("Pass")


@pytest.mark.parametrize("fault", ["429", "stall"])
async def test_fault_in_one_group_does_not_delay_other_chats(harness, fault):
    ann, bo, _cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.wait_for_board_text("⏳")
    await harness.wait_until_idle()
    if fault == "429":
        harness.sim.faults.fail(chat=harness.group, retry_after=600)
    else:
        harness.sim.faults.stall(chat=harness.group, seconds=600)
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    await ann.make_move("Bid 1")
    await bo.make_move("Pass")
    await harness.add_group().start_game("Di", computers=2)
    assert "Ann ●●●●" in harness.board.text


async def test_retry_after_of_429_is_respected(harness):
    (ann,) = await harness.open_lobby("Ann")
    harness.sim.faults.fail(chat=harness.group, retry_after=2)
    await ann.tap_board("Add computer")
    await wait_until(lambda: harness.sim.counts["editMessageText", 429])
    ann.say("/help")
    await harness.wait_for_board_text("Axle")
    rejected_call, *later = [
        call for call in harness.sim.calls if call.chat_id == harness.group.id
    ][1:]
    assert (
        rejected_call.status == 429 and min(call.time for call in later) >= rejected_call.time + 2
    )


async def test_panels_show_new_group_title(harness):
    ann, _bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    harness.group.rename("<i>Den</i>")
    await harness.wait_until_idle()
    await ann.make_move("Flower")
    await wait_for_message(ann.chat, "<i>Den</i>")


async def test_final_board_is_sent_after_bot_is_unmuted(harness):
    (ann,) = await harness.start_game("Ann", computers=2)
    previous_final_board = await harness.play_until_game_over([ann])
    ann, bo, cy = players = await harness.start_game(ann, "Bo", "Cy")
    await harness.wait_until_idle()
    harness.group.mute_bot()
    for round_number in (1, 2):
        for player in players:
            await wait_for_message(player.chat, f"Round {round_number}")
            await player.make_move("Flower")
        for player, label in ((ann, "Bid 1"), (bo, "Pass"), (cy, "Pass")):
            await player.make_move(label)
    await wait_for_message(ann.chat, "You win")
    await harness.wait_until_idle()
    harness.group.unmute_bot()
    await wait_until(lambda: harness.board.button("Rematch"))
    await harness.wait_until_idle()
    assert [m for m in harness.boards if "🏆" in m.text] == [previous_final_board, harness.board]


async def test_stalled_admin_lookup_does_not_block_other_groups(harness):
    ann, _bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    eve = await harness.add_group().add_player("Eve")
    harness.sim.faults.stall("getChatMember", seconds=600, times=None)
    for number in range(120):  # more than one poll returns
        eve.say(f"/settings {number}")
    assert "You placed" in (await ann.tap("Flower")).text


async def test_reply_is_retried_after_5xx(harness):
    ann = await harness.add_player("Ann")
    harness.sim.faults.fail("sendMessage", status=502, times=3)
    ann.say("/rules")
    await wait_for_message(harness.group, "How to play")
