"""What is asked of the awaited seats, and the names of their moves."""

from collections.abc import Sequence
from functools import lru_cache

from fsm import Bid, Discard, Flip, Kind, Lead, Move, Pass, Phase, Place, SeatView, Take, Tile, View
from fsm.events import unpack_events
from skullbot.i18n import N_, Translator
from skullbot.texts.symbols import FACES, TILE_NAMES, format_tiles

PHASE_NAMES = frozendict(
    {
        Phase.PLACING: N_("placing"),
        Phase.BIDDING: N_("bidding"),
        Phase.REVEALING: N_("the reveal"),
        Phase.PENALTY: N_("the penalty"),
        Phase.ROUND_END: N_("over"),
        Phase.GAME_OVER: N_("over"),
    }
)


def format_move(_: Translator, names: Sequence[str], move: Move) -> str:
    match move:
        case Bid(count):
            # Translators: a button; keep it to about 10 characters.
            return _("Bid {count}", count=count)
        case Place(tile):
            return _(TILE_NAMES[tile])
        case Pass():
            return _("Pass")
        case Flip(owner):
            # Translators: a button that turns over the top tile of this player's stack.
            return _("Flip {name}", name=names[owner])
        case Take(slot):
            # Translators: a button that picks face-down tile number 1, 2, 3 or 4.
            return _("Take {number}", number=slot + 1)
        case Discard(tile):
            return _("Discard {tile}", tile=FACES[tile])
        case Lead(seat_index):
            return _("{name} leads", name=names[seat_index])


def format_bidder_role(_: Translator, game: View) -> str:
    """Return the traditional term for the seat that must bid or pass, if there is one."""
    if game.phase is not Phase.BIDDING or game.variants.shouting:
        return ""
    if game.last_to_speak:
        # Translators: a nickname and its meaning; keep it short.
        return f"🚨 {_('The cop: last to speak')}"
    bidding_events = [e for e in game.events_of(game.round) if e.kind in (Kind.BID, Kind.PASSED)]
    # Translators: a nickname and its meaning; keep it short.
    return f"🔫 {_('Under the gun: second to speak')}" if len(bidding_events) == 1 else ""


def format_instruction(_: Translator, game: View) -> str:
    """Say what the awaited seats must do. It depends on public information only."""
    mover = game.seats[game.to_move[0]]
    match game.phase:
        case Phase.PLACING if not mover.placed:
            return _("Lay a tile face down.")
        case Phase.PLACING if mover.placed == mover.tiles + mover.borrowed:
            return _("No tiles in hand: bid how many flowers you can flip.")
        case Phase.PLACING:
            return _("Add a tile, or bid how many flowers you can flip.")
        case Phase.BIDDING if game.variants.shouting:
            return _("Shout more than {bid}. Silence is a pass.", bid=game.bid)
        case Phase.BIDDING:
            return _("Bid more than {bid}, or pass. The top bidder must flip.", bid=game.bid)
        case Phase.REVEALING if mover.face_down:
            return _("Own tiles are flipped first…")
        case Phase.REVEALING:
            count = game.bid - game.flipped
            return _.ngettext("Flip a stack: {count} to go.", "Flip a stack: {count} to go.", count)
        case Phase.PENALTY if game.skull_owner == game.bidder:
            return _("Choose a tile to lose for good.")
        case Phase.PENALTY:
            return _("Take one of the challenger's tiles, blind.")
        case _:
            return _("Choose who leads the next round.")


def format_seat_status(_: Translator, seat: SeatView, phase: Phase) -> str:
    if not seat.tiles:
        # Translators: after the name of an eliminated player; keep it short.
        return _("out: no tiles left")
    if phase is Phase.BIDDING and seat.passed:
        return _("passed")
    if seat.bid:
        # Translators: a player's standing bid, after their name; keep it short.
        return _("bid {count}", count=seat.bid)
    # Translators: a nickname for a player who is down to one tile, and its meaning; keep it short.
    return _("stoned: last tile") if seat.tiles == 1 else ""


def format_own_stack(_: Translator, stack: Sequence[Tile]) -> str:
    """`stack` is bottom first, and not empty."""
    if len(stack) == 1:
        return _("Your stack: {tiles}", tiles=format_tiles(stack))
    lower, top = format_tiles(stack[:-1]), format_tiles(stack[-1:])
    return _("Your stack: {tiles} with {top} on top", tiles=lower, top=top)


def format_lost_tile(_: Translator, game: View) -> str:
    """Tell the viewer which tile they lost, from then until the next bidding."""
    is_round_over = game.phase in (Phase.ROUND_END, Phase.GAME_OVER)
    if not game.last_lost or not (is_round_over or game.phase is Phase.PLACING):
        return ""
    if _find_loser(game.log[-1 if is_round_over else -2]) != game.seat:
        return ""
    return _("You lost a {tile}. Only you know that.", tile=FACES[game.last_lost])


@lru_cache(maxsize=4096)
def _find_loser(round_log: bytes) -> int | None:
    """Return the seat that lost a tile. Every view of the next round asks again."""
    return next((e.seat for e in unpack_events(round_log) if e.kind is Kind.LOST_TILE), None)
