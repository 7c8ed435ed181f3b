"""Computer players, hints and reviews. Each is a pure function of one seat's views."""

from collections.abc import Sequence
from random import Random

from fsm import Move, View
from skullbot.computer import easy, policy
from skullbot.computer.advice import Advice, Motive, build_advice
from skullbot.computer.review import (
    MoveData,
    Outlook,
    Review,
    ReviewedMove,
    RoundOutlook,
    build_review,
)
from skullbot.computer.tells import Tell, TellKind, find_tell
from skullbot.table.options import LEVELS, Level

__all__ = [
    "LEVELS",
    "Advice",
    "Motive",
    "MoveData",
    "Outlook",
    "Review",
    "ReviewedMove",
    "RoundOutlook",
    "Tell",
    "TellKind",
    "advise",
    "advise_against",
    "choose",
    "find_tell",
    "review_game",
]


def choose(view: View, level: str, rng: Random) -> Move:
    """Return the move of a computer player of level."""
    valid_level = _parse_level(level)
    _require_legal_move(view)
    if valid_level == "easy":
        return easy.choose_move(view, rng)
    return policy.choose_move(view, valid_level, rng)


def advise(view: View) -> Advice:
    """Return a hint against unknown opponents, so its chance is None. It is deterministic."""
    return advise_against(view, None)


def advise_against(view: View, level: str | None) -> Advice:
    """Return a hint. level is that of all opponents, or None if they are not all computers."""
    _require_legal_move(view)
    return build_advice(view, None if level is None else _parse_level(level))


def review_game(
    decisions: Sequence[tuple[View, Move]], round_views: Sequence[View], level: str | None
) -> Review:
    """Review one seat's game. level is as in `advise_against`.

    decisions holds the seat's view before each move that the player chose, with the move.
    round_views holds its view at the start of each round.
    """
    seats = {view.seat for view, _ in decisions} | {view.seat for view in round_views}
    if len(seats) > 1 or None in seats:
        raise ValueError(f"all views must belong to one seat, got seats {seats}")
    for index, (view, move) in enumerate(decisions):
        if move not in view.legal_moves:
            raise ValueError(f"the move of decisions[{index}] is not legal in its view")
    return build_review(decisions, round_views, None if level is None else _parse_level(level))


def _parse_level(level: str) -> Level:
    if level not in LEVELS:
        raise ValueError(f"level must be one of {LEVELS}, got {level!r}")
    return level


def _require_legal_move(view: View) -> None:
    if not view.legal_moves:
        raise ValueError(f"the view of seat {view.seat} has no legal move")
