"""Checks the version and the persistence settings of a Redis server."""

import re

from redis.asyncio import Redis

from skullbot.errors import StartupError

MIN_VERSION = (6, 2)  # for ZADD's LT option


async def get_warnings(redis: Redis) -> list[str]:
    """Return a message for each setting that could lose data, with its fix.

    Raise `StartupError` if the server is older than `MIN_VERSION`.
    """
    info = await redis.info()  # managed servers forbid CONFIG
    version = str(info.get("redis_version", ""))
    if version and tuple(map(int, re.findall(r"\d+", version))) < MIN_VERSION:
        minimum = ".".join(map(str, MIN_VERSION))
        raise StartupError(
            f"Redis {version} is too old: upgrade to {minimum} or newer, "
            "or unset SKULLBOT_REDIS_URL to use the embedded server."
        )
    warnings = []
    if not info.get("aof_enabled"):
        warnings.append(
            "Redis keeps no append-only file, so a crash would lose games: "
            "set `appendonly yes` and `appendfsync always`."
        )
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        warnings.append(
            f"Redis may evict games when its memory is full ({policy}): "
            "set `maxmemory-policy noeviction`."
        )
    return warnings
