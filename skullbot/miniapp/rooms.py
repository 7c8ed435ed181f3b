"""A room is the sockets of this process that display one table."""

import asyncio
from contextlib import suppress
from typing import Protocol

from skullbot.errors import StoreUnavailableError
from skullbot.i18n import Translator
from skullbot.miniapp import limits, protocol
from skullbot.miniapp.presenter import TablePresenter
from skullbot.miniapp.presenter.cards import create_closed_content
from skullbot.services.games import GameService
from skullbot.services.table_feed import TableFeed
from skullbot.services.watchers import WatcherService
from skullbot.store.reactions import Reaction, ReactionChannel
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import Frontend
from skullbot.tasks import BackgroundTasks

TIMER_RETRY_SECONDS = 1
# The page waits for the whole interval, but the network may bring two of its frames closer.
MIN_REACTION_INTERVAL_SECONDS = 0.75 * limits.REACTION_INTERVAL_SECONDS


class Member(Protocol):
    user_id: int
    translator: Translator
    is_visible: bool
    note: protocol.Note | None  # a hint, which is displayed while its move is offered

    def show_content(self, content: protocol.Content) -> None: ...

    def send_frame(self, frame: protocol.ServerFrame) -> None: ...

    def set_language(self, language: str) -> None: ...


class RoomRegistry:
    def __init__(
        self,
        feed: TableFeed,
        games: GameService,
        watchers: WatcherService,
        reactions: ReactionChannel,
        bot_username: str,
    ) -> None:
        self.bot_username = bot_username
        self.games, self.watchers, self.reactions = games, watchers, reactions
        self.tasks = BackgroundTasks()
        self._feed = feed
        self._rooms: dict[str, Room] = {}

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._feed.run())
                group.create_task(self.reactions.subscribe(self._deliver_reaction))
        finally:
            await self.tasks.drain(0)

    async def open_room(self, table_id: str, user_id: int) -> Room:
        """Return the table's room if the user may enter. Call `add_member` before any await."""
        if not (room := self._rooms.get(table_id)):
            room = self._rooms[table_id] = Room(table_id, self)
            self._feed.subscribe(table_id, room.handle_snapshot)
        room.waiter_count += 1
        is_admitted = False
        try:
            async with asyncio.timeout(limits.LOAD_TIMEOUT_SECONDS):
                await room.loaded.wait()
            room.check_admission(user_id)
            is_admitted = True
        except TimeoutError:
            raise StoreUnavailableError("loading a table timed out") from None
        finally:
            room.waiter_count -= 1
            if not is_admitted:
                self.close_if_empty(room)
        return room

    def close_if_empty(self, room: Room) -> None:
        if room.is_empty:
            del self._rooms[room.table_id]
            self._feed.unsubscribe(room.table_id)

    def _deliver_reaction(self, reaction: Reaction) -> None:
        if room := self._rooms.get(reaction.table_id):
            room.broadcast_frame(protocol.ReactionFrame(reaction.seat_index, reaction.emoji_index))


