"""The page's own labels and settings."""

from functools import cache

from fsm import Tile
from skullbot.i18n import Translator
from skullbot.miniapp.limits import REACTION_INTERVAL_SECONDS
from skullbot.miniapp.protocol import REACTIONS, PageConfig, Strings
from skullbot.texts.symbols import GANGS, TILE_NAMES

TAP_GUARD_DELAY = 0.175  # as a multiple of the think time


@cache
def create_page_config(_: Translator, think_seconds: float) -> PageConfig:
    strings = Strings(
        menu=_("Menu"),
        close=_("Close"),
        cancel=_("Cancel"),
        options=_("Options"),
        # Translators: a button that opens a choice of emoji.
        reactions=_("Reactions"),
        reconnecting=_("Reconnecting…"),
        more_bids=_("Choose a bid"),
        hand=_("My hand"),
        # Translators: a small caption over the tiles that I have placed; keep it short.
        stack=_("My stack"),
        # Translators: a screen reader says this about a seat; each value is a number.
        seat_summary=_("Tiles: {tiles}, laid: {placed}, stars: {wins}, bid: {bid}"),
        flower=_(TILE_NAMES[Tile.FLOWER]),
        skull=_(TILE_NAMES[Tile.SKULL]),
        loan=_(TILE_NAMES[Tile.LOAN]),
        gangs=tuple(map(_, GANGS)),
    )
    return PageConfig(
        _.language,
        "rtl" if _.is_right_to_left else "ltr",
        strings,
        REACTIONS,
        REACTION_INTERVAL_SECONDS,
        TAP_GUARD_DELAY * think_seconds,
    )
