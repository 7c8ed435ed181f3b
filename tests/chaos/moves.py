"""Compares a player's moves and their confirmations with a game's stored events."""

from collections import Counter
from typing import NamedTuple

from fsm import Bid, Discard, Flip, Kind, Lead, Pass, Place, Take, Tile
from skullbot.bot.rendering.errors import format_error
from skullbot.i18n import get_translator
from skullbot.texts.errors import ERROR_MESSAGES

REJECTION_TEXTS = {format_error(get_translator("en"), error_code) for error_code in ERROR_MESSAGES}
_TILES = {Kind.FOUND_FLOWER: Tile.FLOWER, Kind.FOUND_SKULL: Tile.SKULL}


class MoveKey(NamedTuple):
    """The part of a move that events store. It is unique within a game."""

    round_number: int
    seat: int
    description: str


def find_mismatches(table, seat, sent_moves, max_unsent_count):
    """Yield each error of `seat`. The bot may have chosen up to `max_unsent_count` of its moves."""
    stored, forced, revealed_tiles = _read_events(table.game.view())
    sent, confirmation_counts = set(), Counter()
    for sent_move in sent_moves:
        request = sent_move.request
        description = describe_move(request.move, request.stack_height)
        sent.add(move_key := MoveKey(request.round_number, seat, description))
        if sent_move.is_confirmed:
            confirmation_counts[move_key] += 1
            if move_key in revealed_tiles and revealed_tiles[move_key] is not request.move.tile:
                yield f"confirmed as one tile and flipped as another: {move_key}"
    yield from (f"confirmed but lost: {key}" for key in confirmation_counts if key not in stored)
    yield from (f"confirmed twice: {k}" for k, count in confirmation_counts.items() if count > 1)
    unsent = [key for key in stored - forced - sent if key.seat == seat]
    if len(unsent) > max_unsent_count:
        yield f"applied, but never sent: {unsent}"


def describe_move(move, height):
    match move:
        case Place():
            return f"place on {height}"
        case Flip(owner):
            return f"flip {owner} at {height}"
        case Take() | Discard():
            return "penalty"
    return repr(move)


def _read_events(view):
    """Return the keys of all moves, the keys of forced moves, and the revealed tiles by key."""
    stored, forced, revealed_tiles = set(), set(), {}

    def record_move(round_number, seat, move, height=0, has_choice=True):
        stored.add(move_key := MoveKey(round_number, seat, describe_move(move, height)))
        if not has_choice:
            forced.add(move_key)

    leader_chooser = None
    for round_number in range(1, view.round + 1):
        stacks, skull_owner = Counter(), None
        for kind, seat, value in view.events_of(round_number):
            if kind is Kind.LEADS and leader_chooser is not None:
                record_move(round_number - 1, leader_chooser, Lead(seat))
                leader_chooser = None
            elif kind is Kind.PLACED:
                record_move(round_number, seat, Place(Tile.FLOWER), stacks[seat])
                stacks[seat] += 1
            elif kind in (Kind.BID, Kind.PASSED):
                record_move(round_number, seat, Bid(value) if kind is Kind.BID else Pass())
            elif kind in _TILES:
                record_move(
                    round_number,
                    seat,
                    Flip(value),
                    stacks[value],
                    value != seat and len(+stacks) > 1,
                )
                stacks[value] -= 1
                skull_owner = value
                placing = describe_move(Place(_TILES[kind]), stacks[value])
                revealed_tiles[MoveKey(round_number, value, placing)] = _TILES[kind]
            elif kind is Kind.LOST_TILE:
                record_move(round_number, skull_owner, Take(0), has_choice=value > 0)
                leader_chooser = seat if skull_owner == seat and not value else None
    return stored, forced, revealed_tiles
