"""Scripted games, played directly on a table, and their results."""

import copy
from contextlib import suppress

from fsm import Bid, Discard, Flip, Game, IllegalMove, Lead, Pass, Phase, Place, Take, Tile
from skullbot.table import play
from skullbot.table.notation import decode_move_log, encode_log_entry
from skullbot.table.values import ChatAddress, TableKind
from tests.support.tables import create_started_table

JANUARY, FEBRUARY, MARCH = 1_799_000_000, 1_801_700_000, 1_804_200_000  # of 2027
OTHER_FACES = {Tile.FLOWER: Tile.SKULL, Tile.SKULL: Tile.FLOWER}


def play_round(table, bids, skulls=(), flips=(), discard=Tile.FLOWER):
    """Play one round in which each seat places one tile, a skull if it is in `skulls`.

    `bids` has the bid of each seat that does not pass. The leader opens with 1 by default.
    `flips` lists the other seats whose tiles the challenger flips.
    """
    game, now, bids, flips = table.game, table.last_activity_at, dict(bids), list(flips)
    round_number = game.round
    while game.round == round_number and not table.ending:
        seat_index = game.to_move[0]
        match game.phase:
            case _ if table.forced_move:
                move = table.forced_move
            case Phase.PLACING if not game.players[seat_index].stack:
                hand = game.players[seat_index].hand
                tile = Tile.SKULL if seat_index in skulls else Tile.FLOWER
                move = Place(tile if tile in hand else hand[0])
            case Phase.PLACING:
                move = Bid(bids.pop(seat_index, 1))
            case Phase.BIDDING:
                move = Bid(bids.pop(seat_index)) if seat_index in bids else Pass()
            case Phase.REVEALING:
                move = Flip(flips.pop(0))
            case Phase.PENALTY:
                move = Discard(discard) if seat_index == game.bidder else Take(0)
                move = (
                    move
                    if move in game.legal_moves(seat_index)
                    else game.legal_moves(seat_index)[0]
                )
            case _:
                move = Lead(game.clockwise(0)[0])
        play.apply_move(table, seat_index, move, now)


def create_finished_table(now=JANUARY, user_ids=(1, 2, 3), kind=TableKind.GROUP, chat_id=-1):
    """Ann bluffs and catches Bo, and then Cy wins. The finishing order is Cy, Ann, Bo."""
    table = create_started_table(now=now)
    table.kind, table.chat = kind, ChatAddress(chat_id) if kind is TableKind.GROUP else None
    for seat, user_id in zip(table.seats, user_ids, strict=True):
        seat.user_id = user_id
    play_round(table, {1: 2}, skulls=[0], flips=[0])
    play_round(table, {2: 2}, flips=[0])
    play_round(table, {2: 1})
    return table


def play_to_end(table, choose_move):
    """`choose_move` takes a seat's view."""
    while not table.ending:
        seat_index = table.game.to_move[0]
        move = choose_move(table.game.view(seat_index))
        play.apply_move(table, seat_index, move, table.last_activity_at)
    return table


def replay_moves(original, moves):
    game = Game.new(len(original.players), seed=original.seed, variants=original.variants)
    for seat_index, move in moves:
        game.play(seat_index, move)
    return game


def change_unrevealed_tiles(table, viewer_index):
    """Return a copy of `table` with the same public events, but other secret moves by others."""
    changed, moves = copy.deepcopy(table), list(decode_move_log(table.move_log))
    for index, (seat_index, move) in enumerate(moves):
        if (
            seat_index != viewer_index
            and type(move) in (Place, Discard)
            and move.tile in OTHER_FACES
        ):
            moves[index] = seat_index, type(move)(OTHER_FACES[move.tile])
            with suppress(IllegalMove):
                if (game := replay_moves(table.game, moves)).log == table.game.log:
                    changed.game = game
                    continue
            moves[index] = seat_index, move
    changed.move_log = b"".join([encode_log_entry(*entry) for entry in moves])
    return changed


async def store_table(store, table):
    await store.tables.commit(copy.replace(table, version=1), set(), table.last_activity_at, "")


async def record_game(store, table):
    """Store `table`, record its results and delete it. Return it with its seats' results."""
    await store_table(store, table)
    assert await store.results.record_results(table)
    table = await store.updater.load_table(table.id)
    await store.tables.delete(table)
    return table
