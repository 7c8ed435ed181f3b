from collections import Counter
from random import Random

import pytest

from fsm import Bid, Discard, Flip, Game, Lead, Pass, Place, Take, Tile, Variants
from skullbot.computer import LEVELS, advise, choose, policy
from skullbot.computer.moves import list_candidate_moves
from tests.computer.games import (
    EVERY_VARIANT,
    FLOWER,
    SKULL,
    create_match_point_game,
    iterate_game_turns,
    iterate_turns,
    play_round,
    randomize_hidden_tiles,
)


def sample_moves(view, level):
    return {choose(view, level, Random(seed)) for seed in range(20)}


@pytest.mark.parametrize(
    ("seat_count", "variants"), list(zip((12, 3, 4, 5, 6, 7, 8, 10), EVERY_VARIANT, strict=True))
)
def test_every_level_plays_legal_moves_until_game_ends(seat_count, variants):
    game = Game.new(seat_count, seed=seat_count, variants=variants)
    for seat, move in iterate_turns(game, [*LEVELS, *["easy"] * (seat_count - len(LEVELS))]):
        assert move in game.legal_moves(seat)
    assert game.winner is not None


@pytest.mark.parametrize("level", LEVELS)
def test_move_is_independent_of_hidden_tiles(level):
    rng, changed_count = Random(0), 0
    for game, seat, _ in iterate_game_turns("easy", game_count=2):
        copy = randomize_hidden_tiles(game, seat, rng)
        changed_count += copy.players != game.players
        seed = rng.random()
        expected = choose(game.view(seat), level, Random(seed))
        assert choose(copy.view(seat), level, Random(seed)) == expected
    assert changed_count > 50


def test_unknown_level_is_rejected():
    with pytest.raises(ValueError, match="got 'expert'"):
        choose(Game.new(3, seed=0).view(0), "expert", Random(0))


@pytest.mark.parametrize("seat", [None, 1])
def test_view_without_legal_move_is_rejected(seat):
    view = play_round(Game.new(3, first=0), [FLOWER] * 3).view(seat)
    with pytest.raises(ValueError, match="no legal move"):
        choose(view, "normal", Random(0))
    with pytest.raises(ValueError, match="no legal move"):
        advise(view)


def test_easy_never_bluffs_and_never_declines_safe_bid():
    counts = Counter()
    for game, seat, move in iterate_game_turns("easy", game_count=30):
        view = game.view(seat)
        if isinstance(move, Bid) and SKULL in view.stack[-move.count :]:
            assert (move, FLOWER in view.hand) == (Bid(1), False)
        elif isinstance(move, Pass):
            assert SKULL in view.stack[-view.bid - 1 :] or view.bid >= len(view.stack)
        counts[type(move)] += 1
    assert counts[Bid] and counts[Pass]


def create_safe_raise_position():
    game = create_match_point_game()
    moves = Place(FLOWER), Bid(1), Pass()
    return play_round(game, [FLOWER] * 3, *moves).view(0), {Bid(2), Bid(3), Bid(4)}


def create_last_flower_position():
    game = Game.new(3, first=0)
    for penalty in ([Discard(FLOWER), Lead(0)], [Discard(FLOWER), Lead(0)], []):
        play_round(game, [SKULL, FLOWER, FLOWER], Bid(3), Flip(0), *penalty)
    return game.view(0), {Discard(SKULL)}


def create_visible_loan_position():
    game = Game.new(3, first=0, seed=0, variants=Variants(last_chance=True))
    for _ in range(3):
        tile = game.players[0].hand[0]
        play_round(game, [tile, SKULL, FLOWER], Bid(3), Flip(0), Flip(1), Take(0), Lead(0))
    play_round(game, [Tile.LOAN, FLOWER, FLOWER], Bid(1), Bid(3), Flip(1))
    return game.view(1), {Flip(0)}


def create_leader_choice_position():
    game = create_match_point_game()
    game.players[1].hand = [SKULL]
    play_round(game, [FLOWER, SKULL, FLOWER], Bid(1), Bid(3), Flip(1), Discard(SKULL))
    return game.view(1), {Lead(2)}


def create_hopeless_maximum_bid_position():
    game = play_round(Game.new(3, first=0), [FLOWER, SKULL, FLOWER], Bid(2))
    return game.view(1), {Pass()}


@pytest.mark.parametrize(
    "create_position",
    [
        create_safe_raise_position,
        create_last_flower_position,
        create_visible_loan_position,
        create_leader_choice_position,
        create_hopeless_maximum_bid_position,
    ],
)
def test_dominated_moves_are_never_played_or_advised(create_position):
    view, expected = create_position()
    assert set(list_candidate_moves(view)) == expected < set(view.legal_moves)
    assert advise(view).move in expected
    for level in LEVELS:
        assert sample_moves(view, level) <= expected


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_opening_bid_does_not_identify_placed_tile(level):
    for tile in (FLOWER, SKULL):
        view = play_round(Game.new(4, first=0), [tile, FLOWER, FLOWER, FLOWER]).view(0)
        probabilities = policy.compute_probabilities(view, policy.compute_scores(view), level)
        assert sum(p for move, p in probabilities.items() if isinstance(move, Bid)) > 0.1


@pytest.mark.parametrize(("skull_seat", "flower_seat"), [(1, 2), (2, 1)])
def test_hard_avoids_seat_that_revealed_two_skulls(skull_seat, flower_seat):
    game, tiles = Game.new(4, first=0, seed=0), [FLOWER] * 4
    tiles[skull_seat] = SKULL
    bidding = Bid(3), Pass(), Pass(), Pass(), Flip(0)
    for _ in range(2):
        play_round(game, tiles, *bidding, Flip(flower_seat), Flip(skull_seat), Take(0), Lead(0))
    view = play_round(game, tiles, *bidding).view(0)
    probabilities = policy.compute_probabilities(view, policy.compute_scores(view), "hard")
    assert probabilities[Flip(flower_seat)] > 5 * probabilities[Flip(skull_seat)]
