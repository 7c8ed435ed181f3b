"""A tournament's messages: the sign-up card, the scoreboard, the champion and the reminder."""

from math import ceil

from skullbot.bot.rendering.callback_data import CallbackAction, format_callback_data
from skullbot.bot.rendering.names import escape_html
from skullbot.bot.rendering.screen import (
    Button,
    ButtonStyle,
    Row,
    Screen,
    format_bold,
    format_countdown,
    format_local_time,
    join_blocks,
    split_into_rows,
)
from skullbot.i18n import Translator
from skullbot.table.names import MAX_NAME_LENGTH, disambiguate_names, sanitize_name
from skullbot.texts import tournaments as texts
from skullbot.texts.links import LinkKind, create_deep_link
from skullbot.texts.options import format_enabled_variants
from skullbot.texts.symbols import format_rank
from skullbot.tournament.model import Status, Tournament
from skullbot.tournament.sign_up import DELAY_CHOICES_SECONDS
from skullbot.tournament.snapshot import TournamentSnapshot

MAX_TEXT_LENGTH = 4096  # in UTF-16 code units, here with the markup included
MAX_MENTIONS = 10
_NAME_LENGTHS = (MAX_NAME_LENGTH, 6, 2)  # 96 names of emoji or combining marks need shortening


def render_tournament(_: Translator, snapshot: TournamentSnapshot, bot_username: str) -> Screen:
    """Render the tournament's one message in its group."""
    for name_length in _NAME_LENGTHS:
        shortened = [sanitize_name(e.name, name_length) for e in snapshot.tournament.entrants]
        names = [escape_html(_, label) for label in disambiguate_names(tuple(shortened))]
        screen = _render_status(_, names, snapshot, bot_username)
        if len(screen.text.encode("utf-16-le")) // 2 <= MAX_TEXT_LENGTH:
            break
    return screen


def render_reminder(_: Translator, tournament: Tournament) -> Screen:
    title = [_format_private_title(_, tournament)]
    if not tournament.is_open:
        return Screen(join_blocks(_, title, [texts.format_ending(_, tournament)]))
    text = join_blocks(
        _,
        title,
        [_("You are signed up."), _("Your table will appear here.")],
        _format_start_time(_, tournament),
    )
    return Screen(text, [[_create_button(_("Leave"), CallbackAction.WITHDRAW, tournament)]])


def render_signed_up(_: Translator, tournament: Tournament) -> Screen:
    """A reply that is never edited, so it has neither the time nor a button."""
    title = _format_private_title(_, tournament)
    return Screen(
        join_blocks(_, [title], [_("You are signed up."), _("Your table will appear here.")])
    )


def render_cancellation_question(_: Translator, tournament: Tournament) -> Screen:
    confirm = _create_button(
        _("Cancel the tournament"), CallbackAction.CONFIRM_CANCELLATION, tournament, style="danger"
    )
    keep = _create_button(_("Back"), CallbackAction.KEEP_TOURNAMENT, tournament)
    return Screen(join_blocks(_, [_("This ends the game at every table.")]), [[confirm], [keep]])


def _format_private_title(_: Translator, tournament: Tournament) -> str:
    group = format_bold(escape_html(_, tournament.title))
    return f"🏁 {group} · {texts.format_heading(_, tournament)}"


def _render_status(
    _: Translator, names: list[str], snapshot: TournamentSnapshot, bot_username: str
) -> Screen:
    tournament = snapshot.tournament
    heading = f"🏁 {format_bold(texts.format_heading(_, tournament))}"
    if tournament.status is Status.FINISHED:
        return _render_champion(_, names, snapshot)
    if not tournament.is_open:
        return Screen(join_blocks(_, [heading, texts.format_ending(_, tournament)]))
    link = create_deep_link(bot_username, LinkKind.TOURNAMENT, tournament.id)
    private_chat = Button(f"💬 {_('Private chat')}", url=link)
    unreachable = _format_unreachable(_, names, snapshot)
    if tournament.status is Status.SIGN_UP:
        blocks, keyboard = (
            _format_sign_up(_, names, tournament),
            _create_sign_up_rows(_, tournament),
        )
        keyboard += [[private_chat]] if unreachable else []
    else:
        blocks = _format_scoreboard(_, names, snapshot)
        cancel = _create_button(_("Cancel"), CallbackAction.CANCEL_TOURNAMENT, tournament)
        keyboard = [*_create_watch_rows(_, snapshot), [private_chat, cancel]]
    return Screen(join_blocks(_, [heading, *blocks[0]], *blocks[1:], [unreachable]), keyboard)


