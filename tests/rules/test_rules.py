import doctest

import pytest

from fsm import (
    Bid,
    Discard,
    Flip,
    Game,
    IllegalMove,
    Lead,
    Pass,
    Phase,
    Place,
    Reason,
    Take,
    Tile,
    Variants,
)
from tools import diagram

FLOWER, SKULL, LOAN = Tile


def create_game(*tiles, hands=None, **variants):
    """Return a game led by seat 0, in which each seat has placed its entry of tiles."""
    game = Game.new(len(tiles), first=0, seed=1, variants=Variants(**variants))
    for seat, hand in (hands or {}).items():
        game.players[seat].hand = hand
    for seat, tile in enumerate(tiles):
        game.play(seat, Place(tile))
    return game


def play_moves(game, *moves):
    for move in moves:
        (seat,) = game.to_move
        game.play(seat, move)
    return game


def get_rejection_reason(game, seat, move):
    with pytest.raises(IllegalMove) as error:
        game.play(seat, move)
    return error.value.reason


def test_documented_example_and_diagram_match_code():
    results = doctest.testfile(str(diagram.RULES_PAGE_PATH), module_relative=False)
    assert results.attempted and not results.failed
    assert diagram.render_diagram() in diagram.RULES_PAGE_PATH.read_text(), "run `make diagram`"


def test_illegal_move_reports_reason():
    game = create_game(SKULL, FLOWER, FLOWER)
    assert get_rejection_reason(game, 1, Bid(1)) is Reason.NOT_YOUR_TURN
    assert get_rejection_reason(game, 0, Pass()) is Reason.WRONG_PHASE
    assert get_rejection_reason(game, 0, Place(SKULL)) is Reason.TILE_NOT_HELD
    assert get_rejection_reason(game, 0, Bid(4)) is Reason.BID_NOT_OPEN
    assert get_rejection_reason(play_moves(game, Bid(3)), 0, Flip(1)) is Reason.STACK_NOT_OPEN


def test_empty_hand_allows_only_bids():
    assert create_game(FLOWER, FLOWER, FLOWER, hands={0: [FLOWER]}).legal_moves(0) == (
        Bid(1),
        Bid(2),
        Bid(3),
    )


def test_passed_seat_is_skipped():
    game = play_moves(
        create_game(FLOWER, FLOWER, FLOWER, FLOWER), Bid(1), Pass(), Bid(2), Pass(), Bid(3)
    )
    assert game.to_move == (2,)


def test_bid_below_own_stack_size_flips_only_top_tiles():
    game = play_moves(
        create_game(SKULL, FLOWER, FLOWER), Place(FLOWER), Bid(1), Pass(), Pass(), Flip(1), Lead(1)
    )
    assert game.view().seats[1].wins == 1
    game = play_moves(
        create_game(SKULL, FLOWER, FLOWER),
        Place(FLOWER),
        Place(FLOWER),
        Place(FLOWER),
        Bid(1),
        Pass(),
        Pass(),
        Flip(0),
    )
    assert game.view().seats[0].wins == 1


def test_skull_owner_leads_after_elimination():
    game = play_moves(
        create_game(FLOWER, SKULL, FLOWER, hands={0: [FLOWER]}), Bid(3), Flip(0), Flip(1), Take(0)
    )
    assert game.legal_moves(1) == (Lead(1),)


def test_self_eliminated_challenger_chooses_leader():
    game = play_moves(
        create_game(SKULL, FLOWER, FLOWER, hands={0: [SKULL]}), Bid(3), Flip(0), Discard(SKULL)
    )
    assert game.legal_moves(0) == (Lead(1), Lead(2))


def test_unseeded_games_vary_leader_and_blind_take():
    def play_blind_take():
        game = Game.new(3, first=0)
        for seat, tile in enumerate((FLOWER, SKULL, FLOWER)):
            game.play(seat, Place(tile))
        return play_moves(game, Bid(3), Flip(0), Flip(1), Take(0)).view(0).last_lost

    assert {Game.new(3).leader for _ in range(100)} == {0, 1, 2}
    assert {play_blind_take() for _ in range(100)} == {FLOWER, SKULL}


@pytest.mark.parametrize("arguments", [{"players": 2}, {"players": 13}, {"players": 3, "first": 3}])
def test_invalid_arguments_raise_value_error(arguments):
    with pytest.raises(ValueError):
        Game.new(**arguments)


def test_opening_in_turn_goes_clockwise_from_the_leader():
    game = Game.new(3, first=1, variants=Variants(opening_in_turn=True))
    order = []
    for _ in range(4):
        order += game.to_move
        play_moves(game, Place(FLOWER))
    assert order == [1, 2, 0, 1]


def test_shouting_awaits_all_rivals_that_have_not_passed():
    game = play_moves(create_game(FLOWER, FLOWER, FLOWER, FLOWER, shouting=True), Bid(1))
    game.play(3, Bid(2))
    game.play(1, Pass())
    assert game.to_move == (0, 2)


def create_last_chance_game():
    game = create_game(SKULL, FLOWER, FLOWER, hands={0: [FLOWER, SKULL]}, last_chance=True)
    play_moves(game, Bid(3), Flip(0), Discard(SKULL), Lead(0))
    for seat, tile in enumerate((LOAN, FLOWER, SKULL)):
        game.play(seat, Place(tile))
    return game


def test_loan_is_public_and_lasts_one_round():
    game = create_last_chance_game()
    assert game.view(1).seats[0].loan_at == 0
    play_moves(game, Bid(2), Pass(), Pass(), Flip(0), Flip(1), Lead(0))
    assert game.view(0).hand == (FLOWER,)


def test_failed_last_chance_challenge_eliminates_challenger():
    game = play_moves(create_last_chance_game(), Bid(3), Flip(0), Flip(2))
    assert (game.phase, game.view().seats[0].tiles, game.to_move) == (Phase.ROUND_END, 0, (2,))
