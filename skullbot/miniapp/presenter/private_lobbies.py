"""What a lobby with no group adds: its invite link, or the quick match queue."""

from msgspec import Raw

from skullbot.i18n import Translator
from skullbot.miniapp.presenter.names import get_player_names
from skullbot.miniapp.presenter.navigation import create_home_action
from skullbot.miniapp.protocol import Action, Card, CardRow, CardSection, Content, Timer, Viewer
from skullbot.table.values import TableKind
from skullbot.table.view import Action as Available
from skullbot.table.view import TableView
from skullbot.texts import tables
from skullbot.texts.links import LinkKind, create_deep_link, create_share_link
from skullbot.texts.symbols import GANGS


def create_invite_actions(_: Translator, view: TableView, bot_username: str) -> list[Action]:
    if view.kind is not TableKind.INVITE:
        return []
    if view.seat_index is None:  # the table's id is its invite link
        may_join = Available.JOIN in view.actions and not view.invited_names
        return [Action("join_by_link", _("Join"), "primary")] if may_join else []
    link = create_deep_link(bot_username, LinkKind.JOIN, view.id)
    share_link = create_share_link(link, tables.format_invite_message(_))
    is_next_step = Available.START not in view.actions
    return [
        Action("share", _("Share link"), "primary" if is_next_step else "default", url=share_link),
        Action("copy_link", _("Copy link"), area="menu", copy_text=link),
    ]


def create_queue_content(_: Translator, view: TableView, table: Raw) -> Content:
    rows = [
        CardRow(name, _(GANGS[index]), gang=index, is_highlighted=index == view.seat_index)
        for index, name in enumerate(get_player_names(view).plain)
    ]
    card = Card(
        _("Quick match"),
        tables.format_name_notice(_),
        timer=Timer(view.created_at, view.starts_at),
        sections=(
            CardSection(tables.format_queue_size(_, view), rows=tuple(rows)),
            CardSection(lines=(tables.format_queue_outlook(_),)),
        ),
    )
    cancel = [] if view.seat_index is None else [Action("leave", _("Cancel"))]
    return Content((), table, Viewer(view.seat_index), card, (create_home_action(_), *cancel))
