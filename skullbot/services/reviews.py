"""Reviews a finished game for one of its users, from that user's own views."""

import asyncio
import copy
from collections.abc import Awaitable
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct, msgpack

from fsm import IllegalMove
from skullbot import computer
from skullbot.errors import StoreUnavailableError
from skullbot.services.records import HistoryEntry
from skullbot.store.archive import ArchivedGame, ArchiveRepository
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.replay import replay_seat

MAX_PENDING_REVIEWS = 16  # in one process; each user has at most one
MAX_TELL_GAMES = 10


class _Evaluation(Struct, frozen=True):
    review: computer.Review
    tell_game_count: int


class GameReview(NamedTuple):
    game: HistoryEntry
    review: computer.Review
    tell_game_count: int  # the tell is over this game and the user's games before it


class ReviewService:
    def __init__(self, archive: ArchiveRepository) -> None:
        self._archive = archive
        self._pending: dict[int, tuple[str, asyncio.Task[GameReview]]] = {}  # by user id
        self._thread_lock = asyncio.Lock()  # each further thread would compete for the GIL

    async def request_review(self, game_id: str, user_id: int) -> Awaitable[GameReview]:
        """Accept or reject the request at once. The returned awaitable has the review."""
        if not (game := await self._archive.load_game(game_id, user_id)):
            raise RejectedError(ErrorCode.GAME_NOT_IN_HISTORY)
        if game.replay is None:
            raise RejectedError(ErrorCode.NO_MOVE_LOG)
        with suppress(ValueError):  # not cached, or cached by a release with other fields
            cached = msgpack.decode(game.encoded_review or b"", type=_Evaluation)
            ready: asyncio.Future[GameReview] = asyncio.Future()
            ready.set_result(_create_review(game, cached))
            return ready
        if user_id not in self._pending and len(self._pending) < MAX_PENDING_REVIEWS:
            self._pending[user_id] = game_id, asyncio.create_task(self._review_game(game, user_id))
        if user_id not in self._pending or self._pending[user_id][0] != game_id:
            raise RejectedError(ErrorCode.TOO_MANY_REQUESTS)
        return asyncio.shield(self._pending[user_id][1])  # a repeated request shares the task

    async def _review_game(self, game: ArchivedGame, user_id: int) -> GameReview:
        try:
            summary = game.summary
            recent = await self._archive.load_history(
                user_id, 0, MAX_TELL_GAMES, summary.finished_at
            )
            earlier = [other for other in recent if other.summary.id != summary.id]
            async with self._thread_lock:
                evaluation = await asyncio.to_thread(
                    _evaluate_game, game, earlier[: MAX_TELL_GAMES - 1]
                )
            with suppress(StoreUnavailableError):
                await self._archive.save_review(summary.id, user_id, msgpack.encode(evaluation))
            return _create_review(game, evaluation)
        finally:
            del self._pending[user_id]


def _evaluate_game(game: ArchivedGame, earlier_games: list[ArchivedGame]) -> _Evaluation:
    assert game.replay is not None
    try:
        decisions, round_views = replay_seat(game.replay, game.seat_index)
    except IllegalMove:
        raise RejectedError(ErrorCode.NO_MOVE_LOG) from None
    review = computer.review_game(decisions, round_views, game.replay.opponent_level)
    game_count = 1
    for other in earlier_games:
        with suppress(IllegalMove):
            if other.replay:
                decisions += replay_seat(other.replay, other.seat_index).decisions
                game_count += 1
    return _Evaluation(copy.replace(review, tell=computer.find_tell(decisions)), game_count)


def _create_review(game: ArchivedGame, evaluation: _Evaluation) -> GameReview:
    return GameReview(HistoryEntry.from_game(game), evaluation.review, evaluation.tell_game_count)
