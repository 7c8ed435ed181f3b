"""Hooks that record or replace the moves of one seat during batched games."""

from fsm import Game, Move, View


class Monitor:
    """Hooks for the moves of seat 0, except its forced flips, penalties and leads."""

    def override_move(self, game: Game, view: View) -> Move | None:
        """Return a move to play instead of the player's choice, or None."""
        return None

    def observe_move(self, game: Game, view: View, move: Move) -> None:
        """Receive move just before it is played."""


class DecisionMonitor(Monitor):
    def __init__(self) -> None:
        self.decisions: list[tuple[View, Move]] = []

    def observe_move(self, game: Game, view: View, move: Move) -> None:
        self.decisions.append((view, move))
