"""Estimates for one seat's view, from the evaluator network. Hints and reviews both use them."""

from enum import StrEnum
from typing import NamedTuple

from fsm import Bid, Flip, Move, Tile, Variants, View
from skullbot.computer.features import encode_view
from skullbot.computer.moves import (
    FIRST_BID_ACTION,
    RAISE_STEPS,
    count_known_flowers,
    count_top_flowers,
    get_max_safe_bid,
    map_actions,
)
from skullbot.computer.network import apply_sigmoid, load_network
from skullbot.table.options import Level

# Indexes into the evaluator's extra scores, all of which are logits. The logit of winning after
# a move is the sum of WIN_OUTPUT and the move's action score, or of a flip result's output.
WIN_OUTPUT = 0
FLOWER_FLIP_OUTPUT = 1
SKULL_FLIP_OUTPUT = 2
FIRST_BID_OUTPUT = 3  # for each bid action: that the bid is met, if nobody raises it
EXTRA_OUTPUT_COUNT = FIRST_BID_OUTPUT + len(RAISE_STEPS) + 1

# An uncertain event is never reported as 0% or 100%.
MIN_CHANCE = 0.01


class Estimate(StrEnum):
    WIN = "Win chance"
    BID = "Bid is met"
    FLIP = "Flip is a flower"


# The seat counts at which `make arena` measures an expected calibration error under 0.045 for the
# packaged evaluator, which leaves a margin below 0.05. Update this table after retraining.
CALIBRATED_SEAT_COUNTS: frozendict[tuple[Estimate, Level | None], tuple[int, ...]] = frozendict(
    {
        (Estimate.WIN, "easy"): (3, 4, 5, 6),
        (Estimate.WIN, "normal"): (3, 4, 5, 6),
        (Estimate.WIN, "hard"): (3, 4, 5, 6),
        (Estimate.BID, "easy"): (3,),
        (Estimate.BID, "normal"): (3, 4, 5, 6),
        (Estimate.BID, "hard"): (3, 4, 5, 6),
        (Estimate.FLIP, "easy"): (3, 4, 5, 6),
        (Estimate.FLIP, "normal"): (3, 4, 5, 6),
        (Estimate.FLIP, "hard"): (4, 6),
    }
)


class Evaluation(NamedTuple):
    win_chance: float
    move_values: dict[Move, float]  # the win chance after each legal move that has an action
    success_chances: dict[Move, float]  # that a bid is met, or that a flip reveals a flower


def is_calibrated(estimate: Estimate, view: View, opponent_level: Level | None) -> bool:
    """Return whether estimate is accurate enough at this table to be shown as a number."""
    seat_counts = CALIBRATED_SEAT_COUNTS.get((estimate, opponent_level), ())
    return len(view.seats) in seat_counts and view.variants == Variants()


def evaluate_view(view: View, opponent_level: Level | None) -> Evaluation:
    """Evaluate the view of a seat that has tiles. opponent_level is None for unknown opponents."""
    observation = encode_view(view, opponent_level)
    action_scores, extra_scores, skull_logits = load_network("evaluator")(observation)
    win_logit = extra_scores[WIN_OUTPUT]
    values: dict[Move, float] = {}
    chances: dict[Move, float] = {}
    for action, move in map_actions(view, view.legal_moves, observation.seats).items():
        if isinstance(move, Flip):
            skull_logit = skull_logits[observation.seats.index(move.owner)]
            chances[move] = chance = _get_flip_chance(view, move, -skull_logit)
            after_flower = apply_sigmoid(win_logit + extra_scores[FLOWER_FLIP_OUTPUT])
            after_skull = apply_sigmoid(win_logit + extra_scores[SKULL_FLIP_OUTPUT])
            values[move] = chance * after_flower + (1 - chance) * min(after_skull, after_flower)
            continue
        values[move] = apply_sigmoid(win_logit + action_scores[action])
        if isinstance(move, Bid):
            logit = extra_scores[FIRST_BID_OUTPUT + action - FIRST_BID_ACTION]
            chances[move] = _get_bid_chance(view, move, logit)
    return Evaluation(_convert_logit(win_logit), values, chances)


def reaches_own_skull(view: View, bid: Bid) -> bool:
    return Tile.SKULL in view.stack and bid.count > count_top_flowers(view.stack)


def _get_bid_chance(view: View, bid: Bid, logit: float) -> float:
    if reaches_own_skull(view, bid):
        return 0.0
    return 1.0 if bid.count <= get_max_safe_bid(view) else _convert_logit(logit)


def _get_flip_chance(view: View, flip: Flip, logit: float) -> float:
    return 1.0 if count_known_flowers(view, flip.owner) else _convert_logit(logit)


def _convert_logit(logit: float) -> float:
    return min(max(apply_sigmoid(logit), MIN_CHANCE), 1 - MIN_CHANCE)
