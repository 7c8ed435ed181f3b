"""The symbols and names of tiles and gangs."""

from collections.abc import Iterable

from fsm import Tile
from skullbot.i18n import N_

FACES = frozendict({Tile.FLOWER: "🌹", Tile.SKULL: "💀", Tile.LOAN: "🌼"})
TILE_NAMES = frozendict(
    {Tile.FLOWER: N_("Flower"), Tile.SKULL: N_("Skull"), Tile.LOAN: N_("Last Chance")}
)
FACE_DOWN = "🟫"
IN_HAND = "●"
WIN = "⭐"
COMPUTER = "🤖"
MEDALS = ("🥇", "🥈", "🥉")

EMBLEMS = "🐺🐆🐍🐂🦅🦂🦈🐻🦊🦇🐊🐉"
GANGS = (
    N_("Werewolves"), N_("Panthers"), N_("Snakes"), N_("Bulls"), N_("Eagles"), N_("Scorpions"),
    N_("Sharks"), N_("Bears"), N_("Foxes"), N_("Bats"), N_("Gators"), N_("Dragons"),
)  # fmt: skip


def format_tiles(tiles: Iterable[Tile]) -> str:
    return "".join([FACES[tile] for tile in tiles])


def format_rank(rank: int) -> str:
    """`rank` counts from 0."""
    return MEDALS[rank] if rank < len(MEDALS) else f"{rank + 1}."
