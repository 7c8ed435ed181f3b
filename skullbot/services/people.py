"""Builds a `Person` from what a front end knows about a user."""

from skullbot.i18n import DEFAULT_LANGUAGE, match_language
from skullbot.table.names import sanitize_name
from skullbot.table.values import Person


def create_person(
    user_id: int, first_name: str, language_tag: str | None, chosen_language: str | None = None
) -> Person:
    language = chosen_language or match_language(language_tag) or DEFAULT_LANGUAGE
    return Person(
        user_id,
        sanitize_name(first_name),
        language,
        has_chosen_language=chosen_language is not None,
        is_name_known=bool(first_name),
        is_language_known=bool(chosen_language or language_tag),
    )
