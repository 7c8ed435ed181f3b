"""Who makes a request to a table, and whether they may make it from where they are."""

from typing import NamedTuple

from skullbot.services.table_updater import TableChange, TableUpdater
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import Person
from skullbot.table.view import TableView


class Requester(NamedTuple):
    person: Person
    chat_id: int | None = None  # where the request was made
    idempotency_key: str = ""  # requests with the same key take effect once


def authorize_request(table: Table, requester: Requester) -> None:
    """Accept anyone in the table's chat. Elsewhere, accept its players and invitees in private."""
    if table.chat and requester.chat_id == table.chat.chat_id:
        return
    seat_index = table.find_seat_index(requester.person.id)
    is_private = requester.chat_id in (None, requester.person.id)
    if is_private and table.is_invited(requester.person.id):
        return
    if seat_index is None and requester.chat_id is None:
        raise RejectedError(ErrorCode.NOT_SEATED)
    if not is_private or seat_index is None or table.seats[seat_index].has_left_group:
        raise RejectedError(ErrorCode.WRONG_CHAT)


def require_private_chat(requester: Requester) -> None:
    """The Mini App, which has no chat, also counts as private."""
    if requester.chat_id not in (None, requester.person.id):
        raise RejectedError(ErrorCode.PRIVATE_ONLY)


async def apply_request(
    updater: TableUpdater, table_id: str, requester: Requester, change: TableChange[object]
) -> TableView:
    """Authorize and save `change`. Return the requester's view of the result."""

    def apply_authorized(table: Table, now: float) -> None:
        authorize_request(table, requester)
        change(table, now)

    table, _ = await updater.update_table(table_id, apply_authorized, requester.idempotency_key)
    return TableSnapshot(table).create_user_view(requester.person.id)
