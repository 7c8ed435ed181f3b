import pytest

from tests.harness import get_bot_messages, get_move_buttons, wait_for_message, wait_until

VARIANTS = ["Opening in turn", "Shouting", "Last Chance", "Shots", "Ring of fire"]


@pytest.mark.parametrize("options", [*zip(VARIANTS), VARIANTS], ids=" + ".join)
async def test_full_game_with_each_variant(harness, options):
    ann = await harness.add_player("Ann", admin=True)
    lobbies = []
    harness.group.listen(lambda change, message: lobbies.append(message.text))
    players = await harness.start_game(ann, "Bo", computers=2, options=options)
    await harness.play_until_game_over(players)
    assert all(any(f"✅ {option}" in text for text in lobbies) for option in options)
    board_history = "\n".join(board.text for board in harness.boards)
    assert board_history.count("takes a shot") == ("Shots" in options) * board_history.count(
        " loses "
    )
    assert board_history.count("the glass") == ("Ring of fire" in options) * board_history.count(
        "💥"
    )


async def test_ring_of_fire_and_shots_counters_are_updated(harness):
    host = await harness.add_player("Ann", admin=True)
    ann, bo, _cy = players = await harness.start_game(host, "Bo", "Cy", options=VARIANTS[3:])
    await harness.place_tiles(players, "Flower", "Skull", "Flower")
    for player, label in ((ann, "Bid 3"), (ann, "Flip Bo"), (bo, "Take 1")):
        await player.make_move(label)
    await wait_for_message(harness.group, "Bo adds to the glass. Pours in it: 1.")
    await harness.place_tiles(players, "Flower", "Skull", "Flower")
    for player, label in ((ann, "Bid 1"), (bo, "Bid 3"), (bo, "Discard 🌹")):
        await player.make_move(label)
    round_summary = await wait_for_message(harness.group, "Bo takes a shot. Tally: 1.")
    assert "Bo empties the glass. Pours in it: 1." in round_summary.text


async def test_last_chance_flower_is_shown_face_up(harness):
    ann, *_ = players = await harness.start_game("Ann", "Bo", "Cy", options=["Last Chance"])
    for round_number in (1, 2, 3):
        await wait_for_message(ann.chat, f"Round {round_number}")
        await harness.place_tiles(players, "Skull", "Flower", "Flower")
        await ann.make_move("Bid 3")
        await ann.make_move("Discard 🌹")
    assert "Burn out" in (await wait_for_message(harness.group, "Ann borrows a flower")).text
    await ann.make_move("Last Chance")
    await harness.wait_for_board_text("Ann 🌼 ● stoned")


async def test_shouting_allows_any_raise_and_timeout_ends_bidding(harness):
    ann, _bo, cy = players = await harness.start_game("Ann", "Bo", "Cy", options=["Shouting"])
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    await ann.make_move("Bid 1")
    await cy.tap_board("Bid 2")
    await harness.wait_for_board_text("👉 Ann, Bo")
    board_texts = []
    harness.group.listen(lambda change, message: board_texts.append(message.text))
    await harness.modify_table(lambda table: setattr(table, "default_turn_seconds", 1.5))
    reveal = await wait_until(lambda: [text for text in board_texts if "Cy must flip 2" in text][0])
    assert "ran out" not in reveal


async def test_hidden_moves_on_board_use_same_buttons_for_all_players(harness):
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy", options=["On the board"])
    for player in (bo, cy, ann):
        await player.tap_board("Skull")
    await harness.wait_for_board_text("Add a tile")
    assert [button.label for button in get_move_buttons(harness.board)][:2] == ["Flower", "Skull"]
    assert "no such tile" in (await ann.tap_board("Skull")).text
    assert "Your hand: 🌹🌹🌹" in (await bo.tap_board("My hand")).text


async def test_drinking_options_require_admin_rights_at_tap_time(harness):
    (ann,) = await harness.open_lobby("Ann")
    assert "no seat" in (await (await harness.add_player("Eve")).tap_board("Options")).text
    await ann.tap_board("Options")
    assert "only a group admin" in (await ann.tap_board("Shots")).text
    harness.group.promote(ann.user)
    await ann.tap_board("Shots")
    await harness.wait_for_board_text("✅ Shots")
    harness.group.demote(ann.user)
    assert "only a group admin" in (await ann.tap_board("Ring of fire")).text


async def test_settings_require_admin_and_apply_to_new_tables(harness):
    admin, ann = await harness.add_player("Boss", admin=True), await harness.add_player("Ann")
    ann.say("/settings")
    await wait_for_message(harness.group, "Only an admin")
    admin.say("/settings")
    menu = await wait_for_message(harness.group, "Defaults")
    assert "Only an admin" in (await ann.tap_button(menu, menu.button("Hard"))).text
    for label in ("1 day", "Easy", "Shots"):
        await admin.tap_button(menu, menu.button(label))
    await wait_until(lambda: "✅ Shots" in menu.text)
    await harness.open_lobby(ann)
    assert all(text in harness.board.text for text in ("1 day", "Computers: Easy", "✅ Shots"))
    assert len(get_bot_messages(harness.group)) == 3
