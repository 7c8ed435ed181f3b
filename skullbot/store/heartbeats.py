"""One heartbeat for each front end, shared by all workers. A gap in it is an outage."""

from collections.abc import Mapping

from skullbot.store.connection import RedisConnection
from skullbot.table.values import Frontend

MIN_OUTAGE_SECONDS = 2

_RECORD = f"""
local key, now, outage_ends = PREFIX .. 'pulse', ARGV[1], {{}}
for i = 2, #ARGV, 2 do
    local beat_field, end_field = ARGV[i] .. ':beat', ARGV[i] .. ':outage-end'
    local beat, outage_end = unpack(redis.call('HMGET', key, beat_field, end_field))
    if now - (tonumber(beat) or 0) > {MIN_OUTAGE_SECONDS} then outage_end = now end
    if ARGV[i + 1] == '1' then redis.call('HSET', key, beat_field, now, end_field, outage_end) end
    outage_ends[#outage_ends + 1] = outage_end
end
return outage_ends
"""

_EXCHANGE_LAST_UPDATE_TIME = """
local stored = redis.call('HGET', PREFIX .. 'pulse', 'last-update')
if stored and tonumber(stored) >= tonumber(ARGV[1]) then return stored end
redis.call('HSET', PREFIX .. 'pulse', 'last-update', ARGV[1])
return ARGV[1]
"""


class HeartbeatRepository:
    def __init__(self, connection: RedisConnection) -> None:
        self._record = connection.register_script(_RECORD)
        self._exchange_last_update_time = connection.register_script(_EXCHANGE_LAST_UPDATE_TIME)

    async def record(
        self, is_receiving: Mapping[Frontend, bool], now: float
    ) -> dict[Frontend, float]:
        """Write the heartbeat of each front end that is receiving input.

        Return when each front end's last outage ended, which is `now` during an outage.
        """
        arguments = [*(name.value, int(value)) for name, value in is_receiving.items()]
        outage_ends = await self._record(now, *arguments)
        return dict(zip(is_receiving, map(float, outage_ends), strict=True))

    async def exchange_last_update_time(self, received_at: float) -> float:
        """Report when this worker last handled an update. Return the latest of all workers."""
        return float(await self._exchange_last_update_time(received_at))
