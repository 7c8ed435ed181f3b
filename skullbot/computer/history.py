"""Statistics of each seat's public behaviour, computed from the event log alone."""

from copy import copy
from functools import lru_cache

from msgspec import Struct

from fsm import FULL_HAND, Kind, View
from fsm.events import unpack_events

# Larger than the number of concurrent games, so that each round of a game is processed once.
CACHE_SIZE = 4096
# The prior probability that a player who chooses a discard keeps their skull.
KEEP_SKULL_PRIOR = 0.75


class RoundRecord(Struct, gc=False):
    """One seat's public actions in one round."""

    is_leader: bool = False
    placed: int = 0
    loan_position: int = 0  # counted from 1 at the bottom of the stack; 0 if there is no loan
    opened: bool = False
    first_bid: int = 0
    bid: int = 0
    raise_count: int = 0
    jump_count: int = 0  # bids above the minimum
    declined_bid: int = 0  # the minimum bid when the seat passed; 0 if it has not passed
    challenged: bool = False
    flowers_revealed: int = 0
    skull_revealed: bool = False
    met_bid: bool = False
    lost_tile: bool = False
    borrowed: bool = False


class Rate(Struct, frozen=True, gc=False):
    count: float = 0
    total: int = 0

    def add_samples(self, count: float, total: int = 1) -> Rate:
        return Rate(self.count + count, self.total + total)

    def estimate_mean(self, prior: float, prior_weight: float = 1) -> float:
        """Return count / total, smoothed with prior_weight samples of value prior."""
        return (self.count + prior * prior_weight) / (self.total + prior_weight)


class SeatHistory(Struct, gc=False):
    """One seat's statistics over the finished rounds."""

    last_round: RoundRecord
    opens: Rate = Rate()  # of the choices between opening and adding a tile
    raises: Rate = Rate()  # of the choices between raising and passing
    jumps: Rate = Rate()  # of its bids
    bid_fraction: Rate = Rate()  # the fraction of opponents' tiles that its highest bid required
    challenges: Rate = Rate()  # of the rounds
    failures: Rate = Rate()  # of its challenges
    bluffs: Rate = Rate()  # its challenges that ended on its own skull
    # The next four are skulls among its revealed tiles.
    skull_after_bid: Rate = Rate()
    skull_without_bid: Rate = Rate()
    skull_first: Rate = Rate()
    skull_added: Rate = Rate()
    tiles: int = len(FULL_HAND)
    wins: int = 0
    skull_probability: float = 1.0  # that it still owns its skull
    flower_streak: int = 0  # flowers revealed since its last revealed skull or lost tile
    skull_streak: int = 0  # skulls revealed since its last revealed flower or lost tile


def get_histories(view: View) -> tuple[SeatHistory, ...]:
    return compute_histories(view.log[:-1], len(view.seats))


@lru_cache(maxsize=CACHE_SIZE)
def compute_histories(round_logs: tuple[bytes, ...], seat_count: int) -> tuple[SeatHistory, ...]:
    if not round_logs:
        return (SeatHistory(RoundRecord()),) * seat_count
    records = parse_round(round_logs[-1], seat_count)
    laid = sum([record.placed for record in records])
    histories = compute_histories(round_logs[:-1], seat_count)
    return tuple(map(_add_round, histories, records, [laid] * seat_count, strict=True))


def parse_round(round_log: bytes, seat_count: int) -> list[RoundRecord]:
    records = [RoundRecord() for _ in range(seat_count)]
    high_bid = 0
    for kind, seat, value in unpack_events(round_log):
        record = records[seat]
        match kind:
            case Kind.PLACED:
                record.placed += 1
            case Kind.BID:
                record.opened |= not high_bid
                record.raise_count += high_bid > 0
                record.jump_count += value > high_bid + 1
                record.first_bid = record.first_bid or value
                record.bid = high_bid = value
            case Kind.PASSED:
                record.declined_bid = high_bid + 1
            case Kind.LEADS:
                record.is_leader = True
            case Kind.FOUND_FLOWER:
                records[value].flowers_revealed += 1
            case Kind.CHALLENGED:
                record.challenged = True
            case Kind.FOUND_SKULL:
                records[value].skull_revealed = True
            case Kind.LOST_TILE:
                record.lost_tile = True
            case Kind.MET_BID:
                record.met_bid = True
            case Kind.PLACED_LOAN:
                record.placed = record.loan_position = record.placed + 1
            case Kind.BORROWED:
                record.borrowed = True
    return records


def _add_round(previous: SeatHistory, record: RoundRecord, laid: int) -> SeatHistory:
    if not record.placed:
        return previous
    history = copy(previous)
    history.last_round = record
    history.wins += record.met_bid
    _add_bids(history, record, laid)
    if record.flowers_revealed or record.skull_revealed:
        _add_reveals(history, record)
    if record.lost_tile:
        chose_discard = record.skull_revealed
        history.skull_probability *= KEEP_SKULL_PRIOR if chose_discard else 1 - 1 / history.tiles
        history.tiles -= 1
        history.flower_streak = history.skull_streak = 0
    return history


def _add_bids(history: SeatHistory, record: RoundRecord, laid: int) -> None:
    opened, raise_count, placed = record.opened, record.raise_count, record.placed
    history.opens = history.opens.add_samples(opened, opened + placed - 1)
    raise_choices = raise_count + (record.declined_bid > 0)
    history.raises = history.raises.add_samples(raise_count, raise_choices)
    history.challenges = history.challenges.add_samples(record.challenged)
    if record.bid:
        history.jumps = history.jumps.add_samples(record.jump_count, raise_count + opened)
        fraction = max(0, record.bid - placed) / (laid - placed)
        history.bid_fraction = history.bid_fraction.add_samples(fraction)
    if record.challenged:
        history.failures = history.failures.add_samples(record.lost_tile)
        history.bluffs = history.bluffs.add_samples(record.skull_revealed)


def _add_reveals(history: SeatHistory, record: RoundRecord) -> None:
    is_skull = record.skull_revealed
    revealed = record.flowers_revealed + is_skull
    if record.bid:
        history.skull_after_bid = history.skull_after_bid.add_samples(is_skull, revealed)
    else:
        history.skull_without_bid = history.skull_without_bid.add_samples(is_skull, revealed)
    if revealed == record.placed:
        history.skull_first = history.skull_first.add_samples(is_skull)
        history.skull_added = history.skull_added.add_samples(0, revealed - 1)
    else:
        history.skull_added = history.skull_added.add_samples(is_skull, revealed)

    history.flower_streak = 0 if is_skull else history.flower_streak + revealed
    history.skull_streak = history.skull_streak + 1 if is_skull else 0
    if is_skull:
        history.skull_probability = 1.0
    elif (prior := history.skull_probability) < 1:
        # Bayes' rule, assuming that the revealed tiles were a uniform sample of the owned tiles.
        loan_revealed = record.loan_position > record.placed - revealed
        joint = prior * (1 - (revealed - loan_revealed) / history.tiles)
        history.skull_probability = joint / (joint + 1 - prior)
