"""The rules of Skull as a state machine, with no I/O, timers or Telegram dependency."""

from fsm.events import Event, Kind
from fsm.game import FULL_HAND, MAX_PLAYERS, MIN_PLAYERS, Game
from fsm.guards import WINS_NEEDED, IllegalMove, Reason
from fsm.moves import Bid, Discard, Flip, Lead, Move, Pass, Place, Take
from fsm.state import Phase, Tile, Variants
from fsm.view import SeatView, View

__all__ = [
    "FULL_HAND",
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "WINS_NEEDED",
    "Bid",
    "Discard",
    "Event",
    "Flip",
    "Game",
    "IllegalMove",
    "Kind",
    "Lead",
    "Move",
    "Pass",
    "Phase",
    "Place",
    "Reason",
    "SeatView",
    "Take",
    "Tile",
    "Variants",
    "View",
]
