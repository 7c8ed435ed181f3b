"""Recovery after SIGKILL of the bot and of Redis."""

import asyncio

import pytest

from fsm import Tile
from tests.harness import get_move_buttons, wait_for_message, wait_until
from tests.servers import get_free_port
from tests.support.inspection import (
    get_redis_key,
    get_table_id,
    load_stored_table,
    wait_for_button,
    wait_for_health_status,
    wait_for_lease_release,
    wait_for_polls,
)


async def tap_and_crash(bot, player, label):
    """Tap `label`, then kill and restart the bot and Redis after the save, before any send."""
    harness = player.harness
    await wait_for_button(player, label)
    await wait_for_lease_release(harness)
    for method in ("sendMessage", "editMessageText"):
        harness.sim.faults.fail(method, times=None)
    await player.tap(label)
    await harness.wait_for_update_confirmation()
    bot.kill()
    harness.redis.kill()
    harness.redis.start()
    harness.sim.faults.clear()
    await bot.start()


async def test_a_round_survives_a_crash_between_saving_and_sending_in_every_phase(
    harness_without_bot,
):
    harness = harness_without_bot
    bot = await harness.create_bot_process().start()
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")

    await harness.place_tiles([ann, bo], "Flower", "Skull")
    await tap_and_crash(bot, cy, "Flower")
    await tap_and_crash(bot, ann, "Bid 2")
    await bo.make_move("Pass")
    await tap_and_crash(bot, cy, "Pass")
    await tap_and_crash(bot, ann, "Flip Bo")
    await tap_and_crash(bot, bo, "Take 1")

    for player in (ann, bo, cy):
        await wait_for_button(player, "Flower")
    view = load_stored_table(harness).game.view()
    assert (view.round, [seat.tiles for seat in view.seats]) == (2, [3, 4, 4])


@pytest.mark.parametrize(
    ("hand", "pending_label"),
    [([Tile.FLOWER, Tile.SKULL], "Discard 🌹"), ([Tile.SKULL], "Cy leads")],
)
async def test_pending_choice_after_own_skull_survives_crash(
    harness_without_bot, hand, pending_label
):
    harness = harness_without_bot
    bot = await harness.create_bot_process().start()
    ann, _, cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.modify_table(lambda table: setattr(table.game.players[0], "hand", hand))
    await harness.place_tiles(players, "Skull", "Flower", "Flower")

    await tap_and_crash(bot, ann, "Bid 3")
    await ann.tap(pending_label)

    await wait_for_message(cy.chat, "Round 2")
    assert load_stored_table(harness).game.view().seats[0].tiles == len(hand) - 1


async def test_in_flight_prompt_is_resent_after_restart(harness_without_bot):
    harness = harness_without_bot
    bot = await harness.create_bot_process().start()
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles([ann, bo], "Flower", "Flower")
    stall_rule = harness.sim.faults.stall(chat=ann.chat, seconds=600)
    await cy.tap("Flower")
    await wait_until(lambda: not stall_rule.left)

    bot.kill()
    await bot.start()

    assert "3" in (await ann.tap("Bid 3")).text


async def test_restart_adopts_embedded_server_and_old_buttons_work(harness_without_bot):
    harness = harness_without_bot
    bot = await harness.create_bot_process(redis_url=None).start()
    pid_file = harness.directory / "data" / "redis.pid"
    server_pid = pid_file.read_text()
    ann, *_ = await harness.open_lobby("Ann", "Bo", "Cy")
    await ann.tap_board("Start")
    old_button = await wait_for_button(ann, "Skull")

    bot.kill()
    tap = asyncio.create_task(ann.tap_button(*old_button))
    await bot.start()

    assert "💀" in (await tap).text
    assert pid_file.read_text() == server_pid
    assert await bot.stop() == 0
    assert not pid_file.exists()


async def test_one_hour_of_downtime_causes_no_turn_timeout(harness):
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles([ann, bo, cy], "Flower", "Flower", "Flower")
    await wait_for_button(ann, "Bid 1")
    await wait_for_lease_release(harness)
    await harness.stop_bot()

    redis = harness.redis.client
    harness.clock.advance(3600)
    await harness.start_bot()
    schedule_key, table_id = get_redis_key(harness, "agenda"), get_table_id(harness)
    await wait_until(lambda: redis.zscore(schedule_key, table_id) > harness.clock.get_time())
    await wait_for_lease_release(harness)

    assert load_stored_table(harness).game.to_move == (0,)
    await ann.make_move("Bid 1")
    await wait_for_button(bo, "Pass")


async def test_system_suspend_during_processing_causes_no_turn_timeout(harness):
    ann, bo, _ = await harness.start_game("Ann", "Bo", "Cy")
    await wait_for_button(bo, "Flower")
    await wait_for_lease_release(harness)
    stall_rule = harness.sim.faults.stall(chat=ann.chat, seconds=600)
    await ann.tap("Flower")
    await wait_until(lambda: not stall_rule.left)

    harness.clock.advance(3600)
    await bo.tap("Flower")
    await harness.wait_until_idle()

    assert load_stored_table(harness).game.to_move == (2,)


async def test_panel_deleted_by_crashed_worker_is_resent_off_turn(harness):
    ann, bo, _ = await harness.start_game("Ann", "Bo", "Cy")
    await bo.make_move("Flower")
    await wait_for_lease_release(harness)
    before = len(bo.chat.messages)

    bo.panel.delete()
    ann.say("/endgame")

    await wait_until(lambda: len(bo.chat.messages) == before)
    assert not get_move_buttons(bo.panel)


@pytest.mark.parametrize("setting", ["maxmemory", "min-replicas-to-write"])
async def test_move_rejected_by_redis_is_confirmed_only_after_save(harness, setting):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    await wait_for_lease_release(harness)
    button = await wait_for_button(ann, "Skull")
    harness.redis.client.config_set(setting, 1)

    tap = ann.user.tap(*button)
    await wait_for_polls(harness, 3)
    assert tap.answered_at is None
    assert harness.sim.updates.pending

    harness.redis.client.config_set(setting, 0)
    await wait_until(lambda: ann.stack == "💀" and "💀" in tap.text)


async def test_move_during_redis_outage_survives_bot_crash(harness_without_bot):
    harness = harness_without_bot
    bot = await harness.create_bot_process().start()
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    await wait_for_lease_release(harness)
    button = await wait_for_button(ann, "Skull")
    harness.redis.kill()
    tap = ann.user.tap(*button)
    await wait_for_polls(harness, 3)

    bot.kill()
    assert tap.answered_at is None
    harness.redis.start()
    await bot.start()

    await wait_until(lambda: ann.stack == "💀" and "💀" in tap.text)


async def test_game_resumes_after_redis_restart(harness_without_bot, get_log_events):
    harness, port = harness_without_bot, get_free_port()
    await harness.start_bot(port=port)
    players = await harness.start_game("Ann", "Bo", "Cy")

    harness.redis.kill()
    assert "Redis" in await wait_for_health_status(port, 503)
    game = asyncio.create_task(harness.play_until_game_over(players))
    await wait_for_polls(harness, 3)
    harness.redis.start()

    assert "🏆" in (await game).text
    assert await wait_for_health_status(port, 200) == "ok\n"
    (error_event,) = get_log_events("error")
    assert "Redis is unavailable" in error_event
