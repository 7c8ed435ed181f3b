"""The last board: the winner, the standings and the highlights, from public information only."""

from skullbot.bot.rendering import buttons, rounds
from skullbot.bot.rendering.names import get_player_names
from skullbot.bot.rendering.screen import Screen, format_bold, join_blocks
from skullbot.i18n import Translator
from skullbot.table.view import TableView
from skullbot.texts import achievements, records, status
from skullbot.texts.symbols import COMPUTER, IN_HAND, WIN, format_rank


def render_final_board(_: Translator, view: TableView) -> Screen:
    highlights = status.format_highlights(_, get_player_names(_, view).html, view)
    text = join_blocks(_, *format_result(_, view), highlights, rounds.format_shown_stacks(_, view))
    return Screen(text, buttons.create_action_rows(_, view))


def format_result(_: Translator, view: TableView) -> list[list[str]]:
    """Return the winner, the standings and the new achievements, as three blocks."""
    game, names = view.game, get_player_names(_, view).html
    headline = f"🏆 {format_bold(status.format_winner(_, names, view))}"
    standings = []
    for rank, index in sorted(zip(view.get_seat_ranks(), range(len(names)), strict=True)):
        seat = game.seats[index]
        marks = WIN * seat.wins + ("" if view.seats[index].is_present else COMPUTER)
        parts = (format_rank(rank), names[index], marks, IN_HAND * seat.tiles or _("out"))
        rating = records.format_rating(view.seats[index].result)
        standings.append(" ".join(filter(None, parts)) + (rating and f" · {rating}"))
    announcement = achievements.format_announcement(_, names, view)
    return [[headline, status.format_victory_reason(_, view)], standings, [announcement]]
