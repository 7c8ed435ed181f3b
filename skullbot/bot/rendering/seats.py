"""The line of each seat."""

from fsm import SeatView, Tile
from skullbot.bot.rendering.names import get_player_names
from skullbot.bot.rendering.screen import format_bold
from skullbot.i18n import Translator
from skullbot.table.view import TableView
from skullbot.texts.symbols import COMPUTER, EMBLEMS, FACE_DOWN, FACES, IN_HAND, WIN, format_tiles
from skullbot.texts.turns import format_seat_status


def format_seat_lines(_: Translator, view: TableView) -> list[str]:
    game, names = view.game, get_player_names(_, view).html
    to_move = () if view.ending or view.is_result_held else game.to_move
    lines = []
    for index, seat in enumerate(game.seats):
        status = format_seat_status(_, seat, game.phase)
        if not seat.tiles:
            lines.append(f"{EMBLEMS[index]} <s>{names[index]}</s> {status}")
            continue
        name = format_bold(names[index]) if index in to_move else names[index]
        marks = WIN * seat.wins + ("" if view.seats[index].is_present else COMPUTER)
        parts = (EMBLEMS[index], name, marks, _format_stack_and_hand(seat), status)
        lines.append(" ".join(filter(None, parts)))
    return lines


def format_legend(_: Translator) -> str:
    return _("({down} laid face down, {hand} in hand)", down=FACE_DOWN, hand=IN_HAND)


def _format_stack_and_hand(seat: SeatView) -> str:
    """The stack is listed from the bottom."""
    stack = FACE_DOWN * seat.face_down
    if seat.face_up:
        stack += format_tiles(reversed(seat.face_up))
    hand, loan = IN_HAND * (seat.tiles - seat.placed), FACES[Tile.LOAN]
    if seat.loan_at is not None:
        stack = stack[: seat.loan_at] + loan + stack[seat.loan_at + 1 :]
        hand = IN_HAND * (seat.tiles + 1 - seat.placed)
    elif seat.borrowed:
        hand += loan
    return f"{stack} {hand}".strip()
