"""The part of a frame that is private to one viewer: their tiles, prompt and moves."""

from collections.abc import Sequence
from functools import lru_cache

from fsm import Bid, Discard, Flip, Lead, Move, Pass, Place, Take
from skullbot.computer import Advice
from skullbot.i18n import Translator
from skullbot.miniapp.presenter.names import get_player_names
from skullbot.miniapp.protocol import Face, MoveKind, MoveOption, Note, Viewer
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.notation import MoveRequest, parse_move_id
from skullbot.table.view import TableView
from skullbot.texts import coaching, turns
from skullbot.texts.status import format_cost_of_leaving

MAX_AWAITED_NAME_COUNT = 3


def create_moves(_: Translator, view: TableView) -> tuple[MoveOption, ...]:
    if not view.is_my_turn:  # the public view lists the moves that any seat might have
        return ()
    names, prefix = get_player_names(view).isolated, _format_id_prefix(view)
    return tuple(
        [
            # Only a move that names a seat depends on the table, so the others share a cache entry.
            MoveOption(
                prefix + request.id,
                *_describe_move(
                    _, names if type(request.move) in (Flip, Lead) else (), request.move
                ),
            )
            for request in view.moves
        ]
    )


def parse_app_move_id(move_id: str, table_id: str, seat_index: int) -> MoveRequest:
    """An id names its table and seat, so it cannot be played anywhere else."""
    prefix, _, request_id = move_id.rpartition(":")
    request = parse_move_id(request_id)
    if prefix != f"{table_id}:{seat_index}":
        raise RejectedError(ErrorCode.STALE_BUTTON)
    return request


def create_viewer(_: Translator, view: TableView, hint: Note | None) -> Viewer:
    game, seat_index = view.game, view.seat_index
    if seat_index is None:
        return Viewer(prompt=_format_awaited(_, view))
    hand, stack, title = game.hand, game.stack, ""
    if view.is_my_turn:
        title, prompt = _("Your turn"), turns.format_instruction(_, game)
        if type(view.moves[0].move) is Discard:
            hand, stack = game.owned, ()
    elif view.seats[seat_index].is_kicked:
        prompt = _("You were removed from this table.")
    elif not game.owned:
        prompt = _("You are out: no tiles left.")
    elif view.seats[seat_index].is_away:
        prompt = _("A computer holds your seat until you are back.")
    else:
        prompt = _format_awaited(_, view)
    note = hint or _create_note(_, view, seat_index)
    return Viewer(seat_index, hand, stack, title, prompt, note)  # type: ignore[arg-type]


def create_hint_note(_: Translator, view: TableView, advice: Advice) -> Note:
    request = next(request for request in view.moves if request.move == advice.move)
    move = turns.format_move(_, get_player_names(view).isolated, advice.move)
    text = f"{_('Try: {move}', move=move)}\n{coaching.format_hint_reason(_, advice)}"
    return Note("hint", text, _format_id_prefix(view) + request.id)


def _format_id_prefix(view: TableView) -> str:
    return f"{view.id}:{view.seat_index}:"


@lru_cache(maxsize=4096)
def _describe_move(
    _: Translator, names: Sequence[str], move: Move
) -> tuple[MoveKind, str, Face | None, int | None]:
    """Return the fields of a `MoveOption` after its id."""
    label = turns.format_move(_, names, move)
    match move:
        case Bid(count):
            return "bid", label, None, count
        case Place(tile):
            return "place", label, tile.value, None
        case Pass():
            return "pass", label, None, None
        case Flip(owner):
            return "flip", label, None, owner
        case Take(slot):
            return "take", label, None, slot
        case Discard(tile):
            return "discard", label, tile.value, None
        case Lead(seat_index):
            return "lead", label, None, seat_index


def _format_awaited(_: Translator, view: TableView) -> str:
    indexes = view.game.to_move
    if view.seat_index in indexes:
        indexes = tuple([index for index in indexes if index != view.seat_index])
    if view.forced_move is not None or view.is_paused or not indexes:
        return ""
    return _format_waiting_for(_, get_player_names(view).isolated, indexes)


@lru_cache(maxsize=256)
def _format_waiting_for(_: Translator, names: Sequence[str], indexes: tuple[int, ...]) -> str:
    listed = ", ".join([names[index] for index in indexes[:MAX_AWAITED_NAME_COUNT]])
    if (other_count := len(indexes) - MAX_AWAITED_NAME_COUNT) > 0:
        listed = f"{listed} +{other_count}"
    return _("Waiting for {names}…", names=listed)


def _create_note(_: Translator, view: TableView, seat_index: int) -> Note | None:
    seat = view.seats[seat_index]
    if seat.is_away:
        can_return = view.game.owned and not seat.is_kicked
        return Note("warning", format_cost_of_leaving(_)) if can_return else None
    if seat.timeout_count and view.is_my_turn:
        warning = _("Time ran out on your last turn. Once more and a computer takes over.")
        return Note("warning", warning)
    if view.is_auto_passing:
        return Note("secret", _("Auto-pass is on. Nobody else can tell."))
    if lost_tile := turns.format_lost_tile(_, view.game):
        return Note("secret", lost_tile)
    if view.is_coaching and not view.is_result_held:
        return Note("coach", coaching.format_lesson(_, view.game, view.is_my_turn))
    return None
