"""A practice game: the panel and the board in one message, with coaching."""

from skullbot.bot.rendering import buttons, final_board, panel, rounds
from skullbot.bot.rendering.callback_data import CallbackAction, format_callback_data
from skullbot.bot.rendering.screen import Button, Screen, Toast, join_blocks
from skullbot.bot.rendering.table_text import render_table_text
from skullbot.computer import Advice
from skullbot.i18n import Translator
from skullbot.table.view import TableView
from skullbot.texts.coaching import format_hint_reason, format_lesson


def render_practice(_: Translator, view: TableView, shows_extra_bids: bool = False) -> Screen:
    game = view.game
    if game.winner is not None:
        blocks = [
            *rounds.format_round_summary(_, view, game.round),
            *final_board.format_result(_, view),
            [_("Ready for friends? Add me to a group and send /newgame.")],
        ]
        effect_id = panel.CONFETTI_EFFECT_ID if game.winner == view.seat_index else None
        return Screen(join_blocks(_, *blocks), buttons.create_action_rows(_, view), effect_id)
    if view.ending:
        text = join_blocks(_, [_("This practice game is over. /practice starts another.")])
        return Screen(text, buttons.create_action_rows(_, view))

    table = render_table_text(_, view)
    if view.is_my_turn:
        prompt = [panel.format_turn_heading(_), table.instruction]
        hint = Button(f"💡 {_('Hint')}", format_callback_data(CallbackAction.HINT, view.id))
        keyboard = [*buttons.create_move_rows(_, view, shows_extra_bids), [hint]]
    else:
        prompt = [table.waiting]
        keyboard = [*buttons.create_action_rows(_, view), buttons.create_auto_pass_row(_, view)]
    needs_lesson = view.is_coaching and not view.is_result_held
    text = join_blocks(
        _,
        [f"💀 {table.heading}", table.body],
        panel.format_own_tiles(_, game),
        [f"🎓 <i>{format_lesson(_, game, view.is_my_turn)}</i>" if needs_lesson else ""],
        prompt,
    )
    return Screen(text, [row for row in keyboard if row])


def render_hint(_: Translator, view: TableView, advice: Advice) -> Toast:
    suggestion = _("Try: {move}", move=buttons.format_move(_, view, advice.move))
    return Toast(join_blocks(_, [suggestion, format_hint_reason(_, advice)]), is_alert=True)
