"""Probability calculations that the scripted styles share."""

from collections.abc import Sequence

from fsm import Flip, Move, Place, SeatView, Tile, View
from skullbot.computer.moves import count_top_flowers

# For each seat, from the top of its stack: the probability that a tile is the skull, given that
# the tiles above it are flowers.
type Risks = Sequence[Sequence[float]]


def compute_bid_chances(view: View, risks: Risks) -> list[float]:
    """Return the probability of meeting each bid from 0 to the maximum, safest tile first."""
    top_flowers = count_top_flowers(view.stack)
    chances = [1.0] * (top_flowers + 1)
    if top_flowers < len(view.stack):
        return chances + [0.0] * (view.laid - top_flowers)
    stacks = [
        _list_flower_chances(other, risks[seat])
        for seat, other in enumerate(view.seats)
        if other.placed and seat != view.seat
    ]
    while safest := max(stacks):
        chances.append(chances[-1] * safest.pop(0))
    return chances


def choose_safest_flip(view: View, risks: Risks) -> Move:
    flips = [move for move in view.legal_moves if isinstance(move, Flip)]
    return max(flips, key=lambda f: _list_flower_chances(view.seats[f.owner], risks[f.owner])[0])


def choose_placement(view: View, *, prefers_skull: bool) -> Move:
    """Place a tile of the preferred type, or any tile if the hand has none."""
    preferred = [tile for tile in view.hand if (tile is Tile.SKULL) == prefers_skull]
    return Place((preferred or view.hand)[0])


def _list_flower_chances(seat: SeatView, risks: Sequence[float]) -> list[float]:
    """Return a probability for each face-down tile of the stack, from the top."""
    chances = [1 - risk for risk in risks[: seat.placed]]
    if seat.loan_at is not None:
        chances[seat.placed - 1 - seat.loan_at] = 1.0
    return chances[len(seat.face_up) :]
