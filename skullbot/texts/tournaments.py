"""Sentences about a tournament. `names` are its entrants', by index."""

from collections.abc import Sequence

from skullbot.i18n import Translator
from skullbot.table.options import DAY_SECONDS
from skullbot.table.view import TableView
from skullbot.texts.status import format_boldest_bid, format_deadliest_skull
from skullbot.texts.symbols import COMPUTER, WIN
from skullbot.tournament import bracket
from skullbot.tournament.model import Stage, StageTable, Status, Tournament
from skullbot.tournament.snapshot import TournamentSnapshot


def format_heading(_: Translator, tournament: Tournament) -> str:
    if tournament.status is not Status.PLAYING:
        return _("Weekly tournament") if tournament.is_weekly else _("Tournament")
    stage, stage_count = len(tournament.stages), bracket.count_stages(len(tournament.entrants))
    if stage == stage_count:
        return _("Tournament: the final")
    return _("Tournament: stage {stage} of {total}", stage=stage, total=stage_count)


def format_introduction(_: Translator) -> str:
    return _(
        "Tables of up to {count} play at once, and the best go on to a final.",
        count=bracket.MAX_TABLE_SIZE,
    )


def format_entrant_count(_: Translator, tournament: Tournament) -> str:
    count, max_count = len(tournament.entrants), bracket.MAX_ENTRANTS
    return _("Signed up: {count} of {most}", count=count, most=max_count)


def format_minimum(_: Translator, tournament: Tournament) -> str:
    if len(tournament.entrants) >= bracket.MIN_ENTRANTS:
        return ""
    return _("With fewer than {count}, you get an ordinary table.", count=bracket.MIN_ENTRANTS)


def format_unscheduled(_: Translator) -> str:
    return _("The organiser starts it, or picks a delay.")


def format_delay(_: Translator, seconds: int) -> str:
    if seconds == DAY_SECONDS:
        return _("1 day")
    if seconds % 3600:
        return _("{count} min", count=seconds // 60)
    # Translators: a number of hours, on a narrow button.
    return _("{count} h", count=seconds // 3600)


def format_stage_rule(_: Translator, snapshot: TournamentSnapshot) -> str:
    match snapshot.stage.advancing_count:
        case 0:
            return _("The winner takes the title.")
        case 1:
            return _("Each table's winner goes on.")
        case _:
            return _("The best two at each table go on.")


def format_table_name(_: Translator, stage: Stage, table_number: int) -> str:
    return _("Table {number}", number=table_number) if stage.advancing_count else _("Final")


def format_standings(names: Sequence[str], snapshot: TournamentSnapshot, table: StageTable) -> str:
    return ", ".join(
        [
            f"{names[index]} {WIN * star_count}{COMPUTER * is_away}".rstrip()
            for index, star_count, is_away in snapshot.get_standings(table)
        ]
    )


def format_highlights(
    _: Translator, names: Sequence[str], snapshot: TournamentSnapshot
) -> list[str]:
    bid, hits = snapshot.get_highlights()
    return [
        *([format_boldest_bid(_, names[bid.entrant_index], bid.value)] if bid else []),
        *([format_deadliest_skull(_, names[hits.entrant_index], hits.value)] if hits else []),
    ]


def format_champion(_: Translator, names: Sequence[str], snapshot: TournamentSnapshot) -> str:
    champion_index = snapshot.stage.tables[0].placings[0].entrant_index
    return _("{name} is the champion!", name=names[champion_index])


def format_turnout(_: Translator, tournament: Tournament) -> str:
    return _.ngettext(
        "{count} player took part.", "{count} players took part.", len(tournament.entrants)
    )


def format_ending(_: Translator, tournament: Tournament) -> str:
    """For a tournament that ended with no champion."""
    if tournament.status is Status.CANCELLED:
        return _("This tournament was cancelled.")
    if tournament.status is Status.TOO_FEW:
        return _("Too few for a tournament, so you get an ordinary table.")
    if tournament.is_weekly:
        return _("Nobody came, so the weekly tournament has stopped.")
    return _("This tournament closed, as nobody was playing.")


def format_table_outcome(_: Translator, names: Sequence[str], view: TableView) -> str:
    """Say what a finished tournament table means for the viewer. `names` are by seat index."""
    if view.tournament is None or not view.has_final_order:
        return ""
    advancing_count = view.tournament.advancing_count
    outcome = _format_advancement(_, names, view, advancing_count)
    if view.is_tied_after(advancing_count or 1):
        return f"{outcome}\n{_('A tie went to the earlier seat.')}"
    return outcome


def _format_advancement(
    _: Translator, names: Sequence[str], view: TableView, advancing_count: int
) -> str:
    order = view.get_finishing_order()
    if not advancing_count:
        return f"👑 {_('{name} is the champion!', name=names[order[0]])}"
    if view.seat_index in order[:advancing_count]:
        return f"✅ {_('You go on! Your next table opens when the others finish.')}"
    if view.seat_index is not None:
        return f"🏁 {_('You are out of the tournament. You can watch the rest.')}"
    advancing = ", ".join([names[index] for index in order[:advancing_count]])
    return f"✅ {_('Going on: {names}', names=advancing)}"
