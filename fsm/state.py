"""The complete state of a game, including hidden tiles."""

from enum import StrEnum

from msgspec import Struct


class Tile(StrEnum):
    FLOWER = "flower"
    SKULL = "skull"
    LOAN = "loan"  # the Last Chance flower, which is public even when face down


class Phase(StrEnum):
    PLACING = "placing"
    BIDDING = "bidding"
    REVEALING = "revealing"
    PENALTY = "penalty"
    ROUND_END = "round_end"
    GAME_OVER = "game_over"


class Variants(Struct, frozen=True, array_like=True):
    opening_in_turn: bool = False
    shouting: bool = False
    last_chance: bool = False


class Player(Struct, array_like=True):
    hand: list[Tile]
    stack: list[Tile] = []  # bottom first
    flipped: int = 0  # the number of face-up tiles at the top of the stack
    bid: int = 0
    passed: bool = False
    wins: int = 0
    borrowed: bool = False  # holds the loan, in hand or in the stack
    last_stack: tuple[Tile, ...] = ()  # from the last finished round
    last_lost: Tile | None = None

    @property
    def tiles(self) -> int:
        return len(self.hand) + len(self.stack) - self.borrowed

    @property
    def owned(self) -> list[Tile]:
        return sorted([tile for tile in self.hand + self.stack if tile is not Tile.LOAN])

    @property
    def placed(self) -> int:
        return len(self.stack)

    @property
    def face_down(self) -> int:
        return len(self.stack) - self.flipped

    @property
    def top(self) -> Tile:
        """The top face-down tile of the stack."""
        return self.stack[self.face_down - 1]


class State(Struct, array_like=True):
    """Stored by position: a new field goes last and has a default."""

    variants: Variants
    seed: str
    players: list[Player]
    phase: Phase = Phase.PLACING
    to_move: tuple[int, ...] = ()
    leader: int = 0
    bid: int = 0
    bidder: int | None = None  # the high bidder, who becomes the challenger
    skull_owner: int | None = None  # the owner of the skull that ended the challenge
    winner: int | None = None
    log: list[bytes] = []  # each round's public events, packed

    @property
    def round(self) -> int:
        return len(self.log)

    @property
    def laid(self) -> int:
        """The number of tiles in all stacks."""
        return sum([len(player.stack) for player in self.players])

    def clockwise(self, start: int) -> list[int]:
        """Return the seats that are not eliminated, in clockwise order from start."""
        players = self.players
        seats = [*range(start, len(players)), *range(start)]
        return [seat for seat in seats if players[seat].hand or players[seat].stack]

    def rivals(self, seat: int) -> list[int]:
        """Return the other seats that have not passed, in clockwise order after seat."""
        return [other for other in self.clockwise(seat)[1:] if not self.players[other].passed]
