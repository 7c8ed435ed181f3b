"""The board: the group's live message for a round, and the summary that it becomes."""

from collections.abc import Mapping
from typing import NamedTuple

from skullbot.bot.rendering import buttons, rounds
from skullbot.bot.rendering.callback_data import CallbackAction, format_callback_data
from skullbot.bot.rendering.names import get_player_names
from skullbot.bot.rendering.screen import (
    Button,
    Row,
    Screen,
    format_bold,
    format_countdown,
    join_blocks,
)
from skullbot.bot.rendering.table_text import TableText
from skullbot.i18n import Translator
from skullbot.table.view import TableView

# A message has at most 4,096 characters and 100 entities.
_MAX_ROUNDS_PER_MESSAGE = 8
_MAX_SUMMARY_LENGTH = 3000


class BoardContext(NamedTuple):
    """What the board shows that is not in the view."""

    deadline: int | None = None
    mention_ids: Mapping[int, int | None] = frozendict()  # user ids to notify, by seat index
    is_reminder: bool = False
    shows_extra_bids: bool = False
    private_link: str | None = None


def render_board(_: Translator, view: TableView, table: TableText, context: BoardContext) -> Screen:
    awaited = table.awaited
    if view.awaited_seat_indexes and (context.mention_ids or context.is_reminder):
        awaited = _format_awaited(_, view, context)
    text = join_blocks(
        _,
        [f"💀 {table.heading}", table.body],
        [
            awaited,
            _("/newgame opens a new one.") if view.ending else table.instruction,
            format_countdown(context.deadline),
        ],
        separator=table.separator,
    )
    return Screen(text, [] if view.ending else _create_keyboard(_, view, context))


def render_round_summaries(
    _: Translator, view: TableView, first_round: int, last_round: int
) -> tuple[Screen, int]:
    """Summarize as many of the rounds as fit one message. Also return the last one included."""
    blocks, last_included = rounds.format_round_summary(_, view, first_round), first_round
    while last_included < min(last_round, first_round + _MAX_ROUNDS_PER_MESSAGE - 1):
        extended = blocks + rounds.format_round_summary(_, view, last_included + 1)
        if len(join_blocks(_, *extended)) > _MAX_SUMMARY_LENGTH:
            break
        blocks, last_included = extended, last_included + 1
    return Screen(join_blocks(_, *blocks)), last_included


def _format_awaited(_: Translator, view: TableView, context: BoardContext) -> str:
    names, user_ids = get_player_names(_, view).html, context.mention_ids
    awaited = format_bold(
        ", ".join(
            f'<a href="tg://user?id={user_ids[i]}">{names[i]}</a>' if i in user_ids else names[i]
            for i in view.game.to_move
        )
    )
    if context.is_reminder:
        return f"⏰ {_('Still waiting for {names}', names=awaited)}"
    return f"👉 {awaited}"


def _create_keyboard(_: Translator, view: TableView, context: BoardContext) -> list[Row]:
    hand = Button(f"✋ {_('My hand')}", format_callback_data(CallbackAction.SHOW_HAND, view.id))
    last_row = [hand]
    if auto_pass := buttons.create_auto_pass_row(_, view):
        last_row += auto_pass
    elif context.private_link:
        last_row.append(Button(_("Private chat"), url=context.private_link))
    return [
        *buttons.create_move_rows(_, view, context.shows_extra_bids),
        last_row,
        *buttons.create_action_rows(_, view),
    ]
