"""A whole game from either chat, with reveals, large tables and double taps."""

import re

import pytest

from tests.harness import get_move_buttons, wait_for_message, wait_until

CONFETTI = "5046509860389126442"


async def test_board_carries_hidden_moves_and_toasts_show_own_tiles(harness):
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    assert "Ann leads" in harness.board.text
    toast = await ann.tap_board("Flower")
    assert "Your hand: 🌹🌹💀" in toast.text and "Your stack: 🌹" in toast.text
    for player, label in ((bo, "Skull"), (cy, "Flower"), (ann, "Bid 3"), (ann, "Flip Bo")):
        await player.tap_board(label)
    await bo.tap_board("Take 1")
    await harness.wait_for_board_text("Last round: Ann lost a tile.")
    assert "You lost a" in (await ann.tap_board("Flower")).text
    assert "You lost" not in (await cy.tap_board("Flower")).text
    assert "Ann leads" in harness.board.text


async def test_on_the_board_option_sends_nobody_to_the_private_chat(harness):
    (ann,) = await harness.open_lobby(await harness.add_player("Ann", started=False))
    for label in ("Options", "On the board", "Add computer"):
        await ann.tap_board(label)
    bo = await harness.add_player("Bo", started=False)
    assert (await bo.tap_board("Join")).requested_url is None
    assert (await ann.tap_board("Start")).requested_url is None
    assert not any(button.url for button in (await harness.wait_for_board_text("Round 1")).buttons)


async def test_host_without_private_chat_is_taken_there_by_start(harness):
    host = await harness.add_player("Ann", started=False)
    ann, *_ = await harness.open_lobby(host, "Bo", "Cy")
    ann.user.open_link((await ann.tap_board("Start")).url)
    await wait_for_message(ann.chat, "Your turn")


async def test_watching_panel_shows_the_reach_then_the_face_then_the_result(harness_without_bot):
    harness = harness_without_bot
    await harness.start_bot()
    ann, bo, cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    await ann.make_move("Bid 2")
    await bo.make_move("Pass")
    await harness.start_bot(think_seconds=0.6)
    texts = []
    bo.chat.listen(lambda change, message: texts.append(message.text))
    await cy.tap("Pass")
    assert "reaches for Cy's tile" in (await ann.tap("Flip Cy")).text
    await wait_for_message(bo.chat, "Round 2")
    stages = ("reaches for their own", "1/2 🌹 own", "reaches for Cy's", "Ann makes it", "Round 2")
    indexes = [next(i for i, text in enumerate(texts) if stage in text) for stage in stages]
    assert indexes == sorted(set(indexes))


async def test_last_messages_have_standings_and_winner_gets_an_effect(harness):
    ann, bo, _cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.play_quick_win(players)
    assert re.search("🥇 Ann ⭐⭐.*\n🥈 Bo.*\n🥈 Cy", harness.board.text)
    assert (await wait_for_message(ann.chat, "🏆")).effect == CONFETTI
    assert (await wait_for_message(bo.chat, "🏆")).effect is None


async def test_panel_links_to_board_only_in_a_supergroup(harness):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    await ann.make_move("Flower")
    assert not any(button.url for button in ann.panel.buttons)
    other = harness.add_group(group=harness.sim.add_group("Club", supergroup=True))
    di, *_ = await other.start_game("Di", "Eve", "Flo")
    await di.make_move("Flower")
    assert re.fullmatch(rf"https://t.me/c/\d+/{other.board.id}", di.panel.button("Group").url)


async def test_auto_pass_passes_when_the_turn_comes(harness):
    ann, bo, cy, di = players = await harness.start_game("Ann", "Bo", "Cy", "Di")
    await harness.place_tiles(players, *["Flower"] * 4)
    await ann.make_move("Bid 1")
    assert "is on" in (await cy.tap("Auto-pass")).text
    assert "is on" in (await di.tap_board("Auto-pass")).text
    assert "is off" in (await di.tap_board("Auto-pass")).text
    await bo.make_move("Bid 2")
    assert "Cy passes" in (await harness.wait_for_board_text("👉 Di")).text


async def test_board_with_a_message_below_moves_to_the_bottom(harness):
    ann, bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    await harness.wait_until_idle()
    bo.say("nice one", reply_to=harness.board)
    await harness.wait_until_idle()
    await ann.make_move("Flower")
    await wait_until(lambda: harness.group.last.from_bot and len(harness.boards) == 1)
    assert "Ann 🟫" in harness.group.last.text


@pytest.mark.parametrize("chat", ["panel", "board"])
async def test_twelve_seats_offer_eight_bid_buttons_and_the_rest_one_tap_further(harness, chat):
    (ann,) = await harness.open_lobby("Ann")
    await ann.tap_board("Add computer", times=11)
    await harness.wait_for_board_text("The table is full")
    await ann.tap_board("Start")
    await ann.make_move("Flower")
    tap = ann.tap if chat == "panel" else ann.tap_board
    await tap("More…")
    assert "You bid 12" in (await tap("Bid 12")).text
    keyboards = [call.params.get("reply_markup") for call in harness.sim.calls]
    assert max(len(keyboard["inline_keyboard"]) for keyboard in keyboards if keyboard) <= 7


async def test_second_touch_on_a_redrawn_keyboard_is_ignored(harness_without_bot):
    harness = harness_without_bot
    await harness.start_bot()
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles([bo, cy], "Flower", "Flower")
    await harness.start_bot(think_seconds=600)
    assert "not your turn" in (await bo.tap_board("Flower")).text
    assert "not your turn" in (await bo.tap_board("Flower")).text, "a rejection is no first tap"
    await ann.make_move("Skull")
    assert "double tap" in (await ann.tap("Bid 3")).text
    assert "Your stack: 💀" in (await ann.tap_board("My hand")).text
    assert len(get_move_buttons(ann.panel)) == 4
