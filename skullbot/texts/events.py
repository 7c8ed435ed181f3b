"""Sentences about the public events of a round."""

from collections.abc import Sequence

from fsm import FULL_HAND, WINS_NEEDED, Event, Flip, Kind
from skullbot.i18n import Translator
from skullbot.table.view import TableView
from skullbot.texts.symbols import WIN


def format_event(_: Translator, names: Sequence[str], event: Event, placed_count: int) -> str:
    """Describe an event of the placing or the bidding, or the start of the challenge."""
    name = names[event.seat]
    match event.kind:
        case Kind.LEADS:
            return _("{name} leads this round.", name=name)
        case Kind.BID:
            # Translators: {count} flowers out of the {laid} tiles on the table.
            return _(
                "{name} bids {count} of {laid}.", name=name, count=event.value, laid=placed_count
            )
        case Kind.PASSED:
            return _("{name} passes.", name=name)
        case Kind.CHALLENGED:
            return _.ngettext(
                "{name} must flip {count} flower.",
                "{name} must flip {count} flowers.",
                event.value,
                name=name,
            )
        case _:
            return _("{name} adds a tile.", name=name)


def format_next_flip(_: Translator, names: Sequence[str], view: TableView) -> str:
    """Say whose tile is about to be flipped, if that is decided."""
    if type(view.forced_move) is not Flip:
        return ""
    challenger, owner = view.game.to_move[0], view.forced_move.owner
    if owner == challenger:
        return _("{name} reaches for their own tile…", name=names[challenger])
    return _("{name} reaches for {owner}'s tile…", name=names[challenger], owner=names[owner])


def format_outcome(
    _: Translator, names: Sequence[str], view: TableView, round_number: int
) -> list[str]:
    """Return a headline for the challenge's result, then its consequences. Empty until then."""
    lines = []
    for kind, seat_index, value in view.game.events_of(round_number):
        name = names[seat_index]
        match kind:
            case Kind.FOUND_SKULL:
                if is_own := value == seat_index:
                    lines.append(f"💥 {_('{name} hits their own skull!', name=name)}")
                else:
                    hit = _("{name} hits {owner}'s skull!", name=name, owner=names[value])
                    lines.append(f"💥 {hit}")
                if view.options.ring_of_fire:
                    lines.append(f"🔥 {_format_glass(_, view, round_number, names[value], is_own)}")
            case Kind.MET_BID:
                lines.append(f"{WIN} {_('{name} makes it!', name=name)}")
                if value == WINS_NEEDED - 1:
                    lines.append(_("One more star wins the game."))
            case Kind.LOST_TILE:
                lines.append(_format_tile_loss(_, name, value))
                if view.options.shots:
                    count = len(FULL_HAND) - value
                    shot = _("{name} takes a shot. Tally: {count}.", name=name, count=count)
                    lines.append(f"🥃 {shot}")
            case Kind.BORROWED:
                loan = _("Last Chance: {name} borrows a flower for one round.", name=name)
                lines.append(f"🌼 {loan}")
    return lines


def format_previous_round(_: Translator, names: Sequence[str], view: TableView) -> str:
    """Say in one line how the previous round ended."""
    for kind, seat_index, value in view.game.events_of(view.game.round - 1):
        name = names[seat_index]
        if kind is Kind.MET_BID:
            return _("Last round: {name} won a ⭐.", name=name)
        if kind is Kind.LOST_TILE and value:
            return _("Last round: {name} lost a tile.", name=name)
        if kind is Kind.LOST_TILE:
            return _("Last round: {name} went out.", name=name)
    return ""


def format_shot_tally(_: Translator, names: Sequence[str], view: TableView) -> str:
    if not view.options.shots:
        return ""
    counts = [len(FULL_HAND) - seat.tiles for seat in view.game.seats]
    tally = ", ".join([f"{name} {n}" for name, n in zip(names, counts, strict=True) if n])
    return _("Shots: {tally}", tally=tally) if tally else ""


def _format_tile_loss(_: Translator, name: str, tile_count: int) -> str:
    if not tile_count:
        return _("{name} loses the last tile and is out.", name=name)
    return _.ngettext(
        "{name} loses a tile: {count} left.",
        "{name} loses a tile: {count} left.",
        tile_count,
        name=name,
    )


def _format_glass(
    _: Translator, view: TableView, round_number: int, owner: str, is_own_skull: bool
) -> str:
    """The Ring of fire variant."""
    pour_count = 0
    for earlier_round in range(1, round_number):
        for kind, seat_index, value in view.game.events_of(earlier_round):
            if kind is Kind.FOUND_SKULL:
                pour_count = 0 if value == seat_index else pour_count + 1
    if not is_own_skull:
        count = pour_count + 1
        return _("{name} adds to the glass. Pours in it: {count}.", name=owner, count=count)
    if not pour_count:
        return _("{name} is lucky: the glass is empty.", name=owner)
    return _("{name} empties the glass. Pours in it: {count}.", name=owner, count=pour_count)
