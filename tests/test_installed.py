"""CI also runs this against clean installs, named by SKULLBOT_COMMAND."""

from tests.harness import wait_for_message


async def test_installed_command_runs_game_with_only_token_set(harness_without_bot):
    harness = harness_without_bot
    bot = await harness.create_bot_process(redis_url=None, log_level="DEBUG").start()
    players = await harness.start_game(
        "Ann", "Bo", computers=1, options=["Hard"], first_seat_leads=False
    )
    last_board = await harness.play_until_game_over(players)
    assert last_board.button("Rematch")

    hans = await harness.add_player("Hans", language="de")
    await wait_for_message(hans.chat, "Blumen")  # the catalogs were installed

    assert await bot.stop() == 0
    assert len(bot.output.splitlines()) == 1, "even at DEBUG, no game data may be logged"
    assert harness.sim.token not in bot.output
