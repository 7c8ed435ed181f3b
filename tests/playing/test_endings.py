"""Votes, concessions and removals, and the results that they record."""

import pytest

from fsm import Bid, Flip, Pass
from skullbot.table import play
from tests.harness import wait_for_message, wait_until


async def play_decided_round(harness, players):
    """The first player wins a star."""
    await harness.place_tiles(players, *["Flower"] * len(players))
    await players[0].make_move("Bid 1")
    for player in players[1:]:
        await player.make_move("Pass")
    await harness.wait_for_board_text("Round 2")


async def get_game_counts(harness, players):
    await harness.wait_until_idle()
    return [(await harness.load_record(player)).game_count for player in players]


async def test_host_needs_a_majority_once_a_round_is_decided(harness):
    ann, bo, _cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await play_decided_round(harness, players)
    ann.say("/endgame")
    vote = await wait_for_message(harness.group, "lapses")
    assert "1 of 2" in (await ann.tap_button(vote, vote.button("Vote to end"))).text
    assert "ended" in (await bo.tap("Vote to end")).text
    await harness.wait_for_board_text("ended")
    assert await get_game_counts(harness, players) == [0, 0, 0]


async def test_vote_lapses_with_the_round(harness):
    ann, bo, cy = players = await harness.start_game("Ann", "Bo", "Cy")
    bo.say("/endgame")
    vote = await wait_for_message(harness.group, "lapses")
    await play_decided_round(harness, players)
    assert "moved on" in (await cy.tap_button(vote, vote.button("Vote to end"))).text
    ann.say("/endgame")
    await harness.wait_for_board_text("Votes to end the game: 1 of 2")


async def test_vote_opened_during_a_held_result_has_a_valid_button_in_the_next_round(harness):
    players = _ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    await harness.start_bot(think_seconds=100)

    def finish_round(table):
        for seat_index, move in ((0, Bid(1)), (1, Pass()), (2, Pass()), (0, Flip(0))):
            play.apply_move(table, seat_index, move, harness.clock.get_time(), is_staged=True)

    await harness.modify_table(finish_round)
    bo.say("/endgame")
    vote = await wait_for_message(harness.group, "lapses")
    harness.clock.advance(150)
    await wait_for_message(cy.chat, "Round 2")
    assert "ended" in (await cy.tap_button(vote, vote.button("Vote to end"))).text


async def test_departure_that_leaves_a_majority_ends_the_game(harness):
    _ann, bo, cy, di = await harness.start_game("Ann", "Bo", "Cy", "Di")
    bo.say("/endgame")
    assert "2 of 3" in (await cy.tap("Vote to end")).text
    di.say("/leave")
    await harness.wait_for_board_text("was ended")


async def test_playing_admin_confirms_that_ending_is_their_loss(harness):
    admin = await harness.add_player("Ann", admin=True)
    ann, bo, _cy = players = await harness.start_game(admin, "Bo", "Cy")
    await play_decided_round(harness, players)
    ann.say("/endgame")
    question = await wait_for_message(harness.group, "counts as your loss")
    concede = question.button("End it as my loss")
    assert "someone else" in (await bo.tap_button(question, concede)).text
    await ann.tap_button(question, concede)
    await harness.wait_for_board_text("a loss for Ann")
    await wait_for_message(bo.chat, "a loss for Ann")
    assert await get_game_counts(harness, players) == [1, 0, 0]


async def test_ended_game_counts_only_for_the_player_who_left(harness):
    _ann, bo, _cy, di = players = await harness.start_game("Ann", "Bo", "Cy", "Di")
    await harness.eliminate_seat(3)
    bo.say("/leave")
    await wait_for_message(harness.group, "counts as your loss")
    di.say("/endgame")
    await wait_for_message(harness.group, "players still in")
    (await harness.add_player("Boss", admin=True)).say("/endgame")
    await harness.wait_for_board_text("ended")
    assert await get_game_counts(harness, players) == [0, 1, 0, 0]


async def test_computer_that_wins_from_a_leavers_seat_is_named(harness):
    ann, bo, cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await play_decided_round(harness, players)
    await harness.place_tiles(players, "Flower", "Flower", "Flower")
    await ann.make_move("Bid 1")
    ann.say("/leave")
    await wait_for_message(ann.chat, "A computer holds your seat")
    await bo.make_move("Pass")
    await cy.make_move("Pass")
    assert "A computer wins from Ann's seat" in (await harness.wait_for_board_text("🏆")).text
    assert "You win" not in (await wait_for_message(ann.chat, "🏆")).text
    assert (await harness.load_record(ann)).win_count == 0


@pytest.mark.parametrize("stage", ["lobby", "game"])
async def test_kicked_player_cannot_return(harness, stage):
    open_table = harness.open_lobby if stage == "lobby" else harness.start_game
    ann, bo, cy = await open_table("Ann", "Bo", "Cy")
    cy.say("/kick")
    await wait_for_message(harness.group, "Only the host or an admin")
    ann.say("/kick")
    menu = await wait_for_message(harness.group, "Who should be removed")
    assert [button.label for button in menu.buttons] == ["Remove Bo", "Remove Cy"]
    remove_bo = menu.button("Remove Bo")
    assert "Only the host" in (await cy.tap_button(menu, remove_bo)).text
    await ann.tap_button(menu, remove_bo)
    assert "moved on" in (await ann.tap_button(menu, remove_bo)).text
    action, table_id = "join" if stage == "lobby" else "back", remove_bo.data.split(":")[1]
    assert "removed" in (await bo.tap_button(harness.board, f"{action}:{table_id}:")).text


async def test_host_cannot_kick_a_present_rival_once_a_round_is_decided(harness):
    ann, *_ = players = await harness.start_game("Ann", "Bo", "Cy")
    await play_decided_round(harness, players)
    ann.say("/kick")
    menu = await wait_for_message(harness.group, "Who should be removed")
    assert "Only an admin" in (await ann.tap_button(menu, menu.button("Remove Bo"))).text


async def test_private_leave_asks_which_table(harness):
    ann, _bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    other_group = harness.add_group()
    other_group.group.join(ann.user)
    await other_group.start_game(ann, "Di", "Eve")
    ann.say("/leave", ann.chat)
    menu = await wait_for_message(ann.chat, "Which table")
    await ann.tap_button(menu, menu.button("The Anchor"))
    await other_group.wait_for_board_text("Ann is away")
    await wait_until(lambda: not menu.buttons)
    assert "away" not in harness.board.text
