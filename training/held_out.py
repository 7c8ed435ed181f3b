"""The styles that only the arena may import. No training or tuning uses them."""

from random import Random

from fsm import FULL_HAND, Bid, Discard, Flip, Move, Pass, Phase, SeatView, Tile, View
from skullbot.computer.history import SeatHistory, get_histories
from skullbot.computer.moves import count_top_flowers
from training.odds import Risks, choose_placement, choose_safest_flip, compute_bid_chances
from training.rollout import Script


def play_risk_estimator(view: View, rng: Random) -> Move:
    """Estimate each stack's risk from bids and past reveals, and bid up to a minimum chance."""
    if view.phase in (Phase.PENALTY, Phase.ROUND_END):
        return _choose_after_challenge(view, rng)
    if not view.stack:
        skull_rate = 0.6 if _is_trailing(view) else 0.3
        return choose_placement(view, prefers_skull=rng.random() < skull_rate)
    risks = list(map(_estimate_posterior_risks, view.seats, get_histories(view), strict=True))
    if view.phase is Phase.REVEALING:
        return choose_safest_flip(view, risks)

    min_chance = 0.6 if len(view.owned) <= 2 else 0.5
    if view.bidder is not None and view.seats[view.bidder].wins:
        min_chance = 0.25
    highest = _find_highest_bid(view, risks, min_chance)
    if view.phase is Phase.PLACING:
        if view.hand and rng.random() < (0.75 if Tile.SKULL in view.stack else 0.35):
            return choose_placement(view, prefers_skull=rng.random() < 0.3)
        return Bid(max(1, highest))
    if highest > view.bid:
        return Bid(highest)
    bluffs = Tile.SKULL in view.stack and view.bid < view.laid // 2 and rng.random() < 0.15
    return Bid(view.bid + 1) if bluffs else Pass()


def _estimate_posterior_risks(seat: SeatView, history: SeatHistory) -> list[float]:
    """Apply Bayes' rule to whether the stack has the skull, with a uniform prior on its depth."""
    if not seat.placed:
        return []
    without_bid = history.skull_without_bid
    reveals = history.skull_after_bid.add_samples(without_bid.count, without_bid.total)
    per_tile = reveals.estimate_mean(1 / seat.tiles, prior_weight=4)
    prior = history.skull_probability * min(0.95, per_tile * seat.placed)
    if seat.bid:
        bluff_rate = history.bluffs.estimate_mean(0.2, prior_weight=2)
        likelihood_ratio = 2 * bluff_rate / (2 if seat.bid > seat.placed else 1)
    else:
        likelihood_ratio = 2.0 if seat.passed else 1.0
    posterior = prior * likelihood_ratio / (prior * likelihood_ratio + 1 - prior)
    return [posterior / (seat.placed - posterior * depth) for depth in range(seat.placed)]


def play_habit_exploiter(view: View, rng: Random) -> Move:
    """Assume that opponents repeat their behaviour, and bluff against those who often raise."""
    if view.phase in (Phase.PENALTY, Phase.ROUND_END):
        return _choose_after_challenge(view, rng)
    histories = get_histories(view)
    risks = list(map(_estimate_empirical_risks, view.seats, histories, strict=True))
    if view.phase is Phase.REVEALING:
        return choose_safest_flip(view, risks)

    rivals = [histories[seat] for seat in _list_opponents(view) if not view.seats[seat].passed]
    max_bid_fraction = max(history.bid_fraction.estimate_mean(0.3) for history in rivals)
    max_raise_rate = max(history.raises.estimate_mean(0.4) for history in rivals)
    if not view.stack:
        prefers_skull = not histories[view.seat].last_round.skull_revealed and (
            _is_trailing(view) or rng.random() < max_bid_fraction
        )
        return choose_placement(view, prefers_skull=prefers_skull)
    if Tile.SKULL in view.stack:
        if max_raise_rate > 0.55 and view.bid < view.laid // 2:
            return Bid(view.bid + 1)
    elif (highest := _find_highest_bid(view, risks, 0.5)) > view.bid:
        return Bid(highest if max_raise_rate > 0.4 else view.bid + 1)
    if view.phase is Phase.BIDDING:
        return Pass()
    return choose_placement(view, prefers_skull=False) if view.hand else Bid(1)


def _estimate_empirical_risks(seat: SeatView, history: SeatHistory) -> list[float]:
    reveals = history.skull_after_bid if seat.bid else history.skull_without_bid
    risk = reveals.estimate_mean(0.2 if seat.bid else 0.35, prior_weight=0.7)
    return [history.skull_probability * risk] * len(FULL_HAND)


def play_bluffer(view: View, rng: Random) -> Move:
    """Open at once and raise to about half of the tiles, regardless of the placed tile."""
    if view.phase not in (Phase.PLACING, Phase.BIDDING):
        return _choose_after_bidding(view, rng)
    if not view.stack:
        return choose_placement(view, prefers_skull=rng.random() < 0.5)
    if view.phase is Phase.PLACING:
        return Bid(rng.randint(1, 2))
    return Bid(view.bid + 1) if view.bid < view.laid / 2 and rng.random() < 0.8 else Pass()


def play_trapper(view: View, rng: Random) -> Move:
    """With the skull placed, make one low bid and then pass. Otherwise make low-risk bids."""
    if view.phase not in (Phase.PLACING, Phase.BIDDING):
        return _choose_after_bidding(view, rng)
    if not view.stack:
        return choose_placement(view, prefers_skull=rng.random() < 0.55)
    if view.phase is Phase.PLACING:
        if view.hand and len(view.stack) == 1 and rng.random() < 0.6:
            return choose_placement(view, prefers_skull=rng.random() < 0.5)
        return Bid(1)
    if Tile.SKULL in view.stack:
        bluffs = view.bid == 1 and view.laid > 3 and not view.seats[view.seat].bid
        return Bid(2) if bluffs else Pass()
    return Bid(view.bid + 1) if view.bid <= count_top_flowers(view.stack) else Pass()


def _find_highest_bid(view: View, risks: Risks, min_chance: float) -> int:
    return sum(chance >= min_chance for chance in compute_bid_chances(view, risks)) - 1


def _list_opponents(view: View) -> list[int]:
    return [seat for seat, other in enumerate(view.seats) if other.tiles and seat != view.seat]


def _is_trailing(view: View) -> bool:
    opponent_has_win = any(view.seats[seat].wins for seat in _list_opponents(view))
    return opponent_has_win and not view.seats[view.seat].wins


def _choose_after_bidding(view: View, rng: Random) -> Move:
    """Flip stacks in descending order of their owners' bids."""
    if view.phase is not Phase.REVEALING:
        return _choose_after_challenge(view, rng)
    flips = [move for move in view.legal_moves if isinstance(move, Flip)]
    return max(flips, key=lambda flip: view.seats[flip.owner].bid + rng.random())


def _choose_after_challenge(view: View, rng: Random) -> Move:
    discard = Discard(Tile.FLOWER if len(view.owned) > 2 else Tile.SKULL)
    return discard if discard in view.legal_moves else rng.choice(view.legal_moves)


HELD_OUT_STYLES: frozendict[str, Script] = frozendict(
    {
        "risk estimator": play_risk_estimator,
        "habit exploiter": play_habit_exploiter,
        "bluffer": play_bluffer,
        "trapper": play_trapper,
    }
)
