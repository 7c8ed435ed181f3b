"""The network inputs for a view. Training and the bot both use this module.

A row of features is a bytes object of float32 values, so cached parts are joined without
conversion and numpy reads a batch without a copy. Changing a feature requires retraining.
"""

from functools import cache, lru_cache
from struct import pack

from msgspec import Struct

from fsm import Phase, Tile, Variants, View
from skullbot.computer.history import (
    CACHE_SIZE,
    Rate,
    RoundRecord,
    SeatHistory,
    compute_histories,
    parse_round,
)
from skullbot.computer.moves import count_top_flowers, get_seat
from skullbot.table.options import LEVELS, Level

RECENT_ROUND_COUNT = 3


class Observation(Struct, gc=False):
    """A position is an index into `seats`."""

    seats: tuple[int, ...]  # the seats that are not eliminated, clockwise from the viewer
    bidder_position: int  # 0 before the first bid
    seat_rows: bytes  # one row of public features for each position
    table_row: bytes  # the viewer's tiles and the state of the bidding


def encode_view(view: View, opponent_level: Level | None = None) -> Observation:
    """Encode the view of a seat that has tiles. Only the evaluator is given opponent_level."""
    seat, seat_count, bidder = get_seat(view), len(view.seats), view.bidder
    active_seats, history_rows, winner_count = _encode_finished_rounds(view.log[:-1], seat_count)
    round_rows, added_count, pass_count = _encode_current_round(view.log[-1], seat_count)
    index = active_seats.index(seat)
    seats = active_seats[index:] + active_seats[:index]
    level_row = _LEVEL_ROWS[opponent_level]
    seat_rows = [history_rows[other] + round_rows[other] + level_row for other in seats]
    # First tiles count as placed from the start of the round, so their order has no effect.
    laid = len(seats) + added_count
    table_row = (
        _encode_own_tiles(view.hand, view.stack, Tile.SKULL in view.last_stack)
        + _encode_bid(view.bid, laid, len(view.stack), count_top_flowers(view.stack))
        + _encode_table(
            view.phase,
            view.variants,
            len(seats) - 1,
            pass_count,
            winner_count - view.seats[seat].wins,
            0 if bidder is None else view.bid - view.seats[bidder].placed,
            view.flipped if view.phase is Phase.REVEALING else 0,
        )
        + level_row
    )
    position = 0 if bidder is None else seats.index(bidder)
    return Observation(seats, position, b"".join(seat_rows), table_row)


def _pack_row(*values: float) -> bytes:
    return pack(f"{len(values)}f", *values)


_LEVEL_ROWS = frozendict(
    {level: _pack_row(*[level == other for other in LEVELS]) for level in (*LEVELS, None)}
)


@lru_cache(maxsize=CACHE_SIZE)
def _encode_finished_rounds(
    round_logs: tuple[bytes, ...], seat_count: int
) -> tuple[tuple[int, ...], dict[int, bytes], int]:
    """Return the seats with tiles, a row for each, and the number of them that have a win."""
    histories = compute_histories(round_logs, seat_count)
    seats = tuple([seat for seat, history in enumerate(histories) if history.tiles])
    winner_count = sum([histories[seat].wins for seat in seats])
    padded_logs = (b"",) * RECENT_ROUND_COUNT + round_logs
    recent_rounds = [_encode_outcomes(log, seat_count) for log in padded_logs[-RECENT_ROUND_COUNT:]]
    rows = {
        seat: _encode_history(histories[seat], len(seats), winner_count)
        + b"".join([outcomes[seat] for outcomes in recent_rounds])
        for seat in seats
    }
    return seats, rows, winner_count


def _encode_history(history: SeatHistory, active_count: int, winner_count: int) -> bytes:
    rates = (
        history.opens,
        history.raises,
        history.jumps,
        history.bid_fraction,
        history.challenges,
        history.failures,
        history.bluffs,
        history.skull_after_bid,
        history.skull_without_bid,
        history.skull_first,
        history.skull_added,
    )
    return b"".join(map(_encode_rate, rates)) + _pack_row(
        history.tiles == 1,
        history.tiles == 2,
        history.tiles == 3,
        history.wins,
        history.last_round.borrowed,
        min(history.flower_streak, 6) / 3,
        min(history.skull_streak, 3) / 1.5,
        1 - history.skull_probability,
        history.skull_probability < 1,
        history.skull_probability == 0,
        3 / active_count - 0.75,
        active_count == 2,
        winner_count > history.wins,
    )


