"""The content of a message: HTML text and rows of buttons."""

import copy
import re
from collections.abc import Iterable, Sequence
from time import gmtime, strftime
from typing import Literal
from zlib import crc32

from msgspec import Struct, msgpack

from skullbot.i18n import Translator

ISOLATE, END_ISOLATE = "\u2068", "\u2069"
_LEFT_TO_RIGHT, _RIGHT_TO_LEFT = "\u200e", "\u200f"
_COMMAND_START = re.compile(r"(?<![<\w/:])(?<!<code>)(?=/[a-z])|(?=<code>/)")

type ButtonStyle = Literal["primary", "success", "danger"] | None


class WebAppInfo(Struct, frozen=True):
    url: str


class Button(Struct, frozen=True, omit_defaults=True):
    """The fields match the Bot API's `InlineKeyboardButton`, so it is serialized directly."""

    text: str
    callback_data: str | None = None
    url: str | None = None
    style: ButtonStyle = None
    web_app: WebAppInfo | None = None


Row = list[Button]


class Screen(Struct, frozen=True):
    text: str
    keyboard: list[Row] = []
    effect_id: str | None = None  # an animation; only a new message in a private chat has one

    @property
    def digest(self) -> int:
        return crc32(msgpack.encode(self)) + 1  # 0 means "unknown"


class Toast(Struct, frozen=True):
    """The private answer to a tap, in plain text."""

    text: str = ""
    is_alert: bool = False
    url: str | None = None


def join_blocks(_: Translator, *blocks: Iterable[str], separator: str = "\n\n") -> str:
    """Join blocks of lines. Empty lines and blocks are omitted."""
    text = separator.join(filter(None, ["\n".join(filter(None, block)) for block in blocks]))
    if not _.is_right_to_left and ISOLATE not in text:
        return text
    # Clients take a line's direction from its first letter, which may be a foreign name's.
    mark = _RIGHT_TO_LEFT if _.is_right_to_left else _LEFT_TO_RIGHT
    if _.is_right_to_left:  # keep a command's slash in front, and mirror the pointing emoji
        text = _COMMAND_START.sub(_LEFT_TO_RIGHT, text).replace("👉", "👈")
    return "\n".join([line and mark + line for line in text.split("\n")])


def append_button(screen: Screen, button: Button) -> Screen:
    """Return `screen` with `button` in a row of its own at the bottom."""
    return copy.replace(screen, keyboard=[*screen.keyboard, [button]])


def split_into_rows(buttons: Sequence[Button], max_width: int) -> list[Row]:
    """Return the fewest rows of at most `max_width` buttons, filled evenly."""
    if not buttons:
        return []
    row_count = -(-len(buttons) // max_width)
    width = -(-len(buttons) // row_count)
    return [list(buttons[start : start + width]) for start in range(0, len(buttons), width)]


def format_bold(text: str) -> str:
    return f"<b>{text}</b>"


def format_local_time(unix_time: int) -> str:
    """Each client renders the weekday, date and time in its own time zone."""
    fallback = strftime("%Y-%m-%d %H:%M UTC", gmtime(unix_time))
    return f'🗓 <tg-time unix="{unix_time}" format="wDt">{fallback}</tg-time>'


def format_countdown(deadline: int | None) -> str:
    """Each client renders the remaining time in its own language, so it is not in a sentence."""
    if deadline is None:
        return ""
    fallback = strftime("%H:%M UTC", gmtime(deadline))
    return f'⏳ <tg-time unix="{deadline}" format="r">{fallback}</tg-time>'
