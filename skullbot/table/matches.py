"""Quick matches. The queue is a lobby that starts when it is full or when its time is up."""

from skullbot.table import lobby
from skullbot.table.model import Table
from skullbot.table.options import Options
from skullbot.table.values import Person, TableKind

QUEUE_LOOKUP_KEY = "match"
MAX_MATCH_PLAYERS = 6
MIN_MATCH_PLAYERS = 4  # computers fill the table to this count


def create_queue(
    person: Person, default_turn_seconds: float, match_seconds: float, now: float
) -> Table:
    table = lobby.create_table(
        TableKind.MATCH,
        None,
        language=person.language,
        options=Options(),
        default_turn_seconds=default_turn_seconds,
        now=now,
    )
    table.lookup_key, table.starts_at = QUEUE_LOOKUP_KEY, now + match_seconds
    lobby.join_table(table, person, now)
    return table


def join_queue(table: Table, person: Person, seed: str, now: float) -> None:
    lobby.join_table(table, person, now)
    if len(table.seats) == MAX_MATCH_PLAYERS:
        start_match(table, seed, now)


def start_match(table: Table, seed: str, now: float) -> None:
    while len(table.seats) < MIN_MATCH_PLAYERS:
        lobby.add_computer(table, now)
    table.lookup_key = ""  # the next user opens a new queue
    lobby.start_game(table, seed, now)


def list_active_user_ids(table: Table) -> list[int]:
    """Return the users who may not enter another quick match while `table` is open."""
    if table.kind is not TableKind.MATCH:
        return []
    return [
        seat.user_id
        for index, seat in enumerate(table.seats)
        if seat.user_id and not seat.is_away and not table.is_eliminated(index)
    ]
