"""Users who follow a tournament table in their private chat."""

from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Spectator, Table
from skullbot.table.values import Person

MAX_SPECTATORS = 100


def add_spectator(table: Table, person: Person) -> None:
    """For a user who already is one, request a repost of their message."""
    table.require_open()
    if person.id in table.user_ids:
        raise RejectedError(ErrorCode.ALREADY_SEATED)
    for spectator in table.spectators:
        if spectator.user_id == person.id:
            spectator.repost_count += 1
            return
    if len(table.spectators) >= MAX_SPECTATORS:
        raise RejectedError(ErrorCode.TOO_MANY_REQUESTS)
    table.spectators.append(Spectator(person.id, person.language))


def remove_spectator(table: Table, user_id: int) -> None:
    table.spectators = [other for other in table.spectators if other.user_id != user_id]
