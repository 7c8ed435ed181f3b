"""The sentences of statistics, leaderboards and history."""

from collections.abc import Callable, Sequence
from time import gmtime, strftime

from skullbot.i18n import Translator
from skullbot.services.records import HistoryEntry, HistoryPage, Statistics
from skullbot.store.archive import GameSummary
from skullbot.store.leaderboards import LeaderboardRow
from skullbot.table.names import disambiguate_names
from skullbot.table.records import Record
from skullbot.table.values import SeatResult, TableKind

CHAMPION = "👑"

type Escape = Callable[[str], str]  # prepares a name or a title for the front end


def format_statistics(_: Translator, statistics: Statistics, escape: Escape) -> list[list[str]]:
    """Return blocks of lines. The bluffs that stood are only in private statistics."""
    record, nemesis = statistics
    if not record.game_count:
        return [[_("No finished games yet. Practice games do not count.")]]
    results = [
        _("Games: {count}", count=record.game_count),
        _("Wins: {count}", count=record.win_count),
        _(
            "Challenges met: {met} of {made}",
            met=record.challenges_won,
            made=record.challenge_count,
        ),
        _("Wins in a row: {count} (best {best})", count=record.streak, best=record.best_streak),
    ]
    if record.rating is not None:
        results.append(_("Rating: {count}", count=record.rating))
    style = [
        _("Players your skull caught: {count}", count=record.catch_count),
        # Translators: I bid, somebody outbid me, and then they flipped my skull.
        _("Bluffs that caught someone: {count}", count=record.bluff_catch_count),
    ]
    if record.bluff_count:
        stood, total = record.bluffs_stood, record.bluff_count
        # Translators: I bid with my skull in the way, and somebody outbid me.
        style.append(_("Bluffs that stood: {count} of {total}", count=stood, total=total))
    if nemesis:
        style.append(
            _.ngettext(
                "Nemesis: {name}, who caught you {count} time",
                "Nemesis: {name}, who caught you {count} times",
                nemesis.catch_count,
                name=escape(nemesis.name),
            )
        )
    return [results, style]


def format_rating(result: SeatResult) -> str:
    if result.rating_change is None:
        return ""
    return f"{result.rating} {format_rating_change(result.rating_change)}"


def format_rating_change(change: int | None) -> str:
    """Arrows, because a sign can be displaced in right-to-left text."""
    if change is None:
        return ""
    return f"▲{change}" if change > 0 else f"▼{-change}" if change else "="


def format_season(season: int) -> str:
    return f"{season // 100}-{season % 100:02}"


def format_score(_: Translator, record: Record) -> str:
    # Translators: {wins} games won out of {games} played; keep it short.
    return _("won {wins} of {games}", wins=record.win_count, games=record.game_count)


def get_row_names(rows: Sequence[LeaderboardRow]) -> list[str]:
    return disambiguate_names(tuple([row.record.name for row in rows]))


def format_nobody_rated(_: Translator) -> str:
    return _("Nobody is rated yet. Finish a game with two or more people.")


def format_league_headings(_: Translator) -> tuple[str, str, str]:
    """Return the headings of the season, the champions and the all-time leaderboard."""
    return _("This month"), _("Past champions"), _("All time")


def format_empty_season(_: Translator) -> str:
    return _("A new season has begun. Play a game to take the lead!")


def format_empty_history(_: Translator) -> str:
    return _("No games here yet. Try /practice.")


def list_adjacent_pages(_: Translator, page: HistoryPage) -> list[tuple[int, str]]:
    """Return the index and the button label of each."""
    # Translators: a button that shows the previous page of my recent games.
    newer = [(page.page_index - 1, f"🔼 {_('Newer')}")] if page.page_index else []
    # Translators: a button that shows the next page of my recent games.
    older = [(page.page_index + 1, f"🔽 {_('Older')}")] if page.has_older else []
    return [*newer, *older]


def format_date(summary: GameSummary) -> str:
    return strftime("%Y-%m-%d", gmtime(summary.finished_at))


def format_game_title(_: Translator, summary: GameSummary, escape: Escape) -> str:
    match summary.kind:
        case TableKind.GROUP:
            return escape(summary.title)
        case TableKind.PRACTICE:
            return _("Practice")
        case TableKind.INVITE:
            return _("Play with friends")
        case TableKind.MATCH:
            return _("Quick match")
        case TableKind.TOURNAMENT:
            return " · ".join(
                filter(None, [_("Tournament"), summary.title and escape(summary.title)])
            )


def get_game_names(entry: HistoryEntry, escape: Escape) -> list[str]:
    return list(map(escape, disambiguate_names(entry.names)))


def format_game_result(_: Translator, entry: HistoryEntry, escape: Escape) -> str:
    summary, rank = entry.summary, entry.summary.ranks[entry.seat_index]
    if summary.winner_index is None:
        return _("Ended with no winner.")
    if summary.winner_index == entry.seat_index and rank == 0:
        text = _("You won.")
    else:
        text = _("{name} won.", name=get_game_names(entry, escape)[summary.winner_index])
    if rank is None:
        return text
    # Translators: my finishing position among all the players; keep it short.
    position = _("Place {rank} of {count}.", rank=rank + 1, count=len(summary.ranks))
    return text if rank == 0 else f"{position} {text}"
