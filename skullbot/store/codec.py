"""The storage format of a table: MessagePack fields in a Redis hash, with a format version."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import msgpack

from skullbot.store.errors import CorruptTableError, NewerFormatError
from skullbot.table.model import Table
from skullbot.table.timers import TurnTimer
from skullbot.table.validation import is_consistent

# Increment with any change to what a release has stored. docs/storage.md has the steps.
FORMAT = 2

encode = msgpack.Encoder().encode
_table_decoder = msgpack.Decoder(Table)
_watchers_decoder = msgpack.Decoder(dict[str, str])
_timers_decoder = msgpack.Decoder(list[TurnTimer])


class StoredTable(NamedTuple):
    table: Table
    timers: list[TurnTimer]
    encoded_timers: bytes  # compared on release, to detect a timer that started meanwhile
    encoded_watchers: bytes = b""  # compared likewise; see `store.watchers`


def parse_format(stored_format: bytes | None) -> int:
    try:
        format_version = int(stored_format or b"")
    except ValueError:
        raise CorruptTableError from None
    if format_version > FORMAT:
        raise NewerFormatError
    return format_version


def decode_table(
    state: bytes | None,
    timers: bytes | None = None,
    table_id: str | None = None,
    version: bytes | None = None,
    watchers: bytes | None = None,
) -> StoredTable:
    """Decode and validate. If given, `table_id` and `version` must match those in `state`."""
    try:
        table, decoded_timers = _table_decoder.decode(state or b""), decode_timers(timers)
    except ValueError:
        raise CorruptTableError from None
    is_expected = table_id in (None, table.id) and version in (None, b"%d" % table.version)
    if not is_expected or not is_consistent(table, decoded_timers):
        raise CorruptTableError
    return StoredTable(table, decoded_timers, timers or b"", watchers or b"")


def decode_trusted_table(state: bytes) -> Table:
    """For a state that this process encoded, which needs no validation."""
    return _table_decoder.decode(state)


def decode_timers(timers: bytes | None) -> list[TurnTimer]:
    return _timers_decoder.decode(timers) if timers else []


@lru_cache(maxsize=4096)
def decode_watchers(watchers: bytes) -> frozenset[int]:
    """Return the ids of the users who have the table open in the Mini App."""
    try:
        entries = _watchers_decoder.decode(watchers).values() if watchers else ()
        return frozenset(map(int, " ".join(entries).split()))
    except ValueError:  # corrupt: the table is intact, so its panels take over
        return frozenset()
