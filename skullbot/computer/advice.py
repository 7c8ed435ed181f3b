"""The recommended move for a view, and the reason for a move."""

from enum import StrEnum
from math import log
from typing import NamedTuple

from fsm import Bid, Discard, Flip, Lead, Move, Pass, Place, Take, Tile, View
from skullbot.computer.evaluation import (
    Estimate,
    Evaluation,
    evaluate_view,
    is_calibrated,
    reaches_own_skull,
)
from skullbot.computer.moves import count_top_flowers, is_at_match_point, list_candidate_moves
from skullbot.computer.policy import compute_probabilities, compute_scores
from skullbot.table.options import Level

# Limits on a bid's chance for its description. Between them, the win chance decides the hint.
MIN_GOOD_ODDS = 0.3
MAX_RISKY_ODDS = 0.6
# Moves are ranked by win chance plus this multiple of the log-probability that hard plays them,
# because the evaluator is least accurate for the moves that are rarely played.
POLICY_WEIGHT = 0.012


class Motive(StrEnum):
    """Each comment gives the move types, the condition, and the meaning of `Advice.chance`."""

    FORCED = "forced"  # any move: it is the only legal one
    ANY_WILL_DO = "any_will_do"  # Take, Lead: the choice cannot affect the player's result
    LAY_TRAP = "lay_trap"  # Place a skull
    FLOWERS_WIN = "flowers_win"  # Place a flower, or Discard the skull
    KEEP_SKULL = "keep_skull"  # Discard a flower
    OWN_FLOWERS = "own_flowers"  # Bid: the player's own flowers cover it
    GOOD_ODDS = "good_odds"  # Bid: it needs opponents' tiles. The chance of meeting it
    BLUFF = "bluff"  # Bid: it reaches the player's own skull, so it relies on being raised
    BLOCK = "block"  # Bid: a risky raise of a bidder at match point. The chance of meeting it
    OWN_SKULL = "own_skull"  # Pass: any raise would reach the player's own skull
    TOO_RISKY = "too_risky"  # Pass. The chance of meeting the minimum raise
    SAFEST_STACK = "safest_stack"  # Flip. The chance that the tile is a flower


class Advice(NamedTuple):
    move: Move
    why: Motive
    chance: float | None = None  # from 0 to 1, if the motive defines one and it is calibrated


class Analysis(NamedTuple):
    """Everything that is known about one decision."""

    evaluation: Evaluation
    scores: dict[Move, tuple[int, float]]  # from `compute_scores`
    probabilities: dict[Move, float]  # of the hard level
    advice: Advice


def build_advice(view: View, opponent_level: Level | None) -> Advice:
    if len(view.legal_moves) == 1:
        return Advice(view.legal_moves[0], Motive.FORCED)
    if isinstance(view.legal_moves[0], Take | Lead):
        return Advice(list_candidate_moves(view)[0], Motive.ANY_WILL_DO)
    advice = analyze_decision(view, opponent_level).advice
    return advice._replace(chance=get_calibrated_chance(advice, view, opponent_level))


def get_calibrated_chance(advice: Advice, view: View, opponent_level: Level | None) -> float | None:
    """Return the chance of advice, or None if it may not be shown as a number."""
    estimate = Estimate.FLIP if isinstance(advice.move, Flip) else Estimate.BID
    return advice.chance if is_calibrated(estimate, view, opponent_level) else None


def analyze_decision(view: View, opponent_level: Level | None) -> Analysis:
    """Analyze a view that has several legal moves, other than Take or Lead."""
    evaluation, scores = evaluate_view(view, opponent_level), compute_scores(view)
    probabilities = compute_probabilities(view, scores, "hard")

    def rank_advice(advice: Advice) -> float:
        prior = POLICY_WEIGHT * log(probabilities[advice.move] + 1e-9)
        return evaluation.move_values[advice.move] + prior

    explained = [advice for move in scores if (advice := explain_move(view, move, evaluation))]
    return Analysis(evaluation, scores, probabilities, max(explained, key=rank_advice))


def explain_move(view: View, move: Move, evaluation: Evaluation) -> Advice | None:
    """Return move with the motive whose condition holds, or None if there is no such motive."""
    chances = evaluation.success_chances
    match move:
        case Place(tile):
            return Advice(move, Motive.LAY_TRAP if tile is Tile.SKULL else Motive.FLOWERS_WIN)
        case Discard(tile):
            return Advice(move, Motive.FLOWERS_WIN if tile is Tile.SKULL else Motive.KEEP_SKULL)
        case Flip() if chances[move] == max(chances.values()):
            return Advice(move, Motive.SAFEST_STACK, chances[move])
        case Bid():
            return _explain_bid(view, move, chances[move])
        case Pass() if reaches_own_skull(view, Bid(view.bid + 1)):
            return Advice(move, Motive.OWN_SKULL)
        case Pass() if (chance := chances[Bid(view.bid + 1)]) < MAX_RISKY_ODDS:
            return Advice(move, Motive.TOO_RISKY, chance)
    return None


def _explain_bid(view: View, bid: Bid, chance: float) -> Advice | None:
    is_block = is_at_match_point(view, view.bidder)
    if bid.count <= count_top_flowers(view.stack):
        return Advice(bid, Motive.OWN_FLOWERS)
    if reaches_own_skull(view, bid):
        return Advice(bid, Motive.BLOCK, 0.0) if is_block else Advice(bid, Motive.BLUFF)
    if is_block and chance < MAX_RISKY_ODDS:
        return Advice(bid, Motive.BLOCK, chance)
    return Advice(bid, Motive.GOOD_ODDS, chance) if chance >= MIN_GOOD_ODDS else None
