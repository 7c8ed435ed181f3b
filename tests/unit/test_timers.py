"""Deadlines and automatic steps. The time is a value, so nothing sleeps."""

from random import Random

import pytest

from fsm import Bid, Flip, Game, Pass, Phase
from skullbot import computer
from skullbot.table import play
from skullbot.table.automatic import StepKind, apply_step, get_next_step
from skullbot.table.errors import RejectedError
from skullbot.table.notation import decode_move_log
from skullbot.table.timers import TurnTimer
from skullbot.table.values import Frontend
from tests.support.tables import NO_OUTAGES, create_started_table, place_first_tiles, play_moves

THINK_SECONDS = 2


def get_step(table, timers=(), outage_ends=NO_OUTAGES):
    return get_next_step(table, list(timers), outage_ends, THINK_SECONDS)


def run_step(table, timers=()):
    step = get_step(table, timers)
    apply_step(table, step, computer.choose, Random(0), step.due_at, is_staged=True)
    return step


def create_timer(table, seat_index, started_at, frontend=Frontend.CHAT):
    return TurnTimer(seat_index, table.seats[seat_index].turn_id, started_at, frontend)


def test_turn_timeout_counts_from_timer_start():
    table = create_started_table(turn_seconds=90)
    assert get_step(table).kind is StepKind.EXPIRY
    assert get_step(table, [create_timer(table, 2, 300)])[:3] == (390, StepKind.TIMEOUT, 2)


def test_timer_of_earlier_turn_is_ignored():
    table = create_started_table()
    timer = create_timer(table, 0, 0)
    place_first_tiles(table)
    assert get_step(table, [timer]).kind is StepKind.EXPIRY


@pytest.mark.parametrize(
    ("turn_seconds", "outage_ended_at", "expected_deadline"),
    [(90, -1, 90), (90, 50, 140), (90, 5000, 5090), (86400, 5000, 86400), (86400, 86000, 172400)],
)
def test_outage_restarts_timer_unless_ten_minutes_remain(
    turn_seconds, outage_ended_at, expected_deadline
):
    table = create_started_table(turn_seconds=turn_seconds)
    outage_ends = NO_OUTAGES | {Frontend.CHAT: outage_ended_at}
    assert get_step(table, [create_timer(table, 0, 0)], outage_ends).due_at == expected_deadline


def test_outage_of_other_frontend_does_not_restart_timer():
    table = create_started_table(turn_seconds=90)
    outage_ends = NO_OUTAGES | {Frontend.CHAT: 50}
    assert get_step(table, [create_timer(table, 0, 0, Frontend.APP)], outage_ends).due_at == 90


def test_shouting_timeout_is_a_pass_and_does_not_count_towards_absence():
    table = create_started_table(turn_seconds=90, shouting=True)
    place_first_tiles(table)
    play_moves(table, (0, Bid(1)))
    assert run_step(table, [create_timer(table, 2, 100)]).due_at == 110
    assert table.game.players[2].passed and table.seats[2].timeout_count == 0


def test_reveal_is_staged_and_result_is_held():
    table = create_started_table()
    place_first_tiles(table)
    play_moves(table, (0, Bid(2)), (1, Pass()), (2, Pass()), now=10, is_staged=True)
    assert run_step(table).due_at == 11.5 and table.game.players[0].flipped == 1

    play_moves(table, (0, Flip(2)), now=20, is_staged=True)
    assert table.game.players[2].flipped == 0
    with pytest.raises(RejectedError):
        play_moves(table, (0, Flip(1)), now=20.25, is_staged=True)
    assert run_step(table).due_at == 20.8 and table.game.phase is Phase.ROUND_END
    assert table.awaited_seat_indexes == []
    assert run_step(table).due_at == 23.8 and table.game.round == 2


def test_auto_pass_acts_after_a_delay_and_ends_with_the_bidding():
    table = create_started_table(player_count=4)
    place_first_tiles(table)
    play_moves(table, (0, Bid(1)))
    play.toggle_auto_pass(table, 2, round_number=1, now=0)
    table.seats[2].timeout_count = 1
    play_moves(table, (1, Pass()), now=10)
    step = run_step(table)
    assert table.seats[2].timeout_count == 0
    assert step.kind is StepKind.AUTO_PASS and 11 < step.due_at < 13
    play_moves(table, (3, Pass()), (0, Flip(0)))
    place_first_tiles(table)
    play_moves(table, (0, Bid(1)), (1, Pass()))
    assert get_step(table).kind is StepKind.EXPIRY


def test_move_log_and_seed_reproduce_the_game():
    table, rng = create_started_table(player_count=5, last_chance=True), Random(3)
    while not table.ending:
        seat_index = table.game.to_move[-1]
        play.apply_move(table, seat_index, rng.choice(table.game.legal_moves(seat_index)), 0)
    replay = Game.new(5, seed=table.game.seed, variants=table.game.variants)
    for seat_index, move in decode_move_log(table.move_log):
        replay.play(seat_index, move)
    assert replay == table.game
