"""`TableSnapshot`: one version of a table, as a front end that serves all its viewers gets it."""

from collections.abc import Set
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from msgspec import structs

from skullbot.table.availability import get_actions, get_moves
from skullbot.table.closing import count_votes
from skullbot.table.model import Table
from skullbot.table.play import get_last_finished_round
from skullbot.table.timers import (
    OutageEnds,
    TurnTimer,
    get_reminder_delay,
    get_running_timers,
    get_turn_timeout,
)
from skullbot.table.values import Frontend
from skullbot.table.view import SeatInfo, TableView

# A prompt is rendered before its timer starts. Its deadline may be this many seconds early,
# which avoids a second edit.
MAX_DEADLINE_ERROR_SECONDS = 5


class Turn(NamedTuple):
    """A seat's latest turn."""

    id: int
    started_at: float
    displayed_deadline: int | None  # None in a practice game
    reminder_at: float  # infinite until the timer starts
    timer_frontend: Frontend | None  # None until the timer starts
    idle_seconds: float  # from the user's last tap to the start of the turn


class TableSnapshot:
    """Provides views and routing data. The table, with its hidden tiles, stays private."""

    def __init__(
        self,
        table: Table,
        timers: list[TurnTimer] | None = None,
        outage_ends: OutageEnds = frozendict(),
        watching_user_ids: Set[int] = frozenset(),
    ) -> None:
        self._table = table
        self._timers = get_running_timers(table, timers, outage_ends) if timers else {}
        self.id = table.id
        self.version = table.version
        self.chat = table.chat
        self.frontend_state = table.frontend_state
        self.user_ids = [seat.user_id for seat in table.seats]  # by seat index
        self.invited_user_languages = {item.user_id: item.language for item in table.invitations}
        self.spectators = {spectator.user_id: spectator for spectator in table.spectators}
        self.watching_user_ids = watching_user_ids  # they have the table open in the Mini App
        self.render_cache: dict[Any, Any] = {}  # for what a front end derives from the views

    def reuse_views(self, previous: TableSnapshot) -> None:
        """Views do not depend on timers or watchers, which change more often than the table."""
        if previous._table is self._table:
            self.public_view, self.render_cache = previous.public_view, previous.render_cache

    @cached_property
    def public_view(self) -> TableView:
        return self._create_full_view(None)

    def create_view(self, seat_index: int | None) -> TableView:
        """Derive the view from the public one, which is cheapest when serving several viewers."""
        if seat_index is None:
            return self.public_view
        table, public = self._table, self.public_view
        return structs.replace(
            public,
            seat_index=seat_index,
            language=table.seats[seat_index].language,
            optional_game=table.game.extend_view(public.game, seat_index) if table.game else None,
            moves=get_moves(table, public.awaited_seat_indexes, seat_index),
            actions=get_actions(table, seat_index),
            is_auto_passing=table.is_auto_passing(seat_index),
        )

    def create_user_view(self, user_id: int) -> TableView:
        """Return the view of the user's seat, or the public view if they have none."""
        return self._create_full_view(self._table.find_seat_index(user_id))

    @property
    def turn_timeout_seconds(self) -> float:
        return get_turn_timeout(self._table)

    def get_turn(self, seat_index: int) -> Turn:
        table, timer = self._table, self._timers.get(seat_index)
        seat = table.seats[seat_index]
        start = seat.turn_started_at
        if timer and timer.started_at - start > MAX_DEADLINE_ERROR_SECONDS:
            start = timer.started_at
        return Turn(
            seat.turn_id,
            seat.turn_started_at,
            None if table.is_practice else int(start + get_turn_timeout(table)),
            timer.started_at + get_reminder_delay(table) if timer else inf,
            timer.frontend if timer else None,
            seat.turn_started_at - seat.last_tap_at,
        )

    def _create_full_view(self, seat_index: int | None) -> TableView:
        table, game, awaited = self._table, self._table.game, self._table.awaited_seat_indexes
        host_id = table.host_id
        has_votes = table.has_end_votes
        vote_count, required_vote_count = count_votes(table) if has_votes else (0, 0)
        return TableView(
            id=table.id,
            kind=table.kind,
            # The topic distinguishes the panels of a user who plays twice in one forum.
            title=f"{table.title} › {table.topic_name}" if table.topic_name else table.title,
            options=table.options,
            default_turn_seconds=table.default_turn_seconds,
            seats=self._create_seat_infos(),
            seat_names=tuple([seat.name for seat in table.seats]),
            ending=table.ending,
            is_paused=table.is_paused,
            is_coaching=table.is_coaching,
            awaited_seat_indexes=awaited,
            last_finished_round=get_last_finished_round(game) if game else 0,
            has_decided_round=table.has_decided_round,
            host_index=None if host_id is None else table.find_seat_index(host_id),
            invited_names=[invitation.name for invitation in table.invitations],
            is_chat_blocked=table.is_chat_blocked,
            forced_move=None if awaited or table.ending else table.forced_move,
            is_flip_pending=table.pending_flip is not None and not table.ending,
            end_vote_count=vote_count,
            required_end_vote_count=required_vote_count,
            created_at=table.created_at,
            starts_at=table.starts_at,
            tournament=table.tournament,
            seat_index=seat_index,
            language=table.language if seat_index is None else table.seats[seat_index].language,
            optional_game=game.view(seat_index) if game else None,
            moves=get_moves(table, awaited, seat_index),
            actions=get_actions(table, seat_index),
            is_auto_passing=seat_index is not None and table.is_auto_passing(seat_index),
        )

    def _create_seat_infos(self) -> tuple[SeatInfo, ...]:
        table = self._table
        round_number = table.game.round if table.game else None
        return tuple(
            [
                SeatInfo(
                    seat.name,
                    seat.user_id is None and not seat.was_erased,
                    seat.is_away,
                    seat.timeout_count,
                    seat.shown_stack,
                    seat.returned_in_round == round_number,
                    seat.user_id in table.kicked_user_ids,
                    seat.has_conceded,
                    seat.result,
                )
                for seat in table.seats
            ]
        )
