"""The home screen: the user's tables, and the ways to start a game."""

import asyncio

from skullbot.i18n import Translator
from skullbot.miniapp.presenter.navigation import create_link_action
from skullbot.miniapp.presenter.public_table import format_heading, format_title
from skullbot.miniapp.presenter.tournaments import create_tournament_row
from skullbot.miniapp.protocol import Action, Card, CardRow, CardSection, Content
from skullbot.miniapp.routes import HISTORY_ROUTE, HOME_ROUTE, STATS_ROUTE
from skullbot.miniapp.screens.request import ActionHandler, CardScreen, Navigation, Request
from skullbot.table.errors import RejectedError
from skullbot.table.view import TableView
from skullbot.texts.links import create_add_to_group_link
from skullbot.texts.tables import format_name_notice

REFRESH_SECONDS = 5


async def load_home(request: Request) -> Content:
    _ = request.translator
    table_ids = await request.services.games.list_table_ids(request.user_id)
    views = await asyncio.gather(*[_load_view(request, table_id) for table_id in table_ids])
    ordered = sorted(filter(None, views), key=lambda view: (not view.is_my_turn, view.id))
    rows = tuple([_create_table_row(_, view) for view in ordered])
    tournaments = await request.services.tournaments.list_of_user(request.user_id)
    rows += tuple([create_tournament_row(_, item) for item in tournaments if item.is_open])
    sections = (CardSection(_("Your tables"), rows=rows),) if rows else ()
    links = [
        CardRow(label, rank=icon, action=create_link_action(route, label))
        for route, icon, label in (
            (STATS_ROUTE, "📊", _("Your record")),
            (HISTORY_ROUTE, "📜", _("Your recent games")),
        )
    ]
    card = Card(
        _("Skull"),
        _("Bluff with three flowers and a skull."),
        "logo",
        sections=(*sections, CardSection(rows=tuple(links))),
    )
    group_link = create_add_to_group_link(request.dependencies.bot_username)
    actions = (
        Action("invite", _("Play with friends"), "primary"),
        Action("match", _("Quick match"), confirmation=format_name_notice(_)),
        Action("practice", _("Practice")),
        Action("add_to_group", _("Add me to a group"), area="menu", url=group_link),
    )
    return Content(card=card, actions=actions)


async def open_route(request: Request) -> Navigation:
    return Navigation(request.argument)


async def start_practice(request: Request) -> Navigation:
    table_id, _is_new = await request.services.lobbies.start_practice(request.requester, None)
    return Navigation(table_id)


async def _load_view(request: Request, table_id: str) -> TableView | None:
    try:
        return await request.services.games.load_view(table_id, request.requester)
    except RejectedError:
        return None


def _create_table_row(_: Translator, view: TableView) -> CardRow:
    return CardRow(
        format_title(_, view) or _("Skull"),
        _("Your turn") if view.is_my_turn else format_heading(_, view),
        gang=view.seat_index,
        is_highlighted=view.is_my_turn,
        action=create_link_action(view.id, ""),
    )


SCREENS = frozendict({HOME_ROUTE: CardScreen(load_home, REFRESH_SECONDS)})
ACTIONS: frozendict[str, ActionHandler] = frozendict(go=open_route, practice=start_practice)
