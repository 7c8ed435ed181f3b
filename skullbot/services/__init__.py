"""The use cases. They take ids, return views or raise `RejectedError`, and know no front end."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from skullbot.services.chats import ChatService
from skullbot.services.commit_bus import CommitBus
from skullbot.services.games import GameService
from skullbot.services.lobbies import LobbyService
from skullbot.services.matchmaking import MatchmakingService
from skullbot.services.notifications import NotificationService
from skullbot.services.records import RecordService
from skullbot.services.reviews import ReviewService
from skullbot.services.table_updater import TableUpdater
from skullbot.services.tournament_steps import TournamentStepService
from skullbot.services.tournament_updater import TournamentUpdater
from skullbot.services.tournaments import TournamentService
from skullbot.services.users import UserService
from skullbot.store.archive import ArchiveRepository
from skullbot.store.connection import RedisConnection
from skullbot.store.file_rewriter import FileRewriter
from skullbot.store.notifications import NotificationRepository
from skullbot.store.profiles import ProfileRepository
from skullbot.store.records import RecordRepository
from skullbot.store.tables import TableRepository
from skullbot.store.timers import TimerRepository
from skullbot.store.tournaments import TournamentRepository


@dataclass(frozen=True)
class Services:
    lobbies: LobbyService
    games: GameService
    chats: ChatService
    users: UserService
    notifications: NotificationService
    records: RecordService
    reviews: ReviewService
    matchmaking: MatchmakingService
    tournaments: TournamentService
    tournament_steps: TournamentStepService

    @classmethod
    def create(
        cls,
        connection: RedisConnection,
        bus: CommitBus,
        updater: TableUpdater,
        *,
        default_turn_seconds: float,
        think_seconds: float,
        match_seconds: float,
        get_time: Callable[[], float],
        create_seed: Callable[[], str],
    ) -> Self:
        tables = TableRepository(connection)
        profiles, records = ProfileRepository(connection), RecordRepository(connection)
        notifications = NotificationRepository(connection)
        tournament_updater = TournamentUpdater(TournamentRepository(connection), get_time)
        tournaments = TournamentService(
            tournament_updater, updater, profiles, default_turn_seconds, get_time, create_seed
        )
        return cls(
            LobbyService(updater, tables, profiles, default_turn_seconds, get_time, create_seed),
            GameService(
                updater, tables, TimerRepository(connection), bus, get_time, think_seconds > 0
            ),
            ChatService(updater, tournament_updater, tables, profiles, records, notifications),
            UserService(
                updater,
                tournament_updater,
                tables,
                profiles,
                records,
                notifications,
                FileRewriter(connection),
            ),
            NotificationService(notifications, get_time),
            RecordService(connection, get_time),
            ReviewService(ArchiveRepository(connection)),
            MatchmakingService(
                updater, tables, default_turn_seconds, match_seconds, get_time, create_seed
            ),
            tournaments,
            TournamentStepService(
                tournament_updater,
                tournaments,
                updater,
                default_turn_seconds,
                think_seconds,
                create_seed,
            ),
        )