class Room:
    def __init__(self, table_id: str, registry: RoomRegistry) -> None:
        self.table_id = table_id
        self.snapshot: TableSnapshot | None = None
        self.loaded = asyncio.Event()
        self.waiter_count = 0
        self._registry = registry
        self._presenter: TablePresenter | None = None
        # Each member's seat language as last seen. It changes when they use /language.
        self._members: dict[Member, str | None] = {}
        self._watching_user_ids: frozenset[int] = frozenset()
        self._is_starting_timers = False

    @property
    def is_empty(self) -> bool:
        return not (self._members or self.waiter_count)

    def check_admission(self, user_id: int) -> None:
        if self.snapshot is None:
            raise RejectedError(ErrorCode.TABLE_CLOSED)
        seated_ids = self.snapshot.user_ids
        if user_id not in seated_ids and user_id not in self.snapshot.invited_user_languages:
            spectator_count = sum([member.user_id not in seated_ids for member in self._members])
            if spectator_count >= limits.MAX_SPECTATORS_PER_TABLE:
                raise RejectedError(ErrorCode.TOO_MANY_SPECTATORS)

    def add_member(self, member: Member) -> None:
        self._members.setdefault(member)
        self.show_table(member)
        self.update_watchers()

    def remove_member(self, member: Member) -> None:
        del self._members[member]
        self.update_watchers()
        self._registry.close_if_empty(self)

    def require_seat_index(self, member: Member) -> int:
        if self.snapshot is None:
            raise RejectedError(ErrorCode.TABLE_CLOSED)
        if member.user_id not in self.snapshot.user_ids:
            raise RejectedError(ErrorCode.NOT_SEATED)
        return self.snapshot.user_ids.index(member.user_id)

    def handle_snapshot(self, snapshot: TableSnapshot | None) -> None:
        self.snapshot = snapshot
        self.loaded.set()
        previous = self._presenter
        presenter = TablePresenter(snapshot, self._registry.bot_username) if snapshot else None
        if not (previous and presenter and previous.cache_key == presenter.cache_key):
            self._presenter = presenter
            for member in self._members:
                self.show_table(member)
        self.update_watchers()

    def show_table(self, member: Member) -> None:
        if (presenter := self._presenter) is None:
            member.show_content(create_closed_content(member.translator))
            return
        view = presenter.create_view(member.user_id)
        if view.seat_index is not None and view.language != self._members[member]:
            if self._members[member] is not None:
                member.set_language(view.language)
            self._members[member] = view.language
        member.show_content(
            presenter.create_content(member.translator, view, member.user_id, member.note)
        )

    def update_watchers(self) -> None:
        """Report the players who see the table, and start the timers of their turns."""
        self._watching_user_ids = self._find_watching_user_ids()
        self._registry.watchers.set_watchers(self.table_id, self._watching_user_ids)
        if not self._is_starting_timers and self._get_untimed_turns():
            self._is_starting_timers = True
            self._registry.tasks.start(self._start_timers())

    async def send_reaction(self, member: Member, emoji_index: int) -> None:
        seat_index = self.require_seat_index(member)
        assert self.snapshot is not None
        if self.snapshot.public_view.seats[seat_index].is_kicked:
            raise RejectedError(ErrorCode.KICKED)
        if emoji_index not in range(len(protocol.REACTIONS)):
            raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
        reaction = Reaction(self.table_id, seat_index, emoji_index)
        if not await self._registry.reactions.publish(reaction, MIN_REACTION_INTERVAL_SECONDS):
            raise RejectedError(ErrorCode.TOO_MANY_REQUESTS)

    def broadcast_frame(self, frame: protocol.ServerFrame) -> None:
        for member in self._members:
            member.send_frame(frame)

    def _find_watching_user_ids(self) -> frozenset[int]:
        if self.snapshot is None or self.snapshot.public_view.ending:
            return frozenset()
        # Only these users have a private message that could be suspended.
        recipient_ids = [*self.snapshot.user_ids, *self.snapshot.spectators]
        return frozenset(
            [m.user_id for m in self._members if m.is_visible and m.user_id in recipient_ids]
        )

    def _get_untimed_turns(self) -> dict[int, int]:
        """An auto-passing seat is included, so that it looks like any other."""
        snapshot = self.snapshot
        if snapshot is None or snapshot.public_view.is_practice:
            return {}
        return {
            index: turn.id
            for index in snapshot.public_view.awaited_seat_indexes
            if (turn := snapshot.get_turn(index)).timer_frontend is not Frontend.APP
            and snapshot.user_ids[index] in self._watching_user_ids
        }

    async def _start_timers(self) -> None:
        started_turn_ids = None
        try:
            while turn_ids := self._get_untimed_turns():
                if turn_ids == started_turn_ids:  # the call failed, or a newer table is loading
                    started_turn_ids = None
                    await asyncio.sleep(TIMER_RETRY_SECONDS)
                    continue
                started_turn_ids = turn_ids
                with suppress(StoreUnavailableError):
                    await self._registry.games.start_turn_timers(
                        self.table_id, turn_ids, Frontend.APP
                    )
        finally:
            self._is_starting_timers = False
