"""A table whose data decodes, but is inconsistent, is quarantined with its indexes."""

from math import nan
from random import Random

import pytest

from fsm import Phase, Tile
from skullbot.bot.message_sync import MessageSynchronizer
from skullbot.store.codec import decode_table, encode
from skullbot.store.errors import CorruptTableError
from skullbot.table import play
from skullbot.table.timers import TurnTimer
from skullbot.table.validation import is_consistent, is_playable
from skullbot.table.values import Ending
from skullbot.worker import scheduler
from tests.harness import wait_for_message, wait_until
from tests.support.inspection import (
    get_redis_key,
    get_table_id,
    get_table_key,
    load_stored_table,
    wait_for_button,
    wait_for_lease_release,
)
from tests.support.tables import create_started_table

INCONSISTENCIES = {
    "missing seat": lambda table: table.seats.pop(),
    "duplicate user": lambda table: setattr(table.seats[0], "user_id", table.seats[1].user_id),
    "unknown seat to move": lambda table: setattr(table.game, "to_move", (7,)),
    "nobody to move": lambda table: setattr(table.game, "to_move", ()),
    "two skulls": lambda table: table.game.players[0].hand.__setitem__(0, Tile.SKULL),
    "flipped too many": lambda table: setattr(table.game.players[0], "flipped", 1),
    "no bidder": lambda table: setattr(table.game, "phase", Phase.REVEALING),
    "no winner": lambda table: setattr(table, "ending", Ending.WON),
    "no log": lambda table: table.game.log.clear(),
    "time is not a number": lambda table: setattr(table, "last_activity_at", nan),
}


@pytest.mark.parametrize("name", INCONSISTENCIES)
def test_inconsistent_table_does_not_load(name):
    table = create_started_table()
    INCONSISTENCIES[name](table)
    with pytest.raises(CorruptTableError):
        decode_table(encode(table))


def test_timer_of_unknown_seat_does_not_load():
    with pytest.raises(CorruptTableError):
        decode_table(encode(create_started_table()), encode([TurnTimer(3, 1, 0)]))


@pytest.mark.parametrize("seed", range(24))
def test_every_state_of_a_game_is_valid(seed):
    variants = {"shouting": seed & 1, "last_chance": seed & 2, "opening_in_turn": seed & 4}
    rng = Random(seed)
    table = create_started_table(3 + seed % 3, seed=seed, **{k: v > 0 for k, v in variants.items()})
    while not table.ending:
        seat_index = rng.choice(table.game.to_move)
        play.apply_move(table, seat_index, rng.choice(table.game.legal_moves(seat_index)), 0)
        assert is_consistent(table, []) and is_playable(table)


async def wait_for_quarantine(harness, table_id):
    await wait_until(lambda: f"damaged:{table_id}" in harness.redis.keys())
    index_kinds = ("live", "place", "chat", "seated", "agenda")
    assert not [key for key in harness.redis.keys() if key.startswith(index_kinds)]


@pytest.mark.parametrize("field", ["version", "id", "log"])
async def test_table_is_quarantined_with_its_indexes(harness, get_log_events, field):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    button = await wait_for_button(ann, "Skull")
    await wait_for_lease_release(harness)
    table, table_id = load_stored_table(harness), get_table_id(harness)
    if field == "log":
        table.game.log[0] += b"\xff"
    else:
        setattr(table, field, {"version": 999, "id": "0" * 12}[field])
    harness.redis.client.hset(get_table_key(harness), "state", encode(table))

    await ann.tap_button(*button)

    await wait_for_quarantine(harness, table_id)
    await wait_until(lambda: any("quarantined" in event for event in get_log_events("error")))


async def test_table_that_always_fails_is_quarantined(harness, monkeypatch):
    (ann,) = await harness.open_lobby("Ann")
    table_id = get_table_id(harness)
    monkeypatch.setattr(MessageSynchronizer, "synchronize", None)
    monkeypatch.setattr(scheduler, "FAULT_RETRY_SECONDS", 0.1)
    monkeypatch.setattr(scheduler, "MAX_FAULT_SECONDS", 0.2)

    ann.say("/board")

    await wait_for_quarantine(harness, table_id)


async def test_index_entry_of_another_table_does_not_block_a_chat(harness):
    (ann,) = await harness.start_game("Ann", computers=2)
    table_id = get_table_id(harness)
    await harness.play_until_game_over([ann])
    other = harness.add_group()
    harness.redis.client.sadd(get_redis_key(harness, f"place:{other.group.id}:0"), table_id)

    await other.open_lobby("Bo")

    assert (await wait_for_message(other.group, "Bo")).button("Join")
