"""The results of a closed table, and their effect on users' statistics and ratings."""

from time import gmtime

from msgspec import Struct, field
from openskill.models import PlackettLuce

from skullbot.table.model import Table
from skullbot.table.names import FALLBACK_NAME
from skullbot.table.performance import Performance, get_performances
from skullbot.table.standings import get_ranks
from skullbot.table.values import Ending

INITIAL_RATING = 1000

_rating_model = PlackettLuce()


class Result(Struct, frozen=True):
    """Public information about one user's game."""

    seat_index: int
    user_id: int
    name: str
    rank: int  # lower is better
    has_won: bool
    has_left: bool
    performance: Performance


class Record(Struct, omit_defaults=True):
    """Stored by name: a renamed field must keep its stored name, or it reads as its default."""

    name: str = ""
    game_count: int = field(default=0, name="games")
    win_count: int = field(default=0, name="wins")
    challenge_count: int = field(default=0, name="challenges")
    challenges_won: int = field(default=0, name="met")
    streak: int = 0
    best_streak: int = 0
    skill: tuple[float, float] | None = None  # openskill's mu and sigma, once rated
    catch_count: int = 0
    bluff_catch_count: int = 0
    # Only an overall record has these.
    achievements: tuple[str, ...] = ()
    bluff_count: int = 0  # secret
    bluffs_stood: int = 0  # secret

    @property
    def rating(self) -> int | None:
        """A conservative estimate of skill, scaled so that a new player has `INITIAL_RATING`."""
        if self.skill is None:
            return None
        return round(INITIAL_RATING + 20 * _rating_model.rating(*self.skill).ordinal())

    def add_result(self, result: Result) -> None:
        if result.name != FALLBACK_NAME or not self.name:
            self.name = result.name
        self.game_count += 1
        self.win_count += result.has_won
        self.challenge_count += result.performance.challenge_count
        self.challenges_won += result.performance.challenges_won
        self.catch_count += result.performance.catch_count
        self.bluff_catch_count += result.performance.bluff_catch_count
        self.streak = self.streak + 1 if result.has_won else 0
        self.best_streak = max(self.best_streak, self.streak)


def get_season(time: float) -> int:
    """Return the month of `time` in UTC, as YYYYMM."""
    date = gmtime(time)
    return 100 * date.tm_year + date.tm_mon


def get_seat_ranks(table: Table) -> list[int]:
    away_indexes = [index for index, seat in enumerate(table.seats) if seat.is_away]
    return get_ranks(table.require_game().view(), away_indexes)


def get_results(table: Table) -> list[Result]:
    if table.game is None or table.is_practice:
        return []
    is_finished, ranks = table.ending is Ending.WON, get_seat_ranks(table)
    performances = get_performances(table.game.view())
    results = []
    for index, seat in enumerate(table.seats):
        has_left = seat.is_away and not table.is_eliminated(index)
        # A game with no winner counts only against those who conceded or left. If the bot could
        # not write to the group, leaving was not their fault.
        is_counted = is_finished or seat.has_conceded or (has_left and not table.was_chat_blocked)
        if seat.user_id is not None and is_counted and not seat.was_removed:
            rank = ranks[index] if is_finished else 0  # all have lost, so none gains rating
            has_won = index == table.game.winner and not has_left
            results.append(
                Result(index, seat.user_id, seat.name, rank, has_won, has_left, performances[index])
            )
    return results


def add_results(records: list[Record], results: list[Result]) -> list[int | None]:
    """Add each result to its record, and rate the users against each other by rank.

    Return the changes in rating. They are None unless at least two ranks differ.
    """
    for record, result in zip(records, results, strict=True):
        record.add_result(result)
    ranks: list[float] = [result.rank for result in results]
    if len(set(ranks)) < 2:
        return [None] * len(records)
    teams = [[_rating_model.rating(*record.skill or ())] for record in records]
    changes: list[int | None] = []
    for record, (rating,) in zip(records, _rating_model.rate(teams, ranks=ranks), strict=True):
        previous = record.rating or INITIAL_RATING
        record.skill = (rating.mu, rating.sigma)
        changes.append((record.rating or 0) - previous)
    return changes
