"""/stats, /top and /history."""

from functools import partial

from skullbot.bot.rendering.buttons import create_review_button
from skullbot.bot.rendering.callback_data import CallbackAction, format_callback_data
from skullbot.bot.rendering.names import escape_html
from skullbot.bot.rendering.screen import (
    Button,
    Screen,
    format_bold,
    join_blocks,
    split_into_rows,
)
from skullbot.i18n import Translator
from skullbot.services.records import HistoryEntry, HistoryPage, Statistics
from skullbot.store.leaderboards import LeaderboardRow, League
from skullbot.table.achievements import ACHIEVEMENTS
from skullbot.table.records import Record
from skullbot.texts import achievements, records
from skullbot.texts.symbols import format_rank

ACHIEVEMENTS_PAGE = "achievements"
_MAX_REVIEW_ROW_WIDTH = 3


def render_stats(_: Translator, name: str, statistics: Statistics, group: str | None) -> Screen:
    """With no `group`, the message is for the user's private chat."""
    record = statistics.record
    heading = f"{escape_html(_, name)} · {escape_html(_, group) if group else _('all games')}"
    emojis = [ACHIEVEMENTS[key].emoji for key in achievements.list_known(record.achievements)]
    text = join_blocks(
        _,
        [f"📊 {format_bold(heading)}"],
        *records.format_statistics(_, statistics, partial(escape_html, _)),
        [achievements.format_achievement_count(_, record), " ".join(emojis)] if emojis else [],
    )
    data = format_callback_data(CallbackAction.STATS, argument=ACHIEVEMENTS_PAGE)
    return Screen(text, [] if group else [[Button(f"🏅 {_('Achievements')}", data)]])


def render_achievements(_: Translator, record: Record) -> Screen:
    earned, locked = [], []
    for key in ACHIEVEMENTS:
        name, condition = (
            achievements.format_achievement_name(_, key),
            achievements.format_condition(_, key),
        )
        if key in record.achievements:
            earned.append(f"{ACHIEVEMENTS[key].emoji} {format_bold(name)} · {condition}")
        else:
            progress = achievements.format_progress(record, key)
            locked.append(f"🔒 {name} · {condition} {progress}".rstrip())
    heading = f"🏅 {format_bold(achievements.format_achievement_count(_, record))}"
    back = Button(f"↩️ {_('Back')}", format_callback_data(CallbackAction.STATS))
    return Screen(join_blocks(_, [heading], earned, locked), [[back]])


def render_league(_: Translator, group: str, league: League) -> Screen:
    heading = [f"📊 {format_bold(_('The best of {group}', group=escape_html(_, group)))}"]
    if not league.all_time_rows:
        return Screen(join_blocks(_, heading, [records.format_nobody_rated(_)]))
    season, past, all_time = map(format_bold, records.format_league_headings(_))
    champions = [
        f"{records.CHAMPION} {escape_html(_, name)} · {records.format_season(month)}"
        for month, name in league.champions
    ]
    return Screen(
        join_blocks(
            _,
            heading,
            [season, *(_format_rows(_, league.season_rows) or [records.format_empty_season(_)])],
            [past, *champions] if champions else [],
            [all_time, *_format_rows(_, league.all_time_rows)],
        )
    )


def render_history(_: Translator, page: HistoryPage) -> Screen:
    blocks, reviews = [], []
    for number, entry in enumerate(page.entries, 1):
        keycap = f"{number}\ufe0f\u20e3"
        title, *details = format_history_entry(_, entry)
        blocks.append([f"{keycap} {title}", *details])
        reviews.append(create_review_button(_, entry.summary.id, keycap))
    paging = [
        Button(label, format_callback_data(CallbackAction.HISTORY, argument=page_index))
        for page_index, label in records.list_adjacent_pages(_, page)
    ]
    heading = [f"📜 {format_bold(_('Your recent games'))}"]
    return Screen(
        join_blocks(_, heading, *blocks or [[records.format_empty_history(_)]]),
        [*split_into_rows(reviews, _MAX_REVIEW_ROW_WIDTH), *([paging] if paging else [])],
    )


def format_history_entry(_: Translator, entry: HistoryEntry) -> list[str]:
    """Return the title with the date, and the result."""
    escape, finished_at = partial(escape_html, _), int(entry.summary.finished_at)
    fallback = records.format_date(entry.summary)
    date = f'<tg-time unix="{finished_at}" format="d">{fallback}</tg-time>'
    result = records.format_game_result(_, entry, escape)
    return [
        f"{format_bold(records.format_game_title(_, entry.summary, escape))} · {date}",
        f"{result} {records.format_rating_change(entry.rating_change)}".rstrip(),
    ]


def _format_rows(_: Translator, rows: list[LeaderboardRow]) -> list[str]:
    lines = []
    for name, (rank, record, is_own) in zip(records.get_row_names(rows), rows, strict=True):
        label = f"<u>{escape_html(_, name)}</u>" if is_own else escape_html(_, name)
        rating, score = format_bold(str(record.rating)), records.format_score(_, record)
        lines.append(f"{format_rank(rank)} {label} · {rating} · {score}")
    return lines
