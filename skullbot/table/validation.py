"""Consistency checks of a stored table, beyond the types that decoding checks."""

from collections.abc import Iterable
from math import isfinite

from fsm import FULL_HAND, MAX_PLAYERS, MIN_PLAYERS, WINS_NEEDED, Game, Phase, Tile
from fsm.events import unpack_events
from skullbot.table.model import Table
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.timers import TurnTimer
from skullbot.table.values import Ending

_PHASES_WITH_BIDDER = (Phase.BIDDING, Phase.REVEALING, Phase.PENALTY)


def is_consistent(table: Table, timers: Iterable[TurnTimer]) -> bool:
    """Check counts and indexes. This runs on every load, so it is cheap."""
    seat_count, user_ids = len(table.seats), table.user_ids
    if seat_count > MAX_PLAYERS or len(set(user_ids)) != len(user_ids):
        return False
    # The sum is finite only if each term is.
    time_sum = table.last_activity_at + table.turn_seconds
    for seat in table.seats:
        time_sum += seat.turn_started_at
    for timer in timers:
        time_sum += timer.started_at
        if not 0 <= timer.seat_index < seat_count:
            return False
    if not isfinite(time_sum) or table.turn_seconds < 0:
        return False
    if table.game is None:
        return table.ending is not Ending.WON
    if table.game.winner is None and table.ending is Ending.WON:
        return False
    if table.game.winner is not None and table.ending is None:
        return False
    return len(table.game.players) == seat_count and _is_game_consistent(table.game)


def is_playable(table: Table) -> bool:
    """Build every view, and list the moves. This is slow, so it runs only after an exception."""
    game = table.game
    try:
        snapshot = TableSnapshot(table)
        for seat_index in (None, *range(len(table.seats))):
            snapshot.create_view(seat_index)
        if game is None:
            return True
        events = [*unpack_events(packed) for packed in game.log]
        has_valid_events = all(event.seat < len(table.seats) for event in events)
        return has_valid_events and all(map(game.legal_moves, game.to_move))
    except Exception:
        return False


def _is_game_consistent(game: Game) -> bool:
    player_count, is_over = len(game.players), game.phase is Phase.GAME_OVER
    if player_count < MIN_PLAYERS or not game.log:
        return False
    if is_over != (game.winner is not None) or is_over == bool(game.to_move):
        return False
    for index in (game.leader, game.bidder, game.skull_owner, game.winner, *game.to_move):
        if index is not None and not 0 <= index < player_count:
            return False
    placed_count = 0
    for player in game.players:
        tiles, stack_size = player.hand + player.stack, len(player.stack)
        placed_count += stack_size
        if not (
            len(tiles) - player.borrowed <= len(FULL_HAND)
            and tiles.count(Tile.SKULL) <= 1
            and 0 <= player.flipped <= stack_size
            and 0 <= player.wins <= WINS_NEEDED
        ):
            return False
    if game.phase in _PHASES_WITH_BIDDER:
        return game.bidder is not None and 0 < game.bid <= placed_count
    return True
