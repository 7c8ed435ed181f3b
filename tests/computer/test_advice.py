from fsm import Bid, Discard, Flip, Game, Lead, Pass, Place, Take, Variants
from skullbot.computer import Advice, Motive, advise, advise_against
from tests.computer.games import (
    FLOWER,
    SKULL,
    create_match_point_game,
    iterate_turns,
    play_round,
)

MOTIVES_WITH_CHANCE = {Motive.GOOD_ODDS, Motive.BLOCK, Motive.TOO_RISKY, Motive.SAFEST_STACK}


def is_motive_true(advice, view):
    move, why, chance = advice
    match why, move:
        case Motive.FORCED, _:
            return view.legal_moves == (move,)
        case Motive.ANY_WILL_DO, Take() | Lead():
            return True
        case (Motive.LAY_TRAP, Place(tile)) | (Motive.FLOWERS_WIN, Discard(tile)):
            return tile is SKULL
        case Motive.FLOWERS_WIN, Place(tile):
            return tile is not SKULL
        case Motive.KEEP_SKULL, Discard(tile):
            return tile is FLOWER and SKULL in view.owned
        case Motive.OWN_FLOWERS, Bid(count):
            return count <= len(view.stack) and SKULL not in view.stack[-count:]
        case Motive.GOOD_ODDS, Bid(count):
            return count > len(view.stack) and SKULL not in view.stack and chance >= 0.3
        case Motive.BLUFF, Bid(count):
            return SKULL in view.stack[-count:] and count < view.laid
        case Motive.BLOCK, Bid():
            return view.seats[view.bidder].wins == 1 and chance < 0.6
        case Motive.OWN_SKULL, Pass():
            return SKULL in view.stack[-view.bid - 1 :]
        case Motive.TOO_RISKY, Pass():
            return SKULL not in view.stack and chance < 0.6
        case Motive.SAFEST_STACK, Flip(owner):
            return owner != view.seat
    return False


def test_advice_is_legal_and_motive_is_true():
    motives = set()
    for seed in range(8):
        game = Game.new(4, seed=seed)
        for seat, _ in iterate_turns(game, ["hard", "random", "easy", "easy"], seed):
            view = game.view(seat)
            advice = advise_against(view, "hard")
            assert advice.move in view.legal_moves
            assert is_motive_true(advice, view), advice
            assert (advice.chance is not None) == (advice.why in MOTIVES_WITH_CHANCE)
            assert 0 <= (advice.chance or 0) <= 1
            motives.add(advice.why)
    assert motives == set(Motive)


def test_chance_is_omitted_unless_calibrated():
    def create_flip_view(seat_count, variants=None):
        game = Game.new(seat_count, first=0, variants=variants)
        return play_round(game, [FLOWER] * seat_count, Bid(seat_count), Flip(0)).view(0)

    assert 0 < advise_against(create_flip_view(6), "easy").chance < 1
    assert advise_against(create_flip_view(3), "hard").chance is None
    assert advise(create_flip_view(6)).chance is None
    assert advise_against(create_flip_view(7), "easy").chance is None
    assert advise_against(create_flip_view(6, Variants(shouting=True)), "easy").chance is None


def test_stack_of_bidder_is_safest_against_easy():
    game = play_round(Game.new(3, first=0), [FLOWER] * 3, Bid(1), Bid(2), Pass(), Bid(3), Flip(0))
    advice = advise_against(game.view(0), "easy")
    assert (advice.move, advice.why) == (Flip(1), Motive.SAFEST_STACK)
    assert advice.chance > 0.9


def test_last_rival_sacrifices_tile_to_block_winning_bid():
    game = play_round(create_match_point_game(), [FLOWER, FLOWER, SKULL], Bid(1), Pass())
    advice = advise_against(game.view(2), "hard")
    assert isinstance(advice.move, Bid)
    assert advice == Advice(advice.move, Motive.BLOCK, 0)
