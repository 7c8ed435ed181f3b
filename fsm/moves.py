"""The move types."""

from msgspec import Struct

from fsm.state import Tile


class Place(Struct, frozen=True):
    tile: Tile


class Bid(Struct, frozen=True):
    count: int


class Pass(Struct, frozen=True):
    pass


class Flip(Struct, frozen=True):
    """Reveal the top face-down tile of owner's stack."""

    owner: int


class Take(Struct, frozen=True):
    """Remove the tile at index slot of the failed challenger's shuffled, face-down tiles."""

    slot: int


class Discard(Struct, frozen=True):
    """Remove a chosen tile, after the challenger flipped their own skull."""

    tile: Tile


class Lead(Struct, frozen=True):
    """Start the next round with seat as its leader."""

    seat: int


Move = Place | Bid | Pass | Flip | Take | Discard | Lead
