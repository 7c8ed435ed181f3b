"""Changes from the start of a tournament to its champion."""

from random import Random

from fsm import Kind
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.performance import get_performances
from skullbot.table.view import TableView
from skullbot.tournament import bracket
from skullbot.tournament.model import Placing, Stage, StageTable, Status, Tournament

BREAK_DELAY = 5  # between stages, as a multiple of the think time
# A table's time limit is the sum of these multiples: 40 minutes with the default settings.
TIME_LIMIT_TURN_COUNT = 20
TIME_LIMIT_THINK_COUNT = 300


def start_tournament(tournament: Tournament, seed: str, now: float) -> None:
    tournament.require_sign_up()
    tournament.starts_at = tournament.starts_at or now
    if len(tournament.entrants) < bracket.MIN_ENTRANTS:
        tournament.end(Status.TOO_FEW if tournament.entrants else Status.UNATTENDED, now)
        return
    entrant_indexes = list(range(len(tournament.entrants)))
    Random(seed).shuffle(entrant_indexes)
    tournament.status = Status.PLAYING
    _add_stage(tournament, entrant_indexes, now)


def record_result(
    tournament: Tournament, table_id: str, view: TableView | None, think_seconds: float, now: float
) -> None:
    """Store the result of a closed table, once. After a stage's last one, begin the next stage.

    `view` is None if the table was lost. Its seat order then decides.
    """
    tournament.require_open()
    stage = tournament.stages[-1]
    table = next((t for t in stage.tables if t.id == table_id and not t.placings), None)
    if table is None:
        raise RejectedError(ErrorCode.ALREADY_DONE)
    indexes = table.entrant_indexes
    table.placings = _get_placings(view, indexes) if view else [Placing(i) for i in indexes]
    if not all(table.placings for table in stage.tables):
        return
    if not stage.advancing_count:
        tournament.end(Status.FINISHED, now)
        return
    qualifiers = [
        table.placings[rank].entrant_index
        for rank in range(stage.advancing_count)
        for table in stage.tables
    ]
    _add_stage(tournament, qualifiers, now + BREAK_DELAY * think_seconds)


def get_time_limit_seconds(turn_seconds: float, think_seconds: float) -> float:
    return TIME_LIMIT_TURN_COUNT * turn_seconds + TIME_LIMIT_THINK_COUNT * think_seconds


def _add_stage(tournament: Tournament, entrant_indexes: list[int], starts_at: float) -> None:
    """An earlier position in `entrant_indexes` is an earlier seat, which wins a tie."""
    tables = [
        StageTable(tournament.derive_id(f"{len(tournament.stages)} {index}"), seats)
        for index, seats in enumerate(bracket.split_into_tables(entrant_indexes))
    ]
    tournament.stages.append(Stage(tables, bracket.get_advancing_count(len(tables)), starts_at))


def _get_placings(view: TableView, entrant_indexes: list[int]) -> list[Placing]:
    bids = [event for event in view.game.events if event.kind is Kind.CHALLENGED]
    performances = get_performances(view.game)
    return [
        Placing(
            entrant_indexes[seat_index],
            max([bid.value for bid in bids if bid.seat == seat_index], default=0),
            performances[seat_index].catch_count,
        )
        for seat_index in view.get_finishing_order()
    ]
