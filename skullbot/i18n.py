"""Translations, through gettext."""

import gettext
from functools import cache, lru_cache
from pathlib import Path

LOCALE_DIRECTORY = Path(__file__).parent / "locale"
DEFAULT_LANGUAGE = "en"
LANGUAGE_NAMES = frozendict(
    {
        "en": "English",
        "ru": "Русский",
        "uk": "Українська",
        "es": "Español",
        "pt-BR": "Português",
        "de": "Deutsch",
        "fr": "Français",
        "it": "Italiano",
        "pl": "Polski",
        "tr": "Türkçe",
        "id": "Indonesia",
        "vi": "Tiếng Việt",
        "fa": "فارسی",
        "ar": "العربية",
        "hi": "हिन्दी",
        "zh-Hans": "简体中文",
    }
)
RIGHT_TO_LEFT_LANGUAGES = ("fa", "ar")


def N_(message: str) -> str:  # noqa: N802 (gettext's conventional name)
    """Mark `message` for extraction. It is translated later, when the language is known."""
    return message


class Translator:
    """Conventionally named `_`. It does not escape `values`."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.is_right_to_left = language in RIGHT_TO_LEFT_LANGUAGES
        locale = language.replace("-", "_")
        self._catalog = gettext.translation("skullbot", LOCALE_DIRECTORY, [locale], fallback=True)
        self._gettext = cache(self._catalog.gettext)

    def __call__(self, message: str, /, **values: object) -> str:
        text = self._gettext(message)
        return text.format_map(values) if values else text

    def ngettext(self, singular: str, plural: str, count: int, /, **values: object) -> str:
        return self._catalog.ngettext(singular, plural, count).format(count=count, **values)


get_translator = cache(Translator)


def get_base_language(tag: str) -> str:
    return tag.lower().replace("_", "-").partition("-")[0]


@lru_cache(maxsize=256)
def match_language(tag_or_name: str | None) -> str | None:
    """Return the supported language for a tag such as `pt-br`, or for a language's own name."""
    query = (tag_or_name or "").strip().casefold()
    for language, name in LANGUAGE_NAMES.items():
        if get_base_language(query) == get_base_language(language) or query == name.casefold():
            return language
    return None
