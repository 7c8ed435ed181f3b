import asyncio

import pytest

from fsm import Tile
from tests.harness import get_bot_messages, get_move_buttons, wait_for_message, wait_until
from tests.simulator.conformance import list_schema_violations


@pytest.mark.parametrize("seats", [3, 6])
async def test_full_game_sends_bounded_number_of_messages(harness, seats):
    players = await harness.start_game(*(f"P{n}" for n in range(seats)))
    final_board = await harness.play_until_game_over(players, seed=seats)
    await harness.wait_until_idle()
    round_summaries = harness.boards[:-1]
    rounds = sum(round_summary.text.count("· over") for round_summary in round_summaries)
    assert f"It took {rounds} rounds" in final_board.text and len(harness.boards) <= rounds + 2
    assert not any(
        round_summary.buttons or "🏆" in round_summary.text for round_summary in round_summaries
    )
    for player in players:
        _welcome, panel = get_bot_messages(player.chat)
        assert not get_move_buttons(panel) and "🏆" in panel.text
    assert list_schema_violations(harness.sim.calls) == []


async def test_round_summary_lists_flips_in_order_and_persists(harness):
    ann, bo, cy, di = players = await harness.start_game("Ann", "Bo", "Cy", "Di")
    await harness.place_tiles(players, "Flower", "Skull", "Flower", "Flower")
    for player, label in ((ann, "Bid 3"), (bo, "Pass"), (cy, "Pass"), (di, "Pass")):
        await player.make_move(label)
    assert (await ann.make_move("Flip Cy")).text.startswith("🌹 A flower! 1 to go.")
    assert "A skull, from Bo" in (await ann.make_move("Flip Bo")).text
    await bo.tap_board("Take 2")
    await harness.wait_for_board_text("Round 2")
    round_summary = harness.boards[-2]
    assert "1/3 🌹 own tile\n2/3 🌹 from Cy\n3/3 💀 from Bo" in round_summary.text
    assert (
        "So close" in round_summary.text
        and "3 left" in round_summary.text
        and not round_summary.buttons
    )
    assert "You lost a" in (await wait_for_message(ann.chat, "Round 2")).text
    prompt = await wait_for_message(cy.chat, "Last round: Ann lost a tile.")
    assert "You lost" not in prompt.text


async def test_panel_offers_legal_moves_only_on_own_turn(harness):
    ann, bo, _cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles(players, "Skull", "Flower", "Flower")
    await wait_until(lambda: ann.panel.button("Bid 1"))
    assert [b.label for b in get_move_buttons(ann.panel)] == ["Flower", "Bid 1", "Bid 2", "Bid 3"]
    assert "The Crown" in bo.panel.text and bo.stack == "🌹" and not get_move_buttons(bo.panel)


async def test_board_labels_under_the_gun_and_cop(harness):
    ann, bo, cy, _di = players = await harness.start_game("Ann", "Bo", "Cy", "Di")
    await harness.place_tiles(players, *["Flower"] * 4)
    await ann.tap_board("Bid 1")
    await harness.wait_for_board_text("Bo\n🔫 Under the gun: second to speak")
    await bo.tap_board("Pass")
    await cy.tap_board("Pass")
    await harness.wait_for_board_text("Di\n🚨 The cop: last to speak")


async def test_double_tap_applies_each_move_type_once(harness):
    ann, bo, cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles([bo, cy], "Skull", "Flower")
    moves = [
        (ann, "Flower"), (ann, "Flower"), (bo, "Flower"), (cy, "Flower"), (ann, "Bid 4"),
        (bo, "Pass"), (cy, "Pass"), (ann, "Flip Bo"), (ann, "Flip Bo"), (bo, "Take 1"),
    ]  # fmt: skip
    for player, label in moves:
        await harness.wait_until_idle()
        panel, button = player.panel, player.panel.button(label)
        first, second = await asyncio.gather(*[player.tap_button(panel, button) for _ in range(2)])
        harness.sim.redeliver(first)
        assert second.text in ("It is not your turn.", "The game has moved on from this button.")
    await harness.wait_for_board_text("Round 2")
    assert "3/4 🌹 from Bo\n4/4 💀 from Bo" in harness.boards[-2].text

    await harness.place_tiles(players, "Flower", "Skull", "Flower")
    await ann.make_move("Bid 1")
    await bo.make_move("Bid 3")
    await bo.tap("Discard 🌹", times=2)
    assert "Bo ●●●\n" in (await harness.wait_for_board_text("Round 3")).text


