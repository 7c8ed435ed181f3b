"""The state changes that transitions make. Only the machine changes `State.phase`."""

from random import Random

from fsm.events import Kind
from fsm.guards import get_challenger
from fsm.moves import Bid, Discard, Flip, Lead, Move, Pass, Place, Take
from fsm.state import State, Tile


def start_round(state: State, seat: int, move: Lead) -> None:
    state.leader = move.seat
    state.bid = 0
    state.bidder = state.skull_owner = None
    state.log.append(b"")
    _log_event(state, Kind.LEADS, move.seat)
    in_turn = state.variants.opening_in_turn
    state.to_move = (move.seat,) if in_turn else tuple(state.clockwise(0))


def place_tile(state: State, seat: int, move: Place) -> None:
    player = state.players[seat]
    player.hand.remove(move.tile)
    player.stack.append(move.tile)
    _log_event(state, Kind.PLACED_LOAN if move.tile is Tile.LOAN else Kind.PLACED, seat)


def await_first_tiles(state: State, seat: int, move: Place) -> None:
    state.to_move = tuple([other for other in state.to_move if other != seat]) or (state.leader,)


def await_next_seat(state: State, seat: int, move: Place) -> None:
    state.to_move = (state.clockwise(seat)[1],)


def raise_bid(state: State, seat: int, move: Bid) -> None:
    state.bid = state.players[seat].bid = move.count
    state.bidder = seat
    _log_event(state, Kind.BID, seat, move.count)


def mark_passed(state: State, seat: int, move: Pass) -> None:
    state.players[seat].passed = True
    _log_event(state, Kind.PASSED, seat)


def await_next_rival(state: State, seat: int, move: Move) -> None:
    state.to_move = (state.rivals(get_challenger(state))[0],)


def await_all_rivals(state: State, seat: int, move: Move) -> None:
    state.to_move = tuple(sorted(state.rivals(get_challenger(state))))


def start_challenge(state: State, seat: int, move: Move) -> None:
    state.to_move = (get_challenger(state),)
    _log_event(state, Kind.CHALLENGED, get_challenger(state), state.bid)


def reveal_flower(state: State, seat: int, move: Flip) -> None:
    state.players[move.owner].flipped += 1
    _log_event(state, Kind.FOUND_FLOWER, seat, move.owner)


def reveal_skull(state: State, seat: int, move: Flip) -> None:
    state.players[move.owner].flipped += 1
    state.skull_owner = move.owner
    state.to_move = (move.owner,)
    _log_event(state, Kind.FOUND_SKULL, seat, move.owner)


def award_win(state: State, seat: int, move: Flip) -> None:
    state.players[seat].wins += 1
    _log_event(state, Kind.MET_BID, seat, state.players[seat].wins)
    _return_tiles_to_hands(state)


def remove_tile(state: State, seat: int, move: Take | Discard | Flip) -> None:
    _return_tiles_to_hands(state)
    loser = get_challenger(state)
    hand = state.players[loser].hand
    match move:
        case Take(slot):
            lost_tile = Random(f"{state.seed}/{state.round}").sample(hand, len(hand))[slot]
        case Discard(tile):
            lost_tile = tile
        case Flip():  # a failed Last Chance challenge: the hand has exactly one tile
            (lost_tile,) = hand
    hand.remove(lost_tile)
    state.players[loser].last_lost = lost_tile
    _log_event(state, Kind.LOST_TILE, loser, len(hand))
    if hand:  # otherwise to_move stays the skull's owner, who plays the Lead
        state.to_move = (loser,)


def lend_flower(state: State, seat: int, move: Move) -> None:
    player = state.players[get_challenger(state)]
    player.hand.append(Tile.LOAN)
    player.borrowed = True
    _log_event(state, Kind.BORROWED, get_challenger(state))


def declare_challenger_winner(state: State, seat: int, move: Move) -> None:
    _end_game(state, seat)


def declare_survivor_winner(state: State, seat: int, move: Move) -> None:
    _end_game(state, state.clockwise(0)[0])


def _end_game(state: State, winner: int) -> None:
    state.winner = winner
    state.to_move = ()
    _log_event(state, Kind.WON_GAME, winner)


def _return_tiles_to_hands(state: State) -> None:
    """Reset the round. This precedes a tile loss, so stack sizes do not identify the lost tile."""
    for player in state.players:
        player.hand = player.owned
        player.last_stack = tuple(player.stack)
        player.stack = []
        player.flipped = player.bid = 0
        player.passed = player.borrowed = False


def _log_event(state: State, kind: Kind, seat: int, value: int = 0) -> None:
    state.log[-1] += bytes((kind, seat, value))
