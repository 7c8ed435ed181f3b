"""Users who leave, return, or are removed or erased, in the lobby or in a game."""

from skullbot.table import lobby, play, spectators
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Seat, Table
from skullbot.table.names import FALLBACK_NAME
from skullbot.table.values import Ending, Person

MAX_KICKED_USERS = 100


def refresh_seat_identity(table: Table, person: Person) -> int:
    """Store the current name and language of `person`, and return their seat index."""
    seat_index = table.require_seat_index(person.id)
    seat = table.seats[seat_index]
    if person.is_name_known:
        seat.name = person.name
    if person.is_language_known and not seat.has_chosen_language:
        seat.language = person.language
    return seat_index


def mark_away(table: Table, seat_index: int) -> None:
    """If only eliminated users would remain, mark them away too, which pauses the game."""
    others = [i for i, seat in enumerate(table.seats) if seat.is_present and i != seat_index]
    was_last_player = not table.is_eliminated(seat_index) and all(map(table.is_eliminated, others))
    for index in (seat_index, *others) if was_last_player else (seat_index,):
        table.seats[index].is_away, table.seats[index].has_voted_to_end = True, False


def leave_table(table: Table, user_id: int, now: float) -> None:
    table.require_open()
    if table.is_invited(user_id):
        lobby.cancel_invitation(table, user_id)
        return
    seat_index = table.require_seat_index(user_id)
    if table.seats[seat_index].is_away:
        raise RejectedError(ErrorCode.SEAT_AWAY)
    table.last_activity_at = now
    if table.is_practice:
        table.close(Ending.STOPPED, now)
    elif table.game is not None:
        mark_away(table, seat_index)
    else:
        del table.seats[seat_index]
        if table.host_id is None:
            table.close(Ending.DESERTED, now)


def leave_group(table: Table, user_id: int, now: float) -> None:
    """An invitation, or a seat at a closed table, would let the user into the group's rematch."""
    if table.is_invited(user_id):
        lobby.cancel_invitation(table, user_id)
        return
    seat = table.seats[table.require_seat_index(user_id)]
    seat.has_left_group = True
    if not (seat.is_away or table.ending):
        leave_table(table, user_id, now)


def return_to_seat(table: Table, person: Person, now: float) -> None:
    table.require_open()
    seat_index = refresh_seat_identity(table, person)
    seat = table.seats[seat_index]
    if not seat.is_away:
        raise RejectedError(ErrorCode.ALREADY_SEATED)
    if person.id in table.kicked_user_ids:
        raise RejectedError(ErrorCode.KICKED)
    if table.is_paused:  # otherwise the timer continues, so that leaving cannot stall the game
        play.begin_turns(table, [seat_index], now)
    seat.mark_present(table.require_game().round, now)
    table.last_activity_at = now


def kick_user(table: Table, seat_index: int, requester_id: int, is_admin: bool, now: float) -> None:
    table.require_open()
    table.require_host()
    seat = table.seats[seat_index]
    if seat.user_id in (None, requester_id, *table.kicked_user_ids):
        raise RejectedError(ErrorCode.STALE_BUTTON)
    if not is_admin and requester_id != table.host_id:
        raise RejectedError(ErrorCode.CANNOT_KICK)
    if not is_admin and table.has_decided_round and seat.is_present:  # it may be a winning rival
        raise RejectedError(ErrorCode.ADMINS_ONLY if table.chat else ErrorCode.TOO_LATE_TO_KICK)
    assert seat.user_id is not None
    table.kicked_user_ids = [*table.kicked_user_ids, seat.user_id][-MAX_KICKED_USERS:]
    if seat.is_present:
        seat.was_removed = not table.is_eliminated(seat_index)
        leave_table(table, seat.user_id, now)


def erase_user(table: Table, user_id: int, now: float) -> None:
    """Remove all data about the user. In an open game, their seat becomes a computer's."""
    lobby.cancel_invitation(table, user_id)
    spectators.remove_spectator(table, user_id)
    table.kicked_user_ids = [other for other in table.kicked_user_ids if other != user_id]
    if (seat_index := table.find_seat_index(user_id)) is None:
        return
    if table.game is None and not table.ending:
        leave_table(table, user_id, now)
        return
    seat = table.seats[seat_index]
    if seat.is_present and not table.ending:
        mark_away(table, seat_index)  # pauses the game if this was its last active user
    table.seats[seat_index] = Seat(
        None,
        FALLBACK_NAME if table.ending else lobby.choose_computer_name(table),
        is_away=bool(table.ending) and seat.is_away,
        turn_id=seat.turn_id,
        turn_started_at=seat.turn_started_at,
        was_erased=bool(table.ending),
    )
    if not table.ending and not table.user_ids:
        table.close(Ending.STOPPED if table.is_practice else Ending.DESERTED, now)
