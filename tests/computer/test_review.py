from random import Random

import pytest
from msgspec import msgpack

from fsm import Bid, Flip, Game, Pass, Phase, Place
from skullbot.computer import (
    Outlook,
    Review,
    Tell,
    TellKind,
    advise_against,
    find_tell,
    review_game,
)
from tests.computer.games import (
    EVERY_VARIANT,
    FLOWER,
    SKULL,
    create_match_point_game,
    iterate_turns,
    play_round,
    randomize_hidden_tiles,
)


def record_game(game, levels, get_view=lambda game: game.view(0)):
    """Play game, and return the decisions and round views of seat 0."""
    decisions, round_views = [], []
    for seat, move in iterate_turns(game, levels):
        if game.round > len(round_views):
            round_views.append(get_view(game))
        if seat == 0:
            decisions.append((get_view(game), move))
    return decisions, round_views


@pytest.mark.parametrize(
    ("seat_count", "variants"), list(zip((4, 3, 12, 5, 6, 7, 3, 9), EVERY_VARIANT, strict=True))
)
def test_review_is_consistent_and_serializable(seat_count, variants):
    game = Game.new(seat_count, seed=seat_count, variants=variants)
    decisions, round_views = record_game(game, ["random", *["easy"] * (seat_count - 1)])
    review = review_game(decisions, round_views, "easy")
    assert msgpack.decode(msgpack.encode(review), type=Review) == review
    assert [item.round for item in review.rounds] == list(range(1, game.round + 1))
    for item, view in zip(review.rounds, round_views, strict=True):
        assert (item.outlook is Outlook.ELIMINATED) == (not view.owned)
        assert (item.win_chance is not None) == (variants == EVERY_VARIANT[0])
    assert len({mistake.round for mistake in review.mistakes}) == len(review.mistakes) <= 3
    for mistake in review.mistakes:
        view, move = decisions[mistake.decision_index]
        assert mistake.played.to_move() == move != mistake.recommended.to_move()
        expected = advise_against(view, "easy")
        assert (mistake.recommended.to_move(), mistake.why, mistake.chance) == expected


def test_review_is_independent_of_hidden_tiles():
    rng, levels = Random(0), ["random", "easy", "easy", "easy"]
    expected = review_game(*record_game(Game.new(4, seed=1), levels), "easy")
    inputs = record_game(
        Game.new(4, seed=1), levels, lambda game: randomize_hidden_tiles(game, 0, rng).view(0)
    )
    assert expected.mistakes and review_game(*inputs, "easy") == expected


def test_passing_on_certain_loss_is_mistake_and_blocking_is_not():
    view = play_round(create_match_point_game(), [FLOWER] * 3, Bid(1), Pass()).view(2)
    [mistake] = review_game([(view, Pass())], [], "normal").mistakes
    better_move = mistake.recommended.to_move()
    assert isinstance(better_move, Bid) and (mistake.bid, mistake.bidder) == (1, 0)
    assert review_game([(view, better_move)], [], "normal").mistakes == ()


def test_raise_without_own_action_is_judged_as_next_lower_raise():
    view = play_round(Game.new(6, first=0), [SKULL] + [FLOWER] * 5).view(0)
    lower, higher = [review_game([(view, Bid(n))], [], "hard").mistakes for n in (4, 5)]
    assert [item.recommended for item in higher] == [item.recommended for item in lower]


def test_best_move_is_not_a_mistake():
    best_moves = []
    for seed in range(4):
        decisions, _ = record_game(Game.new(4, seed=seed), ["hard", "easy", "easy", "easy"])
        if best_move := review_game(decisions, [], "easy").best_move:
            view, move = decisions[best_move.decision_index]
            assert best_move.played.to_move() == best_move.recommended.to_move() == move
            assert review_game([(view, move)], [], "easy").mistakes == ()
            best_moves.append(best_move)
    assert best_moves


def test_win_chance_follows_standing_and_opponent_level():
    def get_win_chance(view, level):
        return review_game([], [view], level).rounds[0].win_chance

    game = create_match_point_game()
    assert get_win_chance(game.view(0), "normal") > get_win_chance(game.view(1), "normal") + 0.05
    assert get_win_chance(game.view(1), "easy") > get_win_chance(game.view(1), "normal")
    assert get_win_chance(game.view(1), None) is None


def test_invalid_inputs_are_rejected():
    game = Game.new(3, first=0)
    with pytest.raises(ValueError, match="one seat"):
        review_game([], [game.view(0), game.view(1)], None)
    with pytest.raises(ValueError, match="one seat"):
        review_game([], [game.view()], None)
    with pytest.raises(ValueError, match=r"decisions\[0\]"):
        review_game([(game.view(0), Flip(1))], [], None)
    with pytest.raises(ValueError, match="got 'expert'"):
        review_game([], [], "expert")
    assert play_round(game, [FLOWER] * 3, Bid(1)).phase is Phase.BIDDING
    with pytest.raises(ValueError, match="placing phase"):
        review_game([], [game.view(0)], None)


def create_answer(tile, move):
    return play_round(Game.new(4, first=0), [FLOWER, tile, FLOWER, FLOWER], Bid(1)).view(1), move


def test_tell_requires_enough_evidence_and_a_contrast():
    skull_pass, skull_raise = create_answer(SKULL, Pass()), create_answer(SKULL, Bid(2))
    flower_pass, flower_raise = create_answer(FLOWER, Pass()), create_answer(FLOWER, Bid(2))
    decisions = [skull_pass] * 9 + [skull_raise] + [flower_raise] * 4 + [flower_pass] * 2
    assert find_tell(decisions) == Tell(TellKind.PASSES_WITH_SKULL, 9, 10)
    assert find_tell([skull_pass] * 2 + [flower_raise] * 2) is None
    assert find_tell([skull_pass] * 10 + [flower_pass] * 10) is None


def test_predictable_first_tile_is_a_tell():
    view = Game.new(3).view(0)
    assert find_tell([(view, Place(SKULL))] * 4) is None
    assert find_tell([(view, Place(SKULL))] * 5) == Tell(TellKind.STARTS_WITH_SKULL, 5, 5)
    assert find_tell([(view, Place(FLOWER))] * 8) == Tell(TellKind.STARTS_WITH_FLOWER, 8, 8)
