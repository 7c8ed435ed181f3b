import copy
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import msgpack

from fsm import Bid, Discard, Flip, Game, IllegalMove, Kind, Lead, Pass, Phase, Place, Take, Tile
from tests.rules.games import EVERY_VARIANT, choose_random_move, iterate_states

ALL_MOVES = [
    Pass(),
    *(move_type(tile) for move_type in (Place, Discard) for tile in Tile),
    *(move_type(number) for move_type in (Flip, Take, Lead) for number in range(-1, 14)),
    *(Bid(count) for count in range(-1, 50)),
]

parametrize_variants = pytest.mark.parametrize("variants", EVERY_VARIANT, ids=repr)
given_game_parameters = given(players=st.integers(3, 12), seed=st.integers(0, 10**6))


def limit_examples(count):
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


@parametrize_variants
@limit_examples(12)
@given_game_parameters
def test_tiles_are_conserved_and_every_game_has_a_winner(variants, players, seed):
    previously_owned = [Counter({Tile.FLOWER: 3, Tile.SKULL: 1})] * players
    for game in iterate_states(players, variants, seed):
        owned = [Counter(player.owned) for player in game.players]
        losses = Counter(event.seat for event in game.view().events if event.kind is Kind.LOST_TILE)
        assert [tiles.total() for tiles in owned] == [4 - losses[seat] for seat in range(players)]
        assert all(
            current <= previous for current, previous in zip(owned, previously_owned, strict=True)
        )
        previously_owned = owned
    assert game.phase is Phase.GAME_OVER
    assert game.players[game.winner].wins == 2 or game.clockwise(0) == [game.winner]


@parametrize_variants
@limit_examples(3)
@given_game_parameters
def test_play_accepts_only_legal_moves_and_rejection_preserves_state(variants, players, seed):
    rng = Random(seed)
    for game in iterate_states(players, variants, seed):
        stored = msgpack.encode(game)
        for seat in {*game.to_move[:1], rng.randrange(-1, players + 1)}:
            legal_moves = game.legal_moves(seat)
            assert bool(legal_moves) == (seat in game.to_move)
            for move in legal_moves:
                msgpack.decode(stored, type=Game).play(seat, move)
            accepted = [
                move
                for move in ALL_MOVES
                if move not in legal_moves and is_accepted(game, seat, move)
            ]
            assert accepted == []
        assert msgpack.encode(game) == stored


def is_accepted(game, seat, move):
    try:
        game.play(seat, move)
    except IllegalMove:
        return False
    return True


@parametrize_variants
@limit_examples(4)
@given_game_parameters
def test_decoded_and_copied_games_match_original_after_each_move(variants, players, seed):
    game, rng = Game.new(players, seed=seed, variants=variants), Random(seed)
    copied = copy.deepcopy(game)
    while game.to_move:
        stored = msgpack.decode(msgpack.encode(game), type=Game)
        seat, move = choose_random_move(game, rng)
        for instance in (game, stored, copied):
            instance.play(seat, move)
        assert game == stored == copied
