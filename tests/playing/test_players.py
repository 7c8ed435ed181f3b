"""Unusual names, players who leave, and permissions."""

import re

import pytest

from tests.harness import (
    get_move_buttons,
    restart_with_first_seat_leading,
    wait_for_message,
    wait_until,
)

UNUSUAL_NAMES = [
    "\u3164\u200b", "\u2800", "Ann", "ANN\u200d", "<b>x</b>&", "W" * 64, "\u202eevil", "علي",
    "/endgame", "🏆 t.me/x", "{name}%s", "e" + "\u0301" * 60,
]  # fmt: skip


async def test_unusual_names_become_short_distinct_escaped_labels(harness):
    players = await harness.start_game(*UNUSUAL_NAMES)
    await harness.place_tiles(players, *["Flower"] * 12)
    await players[0].make_move("More…")
    await players[0].make_move("Bid 12")
    await wait_until(lambda: len(get_move_buttons(harness.board)) == 11)
    names = [b.label.removeprefix("Flip ").casefold() for b in get_move_buttons(harness.board)]
    assert len(set(names)) == 11 and all(0 < len(name) <= 14 for name in names)
    text = harness.board.text
    assert "<b>x</b>&" in text and "{name}%s" in text and "\u2068علي\u2069" in text
    assert not re.search("[\u202e\u3164\u2800🏆]|/endgame|t\\.me", text)
    assert {entity["type"] for entity in harness.board.entities} <= {"bold", "date_time"}


async def test_user_is_identified_by_id_not_name(harness):
    ann, _bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    impostor = await harness.add_player("Ann")
    button = await wait_until(lambda: ann.panel.button("Skull"))
    assert "no seat" in (await impostor.tap_button(harness.board, button)).text
    ann.user.name = "Annie"
    await ann.tap("Flower")
    await harness.wait_for_board_text("Annie 🟫")


async def test_forwarded_buttons_and_links_grant_no_access(harness):
    ann, _bo, _cy = await harness.open_lobby("Ann", "Bo", "Cy")
    other_group = harness.add_group()
    eve = await other_group.add_player("Eve")
    for chat in (other_group.group, eve.chat):
        copy = eve.user.forward(harness.board, chat)
        assert "only in the chat" in (await eve.tap_button(copy, copy.button("Join"))).text
    await ann.tap_board("Start")
    eve.user.open_link((await wait_until(lambda: harness.board.button("Private chat"))).url)
    await harness.wait_until_idle()
    assert "Eve" not in harness.board.text
    assert not any("Your hand" in message.text for message in eve.chat.messages)


async def test_each_panel_names_its_group_and_controls_only_its_game(harness):
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    first_panel = await wait_for_message(ann.chat, "The Crown")
    other_group = harness.add_group()
    for player in (ann, bo, cy):
        other_group.group.join(player.user)
    await other_group.start_game(ann, bo, cy)
    await wait_for_message(ann.chat, "The Anchor")
    await ann.tap_button(first_panel, first_panel.button("Skull"))
    await harness.wait_for_board_text("Ann 🟫")
    assert "Ann ●●●●" in other_group.board.text


async def test_players_without_private_chat_play_from_board(harness):
    unstarted_player = await harness.add_player("Cy", started=False)
    ann, bo, cy = await harness.start_game("Ann", "Bo", unstarted_player)
    await cy.tap_board("Skull")
    hand = await cy.tap_board("My hand")
    assert hand.alert and "Your stack: 💀" in hand.text
    await harness.place_tiles([ann, bo], "Flower", "Flower")
    for player, label in ((ann, "Bid 1"), (bo, "Pass")):
        await player.make_move(label)
    await cy.tap_board("Pass")

    await wait_for_message(bo.chat, "Round 2")
    await harness.wait_for_board_text("Round 2")
    await cy.tap_board("Flower")
    bo.user.block()
    assert "You placed" in (await bo.tap_board("Skull")).text
    assert "💀" not in (await harness.wait_for_board_text("Bo 🟫")).text.removeprefix("💀")
    assert sum(call.chat_id == cy.user.id for call in harness.sim.calls) <= 2, (
        "a 403 is retried once a round"
    )

    cy.say("/start", cy.chat)
    await wait_for_message(cy.chat, "Your stack: 🌹")


@pytest.mark.parametrize("cause", ["/leave", "leaving the group"])
@pytest.mark.parametrize("state", ["to move", "high bidder", "must discard"])
async def test_computer_takes_seat_of_departed_player(harness, state, cause):
    ann, bo, cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles(players, "Skull", "Flower", "Flower")
    if state != "to move":
        await ann.make_move("Bid 1" if state == "high bidder" else "Bid 3")
    ann.say("/leave") if cause == "/leave" else harness.group.leave(ann.user)
    await harness.wait_for_board_text("Ann is away")
    assert await harness.play_until_game_over([bo, cy])


