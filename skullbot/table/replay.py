"""A finished game's private move log, and what it tells one seat about its own play."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from fsm import Bid, Flip, Game, Lead, Move, Phase, Place, Tile, Variants, View
from skullbot.table.model import Table
from skullbot.table.notation import decode_move_log
from skullbot.table.options import Level


class Replay(Struct, frozen=True, array_like=True):
    """Secret: it determines every hidden tile. Stored by position."""

    seat_count: int
    seed: str
    variants: Variants
    move_log: bytes
    substituted_move_indexes: list[int]
    opponent_level: Level | None  # None unless one user played against computers

    def __repr__(self) -> str:
        return f"<Replay seat_count={self.seat_count}>"


class SeatReplay(NamedTuple):
    decisions: list[tuple[View, Move]]  # each move that the user chose, with their view before it
    round_views: list[View]  # at the start of each round


class BluffCounts(NamedTuple):
    """Secret: rounds in which a bid would have reached the bidder's own skull."""

    total: int = 0
    stood: int = 0  # another player became the challenger


def create_replay(table: Table) -> Replay | None:
    """Return None for a game that began without a move log."""
    game = table.require_game()
    if table.move_log is None:
        return None
    is_solo = len(table.user_ids) + sum(seat.was_erased for seat in table.seats) == 1
    return Replay(
        len(table.seats),
        game.seed,
        game.variants,
        table.move_log,
        table.substituted_move_indexes,
        table.options.level if is_solo else None,
    )


def replay_seat(replay: Replay, seat_index: int) -> SeatReplay:
    """The result contains only views and moves of `seat_index`."""
    game = Game.new(replay.seat_count, seed=replay.seed, variants=replay.variants)
    result = SeatReplay([], [game.view(seat_index)])
    for mover_index, move, is_chosen in _iterate_moves(replay):
        if mover_index == seat_index and is_chosen:
            result.decisions.append((game.view(seat_index), move))
        game.play(mover_index, move)
        if game.phase is Phase.PLACING and game.round > len(result.round_views):
            result.round_views.append(game.view(seat_index))
    return result


def count_bluffs(replay: Replay, seat_index: int) -> BluffCounts:
    """This reads the log without playing it, because it runs on the event loop."""
    total = stood = 0
    stack: list[Tile] = []
    has_bluffed = False
    for mover_index, move, is_chosen in _iterate_moves(replay):
        match move:
            case Place(tile) if mover_index == seat_index:
                stack.append(tile)
            case Bid(count) if mover_index == seat_index and is_chosen:
                has_bluffed |= Tile.SKULL in stack[-count:]
            case Flip() if has_bluffed:
                total, stood, has_bluffed = total + 1, stood + (mover_index != seat_index), False
            case Lead():
                stack = []
    return BluffCounts(total, stood)


def _iterate_moves(replay: Replay) -> Iterator[tuple[int, Move, bool]]:
    """Yield (seat index, move, whether the seat's own player chose it)."""
    substituted = set(replay.substituted_move_indexes)
    for move_index, (seat_index, move) in enumerate(decode_move_log(replay.move_log)):
        yield seat_index, move, move_index not in substituted
