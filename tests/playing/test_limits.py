"""With Telegram's limits enforced, and the bot's default pacing."""

import asyncio

import pytest

from skullbot.simulator import Simulator
from tests.harness import BotHarness, get_bot_messages, wait_for_message, wait_until


@pytest.fixture
async def harness(redis_server, tmp_path):
    async with Simulator() as sim:
        harness = BotHarness(sim, redis_server, tmp_path)
        await harness.start_bot(group_per_minute=20, private_per_minute=60, total_per_minute=1800)
        yield harness
        await harness.stop_bot()
        assert [call for call in sim.calls if call.status == 429] == []


async def test_rate_limited_game_loses_no_move_and_updates_board(harness):
    players = await harness.start_game(*"ABCDEF")
    other_players = await harness.add_group().open_lobby("Di")
    await asyncio.gather(*(player.tap("Flower") for player in players))
    for player, label in zip(players, ["Bid 1", "Bid 2", *["Pass"] * 4], strict=True):
        assert (await player.tap(label)).text.startswith("You")
    await players[0].tap("Pass")
    await players[1].tap("Flip C")
    await harness.wait_for_board_text("Round 2")
    assert "1/2 🌹 own tile\n2/2 🌹 from C" in harness.boards[-2].text
    assert "Di" in other_players[0].harness.board.text


async def test_command_spam_does_not_flood_group(harness):
    ann, _bo, _cy = await harness.start_game("Ann", "Bo", "Cy")
    spammers = [await harness.add_player(f"Spammer{n}") for n in range(4)]
    sends = []
    harness.group.listen(lambda change, m: change == "new" and m.from_bot and sends.append(m))
    for _ in range(10):
        for spammer in spammers:
            for command in ("/help", "/rules", "/board", "/newgame", "/endgame", "/stats", "/top"):
                spammer.say(command)
            await spammer.tap_button(harness.board, "start:0123456789ab:")
    await ann.tap("Flower")
    await harness.wait_for_board_text("Ann 🟫")
    await wait_for_message(spammers[-1].chat, "How to play")  # answered in private instead
    assert len(sends) <= 5


async def test_repeated_newgame_and_endgame_do_not_flood_group(harness):
    ann = await harness.add_player("Ann")
    for _ in range(12):
        ann.say("/newgame")
        await asyncio.sleep(0.2)  # the input rate: the worker can send between the commands
        ann.say("/endgame")
    await wait_until(lambda: get_bot_messages(harness.group))
    await harness.wait_until_idle()
    assert len(get_bot_messages(harness.group)) <= 4


async def test_settings_menu_is_sent_after_reply_limit_is_reached(harness):
    admin = await harness.add_player("Boss", admin=True)
    for command in ("/start", "/help", "/rules", "/top", "/settings"):
        admin.say(command)
    await wait_for_message(harness.group, "Defaults")
