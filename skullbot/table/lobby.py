"""Changes before the game starts. Each modifies the table or raises `RejectedError`."""

import copy

from fsm import MAX_PLAYERS, MIN_PLAYERS, Game
from skullbot.table import play
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.ids import create_id
from skullbot.table.model import Invitation, Seat, Table
from skullbot.table.options import ADULT_VARIANTS, BOARD_OPTION, Level, OptionChoice, Options
from skullbot.table.values import ChatAddress, Person, TableKind

PRACTICE_COMPUTER_COUNT = 3
INVITATION_SECONDS = 180
COMPUTER_NAMES = (
    "Axle", "Blaze", "Clutch", "Diesel", "Flint", "Grit",
    "Jinx", "Nitro", "Piston", "Rust", "Spike", "Torque",
)  # fmt: skip


def create_table(
    kind: TableKind,
    chat: ChatAddress | None,
    *,
    title: str = "",
    topic_name: str = "",
    language: str,
    options: Options,
    default_turn_seconds: float,
    now: float,
) -> Table:
    return Table(
        create_id(), kind, chat, title, language, options, default_turn_seconds, [], now,
        topic_name=topic_name, created_at=now,
    )  # fmt: skip


def create_practice(
    person: Person, level: Level, is_coaching: bool, seed: str, now: float
) -> Table:
    table = create_table(
        TableKind.PRACTICE,
        ChatAddress(person.id),
        language=person.language,
        options=Options(level=level),
        default_turn_seconds=0,
        now=now,
    )
    table.is_coaching = is_coaching
    join_table(table, person, now)
    for _ in range(PRACTICE_COMPUTER_COUNT):
        add_computer(table, now)
    start_game(table, seed, now)
    return table


def create_rematch(
    previous: Table, person: Person, language: str, group_defaults: Options, now: float
) -> Table:
    """Seat `person` and the previous computers, and reserve seats for the previous users."""
    # An admin's consent to an adult variant was for one game, unless it is a group default.
    allowed = {
        v: getattr(previous.options, v) and getattr(group_defaults, v) for v in ADULT_VARIANTS
    }
    table = create_table(
        previous.kind,
        previous.chat,
        title=previous.title,
        topic_name=previous.topic_name,
        language=language,
        options=copy.replace(previous.options, **allowed),
        default_turn_seconds=previous.default_turn_seconds,
        now=now,
    )
    table.lookup_key = "" if previous.chat else previous.id
    table.invitations_expire_at = now + INVITATION_SECONDS
    table.invitations = [
        Invitation(seat.user_id, seat.name, seat.language)
        for seat in previous.seats
        if seat.user_id and not seat.has_left_group and seat.user_id not in previous.kicked_user_ids
    ]
    join_table(table, person, now)
    for seat in previous.seats:
        if seat.user_id is None and not seat.was_erased and get_free_seat_count(table):
            add_computer(table, now)
    return table


def join_table(table: Table, person: Person, now: float) -> None:
    table.require_lobby()
    if person.id in table.user_ids:
        raise RejectedError(ErrorCode.ALREADY_SEATED)
    if person.id in table.kicked_user_ids:
        raise RejectedError(ErrorCode.KICKED)
    seat = Seat(person.id, person.name, person.language, person.has_chosen_language)
    seat.played_previous_game = table.is_invited(person.id)
    cancel_invitation(table, person.id)
    _add_seat(table, seat, now)


def cancel_invitation(table: Table, user_id: int) -> None:
    table.invitations = [item for item in table.invitations if item.user_id != user_id]


def get_free_seat_count(table: Table) -> int:
    return MAX_PLAYERS - len(table.seats) - len(table.invitations)


def can_start(table: Table, seat_index: int) -> bool:
    """While seats are reserved, only a player of the previous game may start without them."""
    return not table.invitations or table.seats[seat_index].played_previous_game


def add_computer(table: Table, now: float) -> None:
    _add_seat(table, Seat(None, choose_computer_name(table)), now)


def remove_computer(table: Table, now: float) -> None:
    computers = [seat for seat in table.seats if seat.user_id is None]
    if not computers:
        raise RejectedError(ErrorCode.NO_COMPUTER)
    table.seats.remove(computers[-1])
    table.last_activity_at = now


def set_option(table: Table, choice: OptionChoice, now: float) -> None:
    table.require_lobby()
    table.require_host()
    if table.chat is None and choice.option == BOARD_OPTION:
        raise RejectedError(ErrorCode.NOT_AT_THIS_TABLE)
    table.options = choice.apply_to(table.options)
    table.last_activity_at = now


def start_game(table: Table, seed: str, now: float) -> None:
    if len(table.seats) < MIN_PLAYERS:
        raise RejectedError(ErrorCode.TOO_FEW_PLAYERS)
    table.game = Game.new(len(table.seats), seed=seed, variants=table.options.variants)
    table.last_activity_at = now
    table.invitations = []
    table.was_chat_blocked = table.is_chat_blocked
    play.begin_turns(table, table.game.to_move, now)
    for seat in table.seats:
        seat.has_voted_to_end = False


def choose_computer_name(table: Table) -> str:
    used_names = {seat.name for seat in table.seats}
    return next((name for name in COMPUTER_NAMES if name not in used_names), COMPUTER_NAMES[0])


def _add_seat(table: Table, seat: Seat, now: float) -> None:
    if not get_free_seat_count(table):
        raise RejectedError(ErrorCode.SEATS_RESERVED if table.invitations else ErrorCode.TABLE_FULL)
    table.seats.append(seat)
    table.last_activity_at = now
