"""Changes during a game. Each modifies the table or raises `RejectedError`."""

from collections.abc import Iterable

from fsm import Bid, Flip, Game, IllegalMove, Lead, Move, Phase, View
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.model import Table
from skullbot.table.notation import MoveRequest, encode_log_entry, get_stack_height
from skullbot.table.values import Ending


def play_user_move(
    table: Table, seat_index: int, request: MoveRequest, now: float, is_staged: bool = False
) -> None:
    """Apply a user's move. A user who was away gets their seat back."""
    table.require_open()
    game, seat, move = table.require_game(), table.seats[seat_index], request.move
    # The height tells a repeated Place or Flip from the next one, which has the same move.
    is_current = table.pending_flip is None and request == MoveRequest(
        game.round, move, get_stack_height(game.players, seat_index, move)
    )
    if seat.user_id in table.kicked_user_ids:
        raise RejectedError(ErrorCode.KICKED)
    if seat.is_away and not (is_current and move in game.legal_moves(seat_index)):
        raise RejectedError(ErrorCode.SEAT_AWAY)
    if request.round_number != game.round or (seat_index in game.to_move and not is_current):
        raise RejectedError(ErrorCode.STALE_BUTTON)
    try:
        apply_move(table, seat_index, move, now, is_staged)
    except IllegalMove as error:
        raise RejectedError(error.reason) from None
    seat.mark_present(game.round, now)


def apply_move(
    table: Table, seat_index: int, move: Move, now: float, is_staged: bool = False
) -> None:
    """With `is_staged`, a chosen flip and the start of a round are left as forced moves.

    The worker plays those after a delay, during which everyone sees the choice or the result.
    """
    game = table.require_game()
    is_chosen = is_staged and table.forced_move is None
    if is_chosen and type(move) is Flip and move in game.legal_moves(seat_index):
        table.pending_flip = move.owner
        begin_turns(table, [seat_index], now)
        return
    # Turns continue over another seat's move, but a bid restarts them (the shouting variant).
    continuing = set() if type(move) is Bid else set(game.to_move) - {seat_index}
    game.play(seat_index, move)
    if table.move_log is not None:
        table.move_log += encode_log_entry(seat_index, move)
    table.last_activity_at, table.pending_flip = now, None
    begin_turns(table, [index for index in game.to_move if index not in continuing], now)
    if game.phase in (Phase.ROUND_END, Phase.GAME_OVER):
        _end_round(table, game, now, is_staged)


def can_auto_pass(table: Table, seat_index: int) -> bool:
    game = table.game
    if game is None or game.phase is not Phase.BIDDING or table.options.shouting:
        return False
    is_bidding = not game.players[seat_index].passed and not table.is_eliminated(seat_index)
    return is_bidding and table.seats[seat_index].is_present


def toggle_auto_pass(table: Table, seat_index: int, round_number: int, now: float) -> None:
    """This must change nothing that another user can observe."""
    table.require_open()
    if round_number != table.require_game().round or not can_auto_pass(table, seat_index):
        raise RejectedError(ErrorCode.STALE_BUTTON)
    seat = table.seats[seat_index]
    seat.auto_pass_round = 0 if seat.auto_pass_round == round_number else round_number
    seat.last_tap_at = now


def begin_turns(table: Table, seat_indexes: Iterable[int], now: float) -> None:
    turn_id = max([seat.turn_id for seat in table.seats]) + 1
    for seat_index in seat_indexes:
        table.seats[seat_index].turn_id = turn_id
        table.seats[seat_index].turn_started_at = now


def show_last_stack(table: Table, seat_index: int, round_number: int) -> None:
    game, seat = table.require_game(), table.seats[seat_index]
    if round_number != get_last_finished_round(game):
        raise RejectedError(ErrorCode.STALE_BUTTON)
    if not game.players[seat_index].last_stack:
        raise RejectedError(ErrorCode.NOTHING_TO_SHOW)
    if seat.shown_stack:
        raise RejectedError(ErrorCode.ALREADY_DONE)
    seat.shown_stack = game.players[seat_index].last_stack


def get_last_finished_round(game: Game | View) -> int:
    return game.round if game.phase in (Phase.ROUND_END, Phase.GAME_OVER) else game.round - 1


def _end_round(table: Table, game: Game, now: float, is_staged: bool) -> None:
    for seat in table.seats:
        seat.shown_stack, seat.has_voted_to_end = (), False
    if game.phase is Phase.GAME_OVER:
        table.close(Ending.WON, now)
    elif not is_staged and isinstance(lead := table.forced_move, Lead):
        apply_move(table, game.to_move[0], lead, now)
