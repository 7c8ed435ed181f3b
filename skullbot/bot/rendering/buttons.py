"""The buttons of a game, which the board and the panels share."""

from functools import lru_cache

from fsm import Bid, Discard, Flip, Lead, Move, Pass, Place, Take
from skullbot.bot.rendering.callback_data import CallbackAction, format_callback_data
from skullbot.bot.rendering.names import isolate_direction
from skullbot.bot.rendering.screen import Button, Row, split_into_rows
from skullbot.i18n import Translator
from skullbot.table.names import disambiguate_names, sanitize_name
from skullbot.table.view import Action, TableView
from skullbot.texts import turns
from skullbot.texts.symbols import EMBLEMS, FACE_DOWN, FACES

MAX_BID_BUTTONS = 8
_MAX_ROW_WIDTHS = frozendict({Place: 2, Bid: 4, Pass: 1, Flip: 2, Take: 4, Discard: 2, Lead: 2})
_EXTRA_BIDS_ROW_WIDTH = 5
_MAX_SEAT_ROWS = 4  # with more, short labels go three in a row
_MAX_SHORT_LABEL_LENGTH = 13
_MAX_NAMESAKE_LENGTH = 7  # leaves room for the number that distinguishes them


def create_move_rows(_: Translator, view: TableView, shows_extra_bids: bool = False) -> list[Row]:
    """Each kind of move has its own rows, so that a bid is not next to Pass."""
    if not view.moves:
        return []
    by_kind: dict[type[Move], Row] = {}
    bids = [request for request in view.moves if type(request.move) is Bid]
    extra_bids = bids[MAX_BID_BUTTONS - 1 :] if len(bids) > MAX_BID_BUTTONS else []
    if extra_bids and shows_extra_bids:
        extra = [
            # Translators: a very narrow button for a bid; if in doubt, use {number} alone.
            Button(
                _("Bid {number}", number=request.move.count), _format_move_data(view, request.id)
            )
            for request in extra_bids
            if type(request.move) is Bid
        ]
        back = _create_button(f"↩️ {_('Back')}", CallbackAction.MORE_BIDS, view, 0)
        return [*split_into_rows(extra, _EXTRA_BIDS_ROW_WIDTH), [back]]
    for request in view.moves:
        if request not in extra_bids:
            button = Button(format_move(_, view, request.move), _format_move_data(view, request.id))
            by_kind.setdefault(type(request.move), []).append(button)
    if extra_bids:
        # Translators: a narrow button that shows the higher bids.
        by_kind[Bid].append(_create_button(_("More…"), CallbackAction.MORE_BIDS, view, 1))
    return [*split_into_rows(row, _get_row_width(kind, row)) for kind, row in by_kind.items()]


def format_move(_: Translator, view: TableView, move: Move) -> str:
    match move:
        case Flip(seat_index) | Lead(seat_index):
            return f"{EMBLEMS[seat_index]} {turns.format_move(_, get_button_names(_, view), move)}"
        case Place(tile):
            icon = f"{FACES[tile]} "
        case Take():
            icon = f"{FACE_DOWN} "
        case Bid(count) if count == view.game.laid:
            icon = "🔥 "
        case _:
            icon = ""
    return icon + turns.format_move(_, (), move)


def get_button_names(_: Translator, view: TableView) -> list[str]:
    return _shorten_namesakes(_, view.seat_names)


def create_action_rows(_: Translator, view: TableView) -> list[Row]:
    """Return a row for each of the viewer's actions in a game, except Auto-pass and Hint."""
    actions, buttons = view.actions, []
    if Action.REMATCH in actions:
        data = format_callback_data(CallbackAction.REMATCH, view.id)
        buttons.append(Button(f"🔁 {_('Rematch')}", data, style="primary"))
    if Action.WATCH in actions and view.tournament:
        data = format_callback_data(CallbackAction.WATCH, view.tournament.tournament_id, 0)
        # Translators: a button that shows another table of a tournament, live.
        buttons.append(Button(f"👀 {_('Watch')}", data))
    if Action.REVIEW in actions:
        buttons.append(create_review_button(_, view.id))
    if Action.RETURN in actions:
        label = _("I'm back")
        buttons.append(_create_button(f"🙋 {label}", CallbackAction.RETURN, view))
    if Action.SHOW_STACK in actions:
        # Translators: a button that shows everyone the tiles I had placed in the last round.
        label = f"👀 {_('Show everyone my last stack')}"
        buttons.append(
            _create_button(label, CallbackAction.SHOW_STACK, view, view.last_finished_round)
        )
    if Action.VOTE_TO_END in actions:
        buttons.append(create_vote_button(_, view))
    return [[button] for button in buttons]


def create_review_button(_: Translator, game_id: str, icon: str = "🔍") -> Button:
    """The id is in the argument, because the button outlives its table."""
    data = format_callback_data(CallbackAction.REVIEW, argument=game_id)
    # Translators: a button that analyses how I played a finished game; keep it short.
    return Button(f"{icon} {_('Review')}", data)


def create_vote_button(_: Translator, view: TableView) -> Button:
    label = f"🛑 {_('Vote to end')}"
    return _create_button(label, CallbackAction.VOTE_TO_END, view, view.vote_round_number)


def create_auto_pass_row(_: Translator, view: TableView) -> Row:
    if Action.AUTO_PASS not in view.actions:
        return []
    # Translators: a button that passes for me whenever my turn comes in this bidding.
    label = f"{'✅' if view.is_auto_passing else '💤'} {_('Auto-pass')}"
    return [_create_button(label, CallbackAction.AUTO_PASS, view, view.game.round)]


def _create_button(
    label: str, action: CallbackAction, view: TableView, argument: object = ""
) -> Button:
    return Button(label, format_callback_data(action, view.id, argument))


def _format_move_data(view: TableView, move_id: str) -> str:
    return format_callback_data(CallbackAction.MOVE, view.id, move_id)


def _get_row_width(kind: type[Move], buttons: Row) -> int:
    width = _MAX_ROW_WIDTHS[kind]
    is_tall = len(buttons) > width * _MAX_SEAT_ROWS
    return 3 if is_tall and all(len(b.text) <= _MAX_SHORT_LABEL_LENGTH for b in buttons) else width


@lru_cache(maxsize=1024)
def _shorten_namesakes(_: Translator, names: tuple[str, ...]) -> list[str]:
    """A client cuts off the end of a long label, which is where a namesake's number is."""
    labels = [
        sanitize_name(name, _MAX_NAMESAKE_LENGTH) + label[len(name) :] if label != name else name
        for name, label in zip(names, disambiguate_names(names), strict=True)
    ]
    return [isolate_direction(_, label) for label in disambiguate_names(tuple(labels))]
