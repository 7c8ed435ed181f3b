"""No name becomes an entity, regardless of the surrounding text."""

import html
from random import Random

import pytest

from skullbot.bot.rendering.names import escape_html
from skullbot.i18n import get_translator
from skullbot.simulator.detection import detect_entities
from skullbot.table.names import MAX_NAME_LENGTH, MAX_TITLE_LENGTH, sanitize_name

FRAGMENTS = (
    *"@/#$+.:-_<>&()… é語א",
    *("durov", "endgame", "USD", "com", "me", "t", "рф", "http", "tg", "://", "1", "12", "555"),
    *("1234567", "\u200d", "\u200c", "\u2060", "\u0301", "💀", "😀"),
)
PREFIXES = ("", " ", "\n", "👉", "(", "«", "1. ", "由", "·", "> ", "/board ")
SUFFIXES = ("", " ", " 2", ".", ". Ann", ",", ":", ")", "'s", "先", "…", " (12)", " · 1500")


@pytest.mark.parametrize("language", ["en", "ar"])
@pytest.mark.parametrize("max_length", [MAX_NAME_LENGTH, MAX_TITLE_LENGTH])
def test_no_name_becomes_an_entity(language, max_length):
    rng, _ = Random(max_length), get_translator(language)
    for _attempt in range(15_000):
        name = sanitize_name("".join(rng.choices(FRAGMENTS, k=rng.randint(1, 9))), max_length)
        prefix, suffix = rng.choice(PREFIXES), rng.choice(SUFFIXES)
        text = prefix + html.unescape(escape_html(_, name)) + suffix
        assert not [e for e in detect_entities(text) if e[1] > len(prefix)], ascii(text)


@pytest.mark.parametrize("name", ["Ann", "Mr. T", "Ann123", "Tom & Jo", "A + B", "Jo-Anne"])
def test_ordinary_name_is_unchanged(name):
    assert html.unescape(escape_html(get_translator("en"), name)) == name
