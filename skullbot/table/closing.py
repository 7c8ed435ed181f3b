"""Closing a table before its game is won."""

from skullbot.table import presence
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.table.options import Level
from skullbot.table.values import Ending

ABANDONED_LOBBY_SECONDS = 10 * 60


def request_end(table: Table, user_id: int | None, is_admin: bool, now: float) -> None:
    """End the table if the requester may do so alone. Otherwise count their vote."""
    table.require_open()
    if table.tournament:
        raise RejectedError(ErrorCode.NOT_AT_THIS_TABLE)
    if table.game is None and not table.kind.has_host:  # the queue stays open for the others
        presence.leave_table(table, user_id or 0, now)
        return
    seat_index = None if user_id is None else table.find_seat_index(user_id)
    if seat_index is None:
        can_end_alone = is_admin
    elif table.is_practice or (table.is_paused and not _is_excluded(table, seat_index)):
        can_end_alone = True
    else:  # once a round is decided, a player who ends the game could be avoiding a loss
        is_host = table.kind.has_host and user_id == table.host_id
        can_end_alone = (is_admin or is_host) and not table.has_decided_round
    if can_end_alone:
        table.close(Ending.STOPPED, now)
    elif seat_index is not None and seat_index in get_voter_indexes(table):
        vote_to_end(table, seat_index, now)
    elif not is_admin:  # an admin is offered `concede_and_end`
        raise RejectedError(ErrorCode.CANNOT_END)


def vote_to_end(table: Table, seat_index: int, now: float) -> None:
    table.require_open()
    if seat_index not in get_voter_indexes(table):
        raise RejectedError(ErrorCode.CANNOT_END)
    table.seats[seat_index].has_voted_to_end = True
    if has_majority_to_end(table):
        table.close(Ending.STOPPED, now)


def concede_and_end(table: Table, seat_index: int, now: float) -> None:
    table.require_open()
    table.require_host()
    table.seats[seat_index].has_conceded = True
    table.close(Ending.STOPPED, now)


def get_voter_indexes(table: Table) -> list[int]:
    if table.tournament:
        return []
    return [
        i for i, seat in enumerate(table.seats) if seat.is_present and not table.is_eliminated(i)
    ]


def count_votes(table: Table) -> tuple[int, int]:
    """Return the number of votes to end the table, and the number that makes a majority."""
    votes = [table.seats[index].has_voted_to_end for index in get_voter_indexes(table)]
    return sum(votes), len(votes) // 2 + 1


def has_majority_to_end(table: Table) -> bool:
    vote_count, required_count = count_votes(table)
    return vote_count >= required_count


def close_if_abandoned(table: Table, now: float) -> None:
    """Close an idle lobby or a paused game, so that a new table can use its chat."""
    if table.ending:
        return
    is_idle_lobby = table.game is None and now - table.last_activity_at > ABANDONED_LOBBY_SECONDS
    if not (is_idle_lobby or table.is_paused):
        raise RejectedError(ErrorCode.CHAT_OCCUPIED)
    table.close(Ending.DESERTED, now)


def close_practice_unless_resumable(table: Table, level: Level | None, now: float) -> None:
    """Close a practice game if its user is eliminated, or requests another `level`."""
    table.require_open()
    if level not in (None, table.options.level) or table.is_eliminated(0):
        table.close(Ending.STOPPED, now)


def _is_excluded(table: Table, seat_index: int) -> bool:
    seat = table.seats[seat_index]
    return seat.has_left_group or seat.user_id in table.kicked_user_ids
