"""Move notation: move ids for buttons and sockets, and the private move log."""

import re
from collections.abc import Iterator, Sequence
from itertools import batched

from msgspec import Struct

from fsm import (
    FULL_HAND,
    MAX_PLAYERS,
    Bid,
    Discard,
    Flip,
    Lead,
    Move,
    Pass,
    Place,
    SeatView,
    Take,
    Tile,
)
from fsm.state import Player
from skullbot.table.errors import ErrorCode, RejectedError

_NUMBER_PATTERN = re.compile(r"0|[1-9][0-9]{0,17}")  # fits 64 bits, and any user id

# The names are in sent buttons, and the order is in stored move logs: only append.
_MOVES_BY_NAME: frozendict[str, Move] = frozendict(
    {
        "pass": Pass(),
        **{f"place{index}": Place(tile) for index, tile in enumerate(Tile)},
        **{f"discard{index}": Discard(tile) for index, tile in enumerate(Tile)},
        **{f"bid{count}": Bid(count) for count in range(1, MAX_PLAYERS * len(FULL_HAND) + 1)},
        **{f"take{slot}": Take(slot) for slot in range(len(FULL_HAND))},
        **{f"flip{index}": Flip(index) for index in range(MAX_PLAYERS)},
        **{f"lead{index}": Lead(index) for index in range(MAX_PLAYERS)},
    }
)
_NAMES_BY_MOVE = frozendict({move: name for name, move in _MOVES_BY_NAME.items()})
_MOVES_BY_CODE = tuple(_MOVES_BY_NAME.values())
_CODES_BY_MOVE = frozendict({move: code for code, move in enumerate(_MOVES_BY_CODE)})


class MoveRequest(Struct, frozen=True, gc=False):
    """A move and the position in which it was offered, so that a duplicate is never legal."""

    round_number: int
    move: Move
    stack_height: int

    @property
    def id(self) -> str:
        return f"{self.round_number}.{_NAMES_BY_MOVE[self.move]}.{self.stack_height}"


def parse_number(text: str) -> int:
    """Accept only what `str` returns: `int` also takes signs, spaces and other scripts' digits."""
    if not _NUMBER_PATTERN.fullmatch(text):
        raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
    return int(text)


def parse_move_id(move_id: str) -> MoveRequest:
    try:
        round_number, name, stack_height = move_id.split(".")
        move = _MOVES_BY_NAME[name]
    except KeyError, ValueError:
        raise RejectedError(ErrorCode.UNKNOWN_BUTTON) from None
    return MoveRequest(parse_number(round_number), move, parse_number(stack_height))


def get_stack_height(players: Sequence[Player | SeatView], seat_index: int, move: Move) -> int:
    """Return the height of the stack that `move` targets. Other moves occur once a round."""
    if type(move) is Place:
        return players[seat_index].placed
    if type(move) is Flip and move.owner < len(players):
        return players[move.owner].face_down
    return 0


def encode_log_entry(seat_index: int, move: Move) -> bytes:
    return bytes((seat_index, _CODES_BY_MOVE[move]))


def count_log_entries(move_log: bytes) -> int:
    return len(move_log) // 2


def decode_move_log(move_log: bytes) -> Iterator[tuple[int, Move]]:
    """Yield (seat index, move). Replaying them with the game's seed reproduces the game."""
    return ((index, _MOVES_BY_CODE[code]) for index, code in batched(move_log, 2, strict=True))
