"""The public text of a game, which the board and every panel in one language share."""

from typing import NamedTuple

from skullbot.bot.rendering import rounds, seats
from skullbot.bot.rendering.names import get_player_names
from skullbot.bot.rendering.screen import format_bold
from skullbot.i18n import Translator
from skullbot.table.view import TableView
from skullbot.texts import status
from skullbot.texts.events import format_shot_tally
from skullbot.texts.options import VARIANT_TEXTS, format_enabled_variants
from skullbot.texts.turns import format_bidder_role, format_instruction

MIN_COMPACT_SEATS = 9  # the text is then shortened, so that it fits a phone with its buttons


class TableText(NamedTuple):
    heading: str
    body: str  # the leader, the variants, the seats and the round
    awaited: str  # who must move, or why nobody does
    waiting: str  # the same, for a player who is not awaited
    instruction: str
    separator: str  # between blocks


def render_table_text(_: Translator, view: TableView) -> TableText:
    """It reads only the public fields of `view`."""
    game, names = view.game, get_player_names(_, view).html
    is_compact = len(view.seats) >= MIN_COMPACT_SEATS
    separator = "\n" if is_compact else "\n\n"
    needs_legend = game.round == 1 and not game.bid
    blocks = [
        [f"👑 {_('{name} leads', name=names[game.leader])}", _format_variants(_, names, view)],
        [*seats.format_seat_lines(_, view), seats.format_legend(_) if needs_legend else ""],
        [
            *rounds.format_shown_stacks(_, view),
            *rounds.format_current_round(_, view, is_compact),
        ],
        [*status.format_absences(_, names, view), status.format_end_votes(_, view)],
    ]
    body = separator.join(filter(None, ["\n".join(filter(None, block)) for block in blocks]))
    awaited = waiting = instruction = ""
    if view.ending:
        awaited = "\n".join(
            [status.format_ending(_, view.ending), *status.format_concessions(_, names, view)]
        )
    elif view.is_paused:
        awaited = status.format_paused(_)
    elif view.forced_move is None:
        awaited_names = format_bold(", ".join([names[index] for index in game.to_move]))
        awaited = f"👉 {awaited_names}"
        waiting = f"⏳ {_('Waiting for {names}…', names=awaited_names)}"
        lines = (format_bidder_role(_, game), format_instruction(_, game))
        instruction = "\n".join(filter(None, lines))
    heading = rounds.format_round_heading(_, game.round, game.phase)
    return TableText(heading, body, awaited, waiting or awaited, instruction, separator)


def _format_variants(_: Translator, names: list[str], view: TableView) -> str:
    if not (variants := format_enabled_variants(_, view.options)):
        return ""
    if tally := format_shot_tally(_, names, view):
        variants[variants.index(_(VARIANT_TEXTS["shots"][0]))] = tally
    return f"🎲 {' · '.join(variants)}"
