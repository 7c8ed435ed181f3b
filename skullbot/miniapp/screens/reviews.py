"""The review of one of the user's finished games."""

from skullbot.i18n import Translator
from skullbot.miniapp.presenter.names import isolate_direction
from skullbot.miniapp.presenter.navigation import create_back_action
from skullbot.miniapp.protocol import Card, CardSection, Chart, ChartSeries, Content
from skullbot.miniapp.routes import HISTORY_ROUTE, REVIEW_ROUTE
from skullbot.miniapp.screens.request import CardScreen, Request
from skullbot.services.reviews import GameReview
from skullbot.texts import records, reviews


async def load_review(request: Request) -> Content:
    _ = request.translator
    pending = await request.services.reviews.request_review(request.argument, request.user_id)
    game_review = await pending
    game = game_review.game
    sections = [CardSection(reviews.format_chart_heading(_), _create_chart(_, game_review))]
    names = records.get_game_names(game, isolate_direction)
    for heading, paragraphs in reviews.format_sections(_, game_review, names):
        for index, lines in enumerate(paragraphs):
            sections.append(CardSection("" if index else heading, lines=tuple(lines)))
    title = records.format_game_title(_, game.summary, isolate_direction)
    result = records.format_game_result(_, game, isolate_direction)
    return Content(
        card=Card(_("Review"), f"{title} · {result}", sections=tuple(sections)),
        actions=(create_back_action(HISTORY_ROUTE, _("Your recent games")),),
    )


def _create_chart(_: Translator, game_review: GameReview) -> Chart:
    """The rounds of the costliest decisions are marked."""
    rounds, outlooks = reviews.list_played_rounds(game_review), list(reviews.OUTLOOK_NAMES)
    percentages = [round(100 * item.win_chance) for item in rounds if item.win_chance is not None]
    is_calibrated = len(percentages) == len(rounds)
    series = ChartSeries(
        game_review.game.names[game_review.game.seat_index],
        tuple(percentages if is_calibrated else [outlooks.index(item.outlook) for item in rounds]),
        game_review.game.seat_index,
        tuple([mistake.round - 1 for mistake in game_review.review.mistakes]),
    )
    x_labels = tuple([str(item.round) for item in rounds])
    if is_calibrated:
        return Chart(x_labels, (series,), 100, "%")
    y_labels = tuple([_(name) for name in reviews.OUTLOOK_NAMES.values()])
    return Chart(x_labels, (series,), len(y_labels) - 1, y_labels=y_labels)


SCREENS = frozendict({REVIEW_ROUTE: CardScreen(load_review)})
