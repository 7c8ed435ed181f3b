"""Finished games, and each user's history of them.

A game's hash has the fields `summary` and `replay`, which identify nobody, and for each user
`user:<id>`, `seat:<index>` and `review:<index>`. Those exist only while the game is in that
user's history, so the history is a complete index for an erasure.
"""

import asyncio
from itertools import batched
from math import inf
from typing import NamedTuple

from msgspec import Struct, json, msgpack

from skullbot.store.codec import encode
from skullbot.store.connection import RedisConnection
from skullbot.table.names import FALLBACK_NAME
from skullbot.table.options import DAY_SECONDS
from skullbot.table.replay import Replay
from skullbot.table.values import TableKind

ARCHIVE_SECONDS = 90 * DAY_SECONDS
MAX_HISTORY_LENGTH = 1000

ARCHIVE_LUA = f"""
local function remove_from_history(user_id, game_ids)
    for _, game_id in ipairs(game_ids) do
        local key = PREFIX .. 'game:' .. game_id
        local index = redis.call('HGET', key, 'user:' .. user_id)
        if index then
            redis.call('HDEL', key, 'user:' .. user_id, 'seat:' .. index, 'review:' .. index)
            if redis.call('HINCRBY', key, 'user_count', -1) == 0 then redis.call('DEL', key) end
        end
        redis.call('ZREM', PREFIX .. 'history:' .. user_id, game_id)
    end
end

local function erase_history(user_id)
    remove_from_history(user_id, redis.call('ZRANGE', PREFIX .. 'history:' .. user_id, 0, -1))
end

local function archive_game(game_id, finished_at, summary, replay, seats)
    local key = PREFIX .. 'game:' .. game_id
    redis.call('HSET', key, 'summary', summary, 'replay', replay, 'user_count', #seats)
    redis.call('EXPIRE', key, {ARCHIVE_SECONDS})
    for _, seat in ipairs(seats) do
        local user_id, index, data = unpack(seat)
        local history = PREFIX .. 'history:' .. user_id
        redis.call('HSET', key, 'user:' .. user_id, index, 'seat:' .. index, data)
        redis.call('ZADD', history, finished_at, game_id)
        redis.call('EXPIRE', history, {ARCHIVE_SECONDS})
        remove_from_history(
            user_id, redis.call('ZRANGEBYSCORE', history, '-inf', finished_at - {ARCHIVE_SECONDS})
        )
        remove_from_history(user_id, redis.call('ZRANGE', history, 0, -{MAX_HISTORY_LENGTH + 1}))
    end
end
"""

_SAVE_REVIEW = """
local key = PREFIX .. 'game:' .. ARGV[1]
local index = redis.call('HGET', key, 'user:' .. ARGV[2])
if index then redis.call('HSET', key, 'review:' .. index, ARGV[3]) end
"""


class GameSummary(Struct, frozen=True, array_like=True):
    """Public information. Stored by position."""

    id: str
    kind: TableKind
    title: str  # of the group, if there is one
    finished_at: float
    round_count: int
    winner_index: int | None
    ranks: list[int | None]  # by seat index; None if the game has no result for the seat
    computer_names: dict[int, str]  # by seat index


class ArchivedSeat(Struct, frozen=True, array_like=True):
    name: str
    rating_change: int | None


class ArchiveEntry(NamedTuple):
    summary: GameSummary
    replay: Replay | None
    seats: dict[tuple[int, int], ArchivedSeat]  # by (user id, seat index)


class ArchivedGame(NamedTuple):
    """A game, as loaded for one of its users."""

    summary: GameSummary
    names: tuple[str, ...]
    seat_index: int
    rating_change: int | None
    replay: Replay | None
    encoded_review: bytes | None


_summary_decoder = msgpack.Decoder(GameSummary)
_replay_decoder: msgpack.Decoder[Replay | None] = msgpack.Decoder(Replay | None)


def get_archive_arguments(entry: ArchiveEntry) -> tuple[str | bytes, ...]:
    """Return the arguments of `archive_game`. The last one is MessagePack."""
    summary = entry.summary
    seats = [
        (str(user_id), index, json.encode(seat).decode())  # Lua's MessagePack has no binary type
        for (user_id, index), seat in entry.seats.items()
    ]
    return (
        summary.id,
        repr(summary.finished_at),
        encode(summary),
        encode(entry.replay),
        encode(seats),
    )


class ArchiveRepository:
    """Games are added together with their results, in `records`."""

    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection
        self._save_review = connection.register_script(_SAVE_REVIEW)

    async def load_game(self, game_id: str, user_id: int) -> ArchivedGame | None:
        """Return None unless the game is in the user's history."""
        key = f"{self._connection.key_prefix}game:{game_id}"
        reply = await self._connection.execute("HGETALL", key)
        fields = {name.decode(): value for name, value in batched(reply, 2, strict=True)}
        if f"user:{user_id}" not in fields:
            return None
        seat_index = int(fields[f"user:{user_id}"])
        summary = _summary_decoder.decode(fields["summary"])
        seats = [
            json.decode(fields[f"seat:{index}"], type=ArchivedSeat)
            if f"seat:{index}" in fields
            else ArchivedSeat(summary.computer_names.get(index, FALLBACK_NAME), None)
            for index in range(len(summary.ranks))
        ]
        return ArchivedGame(
            summary,
            tuple([seat.name for seat in seats]),
            seat_index,
            seats[seat_index].rating_change,
            _replay_decoder.decode(fields["replay"]),
            fields.get(f"review:{seat_index}"),
        )

    async def load_history(
        self, user_id: int, offset: int, max_count: int, finished_by: float = inf
    ) -> list[ArchivedGame]:
        """Return the user's games, latest first."""
        key = f"{self._connection.key_prefix}history:{user_id}"
        game_ids = await self._connection.execute(
            "ZREVRANGEBYSCORE", key, repr(finished_by), "-inf", "LIMIT", offset, max_count
        )
        games = await asyncio.gather(*[self.load_game(i.decode(), user_id) for i in game_ids])
        return [game for game in games if game]

    async def save_review(self, game_id: str, user_id: int, encoded_review: bytes) -> None:
        """Do nothing if the game has left the user's history meanwhile."""
        await self._save_review(game_id, user_id, encoded_review)
