"""The public event log of a game.

An event has three integer fields, none of which can hold a hidden tile. It is packed into three
bytes, so the log adds little to the cost of loading, viewing or saving a game.
"""

from enum import IntEnum
from functools import cache
from struct import iter_unpack
from typing import NamedTuple


class Kind(IntEnum):
    """What `seat` did. The comments give the meaning of `value`."""

    LEADS = 0
    PLACED = 1
    PLACED_LOAN = 2
    BID = 3  # the bid
    PASSED = 4
    CHALLENGED = 5  # the winning bid
    FOUND_FLOWER = 6  # its owner
    FOUND_SKULL = 7  # its owner
    MET_BID = 8  # their win count
    LOST_TILE = 9  # their remaining tile count; 0 means eliminated
    BORROWED = 10
    WON_GAME = 11


class Event(NamedTuple):
    kind: Kind
    seat: int
    value: int = 0


def unpack_events(packed: bytes) -> list[Event]:
    return list(map(_decode_event, iter_unpack("3B", packed)))


@cache
def _decode_event(fields: tuple[int, int, int]) -> Event:
    kind, seat, value = fields
    return Event(Kind(kind), seat, value)
