"""Converts the hash of a table from an earlier format. Pure.

A migration works on plain lists and dicts, not on the current structs, so that it stays valid
when those change. It may omit trailing fields that have defaults.
"""

from collections.abc import Callable
from contextlib import suppress

from msgspec import msgpack

from skullbot.store.codec import FORMAT, encode
from skullbot.store.errors import CorruptTableError

type Fields = dict[str, bytes]


def migrate_fields(fields: Fields, format_version: int) -> Fields:
    try:
        for version in range(format_version, FORMAT):
            fields = _MIGRATIONS[version](fields)
    except LookupError, TypeError, ValueError:
        raise CorruptTableError from None
    return fields | {"format": b"%d" % FORMAT}


def _migrate_from_format_1(fields: Fields) -> Fields:
    (
        table_id, chat, title, language, options, default_turn_seconds, seats, last_activity_at,
        version, game, ending, board_repost_count, is_options_open, is_coaching, topic_name,
    ) = msgpack.decode(fields["state"])  # fmt: skip
    panel_repost_counts = {index: seat.pop(8) for index, seat in enumerate(seats)}
    frontend_state = encode([board_repost_count, panel_repost_counts, is_options_open])
    kind = "practice" if chat[0] > 0 else "group"
    move_log = None if game else b""
    version += 1  # makes a concurrent commit by a worker of the old release fail
    state = [
        table_id, kind, chat, title, language, options, default_turn_seconds, seats,
        last_activity_at, version, game, ending, is_coaching, topic_name, move_log, frontend_state,
    ]  # fmt: skip

    migrated = fields | {"state": encode(state), "version": b"%d" % version}
    with suppress(LookupError, TypeError, ValueError):  # without receipts, messages are sent anew
        chat_id, board, panels, timers, recheck_at, _ = msgpack.decode(migrated.pop("receipts"))
        # The new release must not announce a win or a lost seat a second time.
        event_keys = ["won" if ending else "away" if seat[4] else "" for seat in seats]
        panels = {
            index: _convert_receipt(receipt, timers.get(index, [0])[0], event_keys[index])
            for index, receipt in panels.items()
        }
        migrated["messages"] = encode([chat_id, _convert_receipt(board, 0, ""), panels, recheck_at])
        migrated["timers"] = encode([[index, *timer] for index, timer in timers.items()])
    return migrated


def _convert_receipt(receipt: list[object], prompted_turn_id: int, event_key: str) -> list[object]:
    """Clear the cache key and the digest, so that the message is rendered again."""
    message_id, page, _cache_key, _digest, *rest = receipt
    return [message_id, page, "", 0, *rest, prompted_turn_id, 0, event_key, message_id or 0]


_MIGRATIONS: frozendict[int, Callable[[Fields], Fields]] = frozendict({1: _migrate_from_format_1})
