"""Use cases of an existing table: moves, turn timers, leaving and ending."""

from collections.abc import Callable, Collection, Mapping

from skullbot import computer, metrics
from skullbot.services.commit_bus import CommitBus, TableCommitted
from skullbot.services.requests import Requester, apply_request, authorize_request
from skullbot.services.table_updater import TableUpdater
from skullbot.store.tables import TableRepository
from skullbot.store.timers import TimerRepository
from skullbot.table import closing, play, presence
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.table.notation import MoveRequest
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.timers import TurnTimer
from skullbot.table.values import Frontend
from skullbot.table.view import Action, TableView


class GameService:
    def __init__(
        self,
        updater: TableUpdater,
        tables: TableRepository,
        timers: TimerRepository,
        bus: CommitBus,
        get_time: Callable[[], float],
        is_staged: bool,
    ) -> None:
        """`is_staged` is whether a reveal has delays: see `table.play.apply_move`."""
        self._is_staged = is_staged
        self._updater = updater
        self._tables = tables
        self._timers = timers
        self._bus = bus
        self._get_time = get_time

    async def list_table_ids(self, user_id: int) -> list[str]:
        """Return the open tables at which the user has a seat."""
        return await self._tables.list_ids_of_user(user_id)

    async def load_view(self, table_id: str, requester: Requester) -> TableView:
        table = await self._updater.load_table(table_id)
        authorize_request(table, requester)
        return TableSnapshot(table).create_user_view(requester.person.id)

    async def play_move(self, table_id: str, requester: Requester, move: MoveRequest) -> TableView:
        """Save the move. The worker, not the caller, then updates the table's messages."""

        table = await self._save_move(table_id, requester, move)
        return TableSnapshot(table).create_user_view(requester.person.id)

    async def submit_move(self, table_id: str, requester: Requester, move: MoveRequest) -> None:
        """Like `play_move`, for a caller that gets the result from the `TableFeed`."""
        await self._save_move(table_id, requester, move)

    async def start_turn_timers(
        self, table_id: str, turn_ids: Mapping[int, int], frontend: Frontend
    ) -> None:
        """Start the timers of `turn_ids`, by seat index. Call this when their prompts are sent.

        The first call for a turn sets its start time. A later one only transfers it to `frontend`.
        """
        now = self._get_time()
        timers = [TurnTimer(index, turn_id, now, frontend) for index, turn_id in turn_ids.items()]
        await self._update_timers(table_id, timers, [])

    async def stop_turn_timers(self, table_id: str, seat_indexes: Collection[int]) -> None:
        await self._update_timers(table_id, [], list(seat_indexes))

    async def leave_table(self, table_id: str, requester: Requester) -> TableView:
        def leave(table: Table, now: float) -> None:
            presence.leave_table(table, requester.person.id, now)

        return await apply_request(self._updater, table_id, requester, leave)

    async def return_to_seat(self, table_id: str, requester: Requester) -> TableView:
        def return_to_seat(table: Table, now: float) -> None:
            presence.return_to_seat(table, requester.person, now)

        return await apply_request(self._updater, table_id, requester, return_to_seat)

    async def show_last_stack(
        self, table_id: str, requester: Requester, round_number: int
    ) -> TableView:
        def show(table: Table, now: float) -> None:
            play.show_last_stack(table, table.require_seat_index(requester.person.id), round_number)

        return await apply_request(self._updater, table_id, requester, show)

    async def get_hint(
        self, table_id: str, requester: Requester
    ) -> tuple[TableView, computer.Advice]:
        view = await self.load_view(table_id, requester)
        if Action.HINT not in view.actions:
            if view.ending:
                raise RejectedError(ErrorCode.TABLE_CLOSED)
            raise RejectedError(
                ErrorCode.STALE_BUTTON if view.is_practice else ErrorCode.UNKNOWN_BUTTON
            )
        return view, computer.advise_against(view.game, view.options.level)

    async def toggle_auto_pass(
        self, table_id: str, requester: Requester, round_number: int
    ) -> TableView:
        def toggle(table: Table, now: float) -> None:
            seat_index = table.require_seat_index(requester.person.id)
            play.toggle_auto_pass(table, seat_index, round_number, now)

        return await apply_request(self._updater, table_id, requester, toggle)

    async def kick_user(
        self, table_id: str, requester: Requester, seat_key: str, is_admin: bool
    ) -> TableView:
        """`seat_key` is a key of `TableView.get_kickable_seats`."""

        def kick(table: Table, now: float) -> None:
            seat_index = TableSnapshot(table).public_view.get_kickable_seats().get(seat_key)
            if seat_index is None:
                raise RejectedError(ErrorCode.STALE_BUTTON)
            presence.kick_user(table, seat_index, requester.person.id, is_admin, now)

        return await apply_request(self._updater, table_id, requester, kick)

    async def request_end(
        self, table_id: str, user_id: int | None, is_admin: bool, idempotency_key: str
    ) -> TableView:
        """End the table or count a vote. `user_id` is None for an anonymous sender."""
        table, _ = await self._updater.update_table(
            table_id,
            lambda table, now: closing.request_end(table, user_id, is_admin, now),
            idempotency_key,
        )
        snapshot = TableSnapshot(table)
        return snapshot.create_user_view(user_id) if user_id else snapshot.public_view

    async def vote_to_end(
        self, table_id: str, requester: Requester, round_number: int
    ) -> TableView:
        def vote(table: Table, now: float) -> None:
            table.require_open()
            if round_number != play.get_last_finished_round(table.require_game()) + 1:
                raise RejectedError(ErrorCode.STALE_BUTTON)
            closing.vote_to_end(table, table.require_seat_index(requester.person.id), now)

        return await apply_request(self._updater, table_id, requester, vote)

    async def concede_and_end(self, table_id: str, admin: Requester) -> TableView:
        """The caller has checked that `admin` is an admin of the table's group."""

        def concede(table: Table, now: float) -> None:
            closing.concede_and_end(table, table.require_seat_index(admin.person.id), now)

        return await apply_request(self._updater, table_id, admin, concede)

    async def set_chat_blocked(self, table_id: str, is_blocked: bool) -> None:
        """Record whether the bot can write to the table's group."""

        def set_blocked(table: Table, now: float) -> None:
            table.is_chat_blocked = is_blocked
            table.was_chat_blocked |= is_blocked

        await self._updater.update_table(table_id, set_blocked)

    async def update_frontend_state(
        self, table_id: str, update: Callable[[TableSnapshot], bytes], idempotency_key: str = ""
    ) -> None:
        """Replace the table's opaque front-end state with the result of `update`."""

        def replace_state(table: Table, now: float) -> None:
            table.frontend_state = update(TableSnapshot(table))

        await self._updater.update_table(table_id, replace_state, idempotency_key)

    async def _save_move(self, table_id: str, requester: Requester, move: MoveRequest) -> Table:
        def apply_user_move(table: Table, now: float) -> None:
            authorize_request(table, requester)
            seat_index = presence.refresh_seat_identity(table, requester.person)
            play.play_user_move(table, seat_index, move, now, self._is_staged)

        table, _ = await self._updater.update_table(
            table_id, apply_user_move, requester.idempotency_key, is_move=True
        )
        metrics.USER_MOVES.inc()
        return table

    async def _update_timers(
        self, table_id: str, started: list[TurnTimer], stopped_indexes: list[int]
    ) -> None:
        with self._bus.reload_after_lost_reply(table_id):
            update = await self._timers.update(table_id, started, stopped_indexes, self._get_time())
        if update:
            self._bus.publish(
                TableCommitted(table_id, True, update.is_leased, None, update.encoded_timers)
            )
