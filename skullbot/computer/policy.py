"""The normal and hard levels, which sample their moves from one policy network."""

from collections.abc import Sequence
from math import exp
from random import Random

from fsm import Move, Tile, View
from skullbot.computer.features import encode_view
from skullbot.computer.moves import (
    ACTION_COUNT,
    FIRST_BID_ACTION,
    FIRST_FLIP_ACTION,
    choose_trivial_move,
    list_candidate_moves,
    map_actions,
)
from skullbot.computer.network import load_network
from skullbot.table.options import Level

# The normal level is hard with more randomness and an exploitable habit: it is reluctant to bid
# over its skull, whether to bluff or to block.
NORMAL_TEMPERATURE = 2.0
NORMAL_BLUFF_BIAS = -4.0

_NO_BIASES = (0.0,) * ACTION_COUNT
_BLUFF_BIASES = tuple(
    NORMAL_BLUFF_BIAS * (FIRST_BID_ACTION <= action < FIRST_FLIP_ACTION)
    for action in range(ACTION_COUNT)
)


def choose_move(view: View, level: Level, rng: Random) -> Move:
    if (move := choose_trivial_move(list_candidate_moves(view), rng)) is not None:
        return move
    probabilities = compute_probabilities(view, compute_scores(view), level)
    return rng.choices(list(probabilities), list(probabilities.values()))[0]


def compute_scores(view: View) -> dict[Move, tuple[int, float]]:
    """Return the action and the network's score of each candidate move that has an action."""
    observation = encode_view(view)
    scores = load_network("policy")(observation).action_scores
    moves = map_actions(view, list_candidate_moves(view), observation.seats)
    return {move: (action, scores[action]) for action, move in moves.items()}


def compute_probabilities(
    view: View, scores: dict[Move, tuple[int, float]], level: Level
) -> dict[Move, float]:
    """Return how often level plays each move of scores, which is from `compute_scores`."""
    is_normal = level == "normal"
    temperature = NORMAL_TEMPERATURE if is_normal else 1
    biases = get_normal_biases(view) if is_normal else _NO_BIASES
    logits = {
        move: score / temperature + biases[action] for move, (action, score) in scores.items()
    }
    max_logit = max(logits.values())
    weights = {move: exp(logit - max_logit) for move, logit in logits.items()}
    total = sum(weights.values())
    return {move: weight / total for move, weight in weights.items()}


def get_normal_biases(view: View) -> Sequence[float]:
    """Return the value that the normal level adds to the logit of each action."""
    return _BLUFF_BIASES if Tile.SKULL in view.stack else _NO_BIASES
