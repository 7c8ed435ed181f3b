"""The lessons and hints of a practice game. A review gives the same reasons."""

from fsm import Kind, Phase, Tile, View
from skullbot.computer import Advice, Motive
from skullbot.i18n import N_, Translator

_REASONS = frozendict(
    {
        Motive.FORCED: N_("It is your only move."),
        Motive.ANY_WILL_DO: N_("Any choice is as good as another here."),
        Motive.LAY_TRAP: N_("Set a trap: whoever flips your skull loses a tile."),
        Motive.FLOWERS_WIN: N_(
            "You flip your own tiles first, so only flowers let you meet a bid."
        ),
        Motive.KEEP_SKULL: N_("Keep your skull: it is your only defence."),
        Motive.OWN_FLOWERS: N_("Your own flowers cover this bid, so it cannot fail."),
        Motive.GOOD_ODDS: N_("The odds of meeting this bid are worth the risk."),
        Motive.BLUFF: N_(
            "A bluff: look safe, and hope that someone outbids you and flips your skull."
        ),
        Motive.BLOCK: N_(
            "The high bidder could win the game. Outbid them even if you fail: "
            "losing a tile beats losing the game."
        ),
        Motive.OWN_SKULL: N_("Your own skull would stop you, so let someone else flip."),
        Motive.TOO_RISKY: N_("A raise is too risky, so let someone else flip."),
        Motive.SAFEST_STACK: N_("This stack looks the safest."),
    }
)
_REASONS_WITH_CHANCE = frozendict(
    {
        Motive.GOOD_ODDS: N_("The odds are worth it: about {chance} in 100 to make it."),
        Motive.TOO_RISKY: N_("A raise is too risky: about {chance} in 100 to make it."),
        Motive.SAFEST_STACK: N_("This stack looks the safest: about {chance} in 100 for a flower."),
    }
)


def format_hint_reason(_: Translator, advice: Advice) -> str:
    return format_reason(_, advice.why, advice.chance)


def format_reason(_: Translator, motive: Motive, chance: float | None) -> str:
    """`chance` is None unless it is calibrated. A chance of 0 or 1 is not displayed."""
    if chance is not None and 0 < chance < 1 and motive in _REASONS_WITH_CHANCE:
        return _(_REASONS_WITH_CHANCE[motive], chance=round(100 * chance))
    return _(_REASONS[motive])


def format_lesson(_: Translator, game: View, is_my_turn: bool) -> str:
    """Return the rule that matters in this position."""
    match game.phase:
        case Phase.PLACING if game.owned and not game.stack:
            return _format_opening_lesson(_, game)
        case Phase.PLACING if is_my_turn:
            return _("A bid says: I can flip this many tiles and find only flowers, mine first.")
        case Phase.PLACING:
            return _("In turn, each player adds a tile or opens the bidding.")
        case Phase.BIDDING if Tile.SKULL in game.stack:
            return _("The highest bidder flips their own stack first, and your skull is in yours.")
        case Phase.BIDDING:
            return _("The highest bidder has to flip. A pass is final for this round.")
        case Phase.REVEALING if is_my_turn:
            return _("Flip the top tile of any stack. A player who bid may well hold flowers.")
        case Phase.REVEALING:
            return _("All flowers earns a star. A skull stops the flipping and costs a tile.")
        case Phase.PENALTY if game.skull_owner == game.bidder:
            return _("Whoever flips their own skull chooses which tile to lose, in secret.")
        case Phase.PENALTY:
            return _("The skull's owner takes a tile blind. Only the loser learns which.")
        case _:
            return _("Whoever is knocked out by their own skull picks the next leader.")


def _format_opening_lesson(_: Translator, game: View) -> str:
    if game.round == 1:
        return _("Flowers are safe to flip. Your skull is a trap for others, and for you.")
    if any(event.kind is Kind.MET_BID for event in game.events_of(game.round - 1)):
        return _("Two stars win the game. The last challenger leads the new round.")
    return _("A lost tile is gone for good. The last player with tiles also wins.")
