"""Formats user-supplied text. It enters a message only through this module."""

import html
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from skullbot.bot.rendering.screen import END_ISOLATE, ISOLATE
from skullbot.i18n import Translator
from skullbot.table.names import disambiguate_names
from skullbot.table.view import TableView

# Telegram would make /endgame, @name, #tag, $USD, evil.com and phone numbers tappable. A word
# joiner follows each match. No pattern needs a character outside the name, because the text
# around a name varies.
_ENTITY_TRIGGERS = re.compile(r"(?:(?<!<)/|[@#$+])(?! )|\.(?![ .])|[0-9]{3}(?=[0-9-])")


class PlayerNames(NamedTuple):
    """A distinct label for each seat."""

    plain: list[str]  # for buttons and toasts
    html: list[str]


def get_player_names(_: Translator, view: TableView) -> PlayerNames:
    return _format_names(_, view.seat_names)


@lru_cache(maxsize=1024)
def _format_names(_: Translator, names: tuple[str, ...]) -> PlayerNames:
    labels = disambiguate_names(names)
    return PlayerNames(
        [isolate_direction(_, label) for label in labels],
        [escape_html(_, label) for label in labels],
    )


def isolate_direction(_: Translator, text: str) -> str:
    """Add Unicode isolates if `text` may differ in direction from its line, and reorder it."""
    is_mixed = _.is_right_to_left or any(
        unicodedata.bidirectional(c) in ("R", "AL", "AN") for c in text
    )
    return f"{ISOLATE}{text}{END_ISOLATE}" if is_mixed else text


@lru_cache(maxsize=1024)
def escape_html(_: Translator, text: str) -> str:
    return html.escape(
        isolate_direction(_, _ENTITY_TRIGGERS.sub("\\g<0>\u2060", text)), quote=False
    )
