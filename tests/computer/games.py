"""Seeded games between computer players, and constructed positions."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import product
from random import Random

from fsm import Bid, Flip, Game, Lead, Move, Pass, Place, Tile, Variants
from skullbot.computer import choose

FLOWER, SKULL = Tile.FLOWER, Tile.SKULL
EVERY_VARIANT = [Variants(*flags) for flags in product((False, True), repeat=3)]


def iterate_turns(game: Game, levels: Sequence[str], seed: int = 0) -> Iterator[tuple[int, Move]]:
    """Yield each seat and its move, before the move is played. The level "random" is uniform."""
    rng = Random(seed)
    while game.to_move:
        view = game.view(seat := rng.choice(game.to_move))
        level = levels[seat]
        move = rng.choice(view.legal_moves) if level == "random" else choose(view, level, rng)
        yield seat, move
        game.play(seat, move)


def iterate_game_turns(level: str, game_count: int) -> Iterator[tuple[Game, int, Move]]:
    """Yield the turns of games with 3 to 5 seats, which cycle through the variants."""
    for seed in range(game_count):
        seat_count = 3 + seed % 3
        game = Game.new(seat_count, seed=seed, variants=EVERY_VARIANT[seed % len(EVERY_VARIANT)])
        for seat, move in iterate_turns(game, [level] * seat_count, seed):
            yield game, seat, move


def play_round(game: Game, tiles: Sequence[Tile], *moves: Move) -> Game:
    """Place each seat's entry of tiles, and then play moves for whichever seat is to move."""
    for seat, tile in enumerate(tiles):
        game.play(seat, Place(tile))
    for move in moves:
        game.play(game.to_move[0], move)
    return game


def create_match_point_game() -> Game:
    """Return a three-seat game at the start of round 2, led by seat 0, which has one win."""
    game = Game.new(3, first=0, seed=0)
    return play_round(game, [FLOWER] * 3, Bid(1), Pass(), Pass(), Flip(0), Lead(0))


def randomize_hidden_tiles(game: Game, seat: int, rng: Random) -> Game:
    """Return a copy of game, in which every tile that is hidden from seat has a random face."""
    copy = deepcopy(game)
    for player in copy.players[:seat] + copy.players[seat + 1 :]:
        for tiles, count in ((player.hand, len(player.hand)), (player.stack, player.face_down)):
            for index in range(count):
                if tiles[index] is not Tile.LOAN:
                    tiles[index] = rng.choice((FLOWER, SKULL))
    return copy
