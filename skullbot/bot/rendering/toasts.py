"""What a player is told, privately, about their own tap."""

from fsm import Bid, Discard, Flip, Kind, Lead, Pass, Place, Take
from skullbot.bot.rendering import panel
from skullbot.bot.rendering.names import get_player_names
from skullbot.bot.rendering.screen import Toast, join_blocks
from skullbot.i18n import Translator
from skullbot.table.notation import MoveRequest
from skullbot.table.view import TableView
from skullbot.texts.events import format_next_flip
from skullbot.texts.symbols import FACES, WIN


def render_move_toast(_: Translator, view: TableView, request: MoveRequest) -> Toast:
    """`view` is the mover's, after the move. In the group, the toast replaces the panel."""
    match request.move:
        case Place(tile):
            text = _("You placed a {tile} face down.", tile=FACES[tile])
        case Bid(count):
            text = _("You bid {count}.", count=count)
        case Pass():
            text = _("You passed.")
        case Flip() if view.is_flip_pending:
            text = format_next_flip(_, get_player_names(_, view).plain, view)
        case Flip():
            text = _format_flip_result(_, view, request.round_number)
        case Take():
            text = _("You took a tile. Only its owner knows which.")
        case Discard():
            text = ""  # the viewer's tiles say which one was lost
        case Lead(seat):
            text = _("{name} leads this round.", name=get_player_names(_, view).plain[seat])
    return Toast(join_blocks(_, [text, *panel.format_own_tiles(_, view.game)]))


def render_hand_alert(_: Translator, view: TableView) -> Toast:
    return Toast(join_blocks(_, panel.format_own_tiles(_, view.game)), is_alert=True)


def _format_flip_result(_: Translator, view: TableView, round_number: int) -> str:
    game, events = view.game, view.game.events_of(round_number)
    for kind, _seat, value in events:
        if kind is Kind.FOUND_SKULL:
            name = get_player_names(_, view).plain[value]
            return f"💀 {_('A skull, from {name}! You lose a tile.', name=name)}"
        if kind is Kind.MET_BID:
            return f"🌹 {_('A flower. You made it!')} {WIN * value}"
    remaining_count = game.bid - game.flipped
    return (
        f"🌹 {_.ngettext('A flower! {count} to go.', 'A flower! {count} to go.', remaining_count)}"
    )
