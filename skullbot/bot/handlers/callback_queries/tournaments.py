"""The buttons of a tournament. In their data, the table id is the tournament's id."""

from skullbot.bot.handlers.callback_queries.request import TapRequest
from skullbot.bot.rendering.screen import Toast
from skullbot.bot.rendering.tournaments import render_cancellation_question
from skullbot.services.tournaments import authorize_tournament_request
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.notation import parse_number
from skullbot.texts.links import LinkKind, create_deep_link
from skullbot.texts.tournaments import format_delay
from skullbot.tournament.model import Status
from skullbot.tournament.sign_up import DELAY_CHOICES_SECONDS


async def join_tournament(tap: TapRequest) -> Toast:
    _ = tap.translator
    try:
        await tap.services.tournaments.join_tournament(tap.table_id, tap.requester)
    except RejectedError as error:
        if error.code is not ErrorCode.ALREADY_SIGNED_UP or tap.profile.is_reachable:
            raise
    return _redirect_if_unreachable(tap, LinkKind.TOURNAMENT, tap.table_id) or Toast(
        _("You are in. Your tiles will be in our private chat.")
    )


async def leave_tournament(tap: TapRequest) -> Toast:
    _ = tap.translator
    await tap.services.tournaments.leave_tournament(tap.table_id, tap.requester)
    return Toast(_("You are not signed up."))


async def set_delay(tap: TapRequest) -> Toast:
    _, seconds = tap.translator, parse_number(tap.data.argument)
    if seconds not in DELAY_CHOICES_SECONDS:
        raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
    is_admin = await _authorize_organizer(tap)
    await tap.services.tournaments.set_delay(tap.table_id, tap.requester, is_admin, seconds)
    return Toast(_("It starts in {time}.", time=format_delay(_, seconds)))


async def set_weekly(tap: TapRequest) -> Toast:
    _, is_weekly = tap.translator, bool(parse_number(tap.data.argument))
    is_admin = await _authorize_organizer(tap)
    await tap.services.tournaments.set_weekly(tap.table_id, tap.requester, is_admin, is_weekly)
    label = _("Every week")
    return Toast(f"✅ {label}" if is_weekly else _("Off: {option}", option=label))


async def start_tournament(tap: TapRequest) -> Toast:
    _, tournaments = tap.translator, tap.services.tournaments
    await tournaments.start_tournament(tap.table_id, tap.requester, await _authorize_organizer(tap))
    return _redirect_if_unreachable(tap, LinkKind.TOURNAMENT, tap.table_id) or Toast(
        _("Good luck!")
    )


async def cancel_or_confirm(tap: TapRequest) -> Toast:
    """Once tables are in play, one mistaken tap must not end them."""
    _, is_admin = tap.translator, await _authorize_organizer(tap)
    tournament = await tap.services.tournaments.load_tournament(tap.table_id)
    if tournament.status is Status.PLAYING:
        question = render_cancellation_question(_, tournament)
        tap.dependencies.replies.send_question(
            tap.message.address, question, tap.message.message_id, None
        )
        return Toast(question.text)
    await tap.services.tournaments.cancel_tournament(tap.table_id, tap.requester, is_admin)
    return Toast(_("This tournament was cancelled."))


async def confirm_cancellation(tap: TapRequest) -> Toast:
    _, is_admin = tap.translator, await _authorize_organizer(tap)
    await tap.services.tournaments.cancel_tournament(tap.table_id, tap.requester, is_admin)
    return tap.close_menu(_("This tournament was cancelled."))


async def keep_tournament(tap: TapRequest) -> Toast:
    _ = tap.translator
    await _authorize_organizer(tap)
    return tap.close_menu(_("The tournament goes on."))


async def watch_table(tap: TapRequest) -> Toast:
    _, table_number = tap.translator, parse_number(tap.data.argument)
    table_id = await tap.services.tournaments.watch_table(tap.table_id, tap.requester, table_number)
    return _redirect_if_unreachable(tap, LinkKind.WATCH, table_id) or Toast(
        _("The table is in our private chat.")
    )


async def stop_watching(tap: TapRequest) -> Toast:
    _ = tap.translator
    await tap.services.tournaments.stop_watching(tap.table_id, tap.query.user.id)
    return Toast(_("You left the table."))


async def _authorize_organizer(tap: TapRequest) -> bool:
    """Return whether the user acts as an admin. That lookup calls Telegram, so it comes last."""
    tournament = await tap.services.tournaments.load_tournament(tap.table_id)
    authorize_tournament_request(tournament, tap.requester)
    tournament.require_open()
    if tap.query.user.id == tournament.organizer_id:
        return False
    if not await tap.is_from_admin():
        raise RejectedError(ErrorCode.ORGANIZER_ONLY)
    return True


def _redirect_if_unreachable(tap: TapRequest, kind: LinkKind, target_id: str) -> Toast | None:
    """Clients open the URL only if the answer has no text."""
    if tap.profile.is_reachable or tap.chat_id > 0:
        return None
    return Toast(url=create_deep_link(tap.bot_username, kind, target_id))
