"""Turn timeouts, reminders and table expiry."""

import asyncio

import pytest

from tests.harness import get_move_buttons, wait_for_message, wait_until

DAY_SECONDS = 24 * 3600


def shorten_turn_timeout(table):
    table.default_turn_seconds = 0.6


def make_idle_mutator(seconds):
    def mutate(table):
        table.last_activity_at -= seconds

    return mutate


async def simulate_long_uptime(harness):
    """Backdate the uptime: timers pause in an outage, which includes the time before startup."""
    redis, key = harness.redis.client, f"skull:{harness.sim.bot['id']}:pulse"
    await wait_until(lambda: redis.hget(key, "chat:beat"))
    redis.hset(key, "chat:outage-end", 0)
    last_beat = redis.hget(key, "chat:beat")
    await wait_until(lambda: redis.hget(key, "chat:beat") != last_beat)  # the worker has read it


async def test_deadline_is_a_date_time_entity_outside_any_sentence(harness):
    await harness.start_game("Ann", "Bo", "Cy")
    await harness.wait_until_idle()
    (time,) = [entity for entity in harness.board.entities if entity["type"] == "date_time"]
    assert time["unix_time"] - harness.board.date in range(85, 120)
    assert harness.board.text.endswith(" UTC") and "\n⏳ " in harness.board.text


@pytest.mark.parametrize("phase", ["first tile", "placing", "bidding", "flip", "take", "discard"])
async def test_idle_player_gets_reminder_then_timeout_move(harness, phase):
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    first_tiles = [
        (ann, "Skull" if phase == "discard" else "Flower"),
        (bo, "Skull"),
        (cy, "Flower"),
    ]
    moves, idle_player = {
        "first tile": (first_tiles[:2], cy),
        "placing": (first_tiles, ann),
        "bidding": ([*first_tiles, (ann, "Bid 1")], bo),
        "flip": ([*first_tiles, (ann, "Bid 3")], ann),
        "take": ([*first_tiles, (ann, "Bid 3"), (ann, "Flip Bo")], bo),
        "discard": ([*first_tiles, (ann, "Bid 3")], ann),
    }[phase]
    for player, label in moves:
        await player.make_move(label)
    await harness.wait_until_idle()
    board_texts, prompts = [], []
    harness.group.listen(lambda change, message: board_texts.append(message.text))
    idle_player.chat.listen(lambda change, m: change == "new" and prompts.append(m.text))
    prompt = idle_player.panel.text.partition("👉")[0]
    await harness.modify_table(shorten_turn_timeout)
    await wait_until(
        lambda: any(f"{idle_player.name} ran out of time" in text for text in board_texts)
    )
    assert prompts[0].startswith(prompt + "⏰ Reminder")


async def test_computer_takes_seat_after_two_timeouts_until_player_returns(harness):
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    await harness.place_tiles([bo, cy], "Flower", "Flower")
    await harness.modify_table(shorten_turn_timeout)
    await wait_for_message(ann.chat, "A computer holds your seat")
    await harness.wait_for_board_text("Ann is away")
    await harness.modify_table(lambda table: setattr(table, "default_turn_seconds", 90))
    await ann.tap("I'm back")
    await wait_until(lambda: "Ann is away" not in harness.board.text)


async def test_player_without_private_chat_is_reminded_on_board(harness):
    ann, bo, _cy = await harness.start_game(
        "Ann", "Bo", await harness.add_player("Cy", started=False)
    )
    await harness.place_tiles([ann, bo], "Flower", "Flower")
    reposts = []
    harness.group.listen(lambda change, m: change == "new" and reposts.append((m.silent, m.html)))
    await harness.modify_table(shorten_turn_timeout)
    silent, html = (await wait_until(lambda: reposts))[0]
    assert not silent and "tg://user" in html


async def test_turn_timers_pause_while_polling_fails(harness):
    await harness.start_game("Ann", "Bo", "Cy")
    harness.sim.faults.fail("getUpdates", times=None)
    (await harness.add_player("Di", started=False)).say(
        "/help"
    )  # completes the in-flight long poll
    await asyncio.sleep(3)
    await harness.modify_table(shorten_turn_timeout)
    await asyncio.sleep(2.5)
    assert "🟫 ●" not in harness.board.text
    harness.sim.faults.clear()
    await wait_until(lambda: "ran out" in harness.board.text or "away" in harness.board.text)


@pytest.mark.parametrize("cause", ["leaves", "times out"])
async def test_game_pauses_when_only_computers_remain(harness, cause):
    (ann,) = await harness.start_game("Ann", computers=3)
    ann.say("/leave") if cause == "leaves" else await harness.modify_table(shorten_turn_timeout)
    board = await harness.wait_for_board_text("Paused")
    await harness.wait_until_idle()
    assert harness.board is board and not get_move_buttons(board)
    await harness.modify_table(lambda table: setattr(table, "default_turn_seconds", 90))
    await ann.tap_board("I'm back")
    assert await harness.play_until_game_over([ann])


async def test_new_table_replaces_abandoned_table(harness):
    players = await harness.start_game("Ann", "Bo", "Cy")
    for player in players:
        player.say("/leave")
    old_game = await harness.wait_for_board_text("Paused")
    await harness.wait_until_idle()
    await harness.open_lobby("Di")
    await wait_until(lambda: "closed" in old_game.text and not old_game.buttons)

    old_lobby = await harness.wait_for_board_text("Di")
    await harness.modify_table(make_idle_mutator(11 * 60))
    await harness.open_lobby("Eve")
    await wait_until(lambda: "closed" in old_lobby.text and "Eve" in harness.board.text)


@pytest.mark.parametrize("stage", ["lobby", "paused", "finished"])
async def test_expired_table_leaves_no_redis_keys(harness, stage):
    ann = await harness.add_player("Ann")
    await simulate_long_uptime(harness)
    if stage == "lobby":
        await harness.open_lobby(ann)
    else:
        await harness.start_game(ann, computers=2)
    if stage == "paused":
        ann.say("/leave")
        await harness.wait_for_board_text("Paused")
    if stage == "finished":
        await harness.play_until_game_over([ann])
    await harness.modify_table(make_idle_mutator(DAY_SECONDS + 1))

    def get_persistent_keys():
        prefix = f"skull:{harness.sim.bot['id']}:"
        return {
            k.split(":")[0]
            for k in harness.redis.keys()
            if harness.redis.client.ttl(prefix + k) == -1
        }

    expected_keys = {"pulse", "bot-profile", "profile", "records", "books", "season"}
    await wait_until(lambda: get_persistent_keys() <= expected_keys)
    assert stage == "finished" or "closed" in harness.board.text


async def test_turn_seconds_and_think_seconds_settings_apply(harness_without_bot):
    harness = harness_without_bot
    await harness.start_bot(turn_seconds=1)
    (ann,) = await harness.open_lobby("Ann")
    await ann.tap_board("Add computer", times=2)
    await harness.start_bot(think_seconds=600)
    await ann.tap_board("Start")
    board = await harness.wait_for_board_text("Ann ran out of time")
    assert "👉 Axle, Blaze" in board.text
