"""The lobby, and the private messages about it."""

from math import ceil

from fsm import Reason
from skullbot.bot.rendering import options
from skullbot.bot.rendering.callback_data import CallbackAction, format_callback_data
from skullbot.bot.rendering.names import escape_html, get_player_names
from skullbot.bot.rendering.panel import format_chat_blocked, format_title
from skullbot.bot.rendering.screen import (
    Button,
    ButtonStyle,
    Row,
    Screen,
    format_bold,
    format_countdown,
    join_blocks,
)
from skullbot.i18n import Translator
from skullbot.table.errors import ErrorCode
from skullbot.table.values import Ending, TableKind
from skullbot.table.view import Action, TableView
from skullbot.texts import tables
from skullbot.texts.errors import format_error_message
from skullbot.texts.links import LinkKind, create_deep_link, create_share_link
from skullbot.texts.status import format_ending, format_lobby_status
from skullbot.texts.symbols import COMPUTER, EMBLEMS, GANGS

MAX_QUICK_GAME_SEATS = 6


def render_lobby(_: Translator, view: TableView, is_options_open: bool) -> Screen:
    if view.ending:
        return render_closed_lobby(_, view.ending)
    heading = [
        f"💀 {format_bold(_('Who is in for Skull?'))}",
        _("Bluff with three flowers and a skull. /rules"),
    ]
    status = [f"👉 {format_lobby_status(_, view)}"]
    if len(view.seats) > MAX_QUICK_GAME_SEATS:
        status.append(f"💡 {_('A table this big is slow. /tournament splits it into several.')}")
    text = join_blocks(_, heading, *_format_setup(_, view, is_options_open), status)
    # Join stays when the table is full: its toast says so, and no other button takes its place.
    join_style: ButtonStyle = "primary" if Action.JOIN in view.actions else None
    join = Button(_("Join"), format_callback_data(CallbackAction.JOIN, view.id), style=join_style)
    return Screen(text, _create_keyboard(_, view, is_options_open, join))


def render_invite_lobby(
    _: Translator, view: TableView, is_options_open: bool, bot_username: str
) -> Screen:
    link = create_deep_link(bot_username, LinkKind.JOIN, view.id)
    text = join_blocks(
        _,
        [format_title(_, view)],
        [tables.format_invite_instruction(_), link],
        *_format_setup(_, view, is_options_open),
        [f"👉 {format_lobby_status(_, view)}"],
    )
    share_link = create_share_link(link, tables.format_invite_message(_))
    share = Button(f"📨 {_('Share link')}", url=share_link, style="primary")
    return Screen(text, _create_keyboard(_, view, is_options_open, share))


def render_match_queue(_: Translator, view: TableView) -> Screen:
    text = join_blocks(
        _,
        [f"👁 {tables.format_name_notice(_)}"],
        [f"🎲 {format_bold(tables.format_queue_size(_, view))}", *_format_seats(_, view)],
        [tables.format_queue_outlook(_), format_countdown(ceil(view.starts_at))],
    )
    cancel = Button(_("Cancel"), format_callback_data(CallbackAction.LEAVE, view.id))
    return Screen(text, [[cancel]])


def render_closed_lobby(_: Translator, ending: Ending) -> Screen:
    return Screen(join_blocks(_, [format_ending(_, ending), _("/newgame opens a new one.")]))


def render_link_rejection(_: Translator, code: ErrorCode | Reason) -> Screen:
    data = format_callback_data(CallbackAction.INVITE)
    new_table = Button(f"💀 {_('New game')}", data, style="primary")
    lines = [format_error_message(_, code), _("You can open a table of your own.")]
    return Screen(join_blocks(_, lines), [[new_table]])


def render_invitation(_: Translator, view: TableView) -> Screen:
    text = join_blocks(_, [format_title(_, view)], [f"🔁 {_('Rematch! Your seat is waiting.')}"])
    join = Button(_("Join"), format_callback_data(CallbackAction.JOIN, view.id), style="primary")
    decline = Button(_("Not this time"), format_callback_data(CallbackAction.LEAVE, view.id))
    return Screen(text, [[join, decline]])


def render_blocked_lobby_notice(_: Translator, view: TableView) -> Screen:
    leave = Button(_("Leave"), format_callback_data(CallbackAction.LEAVE, view.id))
    return Screen(join_blocks(_, [format_title(_, view)], [format_chat_blocked(_)]), [[leave]])


def _format_seats(_: Translator, view: TableView) -> list[str]:
    names = get_player_names(_, view).html
    lines = [
        f"{EMBLEMS[i]} {format_bold(names[i])}{f' {COMPUTER}' * seat.is_computer} · {_(GANGS[i])}"
        for i, seat in enumerate(view.seats)
    ]
    if view.invited_names:
        invited = ", ".join([escape_html(_, name) for name in view.invited_names])
        lines.append(f"🪑 {_('Seats kept for {names}', names=invited)}")
    return lines


def _format_setup(_: Translator, view: TableView, is_options_open: bool) -> list[list[str]]:
    option_lines = options.format_options(
        _, view.options, view.default_turn_seconds, is_options_open, view.kind is TableKind.GROUP
    )
    return [_format_seats(_, view), option_lines]


def _create_keyboard(
    _: Translator, view: TableView, is_options_open: bool, first_button: Button
) -> list[Row]:
    def create_data(action: CallbackAction, argument: object = "") -> str:
        return format_callback_data(action, view.id, argument)

    keyboard = [
        [first_button, Button(_("Leave"), create_data(CallbackAction.LEAVE))],
        [Button(f"{COMPUTER} {_('Add computer')}", create_data(CallbackAction.ADD_COMPUTER))],
    ]
    if Action.REMOVE_COMPUTER in view.actions:
        keyboard[1].append(
            Button(_("Remove computer"), create_data(CallbackAction.REMOVE_COMPUTER))
        )
    if is_options_open:
        keyboard += options.create_keyboard(
            _,
            view.options,
            view.default_turn_seconds,
            CallbackAction.SET_OPTION,
            view.id,
            has_board=view.kind is TableKind.GROUP,
        )
    toggle = Button(
        f"⚙️ {_('Hide options') if is_options_open else _('Options')}",
        create_data(CallbackAction.TOGGLE_OPTIONS, int(not is_options_open)),
    )
    start_style: ButtonStyle = "success" if Action.START in view.actions else None
    return [
        *keyboard,
        [toggle, Button(_("Start"), create_data(CallbackAction.START), style=start_style)],
    ]
