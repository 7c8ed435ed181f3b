from fsm import Bid, Flip, Game, Lead, Pass, Place, Take
from skullbot.computer.history import Rate, get_histories
from skullbot.computer.moves import count_known_flowers
from tests.computer.games import FLOWER, SKULL, iterate_game_turns, play_round


def test_finished_round_updates_each_seat_history():
    game = Game.new(3, first=0, seed=0)
    play_round(
        game, [FLOWER, SKULL, FLOWER], Bid(2), Pass(), Pass(), Flip(0), Flip(1), Take(0), Lead(0)
    )
    ann, bo, cy = get_histories(game.view())
    assert (ann.jumps, ann.failures, ann.bluffs) == (Rate(1, 1), Rate(1, 1), Rate(0, 1))
    assert (ann.tiles, ann.skull_probability) == (3, 0.75)
    assert (bo.raises, bo.skull_without_bid, bo.skull_first) == (Rate(0, 1), Rate(1, 1), Rate(1, 1))
    assert (bo.skull_streak, cy.skull_without_bid) == (1, Rate(0, 0))


def test_deductions_match_hidden_tiles():
    certainties, known_flower_count = set(), 0
    for game, _, move in iterate_game_turns("easy", game_count=120):
        if isinstance(move, Place):
            for history, player in zip(get_histories(game.view()), game.players, strict=True):
                assert (history.tiles, history.wins) == (player.tiles, player.wins)
                if player.tiles and history.skull_probability in (0, 1):
                    assert history.skull_probability == (SKULL in player.owned)
                    certainties.add(history.skull_probability)
        elif isinstance(move, Flip) and count_known_flowers(game.view(), move.owner):
            assert game.players[move.owner].top is not SKULL
            known_flower_count += 1
    assert certainties == {0, 1} and known_flower_count