def _format_sign_up(_: Translator, names: list[str], tournament: Tournament) -> list[list[str]]:
    variants = " · ".join(format_enabled_variants(_, tournament.options))
    return [
        [texts.format_introduction(_), variants and f"🎲 {variants}"],
        _format_start_time(_, tournament),
        [format_bold(texts.format_entrant_count(_, tournament)), ", ".join(names)],
        [texts.format_minimum(_, tournament)],
    ]


def _format_start_time(_: Translator, tournament: Tournament) -> list[str]:
    if not (starts_at := ceil(tournament.starts_at)):
        return [f"👉 {texts.format_unscheduled(_)}"]
    return [format_local_time(starts_at), format_countdown(starts_at)]


def _create_sign_up_rows(_: Translator, tournament: Tournament) -> list[Row]:
    is_weekly = tournament.is_weekly
    weekly_label = f"{'✓' if is_weekly else '🔁'} {_('Every week')}"
    return [
        [
            _create_button(_("Join"), CallbackAction.SIGN_UP, tournament, style="primary"),
            _create_button(_("Leave"), CallbackAction.WITHDRAW, tournament),
        ],
        [
            _create_button(
                f"⏰ {texts.format_delay(_, s)}", CallbackAction.SET_DELAY, tournament, s
            )
            for s in DELAY_CHOICES_SECONDS
        ],
        [
            _create_button(weekly_label, CallbackAction.SET_WEEKLY, tournament, int(not is_weekly)),
            _create_button(_("Cancel"), CallbackAction.CANCEL_TOURNAMENT, tournament),
        ],
        [_create_button(_("Start"), CallbackAction.START_TOURNAMENT, tournament, style="success")],
    ]


def _format_scoreboard(
    _: Translator, names: list[str], snapshot: TournamentSnapshot
) -> list[list[str]]:
    stage, lines = snapshot.stage, []
    for number, table in enumerate(stage.tables, 1):
        label = format_bold(texts.format_table_name(_, stage, number))
        if table.placings:
            label = f"✅ {label}"
        elif view := snapshot.views.get(table.id):
            label += f" · {_('Round {number}', number=view.game.round)}"
        lines += [label, texts.format_standings(names, snapshot, table)]
    time_limit = []
    if ends_at := snapshot.ends_at:
        time_limit = [_("Time limit:"), format_countdown(ceil(ends_at))]
    return [
        [texts.format_stage_rule(_, snapshot)],
        lines,
        texts.format_highlights(_, names, snapshot),
        [" ".join(time_limit)],
    ]


def _create_watch_rows(_: Translator, snapshot: TournamentSnapshot) -> list[Row]:
    """A finished table keeps its button, so that the others do not move under a finger."""
    stage = snapshot.stage
    buttons = [
        _create_button(
            f"{'✅' if table.placings else '👀'} "
            + (texts.format_table_name(_, stage, number) if stage.advancing_count else _("Watch")),
            CallbackAction.WATCH,
            snapshot.tournament,
            number,
        )
        for number, table in enumerate(stage.tables, 1)
    ]
    return split_into_rows(buttons, 3)


def _render_champion(_: Translator, names: list[str], snapshot: TournamentSnapshot) -> Screen:
    placings = snapshot.stage.tables[0].placings
    headline = f"🏆 {format_bold(texts.format_champion(_, names, snapshot))}"
    text = join_blocks(
        _,
        [headline, texts.format_turnout(_, snapshot.tournament)],
        [f"{format_rank(rank)} {names[p.entrant_index]}" for rank, p in enumerate(placings)],
        texts.format_highlights(_, names, snapshot),
    )
    return Screen(text)


def _format_unreachable(_: Translator, names: list[str], snapshot: TournamentSnapshot) -> str:
    indexes, entrants = snapshot.list_unreachable_indexes(), snapshot.tournament.entrants
    if not indexes:
        return ""
    mentions = [
        f'<a href="tg://user?id={entrants[index].user_id}">{names[index]}</a>'
        for index in indexes[:MAX_MENTIONS]
    ]
    listed = ", ".join(mentions) + " …" * (len(indexes) > MAX_MENTIONS)
    return f"💬 {_('Open our private chat to play: {names}', names=listed)}"


def _create_button(
    label: str,
    action: CallbackAction,
    tournament: Tournament,
    argument: object = "",
    style: ButtonStyle = None,
) -> Button:
    return Button(label, format_callback_data(action, tournament.id, argument), style=style)
