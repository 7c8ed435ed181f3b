"""What one seat did in a game. It is counted from public events, so anyone may see it."""

from collections import Counter
from dataclasses import dataclass, field

from fsm import WINS_NEEDED, Event, Kind, View


@dataclass
class Performance:
    challenge_count: int = 0
    challenges_won: int = 0
    highest_met_bid: int = 0
    burnouts_met: int = 0  # challenges that flipped every placed tile
    own_skull_count: int = 0  # challenges that ended at the seat's own skull
    catch_count: int = 0  # others' challenges that ended at the seat's skull
    # Subsets of the catches.
    bluff_catch_count: int = 0  # the seat had bid in that round
    knockout_count: int = 0  # the challenger was eliminated
    match_point_catch_count: int = 0  # the challenger would have won the game
    caught_by: Counter[int] = field(default_factory=Counter)  # by the skull owner's seat index


def get_performances(game: View) -> list[Performance]:
    """Return one `Performance` for each seat."""
    performances = [Performance() for _ in game.seats]
    for round_number in range(1, game.round + 1):
        _add_round(performances, game.events_of(round_number))
    return performances


def _add_round(performances: list[Performance], events: list[Event]) -> None:
    last_events = {event.kind: event for event in events}
    if not (challenge := last_events.get(Kind.CHALLENGED)):
        return
    challenger = performances[challenge.seat]
    challenger.challenge_count += 1
    if Kind.MET_BID in last_events:
        placed_count = sum(event.kind in (Kind.PLACED, Kind.PLACED_LOAN) for event in events)
        challenger.challenges_won += 1
        challenger.highest_met_bid = max(challenger.highest_met_bid, challenge.value)
        challenger.burnouts_met += challenge.value == placed_count
    elif (skull := last_events.get(Kind.FOUND_SKULL)) and skull.value == challenge.seat:
        challenger.own_skull_count += 1
    elif skull:
        owner = performances[skull.value]
        challenger.caught_by[skull.value] += 1
        owner.catch_count += 1
        owner.bluff_catch_count += any(e.kind is Kind.BID and e.seat == skull.value for e in events)
        owner.knockout_count += Event(Kind.LOST_TILE, challenge.seat, 0) in events
        owner.match_point_catch_count += challenger.challenges_won == WINS_NEEDED - 1
