"""The user's statistics and history, and the leaderboard of a table's group."""

from skullbot.i18n import Translator
from skullbot.miniapp.presenter.names import isolate_direction
from skullbot.miniapp.presenter.navigation import (
    create_back_action,
    create_home_action,
    create_link_action,
)
from skullbot.miniapp.protocol import Action, Card, CardRow, CardSection, Content
from skullbot.miniapp.routes import (
    HISTORY_ROUTE,
    LEAGUE_ROUTE,
    REVIEW_ROUTE,
    STATS_ROUTE,
)
from skullbot.miniapp.screens.request import ActionHandler, CardScreen, Notice, Request
from skullbot.services.chats import Group
from skullbot.services.records import HistoryEntry
from skullbot.store.leaderboards import LeaderboardRow, League
from skullbot.table.achievements import ACHIEVEMENTS
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.ids import is_valid_id
from skullbot.table.notation import parse_number
from skullbot.table.records import Record
from skullbot.texts import achievements, records
from skullbot.texts.notifications import format_subscription, format_unreachable


async def load_stats(request: Request) -> Content:
    _ = request.translator
    statistics = await request.services.records.load_private_statistics(request.user_id)
    blocks = records.format_statistics(_, statistics, isolate_direction)
    sections = (
        *[CardSection(lines=tuple(lines)) for lines in blocks],
        _create_achievement_section(_, statistics.record),
    )
    return Content(card=Card(_("Your record"), sections=sections), actions=(create_home_action(_),))


async def load_history(request: Request) -> Content:
    _, page_index = request.translator, parse_number(request.argument) if request.argument else 0
    page = await request.services.records.load_history(request.user_id, page_index)
    rows = tuple([_create_history_row(_, entry) for entry in page.entries])
    section = CardSection(rows=rows, lines=() if rows else (records.format_empty_history(_),))
    paging = [
        create_link_action(f"{HISTORY_ROUTE}_{index}", label)
        for index, label in records.list_adjacent_pages(_, page)
    ]
    card = Card(_("Your recent games"), sections=(section,))
    return Content(card=card, actions=(create_home_action(_), *paging))


async def load_league(request: Request) -> Content:
    """The argument is the id of one of the user's tables, because no frame holds a chat id."""
    _, group = request.translator, await _load_group(request, request.argument)
    league = await request.services.records.load_league(group.chat_id, request.user_id)
    is_subscribed = await request.services.notifications.is_subscribed(
        group.chat_id, request.user_id
    )
    subscription = Action(
        f"notify:{request.argument}.{'off' if is_subscribed else 'on'}",
        _("Tell me about the next game"),
        selected=is_subscribed,
    )
    title = _("The best of {group}", group=isolate_direction(group.title))
    return Content(
        card=Card(title, sections=_create_league_sections(_, league)),
        actions=(create_back_action(request.argument, _("Back")), subscription),
    )


async def set_subscription(request: Request) -> Notice:
    _, services = request.translator, request.services
    table_id, _separator, setting = request.argument.partition(".")
    chat_id = (await _load_group(request, table_id)).chat_id
    if setting == "off":
        await services.notifications.unsubscribe(chat_id, request.user_id)
        return Notice(format_subscription(_, False))
    await services.notifications.subscribe(chat_id, request.requester.person)
    is_reachable = (await services.users.load_profile(request.user_id)).is_reachable
    return Notice(format_subscription(_, True) if is_reachable else format_unreachable(_))


async def _load_group(request: Request, table_id: str) -> Group:
    if not is_valid_id(table_id):
        raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
    return await request.services.chats.load_group_of_table(table_id, request.requester)


def _create_history_row(_: Translator, entry: HistoryEntry) -> CardRow:
    summary, result = entry.summary, records.format_game_result(_, entry, isolate_direction)
    return CardRow(
        records.format_game_title(_, summary, str),
        f"{records.format_date(summary)} · {result}",
        gang=entry.seat_index,
        change=entry.rating_change,
        action=create_link_action(f"{REVIEW_ROUTE}_{summary.id}", _("Review")),
    )


def _create_achievement_section(_: Translator, record: Record) -> CardSection:
    rows = [
        CardRow(
            achievements.format_achievement_name(_, key),
            achievements.format_condition(_, key),
            ACHIEVEMENTS[key].emoji if key in record.achievements else "🔒",
            cells=tuple(filter(None, [achievements.format_progress(record, key)])),
            is_highlighted=key in record.achievements,
        )
        for key in sorted(ACHIEVEMENTS, key=lambda key: key not in record.achievements)
    ]
    return CardSection(achievements.format_achievement_count(_, record), rows=tuple(rows))


def _create_league_sections(_: Translator, league: League) -> tuple[CardSection, ...]:
    if not league.all_time_rows:
        return (CardSection(lines=(records.format_nobody_rated(_),)),)
    season, past, all_time = records.format_league_headings(_)
    champions = [
        CardRow(name, rank=records.CHAMPION, cells=(records.format_season(month),))
        for month, name in league.champions
    ]
    season_lines = () if league.season_rows else (records.format_empty_season(_),)
    return (
        CardSection(season, rows=_create_rows(_, league.season_rows), lines=season_lines),
        *([CardSection(past, rows=tuple(champions))] if champions else []),
        CardSection(all_time, rows=_create_rows(_, league.all_time_rows)),
    )


def _create_rows(_: Translator, rows: list[LeaderboardRow]) -> tuple[CardRow, ...]:
    return tuple(
        CardRow(
            name,
            records.format_score(_, record),
            str(rank + 1),
            cells=(str(record.rating),),
            is_highlighted=is_own,
        )
        for name, (rank, record, is_own) in zip(records.get_row_names(rows), rows, strict=True)
    )


SCREENS = frozendict(
    {
        STATS_ROUTE: CardScreen(load_stats),
        HISTORY_ROUTE: CardScreen(load_history),
        LEAGUE_ROUTE: CardScreen(load_league),
    }
)
ACTIONS: frozendict[str, ActionHandler] = frozendict(notify=set_subscription)
