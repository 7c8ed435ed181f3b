"""Replaces the bot's keys with a backup's, in one transaction."""

from collections.abc import Iterator
from itertools import batched
from time import time

from msgspec import msgpack

from skullbot.store.backup.format import Backup, BackupError, Entry
from skullbot.store.backup.resume import HEARTBEAT_KEY, read_resumable_batches
from skullbot.store.backup.session import Command, open_session
from skullbot.store.connection import RedisConnection
from skullbot.store.tables import COMMITS_CHANNEL

MAX_COMMAND_ITEMS = 10_000  # even, so that pairs stay together
STARTUP_KEYS = (HEARTBEAT_KEY, b"bot-profile")  # every start writes these, so they are not data

_WRITE_COMMANDS = frozendict(string="SET", list="RPUSH", set="SADD", hash="HSET", zset="ZADD")


async def is_bot_connected(connection: RedisConnection) -> bool:
    """Every running bot subscribes to commits, even while it cannot reach Telegram."""
    async with open_session(connection) as session:
        channel = connection.key_prefix + COMMITS_CHANNEL
        _, subscriber_count = await session.execute("PUBSUB", "NUMSUB", channel)
    return bool(subscriber_count)


async def restore_backup(connection: RedisConnection, backup: Backup, can_overwrite: bool) -> None:
    """If this is interrupted before EXEC, or Redis rejects a command, nothing changes."""
    async with open_session(connection) as session:
        prefix = session.key_prefix
        existing_batches = [keys async for keys in session.scan_keys() if keys]
        startup_keys = {prefix + key for key in STARTUP_KEYS}
        if not can_overwrite and any(keys - startup_keys for keys in existing_batches):
            raise BackupError("Redis already has data of this bot. To replace it, add --overwrite")
        await session.execute("MULTI")
        for keys in existing_batches:
            await session.execute("UNLINK", *keys)
        for batch in read_resumable_batches(backup, time()):
            unlink: Command = ("UNLINK", *[prefix + entry.key for entry in batch])
            writes = [*_create_commands(prefix + entry.key, entry) for entry in batch]
            await session.execute_pipeline([unlink, *writes])
        for reply in await session.execute("EXEC"):
            if isinstance(reply, Exception):
                raise BackupError(f"Redis rejected a key, and restored the others ({reply})")


def _create_commands(key: bytes, entry: Entry) -> Iterator[Command]:
    if entry.type == "stream":
        for entry_id, fields in batched(entry.items, 2, strict=True):
            yield ("XADD", key, entry_id, *msgpack.decode(fields, type=list[bytes]))
    elif entry.type != "none":
        items = entry.items[::-1] if entry.type == "zset" else entry.items  # ZADD: score first
        for chunk in batched(items, MAX_COMMAND_ITEMS, strict=False):
            yield (_WRITE_COMMANDS[entry.type], key, *chunk)
    if entry.expires_at_ms is not None:
        yield ("PEXPIREAT", key, entry.expires_at_ms)
