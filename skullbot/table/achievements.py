"""Achievements. They are announced to others, so each depends on public information only."""

from enum import Enum, auto
from typing import NamedTuple

from fsm import FULL_HAND, WINS_NEEDED, View
from skullbot.table.records import Record, Result


class Measure(Enum):
    # Over all of the user's games.
    GAMES = auto()
    WINS = auto()
    STREAK = auto()
    TOTAL_CATCHES = auto()
    # In one game.
    CATCHES = auto()
    BLUFF_CATCHES = auto()
    KNOCKOUTS = auto()
    MATCH_POINT_CATCHES = auto()
    OWN_SKULLS = auto()
    HIGHEST_MET_BID = auto()
    BURNOUTS_MET = auto()
    # In one game that the user won.
    OPPONENTS_BEATEN = auto()
    WON_WITH_ALL_TILES = auto()
    WON_WITH_ONE_TILE = auto()
    WON_AS_SURVIVOR = auto()
    WON_EVERY_ROUND = auto()


class Achievement(NamedTuple):
    emoji: str
    measure: Measure
    minimum: int = 1


# The keys are stored in records. `texts.achievements` has the names.
ACHIEVEMENTS: frozendict[str, Achievement] = frozendict(
    first_win=Achievement("🎉", Measure.WINS),
    wins_10=Achievement("🎖", Measure.WINS, 10),
    wins_50=Achievement("🌟", Measure.WINS, 50),
    games_10=Achievement("🍺", Measure.GAMES, 10),
    games_100=Achievement("🏍", Measure.GAMES, 100),
    streak_3=Achievement("🎩", Measure.STREAK, 3),
    streak_5=Achievement("🚀", Measure.STREAK, 5),
    catches_25=Achievement("🦴", Measure.TOTAL_CATCHES, 25),
    trapper=Achievement("🪤", Measure.CATCHES, 3),
    bluff=Achievement("🎭", Measure.BLUFF_CATCHES),
    knockout=Achievement("🥊", Measure.KNOCKOUTS),
    spoiler=Achievement("🧤", Measure.MATCH_POINT_CATCHES),
    own_skull=Achievement("🙈", Measure.OWN_SKULLS),
    bid_5=Achievement("🌱", Measure.HIGHEST_MET_BID, 5),
    bid_8=Achievement("💐", Measure.HIGHEST_MET_BID, 8),
    burnout=Achievement("🌸", Measure.BURNOUTS_MET),
    crowd=Achievement("🎪", Measure.OPPONENTS_BEATEN, 5),
    flawless=Achievement("💎", Measure.WON_WITH_ALL_TILES),
    comeback=Achievement("🧵", Measure.WON_WITH_ONE_TILE),
    survivor=Achievement("🏝", Measure.WON_AS_SURVIVOR),
    blitz=Achievement("⚡", Measure.WON_EVERY_ROUND),
)


def get_career_measures(record: Record) -> dict[Measure, int]:
    return {
        Measure.GAMES: record.game_count,
        Measure.WINS: record.win_count,
        Measure.STREAK: record.best_streak,
        Measure.TOTAL_CATCHES: record.catch_count,
    }


def find_new_achievements(record: Record, result: Result, game: View) -> tuple[str, ...]:
    """`record` is the user's overall record, to which `result` has been added.

    Only a game that has a winner, and that the user did not leave, earns any.
    """
    if game.winner is None or result.has_left:
        return ()
    performance, seat = result.performance, game.seats[result.seat_index]
    measures = get_career_measures(record) | {
        Measure.CATCHES: performance.catch_count,
        Measure.BLUFF_CATCHES: performance.bluff_catch_count,
        Measure.KNOCKOUTS: performance.knockout_count,
        Measure.MATCH_POINT_CATCHES: performance.match_point_catch_count,
        Measure.OWN_SKULLS: performance.own_skull_count,
        Measure.HIGHEST_MET_BID: performance.highest_met_bid,
        Measure.BURNOUTS_MET: performance.burnouts_met,
    }
    if result.has_won:
        measures |= {
            Measure.OPPONENTS_BEATEN: len(game.seats) - 1,
            Measure.WON_WITH_ALL_TILES: seat.tiles == len(FULL_HAND),
            Measure.WON_WITH_ONE_TILE: seat.tiles == 1,
            Measure.WON_AS_SURVIVOR: seat.wins < WINS_NEEDED,
            Measure.WON_EVERY_ROUND: game.round == WINS_NEEDED,
        }
    return tuple(
        key
        for key, (_, measure, minimum) in ACHIEVEMENTS.items()
        if key not in record.achievements and measures.get(measure, 0) >= minimum
    )