async def test_departed_player_can_reclaim_seat(harness):
    ann, bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    bo.say("/leave")
    await harness.wait_for_board_text("Bo 🤖 🟫")
    assert "already at" in (await ann.tap_board("I'm back")).text
    await bo.tap("I'm back")
    await harness.wait_for_board_text("Bo 🟫")


async def test_host_role_transfers_when_host_leaves(harness):
    ann, bo, *_ = await harness.start_game("Ann", "Bo", "Cy", "Di")
    ann.say("/leave")
    bo.say("/endgame")
    assert (await harness.wait_for_board_text("ended")).buttons == []
    await wait_for_message(ann.chat, "ended")


async def test_majority_can_end_table_and_non_player_cannot(harness):
    _ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    (await harness.add_player("Eve")).say("/endgame")
    await wait_for_message(harness.group, "players still in")
    bo.say("/endgame")
    bo.say("/endgame ")
    await wait_for_message(harness.group, "1 of 2")
    assert "ended" not in harness.board.text
    cy.say("/endgame")
    await harness.wait_for_board_text("ended")


async def test_admin_can_end_table_when_get_chat_member_fails(harness):
    await harness.start_game("Ann", "Bo", "Cy")
    harness.sim.faults.fail("getChatMember", status=400, description="CHAT_ADMIN_REQUIRED")
    (await harness.add_player("Boss", admin=True)).say("/endgame")
    await harness.wait_for_board_text("ended")


async def test_anonymous_senders_get_no_seat_and_only_anonymous_admin_ends_table(harness):
    harness.group = harness.group.upgrade()
    for open_table in (harness.group.say_as_channel, harness.group.say_anonymously):
        open_table(f"/newgame@{harness.sim.username}")
        assert "🐺" not in (await harness.wait_for_board_text("3 more players")).text
        harness.group.say_as_channel("/endgame")
        await harness.wait_until_idle()
        assert "ended" not in harness.board.text
        harness.group.say_anonymously("/endgame")
        await harness.wait_for_board_text("ended")


async def test_redelivered_endgame_does_not_end_next_table(harness):
    (ann,) = await harness.open_lobby("Ann")
    endgame = ann.say("/endgame")
    await harness.wait_for_board_text("ended")
    await harness.open_lobby(ann)
    harness.sim.redeliver(endgame)
    await harness.wait_until_idle()
    assert harness.board.button("Join")


async def test_player_who_left_group_must_rejoin_it_to_reclaim_seat(harness):
    ann, _bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    harness.group.leave(ann.user)
    assert "only in the chat" in (await ann.tap("I'm back")).text
    harness.group.join(ann.user)
    assert "Welcome back" in (await ann.tap_board("I'm back")).text


async def test_computers_skip_think_delay_once_all_users_are_eliminated(harness):
    await harness.start_game("Ann", computers=3)
    await harness.stop_bot()
    await harness.modify_table(restart_with_first_seat_leading)
    await harness.eliminate_seat(0)
    await harness.start_bot(think_seconds=600)
    await harness.wait_for_board_text("🏆")


@pytest.mark.parametrize("who_returns", ["departed player", "eliminated player"])
async def test_game_pauses_when_only_eliminated_users_remain(harness, who_returns):
    ann, bo = await harness.start_game("Ann", "Bo", computers=2, first_seat_leads=False)
    await harness.eliminate_seat(0)
    bo.say("/leave")
    await harness.wait_for_board_text("Paused")
    await (bo if who_returns == "departed player" else ann).tap_board("I'm back")
    assert await harness.play_until_game_over([bo])


async def test_leaving_and_returning_does_not_reset_turn_timer(harness):
    ann, *_ = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    await harness.wait_until_idle()
    await harness.start_bot(think_seconds=600)
    countdown = re.search("<tg-time.*?>", harness.board.html)[0]
    harness.clock.advance(1)  # a restarted timer would now show a later deadline
    ann.say("/leave", ann.chat)
    await ann.tap_board("I'm back")
    assert countdown in (await harness.wait_for_board_text("Ann is back")).html


async def test_endgame_in_private_chat_does_not_end_group_game(harness):
    ann, _bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    ann.say("/practice", ann.chat)
    ann.say("/endgame", ann.chat)
    await wait_for_message(ann.chat, "practice game is over")
    ann.say("/endgame", ann.chat)
    await wait_for_message(ann.chat, "No table is open here")
    assert "ended" not in harness.board.text
