"""Use cases of a tournament: opening it, signing up, managing it and watching its tables."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from skullbot.services.requests import Requester
from skullbot.services.table_updater import TableUpdater
from skullbot.services.tournament_updater import TournamentChange, TournamentUpdater
from skullbot.store.profiles import ProfileRepository
from skullbot.table import spectators
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import ChatAddress, Person
from skullbot.table.view import TableView
from skullbot.tournament import sign_up, stages
from skullbot.tournament.durations import Schedule, require_valid_delay
from skullbot.tournament.model import Status, Tournament
from skullbot.tournament.snapshot import TournamentSnapshot

SHARED_VIEW_SECONDS = 1


class TournamentService:
    def __init__(
        self,
        updater: TournamentUpdater,
        tables: TableUpdater,
        profiles: ProfileRepository,
        default_turn_seconds: float,
        get_time: Callable[[], float],
        create_seed: Callable[[], str],
    ) -> None:
        self._updater = updater
        self._tables = tables
        self._profiles = profiles
        self._default_turn_seconds = default_turn_seconds
        self._get_time = get_time
        self._create_seed = create_seed
        self._shared_views: dict[tuple[str, int], dict[str, TableView]] = {}  # by id and version
        self._shared_views_expire_at = 0.0

    async def open_sign_up(
        self,
        chat: ChatAddress,
        organizer: Person | None,
        schedule: Schedule,
        *,
        title: str,
        language: str,
        idempotency_key: str,
    ) -> None:
        now = self._get_time()
        tournament = sign_up.create_tournament(
            chat,
            organizer,
            title=title,
            language=language,
            group_defaults=(await self._profiles.load_group(chat.chat_id)).options,
            default_turn_seconds=self._default_turn_seconds,
            now=now,
        )
        tournament.is_weekly = schedule.is_weekly
        if schedule.delay_seconds:
            sign_up.set_start_time(tournament, now + schedule.delay_seconds, now)
        await self._updater.insert_tournament(tournament, idempotency_key)

    async def load_tournament(self, tournament_id: str) -> Tournament:
        return await self._updater.load_tournament(tournament_id)

    async def list_in_chat(self, chat_id: int) -> list[Tournament]:
        """Return the group's open tournaments, earliest first."""
        return await self._load_all(await self._updater.repository.list_ids_in_chat(chat_id))

    async def list_of_user(self, user_id: int) -> list[Tournament]:
        return await self._load_all(await self._updater.repository.list_ids_of_user(user_id))

    async def find_current(self, chat: ChatAddress) -> Tournament | None:
        """Return the tournament that is playing in `chat`, or about to."""
        now = self._get_time()
        for tournament in await self.list_in_chat(chat.chat_id):
            if tournament.chat.topic_id == chat.topic_id and sign_up.is_current(tournament, now):
                return tournament
        return None

    async def load_shared_snapshot(self, tournament_id: str) -> TournamentSnapshot:
        """For many readers: the tournament is current, and its tables may be slightly older."""
        tournament, now = await self.load_tournament(tournament_id), self._get_time()
        key = (tournament.id, tournament.version)
        if now >= self._shared_views_expire_at:
            self._shared_views, self._shared_views_expire_at = {}, now + SHARED_VIEW_SECONDS
        if (views := self._shared_views.get(key)) is None:
            views = self._shared_views[key] = await self._load_views(tournament)
        return TournamentSnapshot(tournament, views)

    async def load_snapshot(self, tournament: Tournament) -> TournamentSnapshot:
        if not tournament.is_open:
            return TournamentSnapshot(tournament)
        user_ids = tournament.user_ids
        profiles = await asyncio.gather(*map(self._profiles.load_user, user_ids))
        return TournamentSnapshot(
            tournament,
            await self._load_views(tournament),
            {i for i, profile in zip(user_ids, profiles, strict=True) if not profile.is_reachable},
        )

    async def load_tables(self, tournament: Tournament) -> list[Table]:
        """Return the last stage's tables that exist and have no recorded result."""

        async def load_if_stored(table_id: str) -> Table | None:
            try:
                return await self._tables.load_table(table_id)
            except RejectedError as error:
                if error.code is not ErrorCode.TABLE_CLOSED:
                    raise
                return None

        table_ids = [
            t.id for stage in tournament.stages[-1:] for t in stage.tables if not t.placings
        ]
        return [table for table in await asyncio.gather(*map(load_if_stored, table_ids)) if table]

    async def join_tournament(self, tournament_id: str, requester: Requester) -> None:
        def join(tournament: Tournament, now: float) -> None:
            sign_up.add_entrant(tournament, requester.person)

        await self._apply_request(tournament_id, requester, join)

    async def leave_tournament(self, tournament_id: str, requester: Requester) -> None:
        def leave(tournament: Tournament, now: float) -> None:
            sign_up.remove_entrant(tournament, requester.person.id)

        await self._apply_request(tournament_id, requester, leave)

    async def set_delay(
        self, tournament_id: str, requester: Requester, is_admin: bool, seconds: int
    ) -> None:
        def set_delay(tournament: Tournament, now: float) -> None:
            sign_up.set_start_time(tournament, now + require_valid_delay(seconds), now)

        await self._apply_as_organizer(tournament_id, requester, is_admin, set_delay)

    async def set_weekly(
        self, tournament_id: str, requester: Requester, is_admin: bool, is_weekly: bool
    ) -> None:
        def set_weekly(tournament: Tournament, now: float) -> None:
            tournament.require_sign_up()
            tournament.is_weekly = is_weekly

        await self._apply_as_organizer(tournament_id, requester, is_admin, set_weekly)

    async def start_tournament(
        self, tournament_id: str, requester: Requester, is_admin: bool
    ) -> None:
        seed = self._create_seed()

        def start(tournament: Tournament, now: float) -> None:
            stages.start_tournament(tournament, seed, now)

        await self._apply_as_organizer(tournament_id, requester, is_admin, start)

    async def cancel_tournament(
        self, tournament_id: str, requester: Requester, is_admin: bool
    ) -> None:
        """This also ends a weekly series."""

        def cancel(tournament: Tournament, now: float) -> None:
            tournament.require_open()
            tournament.end(Status.CANCELLED, now)

        await self._apply_as_organizer(tournament_id, requester, is_admin, cancel)

    async def request_repost(self, tournament_id: str, idempotency_key: str = "") -> None:
        def increment(tournament: Tournament, now: float) -> None:
            tournament.repost_count += 1

        await self._updater.update_tournament(tournament_id, increment, idempotency_key)

    async def watch_table(self, tournament_id: str, requester: Requester, table_number: int) -> str:
        """Make the requester a spectator of one table, the first in play for `table_number` 0.

        Return the table's id. Raise ALREADY_SEATED if it is the requester's own.
        """
        tournament, person = await self.load_tournament(tournament_id), requester.person
        authorize_tournament_request(tournament, requester)
        tournament.require_open()
        tables = [table for table in await self.load_tables(tournament) if not table.ending]
        candidates = [
            table
            for table in tables
            if table.tournament and table_number in (0, table.tournament.table_number)
        ]
        if not candidates:
            raise RejectedError(ErrorCode.NOTHING_TO_WATCH)
        chosen = min(candidates, key=lambda table: person.id in table.user_ids)
        await self._tables.update_table(
            chosen.id,
            lambda table, now: spectators.add_spectator(table, person),
            requester.idempotency_key,
        )
        for other in tables:
            if other is not chosen and person.id in other.listed_user_ids:
                await self.stop_watching(other.id, person.id)
        return chosen.id

    async def resume_watching(self, table_id: str, person: Person) -> None:
        """Request a repost for a spectator who has just opened their private chat."""

        def resume(table: Table, now: float) -> None:
            if all(spectator.user_id != person.id for spectator in table.spectators):
                raise RejectedError(ErrorCode.NOTHING_TO_WATCH)
            spectators.add_spectator(table, person)

        await self._tables.update_table(table_id, resume)

    async def stop_watching(self, table_id: str, user_id: int) -> None:
        def remove(table: Table, now: float) -> None:
            if user_id not in table.listed_user_ids:
                raise RejectedError(ErrorCode.ALREADY_DONE)
            spectators.remove_spectator(table, user_id)

        await self._tables.update_tables([table_id], remove)

    async def _load_views(self, tournament: Tournament) -> dict[str, TableView]:
        return {t.id: TableSnapshot(t).public_view for t in await self.load_tables(tournament)}

    async def _load_all(self, tournament_ids: list[str]) -> list[Tournament]:
        tournaments = []
        for tournament_id in tournament_ids:
            with suppress(RejectedError):
                tournaments.append(await self.load_tournament(tournament_id))
        return sorted(tournaments, key=lambda tournament: (tournament.starts_at, tournament.id))

    async def _apply_as_organizer(
        self, tournament_id: str, requester: Requester, is_admin: bool, change: TournamentChange
    ) -> None:
        def apply_if_allowed(tournament: Tournament, now: float) -> None:
            if not is_admin and requester.person.id != tournament.organizer_id:
                raise RejectedError(ErrorCode.ORGANIZER_ONLY)
            change(tournament, now)

        await self._apply_request(tournament_id, requester, apply_if_allowed)

    async def _apply_request(
        self, tournament_id: str, requester: Requester, change: TournamentChange
    ) -> None:
        def apply_authorized(tournament: Tournament, now: float) -> None:
            authorize_tournament_request(tournament, requester)
            change(tournament, now)

        await self._updater.update_tournament(
            tournament_id, apply_authorized, requester.idempotency_key
        )


def authorize_tournament_request(tournament: Tournament, requester: Requester) -> None:
    """Accept anyone in the tournament's group, and its entrants and organizer in private."""
    user_id, chat_id = requester.person.id, requester.chat_id
    is_participant = chat_id in (None, user_id) and tournament.involves_user(user_id)
    if chat_id != tournament.chat.chat_id and not is_participant:
        raise RejectedError(ErrorCode.WRONG_CHAT)
