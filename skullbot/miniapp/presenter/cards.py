"""The cards of a table that has ended."""

from skullbot.i18n import Translator
from skullbot.miniapp.presenter.names import get_player_names
from skullbot.miniapp.presenter.navigation import create_home_action, create_link_action
from skullbot.miniapp.protocol import Card, CardRow, CardSection, Content
from skullbot.miniapp.routes import HOME_ROUTE
from skullbot.table.values import Ending
from skullbot.table.view import TableView
from skullbot.texts import achievements, status
from skullbot.texts.symbols import GANGS, IN_HAND, WIN
from skullbot.texts.tournaments import format_table_outcome


def create_closed_content(_: Translator, view: TableView | None = None) -> Content:
    """For a lobby that has closed or, with no `view`, a table that is deleted."""
    title = status.format_ending(_, view.ending if view and view.ending else Ending.STOPPED)
    actions = (create_home_action(_), create_link_action(HOME_ROUTE, _("Your tables")))
    return Content(card=Card(title, art="logo"), actions=actions)


def create_result_card(_: Translator, view: TableView) -> Card:
    assert view.ending is not None
    game, names = view.game, get_player_names(view)
    outcome = format_table_outcome(_, names.isolated, view)
    if game.winner is None:
        concessions = " ".join(status.format_concessions(_, names.isolated, view))
        return Card(status.format_ending(_, view.ending), outcome or concessions, "logo")
    ranks = view.get_seat_ranks()
    rows = [
        CardRow(
            names.plain[index],
            _format_subtitle(_, index, view.seats[index].result.rating),
            str(ranks[index] + 1),
            index,
            (WIN * game.seats[index].wins, IN_HAND * game.seats[index].tiles or _("out")),
            view.seats[index].result.rating_change,
            is_highlighted=index == view.seat_index,
        )
        for index in sorted(range(len(ranks)), key=ranks.__getitem__)
    ]
    announcement = achievements.format_announcement(_, names.isolated, view)
    highlights = tuple(
        filter(None, [announcement, *status.format_highlights(_, names.isolated, view)])
    )
    return Card(
        status.format_winner(_, names.isolated, view),
        outcome or status.format_victory_reason(_, view),
        "trophy",
        game.winner,
        sections=(CardSection(rows=tuple(rows)), CardSection(lines=highlights)),
    )


def _format_subtitle(_: Translator, seat_index: int, rating: int | None) -> str:
    return _(GANGS[seat_index]) if rating is None else _("Rating: {count}", count=rating)
