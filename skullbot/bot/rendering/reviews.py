"""A post-game review, as a private message."""

from functools import partial
from math import ceil

from skullbot.bot.rendering.names import escape_html
from skullbot.bot.rendering.records import format_history_entry
from skullbot.bot.rendering.screen import Screen, format_bold, join_blocks
from skullbot.computer import RoundOutlook
from skullbot.i18n import Translator
from skullbot.services.reviews import GameReview
from skullbot.texts import reviews
from skullbot.texts.records import get_game_names

BAR_WIDTH = 10
MAX_CHART_ROWS = 12  # a longer game skips rounds


def render_review(_: Translator, game_review: GameReview) -> Screen:
    title, result = format_history_entry(_, game_review.game)
    names = get_game_names(game_review.game, partial(escape_html, _))
    blocks = [
        [f"🔍 {format_bold(_('Review'))} · {title}", result],
        [f"📈 {format_bold(reviews.format_chart_heading(_))}", *_format_chart(_, game_review)],
    ]
    for heading, (first, *others) in reviews.format_sections(_, game_review, names):
        blocks += [[format_bold(heading), *first], *others]
    return Screen(join_blocks(_, *blocks))


def _format_chart(_: Translator, game_review: GameReview) -> list[str]:
    rounds = reviews.list_played_rounds(game_review)
    step, width = ceil(len(rounds) / MAX_CHART_ROWS), len(str(len(rounds)))
    review = game_review.review
    marks = [(mistake.round, reviews.MISTAKE) for mistake in review.mistakes]
    marks += [(review.best_move.round, reviews.BEST_MOVE)] if review.best_move else []
    return [
        " ".join(
            [
                f"<code>{item.round:>{width}} {_format_bar(item)}</code>",
                reviews.format_outlook(_, item),
                *[mark for round_number, mark in marks if round_number == item.round],
            ]
        )
        for item in rounds[::-step][::-1]
    ]


def _format_bar(item: RoundOutlook) -> str:
    share = item.win_chance
    if share is None:  # the middle of the outlook's fifth of the bar
        share = (list(reviews.OUTLOOK_NAMES).index(item.outlook) + 0.5) / len(reviews.OUTLOOK_NAMES)
    return ("█" * round(share * BAR_WIDTH)).ljust(BAR_WIDTH, "░")