async def test_self_eliminated_player_chooses_leader_once(harness):
    ann, _bo, _cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.modify_table(lambda table: setattr(table.game.players[0], "hand", [Tile.SKULL]))
    await harness.place_tiles(players, "Skull", "Flower", "Flower")
    await ann.make_move("Bid 3")
    assert "moved on" in (await ann.tap("Cy leads", times=2)).text
    assert "Cy leads" in (await harness.wait_for_board_text("Round 2")).text


async def test_board_command_reposts_board_every_time(harness):
    ann, _bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    await harness.wait_until_idle()
    for _ in range(3):
        board = harness.board
        ann.say("/board")
        await wait_until(lambda board=board: board.deleted)
        assert harness.group.last.text == board.text


async def test_six_concurrent_first_tiles_are_all_applied(harness):
    players = await harness.start_game(*"ABCDEF")
    await wait_until(lambda: all(get_move_buttons(player.panel) for player in players))
    toasts = await asyncio.gather(*(player.tap("Flower") for player in players))
    assert all("You placed" in toast.text for toast in toasts)
    assert (await harness.wait_for_board_text("👉 A\nAdd a tile")).button("Bid 6")


async def test_board_shows_awaited_players_and_hides_tiles(harness):
    ann, bo, _cy, di = await harness.start_game("Ann", "Bo", "Cy", "Di")
    await harness.place_tiles([ann, bo, di], "Skull", "Flower", "Flower")
    board = await harness.wait_for_board_text("👉 Cy\n")
    assert "Ann 🟫 ●●●" in board.text and "Bo 🟫 ●●●" in board.text


async def test_invalid_taps_get_toast_and_change_nothing(harness):
    ann, bo, _cy = players = await harness.start_game("Ann", "Bo", "Cy")
    first_tile = await wait_until(lambda: ann.panel.button("Flower"))
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    eve, table = await harness.add_player("Eve"), first_tile.data.split(":")[1]
    await harness.wait_until_idle()
    calls = len(harness.sim.calls)
    assert "not your turn" in (await bo.tap_board("Bid 1")).text
    assert "no seat" in (await eve.tap_board("Bid 1")).text
    assert "moved on" in (await ann.tap_button(ann.panel, first_tile)).text
    assert "already started" in (await eve.tap_button(harness.board, f"join:{table}:")).text
    assert "is over" in (await ann.tap_button(harness.board, "m:0123456789ab:1.pass.0")).text
    invalid_payloads = [
        "x",
        "m:::",
        "m:*:1",
        f"m:{table}:1.bid99.0",
        f"m:{table}:1.flip11.0",
        "hand::",
    ]
    invalid_payloads += [
        f"choose:{table}:clock=1",
        f"show:{table}:²",
        f"hint:{table}:",
        "language::xx",
    ]
    for data in invalid_payloads:
        assert (
            "went wrong" not in (toast := await ann.tap_button(harness.board, data)).text
            and toast.text
        )
    await harness.wait_until_idle()
    assert {call.method for call in harness.sim.calls[calls:]} <= {
        "getUpdates",
        "answerCallbackQuery",
    }


async def test_board_and_hand_commands_repost_messages(harness):
    ann, _bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    await wait_for_message(ann.chat, "Your turn")
    board, panel = harness.board, ann.panel
    ann.say("/board")
    ann.user.open_link(board.button("Private chat").url)
    await wait_until(lambda: board.deleted and panel.deleted)
    assert "Round 1" in harness.group.last.text
    panel = ann.panel
    ann.say("/hand")
    await wait_until(lambda: panel.deleted)
    assert "Your hand" in ann.chat.last.text


async def test_only_owner_can_reveal_previous_stack(harness):
    ann, bo, cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles(players, "Flower", "Skull", "Flower")
    for player, label in ((ann, "Bid 1"), (bo, "Pass"), (cy, "Pass")):
        await player.make_move(label)
    await harness.wait_for_board_text("Round 2")
    assert (
        "no seat"
        in (await (await harness.add_player("Eve")).tap_board("Show everyone my last stack")).text
    )
    await bo.tap("Show everyone my last stack")
    assert (await harness.wait_for_board_text("Round 1: Bo had placed 💀")).text.count(
        "had placed"
    ) == 1
