"""Turn timers. They are a separate field of the table's hash, so starting one needs no commit."""

from typing import NamedTuple

from skullbot.store.codec import FORMAT, encode
from skullbot.store.connection import RedisConnection
from skullbot.store.tables import ANNOUNCE_CHANGE_LUA
from skullbot.table.timers import TurnTimer

# A timer is {seat index, turn id, start time, front end}.
_UPDATE = f"""
local id, now, client_id = ARGV[1], ARGV[2], ARGV[3]
local started, stopped_indexes = unpack(cmsgpack.unpack(ARGV[4]))
local key = PREFIX .. 'table:' .. id
local format, version, holder, stored =
    unpack(redis.call('HMGET', key, 'format', 'version', 'holder', 'timers'))
if format ~= '{FORMAT}' then return nil end

local by_seat, is_changed = {{}}, false
for _, timer in ipairs(stored and cmsgpack.unpack(stored) or {{}}) do by_seat[timer[1]] = timer end
for _, timer in ipairs(started) do
    local old = by_seat[timer[1]]
    if not old or old[2] < timer[2] then
        by_seat[timer[1]], is_changed = timer, true
    elseif old[2] == timer[2] and old[4] ~= timer[4] then
        old[4], is_changed = timer[4], true
    end
end
for _, index in ipairs(stopped_indexes) do
    if by_seat[index] then by_seat[index], is_changed = nil, true end
end
if not is_changed then return nil end

local timers = {{}}
for _, timer in pairs(by_seat) do timers[#timers + 1] = timer end
timers = cmsgpack.pack(timers)
redis.call('HSET', key, 'timers', timers)
return {{timers, announce_change(id, version, holder, now, client_id)}}
"""


class TimerUpdate(NamedTuple):
    encoded_timers: bytes
    is_leased: bool


class TimerRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._client_id = connection.client_id
        self._update = connection.register_script(ANNOUNCE_CHANGE_LUA + _UPDATE)

    async def update(
        self, table_id: str, started: list[TurnTimer], stopped_indexes: list[int], now: float
    ) -> TimerUpdate | None:
        """Return None if nothing changed.

        The first start of a turn's timer wins. A later one only replaces its front end.
        """
        changes = encode((started, stopped_indexes))
        reply = await self._update(table_id, now, self._client_id, changes)
        return TimerUpdate(reply[0], bool(reply[1])) if reply else None
