import re
from collections import Counter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from fsm import Reason
from skullbot.bot.rendering.errors import format_error
from skullbot.i18n import DEFAULT_LANGUAGE, LANGUAGE_NAMES, LOCALE_DIRECTORY, get_translator
from skullbot.table.errors import ErrorCode

TRANSLATED_CODES = [code for code in LANGUAGE_NAMES if code != DEFAULT_LANGUAGE]
# Tokens that a translation must preserve: placeholders, tags, commands and game symbols.
PRESERVED_TOKEN_PATTERN = re.compile(r"\{\w+\}|</?b>|(?<!<)/[a-z]+|[🌹💀⭐]|[<>&{}🏆]")


@pytest.fixture(scope="module")
def source_texts():
    keywords = {"_": None, "N_": None, "ngettext": (1, 2)}
    extracted = extract_from_dir(LOCALE_DIRECTORY.parent, keywords=keywords)
    return {text for _file, _line, text, *_ in extracted}


def load_catalog(code):
    with (LOCALE_DIRECTORY / code.replace("-", "_") / "LC_MESSAGES" / "skullbot.po").open(
        "rb"
    ) as file:
        return read_po(file)


def get_plural_forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.mark.parametrize("code", TRANSLATED_CODES)
def test_every_text_is_translated_in_every_plural_form(code, source_texts):
    translations = load_catalog(code)
    messages = [message for message in translations if message.id]
    assert {message.id for message in messages} == source_texts
    assert [m.id for m in messages if m.fuzzy or not all(get_plural_forms(m.string))] == []
    assert {len(m.string) for m in messages if m.pluralizable} == {translations.num_plurals}


@pytest.mark.parametrize("code", TRANSLATED_CODES)
def test_translations_keep_placeholders_tags_and_commands(code):
    for message in filter(lambda message: message.id, load_catalog(code)):
        expected = Counter(PRESERVED_TOKEN_PATTERN.findall(get_plural_forms(message.id)[-1]))
        for form_index, text in enumerate(get_plural_forms(message.string)):
            actual = Counter(PRESERVED_TOKEN_PATTERN.findall(text))
            if (
                message.pluralizable and code == "ar" and form_index < 3
            ):  # none, one and two are words
                actual["{count}"] = 1
            assert actual == expected, text


@pytest.mark.parametrize("code", LANGUAGE_NAMES)
def test_every_error_message_fits_in_toast(code):
    for error_code in (*ErrorCode, *Reason):
        assert 0 < len(format_error(get_translator(code), error_code)) <= 200
