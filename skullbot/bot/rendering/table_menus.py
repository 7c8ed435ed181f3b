"""The replies to /leave, /kick and /endgame."""

from functools import partial

from skullbot.bot.rendering import buttons
from skullbot.bot.rendering.callback_data import CallbackAction, format_callback_data
from skullbot.bot.rendering.names import isolate_direction
from skullbot.bot.rendering.screen import Button, Screen, join_blocks, split_into_rows
from skullbot.i18n import Translator
from skullbot.table.view import TableView
from skullbot.texts import status
from skullbot.texts.symbols import EMBLEMS
from skullbot.texts.tables import format_table_title


def format_left(_: Translator, view: TableView) -> list[str]:
    """`view` is that of the user who left."""
    if view.is_lobby or view.ending or not view.game.owned:
        return [_("You left the table.")]
    return [_("A computer holds your seat until you are back."), status.format_cost_of_leaving(_)]


def render_table_choice(
    _: Translator, views: list[TableView], action: CallbackAction, question: str
) -> Screen:
    keyboard = [
        [
            Button(
                f"🚪 {format_table_title(_, view, partial(isolate_direction, _))}",
                format_callback_data(action, view.id),
            )
        ]
        for view in views
    ]
    return Screen(join_blocks(_, [question]), keyboard)


def render_kick_menu(_: Translator, view: TableView) -> Screen:
    names = buttons.get_button_names(_, view)
    choices = [
        Button(
            f"{EMBLEMS[index]} {_('Remove {name}', name=names[index])}",
            format_callback_data(CallbackAction.KICK, view.id, key),
        )
        for key, index in view.get_kickable_seats().items()
    ]
    question = _("Who should be removed? They cannot rejoin this table.")
    return Screen(join_blocks(_, [question]), split_into_rows(choices, 2))


def render_end_outcome(_: Translator, view: TableView, admin_id: int | None) -> Screen:
    """The answer to /endgame. With `admin_id`, a vote also offers to end the game alone."""
    if view.is_lobby and not view.kind.has_host:  # there, the command only leaves the queue
        return Screen(join_blocks(_, format_left(_, view)))
    if view.ending:
        return Screen(join_blocks(_, [status.format_ending(_, view.ending)]))
    lines, keyboard = [status.format_end_votes(_, view)], []
    if view.is_lobby:
        lines.append(_("To agree, send /endgame."))
    else:
        lines.append(_("A vote lapses when the round ends."))
        keyboard.append([buttons.create_vote_button(_, view)])
    if admin_id:
        lines.append(_("As an admin you can end it alone, but it counts as your loss."))
        data = format_callback_data(CallbackAction.CONCEDE, view.id, admin_id)
        keyboard.append([Button(_("End it as my loss"), data, style="danger")])
    return Screen(join_blocks(_, lines), keyboard)
