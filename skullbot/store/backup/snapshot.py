"""Copies the bot's keys as of one instant, while writes continue.

One transaction over all keys would block Redis for seconds. Instead, the keys are copied in
batches while client tracking reports those that change, and those are copied again. The last
few are copied with writes paused.
"""

from collections.abc import Collection
from itertools import batched
from typing import IO, Any

from msgspec import msgpack

from skullbot.store.backup.format import VERSION, BackupError, BackupWriter, Entry, Header
from skullbot.store.backup.session import SCAN_COUNT, Command, Session, open_session
from skullbot.store.connection import RedisConnection

# Below the outage threshold and the bot's command timeout. Redis ends the pause after this time
# even if this process is killed.
MAX_PAUSE_MS = 1500
MAX_PAUSED_KEY_COUNT = 1000  # with more changed keys, they are first copied without a pause
MAX_PASS_COUNT = 20

_READ_COMMANDS: frozendict[bytes, Command] = frozendict(
    {
        b"string": ("GET",),
        b"list": ("LRANGE", 0, -1),
        b"set": ("SMEMBERS",),
        b"hash": ("HGETALL",),
        b"zset": ("ZRANGE", 0, -1, "WITHSCORES"),
        b"stream": ("XRANGE", "-", "+"),
        b"none": ("EXISTS",),  # keeps one reply for each key
    }
)


class _ChangeTracker:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._changed_keys: set[bytes] = set()

    async def start(self) -> None:
        session = self._session
        client_id = await session.execute("CLIENT", "ID")
        options = ("REDIRECT", client_id, "BCAST", "PREFIX", session.key_prefix)
        await session.execute("CLIENT", "TRACKING", "ON", *options)
        await session.execute("SUBSCRIBE", "__redis__:invalidate")

    async def receive_changes(self) -> None:
        """Receive the notification of every write that completed before this call."""
        await self._session.send_commands([("PING",)])
        while (message := await self._session.read_message())[0] != b"pong":
            if message[2] is None:
                raise BackupError("Redis was flushed during the backup")
            self._changed_keys.update(message[2])

    async def pop_changed_keys(self) -> set[bytes]:
        await self.receive_changes()
        keys, self._changed_keys = self._changed_keys, set()
        return keys

    def add_changed_keys(self, keys: set[bytes]) -> None:
        self._changed_keys |= keys


async def write_backup(connection: RedisConnection, bot_id: int, output: IO[bytes]) -> None:
    async with open_session(connection) as session, open_session(connection) as tracking_session:
        tracker = _ChangeTracker(tracking_session)
        await tracker.start()
        writer = BackupWriter(output, Header(VERSION, bot_id, await _get_time_ms(session)))
        has_keys = False
        async for keys in session.scan_keys():
            has_keys |= bool(keys)
            writer.write_batch(await _read_entries(session, keys))
            await tracker.receive_changes()  # Redis disconnects a subscriber that falls behind
        if not has_keys:
            raise BackupError(
                f"Redis has no data of bot {bot_id}. "
                "Check SKULLBOT_TOKEN, and SKULLBOT_REDIS_URL or SKULLBOT_DATA_DIR"
            )
        await _copy_changed_keys(session, tracker, writer)
        writer.finish()


async def _copy_changed_keys(
    session: Session, tracker: _ChangeTracker, writer: BackupWriter
) -> None:
    """Return once the entries written to `writer` are the state of one instant."""
    previous_key_count = None
    for _ in range(MAX_PASS_COUNT):
        keys = await tracker.pop_changed_keys()
        is_shrinking = previous_key_count is None or len(keys) < previous_key_count
        previous_key_count = len(keys)
        if len(keys) > MAX_PAUSED_KEY_COUNT and is_shrinking:
            for batch in batched(keys, SCAN_COUNT, strict=False):
                writer.write_batch(await _read_entries(session, batch))
                await tracker.receive_changes()
            continue
        await session.execute("CLIENT", "PAUSE", MAX_PAUSE_MS, "WRITE")
        keys |= await tracker.pop_changed_keys()
        entries = await _read_entries(session, keys)
        late_keys = await tracker.pop_changed_keys()  # none, unless the pause expired
        await session.execute("CLIENT", "UNPAUSE")
        writer.write_batch(entries)
        if not late_keys:
            return
        tracker.add_changed_keys(late_keys)
    raise BackupError(
        f"keys still changed after {MAX_PASS_COUNT} passes. Try again at a lower load"
    )


async def _read_entries(session: Session, keys: Collection[bytes]) -> list[Entry]:
    """A key that changes during this call may be misread, but is then read again."""
    key_types = await session.execute_pipeline([("TYPE", key) for key in keys])
    commands: list[Command] = []
    for key, key_type in zip(keys, key_types, strict=True):
        if key_type not in _READ_COMMANDS:
            raise BackupError(f"the key {key!r} has the unsupported type {key_type.decode()}")
        name, *arguments = _READ_COMMANDS[key_type]
        commands += [(name, key, *arguments), ("PTTL", key)]
    now_ms = await _get_time_ms(session)
    replies = batched(await session.execute_pipeline(commands), 2, strict=True)
    return [
        _create_entry(key.removeprefix(session.key_prefix), key_type, value, ttl_ms, now_ms)
        for key, key_type, (value, ttl_ms) in zip(keys, key_types, replies, strict=True)
    ]


def _create_entry(key: bytes, key_type: bytes, value: Any, ttl_ms: int, now_ms: int) -> Entry:
    if key_type == b"none" or value is None or ttl_ms == -2:
        return Entry(key, "none", [])
    if key_type == b"string":
        value = [value]
    elif key_type == b"stream":
        value = [*(entry_id, msgpack.encode(fields)) for entry_id, fields in value]
    expires_at_ms = None if ttl_ms == -1 else now_ms + ttl_ms
    return Entry(key, key_type.decode(), value, expires_at_ms)  # type: ignore[arg-type]


async def _get_time_ms(session: Session) -> int:
    seconds, microseconds = map(int, await session.execute("TIME"))
    return seconds * 1000 + microseconds // 1000
