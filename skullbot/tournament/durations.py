"""Parses the argument of /tournament, such as `2h`, `1h 30m` or `1d weekly`."""

import re
from typing import NamedTuple

from skullbot.table.errors import MAX_TOURNAMENT_DELAY_DAYS, ErrorCode, RejectedError
from skullbot.table.options import DAY_SECONDS

MAX_DELAY_SECONDS = MAX_TOURNAMENT_DELAY_DAYS * DAY_SECONDS
MAX_ARGUMENT_LENGTH = 64

_UNIT_NAMES = frozendict(
    {
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours",
        DAY_SECONDS: "d day days",
        7 * DAY_SECONDS: "w week weeks",
    }
)
_UNIT_SECONDS = frozendict({n: s for s, names in _UNIT_NAMES.items() for n in names.split()})
_TERM = r"(\d++(?:[.,]\d++)?)\s*+([a-z]*+)\s*+"


class Schedule(NamedTuple):
    delay_seconds: int = 0  # 0 if the organizer will start the tournament
    is_weekly: bool = False


def parse_schedule(argument: str) -> Schedule:
    """A number with no unit is minutes, and may only stand alone or after hours, as in `1h30`."""
    text = argument.strip().lower()
    is_weekly, text = text.endswith("weekly"), text.removesuffix("weekly").strip()
    if text in ("", "now"):
        return Schedule(0, is_weekly)
    text = text.removeprefix("in ")
    if len(text) > MAX_ARGUMENT_LENGTH or not re.fullmatch(f"(?:{_TERM})+", text):
        raise RejectedError(ErrorCode.INVALID_DELAY)
    seconds, previous_unit = 0.0, None
    for number, name in re.findall(_TERM, text):
        unit = 60 if not name and previous_unit in (None, 3600) else _UNIT_SECONDS.get(name)
        if unit is None or (previous_unit and unit >= previous_unit):
            raise RejectedError(ErrorCode.INVALID_DELAY)
        seconds, previous_unit = seconds + float(number.replace(",", ".")) * unit, unit
    return Schedule(require_valid_delay(round(seconds)), is_weekly)


def require_valid_delay(seconds: int) -> int:
    if seconds > MAX_DELAY_SECONDS:
        raise RejectedError(ErrorCode.INVALID_DELAY)
    return seconds
