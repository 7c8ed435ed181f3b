"""A group's leaderboards, for all time and for the current season, and its past champions.

The season's records are stored like the group's, under `<group id>:season`. The first result of
a later month closes the season. Until then, reading treats its leaders as champions.
"""

from typing import NamedTuple

from msgspec import json

from skullbot.store.connection import RedisConnection
from skullbot.table.records import Record

MAX_STORED_CHAMPIONS = 60
MAX_TIED_CHAMPIONS = 3

LEADERBOARDS_LUA = f"""
local function get_season(chat_id)
    return tonumber(redis.call('GET', PREFIX .. 'season:' .. chat_id) or 0)
end

local function get_season_leaders(chat_id)
    local key = PREFIX .. 'top:' .. chat_id .. ':season'
    local best = redis.call('ZREVRANGE', key, 0, 0, 'WITHSCORES')[2]
    if not best then return {{}} end
    return redis.call('ZRANGEBYSCORE', key, best, best, 'LIMIT', 0, {MAX_TIED_CHAMPIONS})
end

local function close_season(chat_id)
    local key, season = PREFIX .. 'champions:' .. chat_id, get_season(chat_id)
    for _, user_id in ipairs(get_season_leaders(chat_id)) do
        redis.call('ZADD', key, season, season .. ':' .. user_id)
    end
    redis.call('ZREMRANGEBYRANK', key, 0, -{MAX_STORED_CHAMPIONS + 1})
    local scope = chat_id .. ':season'
    redis.call('UNLINK', PREFIX .. 'top:' .. scope, PREFIX .. 'records:' .. scope)
end

local function erase_titles(chat_id, user_id)
    local key = PREFIX .. 'champions:' .. chat_id
    for _, title in ipairs(redis.call('ZRANGE', key, 0, -1)) do
        if string.match(title, ':(.*)') == user_id then redis.call('ZREM', key, title) end
    end
end
"""

_LOAD = """
local chat_id, own_id, season, season_size, all_time_size, champion_count = unpack(ARGV)
local function load_rows(scope, size)
    local key, rows = PREFIX .. 'top:' .. scope, {}
    local user_ids = redis.call('ZREVRANGE', key, 0, size - 1)
    if (redis.call('ZREVRANK', key, own_id) or -1) >= tonumber(size) then
        user_ids[#user_ids + 1] = own_id
    end
    for i, user_id in ipairs(user_ids) do
        local rank = redis.call('ZCOUNT', key, '(' .. redis.call('ZSCORE', key, user_id), '+inf')
        local record = redis.call('HGET', PREFIX .. 'records:' .. scope, user_id)
        rows[i] = {rank, record, user_id == own_id}
    end
    return rows
end

local champions, stored_season = {}, get_season(chat_id)
local function add_champion(title_season, user_id)
    local record = redis.call('HGET', PREFIX .. 'records:' .. chat_id, user_id)
    champions[#champions + 1] = {title_season, record}
end
local is_over = stored_season < tonumber(season)
for _, user_id in ipairs(is_over and get_season_leaders(chat_id) or {}) do
    add_champion(stored_season, user_id)
end
local key = PREFIX .. 'champions:' .. chat_id
for _, title in ipairs(redis.call('ZREVRANGE', key, 0, champion_count - 1)) do
    add_champion(string.match(title, '(.*):(.*)'))
end
local season_rows = is_over and {} or load_rows(chat_id .. ':season', season_size)
return {season_rows, champions, load_rows(chat_id, all_time_size)}
"""


class LeaderboardRow(NamedTuple):
    rank: int  # from 0; equal ratings share one
    record: Record
    is_own: bool


class Champion(NamedTuple):
    season: int
    name: str


class League(NamedTuple):
    season: int
    season_rows: list[LeaderboardRow]
    champions: list[Champion]  # latest first
    all_time_rows: list[LeaderboardRow]


class LeagueSizes(NamedTuple):
    season: int = 5
    all_time: int = 10
    champions: int = 6


_decoder = json.Decoder(Record)


def decode_record(encoded: bytes | None) -> Record:
    return _decoder.decode(encoded) if encoded else Record()


class LeaderboardRepository:
    """Reads leaderboards. They are written in `records`."""

    def __init__(self, connection: RedisConnection) -> None:
        self._load = connection.register_script(LEADERBOARDS_LUA + _LOAD)

    async def load_league(
        self, chat_id: int, user_id: int, season: int, sizes: LeagueSizes
    ) -> League:
        """Each list of rows ends with the row of `user_id`, if that is not among the best."""
        season_rows, titles, all_time_rows = await self._load(chat_id, user_id, season, *sizes)
        champions = [Champion(int(month), decode_record(data).name) for month, data in titles]
        return League(
            season,
            _decode_rows(season_rows),
            champions[: sizes.champions],
            _decode_rows(all_time_rows),
        )


def _decode_rows(rows: list[tuple[int, bytes, int | None]]) -> list[LeaderboardRow]:
    return [LeaderboardRow(rank, decode_record(data), bool(own)) for rank, data, own in rows]
