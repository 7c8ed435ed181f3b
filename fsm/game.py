"""The public API: create a game, list and play moves, and build views."""

import secrets
from random import Random
from typing import Self

from fsm import effects, machine
from fsm.moves import Lead, Move
from fsm.state import Player, State, Tile, Variants
from fsm.view import View, add_private_fields, build_public_view

MIN_PLAYERS = 3
MAX_PLAYERS = 12
FULL_HAND = (Tile.FLOWER, Tile.FLOWER, Tile.FLOWER, Tile.SKULL)


class Game(State):
    @classmethod
    def new(
        cls,
        players: int,
        first: int | None = None,
        seed: int | str | None = None,
        variants: Variants | None = None,
    ) -> Self:
        """Create a game. If seed is None, the default leader and the shuffles are unpredictable."""
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise ValueError(f"players must be from {MIN_PLAYERS} to {MAX_PLAYERS}, got {players}")
        game = cls(
            variants or Variants(),
            secrets.token_hex(16) if seed is None else str(seed),
            [Player(list(FULL_HAND)) for _ in range(players)],
        )
        if first is None:
            first = Random(game.seed).randrange(players)
        if not 0 <= first < players:
            raise ValueError(f"first must be in range({players}), got {first}")
        effects.start_round(game, first, Lead(first))
        return game

    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        return machine.list_legal_moves(self, seat)

    def play(self, seat: int, move: Move) -> None:
        """Apply move for seat, or raise `IllegalMove` and leave the state unchanged."""
        machine.apply_move(self, seat, move)

    def view(self, seat: int | None = None) -> View:
        """Return the information available to seat, or only the public part if seat is None."""
        public_view = build_public_view(self)
        return public_view if seat is None else add_private_fields(public_view, self, seat)

    def extend_view(self, public_view: View, seat: int) -> View:
        """Return `view(seat)` at less cost. public_view must be the current `view()`."""
        return add_private_fields(public_view, self, seat)

    def __repr__(self) -> str:
        # The default repr would include every hidden tile.
        return f"<Game round={self.round} phase={self.phase} to_move={self.to_move}>"
