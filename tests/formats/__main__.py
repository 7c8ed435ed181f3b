"""python -m tests.formats: makes the fixture for the current format."""

import asyncio
import sys
from tempfile import TemporaryDirectory

from skullbot.simulator import Simulator
from skullbot.store.codec import FORMAT
from skullbot.table.options import OptionChoice
from tests.formats import fixture
from tests.harness import BotHarness, wait_for_message, wait_until
from tests.servers import RedisServer
from tests.support.store import Store


async def play_fixture_games(harness):
    """Create the state that test_formats.py expects of every fixture."""
    ann, bo, cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await harness.play_until_game_over(players)
    await harness.wait_until_idle()
    await harness.start_game(*players, computers=1)
    await harness.place_tiles(players, "Flower", "Skull", "Flower")
    await ann.make_move("Bid 2")
    await bo.make_move("Pass")
    await wait_until(lambda: cy.panel.button("Pass"))

    other_group = harness.add_group("The Anchor")
    store = Store(harness.redis.url, harness.sim.bot["id"])
    await store.profiles.set_default_option(other_group.group.id, OptionChoice("level", "hard"))
    await store.connection.close()
    await other_group.open_lobby("Dee", "Eve")
    hans = await other_group.add_player("Hans")
    hans.say("/language de", hans.chat)
    gus = await harness.add_group("The Bell").add_player("Gus")
    gus.say("/tournament 1d")
    gus.say("/newgame", gus.chat)
    await wait_for_message(gus.chat, "start=join_")
    await harness.wait_until_idle()


async def create_fixture(path, directory):
    with RedisServer(directory) as redis:
        async with Simulator(limits=None) as sim:
            harness = BotHarness(sim, redis, directory)
            await harness.start_bot()
            await play_fixture_games(harness)
            await harness.stop_bot()
            fixture.save_fixture(path, sim, redis.client)


if __name__ == "__main__":
    path = fixture.get_fixture_path(FORMAT)
    if path.exists():
        sys.exit(f"{path.name} exists. A released format's fixture never changes: raise FORMAT.")
    with TemporaryDirectory() as directory:
        asyncio.run(create_fixture(path, directory))
    print(f"wrote {path}")