@lru_cache(maxsize=CACHE_SIZE)
def _encode_rate(rate: Rate) -> bytes:
    """Encode the evidence for and against, both of which are 0 without samples."""
    scale = 2 / (rate.total + 2)
    return _pack_row(rate.count * scale, (rate.total - rate.count) * scale)


@lru_cache(maxsize=CACHE_SIZE)
def _encode_outcomes(round_log: bytes, seat_count: int) -> list[bytes]:
    return [
        _pack_row(
            record.placed > 1,
            record.opened,
            record.raise_count > 0,
            record.bid > record.placed,
            record.challenged,
            record.flowers_revealed > 0,
            record.skull_revealed,
            record.lost_tile,
        )
        for record in parse_round(round_log, seat_count)
    ]


@lru_cache(maxsize=4 * CACHE_SIZE)
def _encode_current_round(round_log: bytes, seat_count: int) -> tuple[list[bytes], int, int]:
    """Return a row for each seat, the number of tiles added to first tiles, and of passes."""
    records = parse_round(round_log, seat_count)
    laid = high_bid = added_count = pass_count = leader = 0
    for seat, record in enumerate(records):
        laid += record.placed
        high_bid = max(high_bid, record.bid)
        added_count += record.placed and record.placed - 1
        pass_count += record.declined_bid > 0
        leader += seat * record.is_leader
    rows = [
        _encode_record(record, laid or 1, high_bid, (seat - leader) % seat_count / seat_count)
        for seat, record in enumerate(records)
    ]
    return rows, added_count, pass_count


def _encode_record(record: RoundRecord, laid: int, high_bid: int, turn_order: float) -> bytes:
    placed, bid, declined_bid = record.placed, record.bid, record.declined_bid
    face_down = placed - record.flowers_revealed
    return _pack_row(
        placed > 1,
        placed > 2,
        placed > 3,
        record.loan_position > 0,
        record.loan_position == face_down > 0,
        record.flowers_revealed,
        face_down == 0 < placed,
        record.opened,
        record.raise_count > 0,
        record.raise_count + record.opened > 1,
        record.jump_count > 0,
        record.first_bid / laid,
        bid / laid,
        0 < bid < placed,
        bid >= placed > 0,
        min(bid - placed, 4) / 2 if bid > placed else 0,
        bid == high_bid > 0,
        declined_bid > 0,
        declined_bid > 0 == bid,
        declined_bid / laid,
        0 < declined_bid <= placed,
        0 < declined_bid <= placed + 1,
        record.is_leader,
        turn_order,
        high_bid > 0,
        high_bid / laid,
    )


@cache
def _encode_own_tiles(
    hand: tuple[Tile, ...], stack: tuple[Tile, ...], placed_skull_last_round: bool
) -> bytes:
    return _pack_row(
        Tile.SKULL not in hand + stack,
        Tile.SKULL in hand,
        2 * (Tile.SKULL in stack),
        Tile.SKULL in stack[-1:],
        Tile.FLOWER in hand,
        Tile.LOAN in hand,
        not hand,
        *[len(stack) == size for size in range(3)],
        count_top_flowers(stack) / 2,
        placed_skull_last_round,
    )


@lru_cache(maxsize=CACHE_SIZE)
def _encode_bid(bid: int, laid: int, stack_size: int, top_flowers: int) -> bytes:
    required = bid + 1 - stack_size  # the opponents' tiles that the minimum bid requires
    is_safe_stack = top_flowers == stack_size > 0
    return _pack_row(
        laid / 10,
        min(bid, 12) / 4,
        bid / laid,
        *[laid - bid == margin for margin in (1, 2, 3)],
        min(laid - bid, 8) / 4,
        top_flowers > bid,
        top_flowers > bid + 1,
        *[is_safe_stack and required == count for count in (1, 2, 3)],
        is_safe_stack * max(required, 0) / (laid - stack_size),
        bid > laid - stack_size + top_flowers,
    )


@lru_cache(maxsize=CACHE_SIZE)
def _encode_table(
    phase: Phase,
    variants: Variants,
    opponent_count: int,
    pass_count: int,
    opponent_wins: int,
    bid_above_stack: int,
    flipped: int,
) -> bytes:
    return _pack_row(
        phase is Phase.BIDDING,
        phase is Phase.REVEALING,
        phase is Phase.PENALTY,
        variants.shouting,
        variants.last_chance,
        opponent_count == 1,
        opponent_count == 2,
        opponent_count / 6,
        opponent_count - pass_count == 1,
        (opponent_count - pass_count) / 4,
        opponent_wins > 0,
        min(opponent_wins, 4) / 2,
        min(max(bid_above_stack, 0), 6) / 2,
        min(flipped, 8) / 4,
    )
