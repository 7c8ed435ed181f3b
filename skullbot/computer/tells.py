"""Detects a pattern in one player's moves from which opponents could infer their tiles."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from fractions import Fraction
from math import comb

from msgspec import Struct

from fsm import Bid, Move, Phase, Place, Tile, View
from skullbot.computer.moves import get_seat

MIN_SAMPLES = 4
MIN_RATE = 0.75
MAX_P_VALUE = 0.05


class TellKind(StrEnum):
    """Each comment describes the `total` decisions, and then the `count` among them."""

    PASSES_WITH_SKULL = "passes_with_skull"  # first answers to a bid, skull placed: passes
    RAISES_WITH_SKULL = "raises_with_skull"  # the same decisions: raises
    RAISES_WITH_FLOWERS = "raises_with_flowers"  # first answers to a bid, no skull placed: raises
    ADDS_WITH_SKULL = "adds_with_skull"  # first choices to add or open, skull placed: adds
    OPENS_WITH_SKULL = "opens_with_skull"  # the same decisions: opens
    OPENS_WITH_FLOWERS = "opens_with_flowers"  # first choices to add or open, no skull: opens
    STARTS_WITH_SKULL = "starts_with_skull"  # first tiles, with both types in hand: skulls
    STARTS_WITH_FLOWER = "starts_with_flower"  # the same decisions: flowers


class Tell(Struct, frozen=True):
    kind: TellKind
    count: int
    total: int


# The phase, whether the skull is placed, and whether the move is a bid.
type _Case = tuple[Phase, bool, bool]

_CASES: frozendict[TellKind, _Case] = frozendict(
    {
        TellKind.PASSES_WITH_SKULL: (Phase.BIDDING, True, False),
        TellKind.RAISES_WITH_SKULL: (Phase.BIDDING, True, True),
        TellKind.RAISES_WITH_FLOWERS: (Phase.BIDDING, False, True),
        TellKind.ADDS_WITH_SKULL: (Phase.PLACING, True, False),
        TellKind.OPENS_WITH_SKULL: (Phase.PLACING, True, True),
        TellKind.OPENS_WITH_FLOWERS: (Phase.PLACING, False, True),
    }
)
# The highest rate of each first tile that is not considered predictable.
_MAX_FIRST_TILE_RATES = (
    (TellKind.STARTS_WITH_SKULL, Tile.SKULL, Fraction(1, 2)),
    (TellKind.STARTS_WITH_FLOWER, Tile.FLOWER, Fraction(2, 3)),
)


def find_tell(decisions: Iterable[tuple[View, Move]]) -> Tell | None:
    """Return the most significant tell in decisions, which may come from several games."""
    cases: Counter[_Case] = Counter()
    first_tiles: Counter[Tile] = Counter()
    for view, move in decisions:
        has_skull = Tile.SKULL in view.stack
        if isinstance(move, Place) and not view.stack:
            first_tiles[move.tile] += Tile.SKULL in view.hand and Tile.FLOWER in view.hand
        elif _is_first_choice(view):
            cases[view.phase, has_skull, isinstance(move, Bid)] += 1
    tells = [
        (p_value, tell)
        for p_value, tell in (*_test_cases(cases), *_test_first_tiles(first_tiles))
        if p_value <= MAX_P_VALUE and tell.total >= MIN_SAMPLES
        if tell.count >= MIN_RATE * tell.total
    ]
    return min(tells, key=lambda item: item[0])[1] if tells else None


def _is_first_choice(view: View) -> bool:
    """Later choices in a round are excluded, because they depend on the first."""
    if view.phase is Phase.PLACING:
        return len(view.stack) == 1 and bool(view.hand)
    return view.phase is Phase.BIDDING and not view.seats[get_seat(view)].bid


def _test_cases(cases: Counter[_Case]) -> Iterator[tuple[float, Tell]]:
    """Compare each rate with the rate for the other stack type, by Fisher's one-sided test."""
    for kind, (phase, has_skull, is_bid) in _CASES.items():
        count, other_count = cases[phase, has_skull, is_bid], cases[phase, not has_skull, is_bid]
        total = count + cases[phase, has_skull, not is_bid]
        other_total = other_count + cases[phase, not has_skull, not is_bid]
        both_counts = count + other_count
        tail = sum(
            comb(total, value) * comb(other_total, both_counts - value)
            for value in range(count, both_counts + 1)
        )
        yield tail / comb(total + other_total, both_counts), Tell(kind, count, total)


def _test_first_tiles(first_tiles: Counter[Tile]) -> Iterator[tuple[float, Tell]]:
    """Compare the rate of each first tile with its limit, by a one-sided binomial test."""
    total = first_tiles.total()
    for kind, tile, max_rate in _MAX_FIRST_TILE_RATES:
        count = first_tiles[tile]
        tail = sum(
            comb(total, value) * max_rate**value * (1 - max_rate) ** (total - value)
            for value in range(count, total + 1)
        )
        yield float(tail), Tell(kind, count, total)
