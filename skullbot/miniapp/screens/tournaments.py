"""A tournament's screen and actions. Its id grants the public view, and nothing more."""

from skullbot.miniapp.presenter.tournaments import create_tournament_content
from skullbot.miniapp.protocol import Content
from skullbot.miniapp.routes import SCOREBOARD_ROUTE, TOURNAMENT_ROUTE
from skullbot.miniapp.screens.request import ActionHandler, CardScreen, Navigation, Request
from skullbot.services.requests import Requester
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.ids import is_valid_id
from skullbot.table.notation import parse_number
from skullbot.tournament.model import Tournament
from skullbot.tournament.sign_up import DELAY_CHOICES_SECONDS
from skullbot.tournament.snapshot import TournamentSnapshot

REFRESH_SECONDS = 2


async def load_scoreboard(request: Request) -> Content:
    return create_tournament_content(
        request.translator, await _load_snapshot(request), request.user_id
    )


async def load_own_table_or_scoreboard(request: Request) -> Content | Navigation:
    snapshot = await _load_snapshot(request)
    if table_id := snapshot.find_active_table_id(request.user_id):
        return Navigation(table_id)
    return create_tournament_content(request.translator, snapshot, request.user_id)


async def join_tournament(request: Request) -> None:
    tournament, requester = await _load_tournament(request), request.requester
    if not tournament.involves_user(request.user_id):
        requester = await request.require_group_member(tournament.chat.chat_id)
    await request.services.tournaments.join_tournament(tournament.id, requester)


async def leave_tournament(request: Request) -> None:
    tournament = await _load_tournament(request)
    await request.services.tournaments.leave_tournament(tournament.id, request.requester)


async def set_delay(request: Request) -> None:
    if (seconds := _parse_value(request)) not in DELAY_CHOICES_SECONDS:
        raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
    await request.services.tournaments.set_delay(*await _identify_organizer(request), seconds)


async def set_weekly(request: Request) -> None:
    is_weekly = bool(_parse_value(request))
    await request.services.tournaments.set_weekly(*await _identify_organizer(request), is_weekly)


async def start_tournament(request: Request) -> None:
    await request.services.tournaments.start_tournament(*await _identify_organizer(request))


async def cancel_tournament(request: Request) -> None:
    await request.services.tournaments.cancel_tournament(*await _identify_organizer(request))


async def _identify_organizer(request: Request) -> tuple[str, Requester, bool]:
    """Return the tournament's id, the requester, and whether they act as an admin of its group."""
    tournament = await _load_tournament(request)
    if request.user_id == tournament.organizer_id:
        return tournament.id, request.requester, False
    if not await request.dependencies.is_admin(tournament.chat.chat_id, request.user_id):
        raise RejectedError(ErrorCode.ORGANIZER_ONLY)
    return tournament.id, request.requester._replace(chat_id=tournament.chat.chat_id), True


async def _load_snapshot(request: Request) -> TournamentSnapshot:
    return await request.services.tournaments.load_shared_snapshot(_parse_id(request))


async def _load_tournament(request: Request) -> Tournament:
    return await request.services.tournaments.load_tournament(_parse_id(request))


def _parse_id(request: Request) -> str:
    """The argument is `<id>` or `<id>.<number>`."""
    if not is_valid_id(tournament_id := request.argument.partition(".")[0]):
        raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
    return tournament_id


def _parse_value(request: Request) -> int:
    return parse_number(request.argument.partition(".")[2])


SCREENS = frozendict(
    {
        TOURNAMENT_ROUTE: CardScreen(load_own_table_or_scoreboard, REFRESH_SECONDS),
        SCOREBOARD_ROUTE: CardScreen(load_scoreboard, REFRESH_SECONDS),
    }
)
ACTIONS: frozendict[str, ActionHandler] = frozendict(
    sign_up=join_tournament,
    withdraw=leave_tournament,
    delay=set_delay,
    weekly=set_weekly,
    start_tournament=start_tournament,
    cancel_tournament=cancel_tournament,
)
