"""Sanitizes user names and chat titles: bounded in length, visible and unambiguous."""

import re
import unicodedata
from functools import lru_cache

MAX_NAME_LENGTH = 12
MAX_TITLE_LENGTH = 24
FALLBACK_NAME = "👤"

_JOINERS = "\u200c\u200d"  # Persian, Hindi and emoji need these between letters
_BLANK_CHARACTERS = (
    "\u034f\u115f\u1160\u17b4\u17b5\u2065\u2800\u3164\uffa0\U0001d159"  # render as blank
)
_RESERVED_SYMBOLS = "🏆💀🌹🌼⭐🟫●👉🤖"  # in a name they could imitate game state
_INVISIBLE_CATEGORIES = {"Cc", "Cf", "Cs", "Co"}
_MAX_MARKS_PER_LETTER = 3  # more combining marks overlap the adjacent lines


@lru_cache(maxsize=4096)
def sanitize_name(text: str, max_length: int = MAX_NAME_LENGTH) -> str:
    letters: list[str] = []  # each with the marks that belong to it
    mark_count = 0
    for char in unicodedata.normalize("NFC", text[:256]):
        category = unicodedata.category(char)
        follows_letter = bool(letters) and letters[-1] != " "
        if char.isspace() or char in _BLANK_CHARACTERS:
            if follows_letter:
                letters.append(" ")
        elif category[0] == "M" or char in _JOINERS:
            if (
                follows_letter
                and len(letters[-1]) <= _MAX_MARKS_PER_LETTER
                and mark_count < max_length
            ):
                letters[-1] += char
                mark_count += 1
        elif category not in _INVISIBLE_CATEGORIES and char not in _RESERVED_SYMBOLS:
            letters.append(char)
    if len("".join(letters[max_length:]).strip()) > 0:
        letters[max_length - 1 :] = "…"
    return "".join(letters).strip(" " + _JOINERS) or FALLBACK_NAME


def disambiguate_names(names: tuple[str, ...]) -> list[str]:
    """Append a number to duplicate names: Ann, Ann 2."""
    labels: dict[str, str] = {}
    for name in names:
        label, number = name, 1
        while _get_comparison_key(label) in labels:
            number += 1
            label = f"{name} {number}"
        labels[_get_comparison_key(label)] = label
    return list(labels.values())


def _get_comparison_key(name: str) -> str:
    return re.sub(f"[{_JOINERS}\ufe00-\ufe0f]", "", unicodedata.normalize("NFKC", name)).casefold()
