"""Changes before a tournament starts. Each modifies it or raises `RejectedError`."""

import copy

from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.ids import create_id
from skullbot.table.names import FALLBACK_NAME
from skullbot.table.options import DAY_SECONDS, Options
from skullbot.table.values import ChatAddress, Person
from skullbot.tournament.bracket import MAX_ENTRANTS
from skullbot.tournament.model import WEEK_SECONDS, Entrant, Status, Tournament

DELAY_CHOICES_SECONDS = (15 * 60, 3600, DAY_SECONDS)
REMINDER_SECONDS = 600  # before the start
UNSCHEDULED_EXPIRY_SECONDS = DAY_SECONDS
IMMINENT_SECONDS = 3600


def create_tournament(
    chat: ChatAddress,
    organizer: Person | None,
    *,
    title: str,
    language: str,
    group_defaults: Options,
    default_turn_seconds: float,
    now: float,
) -> Tournament:
    # The tables have no board, and a long turn would delay all of them.
    is_faster = group_defaults.turn_seconds < default_turn_seconds
    options = copy.replace(
        group_defaults,
        hidden_moves_on_board=False,
        turn_seconds=group_defaults.turn_seconds if is_faster else 0,
    )
    organizer_id = organizer.id if organizer else None
    tournament = Tournament(create_id(), chat, title, language, options, organizer_id, now)
    if organizer:
        add_entrant(tournament, organizer)
    return tournament


def create_successor(previous: Tournament, now: float) -> Tournament | None:
    """Return next week's tournament, unless the series has ended."""
    if not previous.is_weekly or previous.status in (Status.CANCELLED, Status.UNATTENDED):
        return None
    successor = Tournament(
        previous.derive_id("successor"),
        previous.chat,
        previous.title,
        previous.language,
        previous.options,
        previous.organizer_id,
        now,
        is_weekly=True,
    )
    week_count = 1 + max(0, (now - previous.starts_at) // WEEK_SECONDS)
    set_start_time(successor, previous.starts_at + week_count * WEEK_SECONDS, now)
    return successor


def add_entrant(tournament: Tournament, person: Person) -> None:
    tournament.require_sign_up()
    if person.id in tournament.user_ids:
        raise RejectedError(ErrorCode.ALREADY_SIGNED_UP)
    if len(tournament.entrants) >= MAX_ENTRANTS:
        raise RejectedError(ErrorCode.TOURNAMENT_FULL)
    entrant = Entrant(person.id, person.name, person.language, person.has_chosen_language)
    tournament.entrants.append(entrant)


def remove_entrant(tournament: Tournament, user_id: int) -> None:
    tournament.require_sign_up()
    if user_id not in tournament.user_ids:
        raise RejectedError(ErrorCode.NOT_SIGNED_UP)
    tournament.entrants = [other for other in tournament.entrants if other.user_id != user_id]


def remove_member(tournament: Tournament, user_id: int) -> None:
    """A user who has left the group loses their entry in the sign-up, and the organizer's role."""
    if not tournament.involves_user(user_id):
        raise RejectedError(ErrorCode.NOT_SIGNED_UP)
    if tournament.organizer_id == user_id:
        tournament.organizer_id = None
    if tournament.status is Status.SIGN_UP and user_id in tournament.user_ids:
        remove_entrant(tournament, user_id)


def erase_user(tournament: Tournament, user_id: int) -> None:
    if tournament.organizer_id == user_id:
        tournament.organizer_id = None
    tournament.entrants = [
        Entrant(None, FALLBACK_NAME, tournament.language) if entrant.user_id == user_id else entrant
        for entrant in tournament.entrants
        if entrant.user_id != user_id or tournament.stages
    ]


def set_start_time(tournament: Tournament, starts_at: float, now: float) -> None:
    tournament.require_sign_up()
    tournament.starts_at = starts_at
    tournament.reminder_at = starts_at - min(REMINDER_SECONDS, (starts_at - now) / 2)


def get_closing_time(tournament: Tournament) -> float:
    """Return when the sign-up ends by itself."""
    return tournament.starts_at or tournament.opened_at + UNSCHEDULED_EXPIRY_SECONDS


def is_current(tournament: Tournament, now: float) -> bool:
    """Whether a command that names no tournament can mean this one."""
    is_imminent = tournament.starts_at < now + IMMINENT_SECONDS
    return tournament.status is Status.PLAYING or (tournament.is_open and is_imminent)
