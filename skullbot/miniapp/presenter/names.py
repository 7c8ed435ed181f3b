"""Players' names. The page inserts every text as text, so nothing is escaped."""

from functools import lru_cache
from typing import NamedTuple

from skullbot.table.names import disambiguate_names
from skullbot.table.view import TableView


class PlayerNames(NamedTuple):
    """A distinct label for each seat."""

    plain: tuple[str, ...]
    isolated: tuple[str, ...]  # for use in a sentence


def get_player_names(view: TableView) -> PlayerNames:
    return _format_names(view.seat_names)


def isolate_direction(text: str) -> str:
    """Prevent `text` from reordering the line around it."""
    return f"\u2068{text}\u2069"


@lru_cache(maxsize=4096)
def _format_names(names: tuple[str, ...]) -> PlayerNames:
    labels = tuple(disambiguate_names(names))
    return PlayerNames(labels, tuple(map(isolate_direction, labels)))
