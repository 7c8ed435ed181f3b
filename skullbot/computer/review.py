"""The post-game review of one seat. Its only inputs are that seat's own views and moves."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from msgspec import Struct
from msgspec.structs import astuple

from fsm import Bid, Discard, Flip, Lead, Move, Pass, Phase, Place, Take, Tile, View
from skullbot.computer.advice import (
    Analysis,
    Motive,
    analyze_decision,
    explain_move,
    get_calibrated_chance,
)
from skullbot.computer.evaluation import Estimate, evaluate_view, is_calibrated
from skullbot.computer.policy import compute_probabilities
from skullbot.computer.tells import Tell, find_tell
from skullbot.table.options import Level

MAX_MISTAKES = 3
# A mistake needs both networks to agree: the evaluator on the loss of win chance, and the policy
# by rarely playing the move. A move in hard's mixed strategy is therefore never a mistake.
MIN_MISTAKE_LOSS = 0.04
MAX_MISTAKE_PROBABILITY = 0.1
# The best move loses at most this much against the recommended one, and gains at least this much
# over the normal level's average choice.
BEST_MOVE_MARGIN = 0.005


class Outlook(StrEnum):
    """A win chance in words, relative to an equal share among the remaining players."""

    ELIMINATED = "eliminated"
    FAR_BEHIND = "far_behind"
    BEHIND = "behind"
    EVEN = "even"
    AHEAD = "ahead"
    FAR_AHEAD = "far_ahead"


# Upper limits of the ratio between the odds of winning and the odds of an equal share.
_MAX_ODDS_RATIOS = (
    (1 / 3, Outlook.FAR_BEHIND),
    (2 / 3, Outlook.BEHIND),
    (3 / 2, Outlook.EVEN),
    (3, Outlook.AHEAD),
)


class MoveData(Struct, frozen=True):
    """A `Move` in a form that msgspec can decode, which the untagged union is not."""

    name: str  # of the move's class
    arguments: tuple[int | Tile, ...]

    @classmethod
    def from_move(cls, move: Move) -> Self:
        return cls(type(move).__name__, astuple(move))

    def to_move(self) -> Move:
        move: Move = _MOVE_TYPES[self.name](*self.arguments)
        return move


_MOVE_TYPES: frozendict[str, type] = frozendict(
    {move_type.__name__: move_type for move_type in (Place, Bid, Pass, Flip, Take, Discard, Lead)}
)


class RoundOutlook(Struct, frozen=True):
    round: int
    outlook: Outlook
    win_chance: float | None  # None where it is not calibrated


class ReviewedMove(Struct, frozen=True):
    """A decision, with what the player knew at the time."""

    decision_index: int
    round: int
    stack: tuple[Tile, ...]  # the player's own, bottom first
    laid: int
    bid: int
    bidder: int | None
    played: MoveData
    recommended: MoveData  # equal to played, for the best move
    why: Motive  # the reason for recommended
    chance: float | None  # as in `Advice`


class Review(Struct, frozen=True):
    rounds: tuple[RoundOutlook, ...]
    best_move: ReviewedMove | None
    mistakes: tuple[ReviewedMove, ...]  # in descending order of loss; at most one for each round
    tell: Tell | None


def build_review(
    decisions: Sequence[tuple[View, Move]], round_views: Sequence[View], level: Level | None
) -> Review:
    gains: list[tuple[float, ReviewedMove]] = []
    losses: list[tuple[float, ReviewedMove]] = []
    for index, (view, move) in enumerate(decisions):
        if len(view.legal_moves) == 1 or isinstance(move, Take | Lead):
            continue
        analysis = analyze_decision(view, level)
        if loss := _measure_clear_loss(move, analysis):
            advice, results, amount = analysis.advice, losses, loss
        elif (gain := _measure_gain(view, move, analysis)) and (
            explanation := explain_move(view, move, analysis.evaluation)
        ):
            advice, results, amount = explanation, gains, gain
        else:
            continue
        reviewed = ReviewedMove(
            index,
            view.round,
            view.stack,
            view.laid,
            view.bid,
            view.bidder,
            MoveData.from_move(move),
            MoveData.from_move(advice.move),
            advice.why,
            get_calibrated_chance(advice, view, level),
        )
        results.append((amount, reviewed))

    mistakes: dict[int, ReviewedMove] = {}
    for _, mistake in sorted(losses, key=lambda item: -item[0]):
        mistakes.setdefault(mistake.round, mistake)
    return Review(
        tuple([_estimate_outlook(view, level) for view in round_views]),
        max(gains, key=lambda item: item[0])[1] if gains else None,
        tuple(mistakes.values())[:MAX_MISTAKES],
        find_tell(decisions),
    )


def _measure_clear_loss(move: Move, analysis: Analysis) -> float:
    """Return the win chance that move lost, or 0 if it is not clearly a mistake."""
    values = analysis.evaluation.move_values
    if isinstance(move, Bid) and move not in values:
        # A raise that has no action is evaluated as the next lower one.
        lower_bids = [
            bid.count for bid in values if isinstance(bid, Bid) and bid.count < move.count
        ]
        move = Bid(max(lower_bids))
    loss = values[analysis.advice.move] - values[move]
    is_rare = analysis.probabilities.get(move, 0) <= MAX_MISTAKE_PROBABILITY
    return loss if is_rare and loss >= MIN_MISTAKE_LOSS else 0


def _measure_gain(view: View, move: Move, analysis: Analysis) -> float:
    """Return the win chance that move gained over the normal level, or 0 if it is not notable."""
    values = analysis.evaluation.move_values
    if not view.stack:  # a first tile is one draw of a mixed strategy, not an insight
        return 0
    if analysis.probabilities.get(move, 0) <= MAX_MISTAKE_PROBABILITY:
        return 0
    if values[move] < values[analysis.advice.move] - BEST_MOVE_MARGIN:
        return 0
    probabilities = compute_probabilities(view, analysis.scores, "normal")
    gain = values[move] - sum([values[other] * share for other, share in probabilities.items()])
    return gain if gain >= BEST_MOVE_MARGIN else 0


def _estimate_outlook(view: View, level: Level | None) -> RoundOutlook:
    if view.phase is not Phase.PLACING:
        raise ValueError(f"each of round_views must be in the placing phase, got {view.phase}")
    chance, outlook = 0.0, Outlook.ELIMINATED
    if view.owned:
        chance = evaluate_view(view, level).win_chance
        opponent_count = sum([seat.tiles > 0 for seat in view.seats]) - 1
        odds_ratio = chance / (1 - chance) * opponent_count
        outlooks = [outlook for limit, outlook in _MAX_ODDS_RATIOS if odds_ratio < limit]
        outlook = outlooks[0] if outlooks else Outlook.FAR_AHEAD
    shows_number = is_calibrated(Estimate.WIN, view, level)
    return RoundOutlook(view.round, outlook, chance if shows_number else None)
