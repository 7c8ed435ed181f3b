"""`skullbot backup` and `skullbot restore`. Messages go to stderr: stdout may carry the file."""

import os
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from skullbot.config import Settings
from skullbot.errors import DirectoryLockedError, StartupError
from skullbot.store.backup.format import Backup, BackupError
from skullbot.store.backup.restore import is_bot_connected, restore_backup
from skullbot.store.backup.snapshot import write_backup
from skullbot.store.connection import RedisConnection
from skullbot.store.embedded import locate_embedded_redis, run_embedded_redis

STANDARD_STREAM = "-"


async def run_backup(settings: Settings, file_name: str) -> None:
    with _report_errors("backup", file_name), _open_output(file_name) as output:
        async with _connect_shared_store(settings) as (connection, _):
            await write_backup(connection, settings.bot_id, output)
    target = "stdout" if file_name == STANDARD_STREAM else file_name
    print(f"Wrote the backup of bot {settings.bot_id} to {target}.", file=sys.stderr)


async def run_restore(
    settings: Settings, file_name: str, *, can_overwrite: bool, can_run_beside_bot: bool
) -> None:
    with _report_errors("restore", file_name):
        backup = Backup(_read_input(file_name))
        if (bot_id := backup.header.bot_id) != settings.bot_id:
            raise BackupError(
                f"the file is of bot {bot_id}, and the token of bot {settings.bot_id}"
            )
        async with _connect_shared_store(settings) as (connection, is_locked):
            if not can_run_beside_bot and (is_locked or await is_bot_connected(connection)):
                raise BackupError("the bot is running. Stop it first, or add --force")
            await restore_backup(connection, backup, can_overwrite)
    created_at = datetime.fromtimestamp(backup.header.created_at_ms / 1000, UTC)
    print(f"Restored the backup of {created_at:%Y-%m-%d %H:%M:%S} UTC.", file=sys.stderr)


@contextmanager
def _report_errors(command: str, file_name: str) -> Iterator[None]:
    try:
        yield
    except BackupError as error:
        raise StartupError(f"{command} failed: {error}.") from None
    except OSError as error:
        raise StartupError(f"{command} failed: {file_name}: {error.strerror}.") from None


@asynccontextmanager
async def _connect_shared_store(settings: Settings) -> AsyncIterator[tuple[RedisConnection, bool]]:
    """Yield a connection, and whether another process has locked the embedded server."""
    async with AsyncExitStack() as stack:
        url, is_locked = settings.redis_url, False
        if url is None:
            try:
                url = await stack.enter_async_context(run_embedded_redis(settings.data_dir))
            except DirectoryLockedError:
                url, is_locked = stack.enter_context(locate_embedded_redis(settings.data_dir)), True
        connection = RedisConnection(url, settings.bot_id)
        stack.push_async_callback(connection.close)
        await connection.check_server()
        yield connection, is_locked


@contextmanager
def _open_output(file_name: str) -> Iterator[IO[bytes]]:
    """A file gets mode 600, and replaces an earlier one only when it is complete and on disk."""
    if file_name == STANDARD_STREAM:
        if sys.stdout.isatty():
            raise BackupError("stdout is a terminal. Redirect it to a file")
        yield sys.stdout.buffer
        return
    path = Path(file_name)
    if path.exists() and not path.is_file():
        raise BackupError(f"{file_name} is not a regular file. For stdout, pass -")
    path = path.resolve()
    with NamedTemporaryFile(dir=path.parent, prefix=".backup-", delete_on_close=False) as output:
        yield output
        os.fsync(output.fileno())
        Path(output.name).replace(path)


def _read_input(file_name: str) -> bytes:
    if file_name != STANDARD_STREAM:
        return Path(file_name).read_bytes()
    if sys.stdin.isatty():
        raise BackupError("stdin is a terminal. Redirect it from a file")
    return sys.stdin.buffer.read()
