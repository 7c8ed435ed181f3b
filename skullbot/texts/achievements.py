"""The names and conditions of achievements."""

from collections.abc import Sequence

from skullbot.i18n import N_, Translator
from skullbot.table.achievements import ACHIEVEMENTS, Measure, get_career_measures
from skullbot.table.records import Record
from skullbot.table.view import TableView

MAX_ANNOUNCED_COUNT = 3  # for one player; at a large table, fewer
MAX_ANNOUNCED_TOTAL = 12

_NAMES = frozendict(
    # Translators: this and the next twenty are names of achievements; keep them short and playful.
    first_win=N_("First win"),
    wins_10=N_("Gang leader"),
    wins_50=N_("Legend"),
    games_10=N_("Regular"),
    games_100=N_("Veteran"),
    streak_3=N_("Hat trick"),
    streak_5=N_("Unstoppable"),
    catches_25=N_("Bone collector"),
    trapper=N_("Trapper"),
    bluff=N_("Poker face"),
    knockout=N_("Knockout"),
    spoiler=N_("Last-second save"),
    own_skull=N_("Own goal"),
    bid_5=N_("Gardener"),
    bid_8=N_("Florist"),
    burnout=N_("Full bloom"),
    crowd=N_("Crowd pleaser"),
    flawless=N_("Flawless"),
    comeback=N_("By a thread"),
    survivor=N_("Survivor"),
    blitz=N_("Blitz"),
)


def format_achievement_name(_: Translator, key: str) -> str:
    return _(_NAMES[key])


def format_condition(_: Translator, key: str) -> str:
    count = ACHIEVEMENTS[key].minimum
    match ACHIEVEMENTS[key].measure:
        case Measure.GAMES:
            return _.ngettext("Play {count} game.", "Play {count} games.", count)
        case Measure.WINS:
            return _.ngettext("Win {count} game.", "Win {count} games.", count)
        case Measure.STREAK:
            return _.ngettext("Win {count} game in a row.", "Win {count} games in a row.", count)
        case Measure.TOTAL_CATCHES:
            return _.ngettext(
                "Catch {count} player with your skull.",
                "Catch {count} players with your skull.",
                count,
            )
        case Measure.CATCHES:
            return _.ngettext(
                "Catch {count} player in one game.", "Catch {count} players in one game.", count
            )
        case Measure.BLUFF_CATCHES:
            return _("Bid, then catch the player who outbid you.")
        case Measure.KNOCKOUTS:
            return _("Knock a player out with your skull.")
        case Measure.MATCH_POINT_CATCHES:
            return _("Catch a player who was about to win.")
        case Measure.OWN_SKULLS:
            return _("Flip your own skull.")
        case Measure.HIGHEST_MET_BID:
            return _("Meet a bid of {count} or more.", count=count)
        case Measure.BURNOUTS_MET:
            return _("Meet a bid of every tile on the table.")
        case Measure.OPPONENTS_BEATEN:
            return _("Win at a table of {count} or more.", count=count + 1)
        case Measure.WON_WITH_ALL_TILES:
            return _("Win without losing a tile.")
        case Measure.WON_WITH_ONE_TILE:
            return _("Win with one tile left.")
        case Measure.WON_AS_SURVIVOR:
            return _("Win as the last one with tiles.")
        case Measure.WON_EVERY_ROUND:
            return _("Win in two rounds.")


def format_progress(record: Record, key: str) -> str:
    """Return "3/10" for a locked achievement that is counted over all games, or else ""."""
    _, measure, minimum = ACHIEVEMENTS[key]
    value = get_career_measures(record).get(measure, 0)
    return f"{value}/{minimum}" if 0 < value < minimum else ""


def format_achievement_count(_: Translator, record: Record) -> str:
    return _(
        "Achievements: {count} of {total}",
        count=len(list_known(record.achievements)),
        total=len(ACHIEVEMENTS),
    )


def format_announcement(_: Translator, names: Sequence[str], view: TableView) -> str:
    """Return one line with the achievements that the game earned, or ""."""
    earned = [
        (name, keys)
        for name, seat in zip(names, view.seats, strict=True)
        if (keys := list_known(seat.result.achievements))
    ]
    parts = []
    for name, keys in earned:
        count = min(MAX_ANNOUNCED_COUNT, MAX_ANNOUNCED_TOTAL // len(earned))
        listed = ", ".join([format_achievement_name(_, key) for key in keys[:count]])
        parts.append(f"{name}: {listed}" + (f" +{len(keys) - count}" if keys[count:] else ""))
    return f"🏅 {' · '.join(parts)}" if parts else ""


def list_known(keys: Sequence[str]) -> list[str]:
    """A later release may have stored keys that this one lacks."""
    return [key for key in keys if key in ACHIEVEMENTS]
