"""The scripted opponents that training may use: one parameterized style, and named presets."""

from dataclasses import dataclass, replace
from random import Random
from typing import Self

from fsm import FULL_HAND, Bid, Discard, Flip, Move, Pass, Phase, Tile, View
from skullbot.computer.history import get_histories
from skullbot.computer.moves import count_top_flowers, get_seat, is_at_match_point
from training.odds import Risks, choose_placement, choose_safest_flip, compute_bid_chances
from training.rollout import Script


def choose_random_move(view: View, rng: Random) -> Move:
    return rng.choice(view.legal_moves)


@dataclass(frozen=True, slots=True)
class StyleParameters:
    """A script. Each rate is a probability."""

    first_skull_rate: float = 0.3
    added_skull_rate: float = 0.3
    defence_bonus: float = 0.0  # added to both skull rates while only opponents have a win
    repeat_bonus: float = 0.0  # added to both after a round in which it placed its skull
    add_rate_on_flowers: float = 0.4
    add_rate_on_skull: float = 0.6
    bluff_rate: float = 0.0
    max_bluff_fraction: float = 0.5  # of the placed tiles
    min_bid_chance: float = 0.5
    block_discount: float = 0.0  # subtracted from min_bid_chance against a match-point bidder
    sacrifice_rate: float = 0.0  # of raising a match-point bidder regardless, as the last rival
    jump_rate: float = 0.0  # of making its highest acceptable bid instead of the minimum
    base_risk: float = 0.3  # the assumed probability that a tile is a skull
    bid_trust: float = 0.0  # the fraction by which a bid lowers the risk of the bidder's stack
    prior_weight: float | None = None  # of base_risk against past reveals; None ignores them
    keep_skull_rate: float = 0.5
    noise_rate: float = 0.0  # of playing a uniformly random legal move

    @classmethod
    def sample(cls, rng: Random) -> Self:
        def sample_value(low: float = 0, high: float = 1) -> float:
            """Sample from low to high, with extra mass on both bounds, which are fixed habits."""
            return min(high, max(low, low + (high - low) * rng.uniform(-0.15, 1.1)))

        return cls(
            first_skull_rate=sample_value() * rng.choice((0.6, 1)),
            added_skull_rate=sample_value() * rng.choice((0.6, 1)),
            defence_bonus=rng.choice((0, sample_value(0, 0.7))),
            repeat_bonus=rng.choice((0, 0, sample_value(-0.6, 0.6))),
            add_rate_on_flowers=sample_value() * rng.choice((0.6, 1)),
            add_rate_on_skull=sample_value(),
            bluff_rate=rng.choice((0, sample_value(0, 0.4), sample_value())),
            max_bluff_fraction=sample_value(0.25, 0.8),
            min_bid_chance=rng.choice((sample_value(0.1, 1), sample_value(0.3, 0.7))),
            block_discount=rng.choice((0, sample_value(0, 0.6))),
            sacrifice_rate=rng.choice((0, 0, sample_value())),
            jump_rate=rng.choice((0, 1, sample_value())),
            base_risk=sample_value(0.15, 0.45),
            bid_trust=rng.choice((0, sample_value(0, 0.8), sample_value(0, 0.8))),
            prior_weight=rng.choice((None, sample_value(1, 5))),
            keep_skull_rate=rng.choice((0, 1, 1, 0.5)),
            noise_rate=rng.choice((0, 0, 0, sample_value(0, 0.3))),
        )

    def fix_tile(self, tile: Tile) -> Self:
        """Return a copy that places tile whenever it can."""
        rate = float(tile is Tile.SKULL)
        return replace(
            self,
            first_skull_rate=rate,
            added_skull_rate=rate,
            defence_bonus=0,
            repeat_bonus=0,
            keep_skull_rate=rate,
            noise_rate=0,
        )

    def __call__(self, view: View, rng: Random) -> Move:
        moves = view.legal_moves
        if len(moves) == 1 or rng.random() < self.noise_rate:
            return rng.choice(moves)
        if view.phase is Phase.PLACING:
            has_skull = Tile.SKULL in view.stack
            add_rate = self.add_rate_on_skull if has_skull else self.add_rate_on_flowers
            if not view.stack or (view.hand and rng.random() < add_rate):
                return self._choose_tile(view, rng)
            fallback = self._choose_tile(view, rng) if view.hand else Bid(1)
            return self._choose_bid(view, rng) or fallback
        if view.phase is Phase.BIDDING:
            return self._choose_bid(view, rng) or Pass()
        if isinstance(moves[0], Flip) and (self.bid_trust or self.prior_weight):
            return choose_safest_flip(view, self._estimate_risks(view, rng))
        if isinstance(moves[0], Discard):
            return Discard(Tile.FLOWER if rng.random() < self.keep_skull_rate else Tile.SKULL)
        return rng.choice(moves)

    def _choose_tile(self, view: View, rng: Random) -> Move:
        rate = self.added_skull_rate if view.stack else self.first_skull_rate
        if self.defence_bonus and not view.seats[get_seat(view)].wins:
            rate += self.defence_bonus * any(seat.wins for seat in view.seats)
        if Tile.SKULL in view.last_stack:
            rate += self.repeat_bonus
        return choose_placement(view, prefers_skull=rng.random() < rate)

    def _choose_bid(self, view: View, rng: Random) -> Bid | None:
        lowest, min_chance = view.bid + 1, self.min_bid_chance
        if is_at_match_point(view, view.bidder):
            if rng.random() < self.sacrifice_rate and view.last_to_speak:
                return Bid(lowest)
            min_chance -= self.block_discount
        if Tile.SKULL in view.stack:
            highest = count_top_flowers(view.stack)
            if highest < lowest and rng.random() < self.bluff_rate:
                limit = max(1, int(view.laid * self.max_bluff_fraction))
                highest = rng.randint(min(lowest, limit), limit)
        else:
            chances = compute_bid_chances(view, self._estimate_risks(view, rng))
            min_chance = max(min_chance, 0.01)
            highest = sum([chance >= min_chance for chance in chances]) - 1
        if highest < lowest:
            return None
        return Bid(highest if rng.random() < self.jump_rate else lowest)

    def _estimate_risks(self, view: View, rng: Random) -> Risks:
        risks = []
        for seat, history in zip(view.seats, get_histories(view), strict=True):
            risk = self.base_risk * (1 - self.bid_trust if seat.bid else 1)
            if self.prior_weight:
                reveals = history.skull_after_bid if seat.bid else history.skull_without_bid
                risk = history.skull_probability * reveals.estimate_mean(risk, self.prior_weight)
            risks.append([risk + 1e-6 * rng.random()] * len(FULL_HAND))  # breaks ties at random
        return risks


TRAINING_STYLES: frozendict[str, Script] = frozendict(
    {
        "random": choose_random_move,
        "honest": StyleParameters(add_rate_on_skull=1, min_bid_chance=0.45),
        "timid": StyleParameters(add_rate_on_flowers=0.7, add_rate_on_skull=1, min_bid_chance=1),
        "reckless": StyleParameters(
            first_skull_rate=0.15,
            bluff_rate=0.5,
            max_bluff_fraction=0.8,
            min_bid_chance=0.15,
            jump_rate=0.6,
        ),
        "always-skull": StyleParameters().fix_tile(Tile.SKULL),
        "always-flower": StyleParameters(min_bid_chance=0.4).fix_tile(Tile.FLOWER),
    }
)
