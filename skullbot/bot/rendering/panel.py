"""The panel: a player's one live message for a table, in their private chat."""

import copy
from functools import cache, partial
from typing import NamedTuple

from fsm import Tile, View
from skullbot.bot.rendering import buttons, final_board, rounds
from skullbot.bot.rendering.callback_data import CallbackAction, format_callback_data
from skullbot.bot.rendering.names import escape_html, get_player_names
from skullbot.bot.rendering.screen import Button, Screen, format_bold, format_countdown, join_blocks
from skullbot.bot.rendering.table_text import TableText
from skullbot.i18n import Translator
from skullbot.table.values import TableKind
from skullbot.table.view import Action, TableView
from skullbot.texts.status import format_cost_of_leaving
from skullbot.texts.symbols import COMPUTER, format_tiles
from skullbot.texts.tables import format_name_notice, format_table_title
from skullbot.texts.tournaments import format_table_outcome
from skullbot.texts.turns import format_lost_tile, format_own_stack

CONFETTI_EFFECT_ID = "5046509860389126442"


class PanelContext(NamedTuple):
    """What the panel shows that is not in the view."""

    deadline: int | None = None
    is_reminder: bool = False
    shows_extra_bids: bool = False
    group_link: str | None = None


def render_panel(_: Translator, view: TableView, table: TableText, context: PanelContext) -> Screen:
    title = format_title(_, view)
    if view.ending:
        ending = [table.awaited, _format_tournament_outcome(_, view)]
        return Screen(join_blocks(_, [title], ending), buttons.create_action_rows(_, view))
    if view.is_my_turn:
        prompt = [format_turn_heading(_, context.is_reminder), table.instruction]
    else:
        prompt = [table.waiting]
    text = join_blocks(
        _,
        [title, table.heading, table.body],
        format_own_tiles(_, view.game),
        _format_notices(_, view),
        [*prompt, format_countdown(context.deadline)],
        separator=table.separator,
    )
    links = [Button(f"👥 {_('Group')}", url=context.group_link)] if context.group_link else []
    keyboard = [
        *buttons.create_move_rows(_, view, context.shows_extra_bids),
        *buttons.create_action_rows(_, view),
        [*buttons.create_auto_pass_row(_, view), *links],
    ]
    return Screen(text, [row for row in keyboard if row])


def render_final_panel(_: Translator, view: TableView) -> Screen:
    game = view.game
    assert game.winner is not None
    has_won = game.winner == view.seat_index and view.seats[game.winner].is_present
    reveal, outcome = rounds.format_round_summary(_, view, game.round)[1:]
    text = join_blocks(
        _,
        [format_title(_, view)],
        [*reveal, *outcome],
        [f"🎉 {format_bold(_('You win!'))}" if has_won else ""],
        *final_board.format_result(_, view),
        [_format_tournament_outcome(_, view)],
    )
    effect_id = CONFETTI_EFFECT_ID if has_won else None
    return Screen(text, buttons.create_action_rows(_, view), effect_id)


def render_spectator_panel(_: Translator, view: TableView, table: TableText) -> Screen:
    """`view` is the public one."""
    title = format_title(_, view)
    if not view.ending:
        stop = Button(
            _("Stop watching"), format_callback_data(CallbackAction.STOP_WATCHING, view.id)
        )
        text = join_blocks(_, [title, table.heading, table.body], [table.waiting])
        return Screen(text, [[stop]])
    view = copy.replace(view, actions=view.actions & {Action.WATCH})
    return (
        render_final_panel(_, view)
        if view.game.winner is not None
        else render_panel(_, view, table, PanelContext())
    )


def format_title(_: Translator, view: TableView) -> str:
    return f"💀 {format_bold(format_table_title(_, view, partial(escape_html, _)))}"


def format_turn_heading(_: Translator, is_reminder: bool = False) -> str:
    if is_reminder:
        return f"⏰ {format_bold(_('Reminder: it is still your turn'))}"
    return f"👉 {format_bold(_('Your turn'))}"


def format_own_tiles(_: Translator, game: View) -> list[str]:
    """Return what only the viewer knows: their hand, their stack and the tile they just lost."""
    lines = [f"🤫 {lost_tile}"] if (lost_tile := format_lost_tile(_, game)) else []
    if not game.owned:
        return [*lines, _("You are out: no tiles left.")]
    return lines + _format_hand_and_stack(_, game.hand, game.stack)


def format_chat_blocked(_: Translator) -> str:
    return f"⚠️ {_('I cannot write in the group. An admin has to let me post there again.')}"


@cache
def _format_hand_and_stack(
    _: Translator, hand: tuple[Tile, ...], stack: tuple[Tile, ...]
) -> list[str]:
    lines = [_("Your hand: {tiles}", tiles=format_tiles(hand) or "—")]
    return [*lines, format_own_stack(_, stack)] if stack else lines


def _format_tournament_outcome(_: Translator, view: TableView) -> str:
    return format_table_outcome(_, get_player_names(_, view).html, view)


def _format_notices(_: Translator, view: TableView) -> list[str]:
    assert view.seat_index is not None
    seat, lines = view.seats[view.seat_index], []
    if view.is_chat_blocked:
        lines += [
            format_chat_blocked(_),
            _("Play goes on here, and waits for anyone who has no private chat with me."),
        ]
    if view.kind is TableKind.MATCH and view.game.round == 1 and not view.game.bid:
        lines.append(f"👁 {format_name_notice(_)}")  # a table that fills at once shows no queue
    if seat.is_kicked:
        lines.append(f"🚪 {_('You were removed from this table.')}")
    elif seat.is_away and view.game.owned:
        held = format_bold(_("A computer holds your seat until you are back."))
        lines += [f"{COMPUTER} {held}", format_cost_of_leaving(_)]
    elif seat.timeout_count and view.is_my_turn:
        lines.append(
            f"⏰ {_('Time ran out on your last turn. Once more and a computer takes over.')}"
        )
    if view.is_auto_passing:
        lines.append(f"💤 {_('Auto-pass is on. Nobody else can tell.')}")
    return lines
