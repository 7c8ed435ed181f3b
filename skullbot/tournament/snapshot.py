"""`TournamentSnapshot`: a tournament with the public views of its tables, for a front end."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple

from skullbot.table.values import ChatAddress
from skullbot.table.view import TableView
from skullbot.tournament.model import Stage, StageTable, Status, Tournament


class Standing(NamedTuple):
    entrant_index: int
    star_count: int = 0
    is_away: bool = False


class Highlight(NamedTuple):
    entrant_index: int
    value: int


@dataclass(frozen=True)
class TournamentSnapshot:
    tournament: Tournament
    views: Mapping[str, TableView] = frozendict()  # of the tables in play, by id
    unreachable_user_ids: Set[int] = frozenset()  # entrants who have no private chat

    @property
    def id(self) -> str:
        return self.tournament.id

    @property
    def version(self) -> int:
        return self.tournament.version

    @property
    def chat(self) -> ChatAddress:
        return self.tournament.chat

    @property
    def user_ids(self) -> list[int]:
        return self.tournament.user_ids

    @property
    def stage(self) -> Stage:
        return self.tournament.stages[-1]

    @property
    def ends_at(self) -> float | None:
        """The time limit of the tables in play."""
        return max(
            [v.tournament.ends_at for v in self.views.values() if v.tournament], default=None
        )

    def get_standings(self, table: StageTable) -> list[Standing]:
        """Return who is still in at `table` of the last stage, best first."""
        if table.placings:
            placings = table.placings[: self.stage.advancing_count or None]
            return [Standing(placing.entrant_index) for placing in placings]
        if not (view := self.views.get(table.id)):
            return [Standing(index) for index in table.entrant_indexes]
        seats = view.game.seats
        return [
            Standing(table.entrant_indexes[index], seats[index].wins, view.seats[index].is_away)
            for index in view.get_finishing_order()
            if seats[index].tiles
        ]

    def find_active_table_id(self, user_id: int) -> str | None:
        """Return the open table at which the user still has tiles."""
        entrants = self.tournament.entrants
        for table in self.stage.tables if self.views else ():
            is_open = table.id in self.views and not self.views[table.id].ending
            if is_open and any(
                entrants[s.entrant_index].user_id == user_id for s in self.get_standings(table)
            ):
                return table.id
        return None

    def list_unreachable_indexes(self) -> list[int]:
        """Return the entrants who are still in and cannot get a panel."""
        entrants = self.tournament.entrants
        indexes = list(range(len(entrants)))
        if self.tournament.status is not Status.SIGN_UP:
            indexes = [s.entrant_index for t in self.stage.tables for s in self.get_standings(t)]
        return [index for index in indexes if entrants[index].user_id in self.unreachable_user_ids]

    def get_highlights(self) -> tuple[Highlight | None, Highlight | None]:
        """Return the highest bid and the most skull hits, over the closed tables."""
        bids: Counter[int] = Counter()
        hits: Counter[int] = Counter()
        for table in (*stage.tables for stage in self.tournament.stages):
            for placing in table.placings:
                bids |= Counter({placing.entrant_index: placing.highest_bid})
                hits += Counter({placing.entrant_index: placing.skull_hit_count})
        return _get_maximum(bids), _get_maximum(hits)


def _get_maximum(values: Counter[int]) -> Highlight | None:
    return Highlight(*values.most_common(1)[0]) if values else None
