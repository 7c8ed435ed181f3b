"""Sentences about the state of a table: its lobby, absences, votes and ending."""

from collections import Counter
from collections.abc import Sequence

from fsm import MAX_PLAYERS, MIN_PLAYERS, WINS_NEEDED, Kind
from skullbot.i18n import Translator
from skullbot.table.values import Ending, TableKind
from skullbot.table.view import TableView
from skullbot.texts.events import format_shot_tally
from skullbot.texts.symbols import COMPUTER, GANGS


def format_lobby_status(_: Translator, view: TableView) -> str:
    if view.kind is TableKind.INVITE and len(view.seats) < MIN_PLAYERS:
        return _(
            "Share the link, or add computers. Skull needs {count} players.", count=MIN_PLAYERS
        )
    if (missing_count := MIN_PLAYERS - len(view.seats)) > 0:
        return _.ngettext(
            "{count} more player needed: join, or add a computer.",
            "{count} more players needed: join, or add computers.",
            missing_count,
        )
    if len(view.seats) == MAX_PLAYERS:
        return _("The table is full. Ready when you are.")
    return _("Ready when you are. Up to {count} can play.", count=MAX_PLAYERS)


def format_absences(_: Translator, names: Sequence[str], view: TableView) -> list[str]:
    """Name the users who are away, who timed out on their last turn, and who have returned."""
    away, timed_out, returned = [], [], []
    for name, seat, tiles in zip(names, view.seats, view.game.seats, strict=True):
        if not tiles.tiles:
            continue
        if seat.is_away:
            away.append(name)
        elif seat.timeout_count:
            timed_out.append(name)
        elif seat.has_returned:
            returned.append(name)
    lines = [f"🙋 {_('{name} is back.', name=name)}" for name in returned]
    if len(away) == 1:
        lines.append(f"{COMPUTER} {_('{name} is away: a computer plays.', name=away[0])}")
    elif away:
        lines.append(
            f"{COMPUTER} {_('Away, with computers playing: {names}', names=', '.join(away))}"
        )
    if len(timed_out) == 1:
        lines.append(
            f"⏰ {_('{name} ran out of time: a move was made for them.', name=timed_out[0])}"
        )
    elif timed_out:
        lines.append(f"⏰ {_('Ran out of time: {names}', names=', '.join(timed_out))}")
    return lines


def format_cost_of_leaving(_: Translator) -> str:
    return _("Unless you are back before the end, the game counts as your loss.")


def format_end_votes(_: Translator, view: TableView) -> str:
    if view.ending or not view.end_vote_count:
        return ""
    count, required = view.end_vote_count, view.required_end_vote_count
    return f"🛑 {_('Votes to end the game: {count} of {required}', count=count, required=required)}"


def format_paused(_: Translator) -> str:
    return f"⏸ {_('Paused until somebody is back. /newgame starts afresh.')}"


def format_ending(_: Translator, ending: Ending) -> str:
    """For a table that closed with no winner."""
    if ending is Ending.TIMED_OUT:
        return f"⌛ {_('Time is up. Stars, then tiles, decide the order.')}"
    if ending is Ending.STOPPED:
        return f"🛑 {_('This table was ended.')}"
    return f"🕸 {_('This table closed, as nobody was playing.')}"


def format_concessions(_: Translator, names: Sequence[str], view: TableView) -> list[str]:
    return [
        _("It counts as a loss for {name}, who ended it.", name=name)
        for name, seat in zip(names, view.seats, strict=True)
        if seat.has_conceded
    ]


def format_winner(_: Translator, names: Sequence[str], view: TableView) -> str:
    winner = view.game.winner
    assert winner is not None
    if view.seats[winner].is_away:
        return _("A computer wins from {name}'s seat!", name=names[winner])
    return _("{name} wins for the {gang}!", name=names[winner], gang=_(GANGS[winner]))


def format_victory_reason(_: Translator, view: TableView) -> str:
    game = view.game
    has_stars = any(seat.wins == WINS_NEEDED for seat in game.seats)
    reason = _("Two challenges met.") if has_stars else _("The last gang standing.")
    return f"{reason} {_.ngettext('It took {count} round.', 'It took {count} rounds.', game.round)}"


def format_highlights(_: Translator, names: Sequence[str], view: TableView) -> list[str]:
    events = view.game.events
    highest = max((e for e in events if e.kind is Kind.CHALLENGED), key=lambda event: event.value)
    lines = [format_boldest_bid(_, names[highest.seat], highest.value)]
    hit_counts = Counter(
        e.value for e in events if e.kind is Kind.FOUND_SKULL and e.value != e.seat
    )
    for owner, count in hit_counts.most_common(1):
        lines.append(format_deadliest_skull(_, names[owner], count))
    if tally := format_shot_tally(_, names, view):
        lines.append(f"🥃 {tally}")
    return lines


def format_boldest_bid(_: Translator, name: str, count: int) -> str:
    return f"🎯 {_('Boldest bid: {name}, {count}', name=name, count=count)}"


def format_deadliest_skull(_: Translator, name: str, hit_count: int) -> str:
    text = _.ngettext(
        "Deadliest skull: {name}, {count} hit",
        "Deadliest skull: {name}, {count} hits",
        hit_count,
        name=name,
    )
    return f"💀 {text}"
