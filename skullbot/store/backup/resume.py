"""Adjusts a backup's entries, so that its games resume although time has passed."""

from collections.abc import Iterator
from itertools import batched, count

from skullbot.store.backup.format import Backup, Entry
from skullbot.store.codec import FORMAT, encode
from skullbot.store.messages import decode_message_states

HEARTBEAT_KEY = b"pulse"
_OMITTED_KINDS = (HEARTBEAT_KEY, b"outbox")
REFRESH_INTERVAL_SECONDS = 0.5  # between tables: seven edits each, within half the total limit


def read_resumable_batches(backup: Backup, now: float) -> Iterator[list[Entry]]:
    """Yield the batches of `backup` with no heartbeat, no leases and no pending notifications.

    Without a heartbeat, the next start counts as the end of an outage, which restarts turn timers.
    The chats may show moves made after the backup, so open tables and tournaments render their
    messages again. A notification may have been sent after the backup, and must not be repeated.
    """
    open_ids: set[bytes] = set()
    for entry in (*batch for batch in backup.read_batches()):
        if entry.key == b"live":
            open_ids = set(entry.items)
    for batch in backup.read_batches():
        for entry in batch:
            kind, _, table_id = entry.key.partition(b":")
            if kind == b"table" and entry.type == "hash":
                _reset_table(entry, table_id in open_ids)
            elif kind == b"tournament" and entry.type == "hash":  # has the same lease fields
                _reset_table(entry, is_open=True)
            elif entry.key == b"agenda" and entry.type == "zset":
                _schedule_refreshes(entry, open_ids, now)
            elif entry.key == b"tournament-schedule" and entry.type == "zset":
                _schedule_refreshes(entry, set(entry.items[::2]), now)
        if entries := [e for e in batch if e.key.partition(b":")[0] not in _OMITTED_KINDS]:
            yield entries


def _reset_table(entry: Entry, is_open: bool) -> None:
    fields = dict(zip(entry.items[::2], entry.items[1::2], strict=True))
    was_leased = fields.pop(b"holder", None) is not None
    if (is_open or was_leased) and fields.get(b"format") == b"%d" % FORMAT:
        states = decode_message_states(fields.get(b"messages"))
        states.recheck_at = 1  # in the past on any clock
        fields[b"messages"] = encode(states)
    entry.items = [*item for item in fields.items()]


def _schedule_refreshes(entry: Entry, open_ids: set[bytes], now: float) -> None:
    """Make `open_ids` due one after another, so that their edits do not delay new moves."""
    refresh_times = count(now, REFRESH_INTERVAL_SECONDS)
    for index, (table_id, due_at) in enumerate(batched(entry.items, 2, strict=True)):
        if table_id in open_ids:
            entry.items[2 * index + 1] = b"%r" % min(float(due_at), next(refresh_times))
