import pytest

from skullbot.bot import profile
from skullbot.simulator import Simulator
from tests.harness import BotHarness
from tests.servers import RedisServer
from tests.support.store import Store


@pytest.fixture(autouse=True)
def bypass_proxy(monkeypatch):
    """A proxy in the developer's environment must not receive the calls to the simulator."""
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1,localhost")


@pytest.fixture(autouse=True)
def skip_profile(request, monkeypatch):
    """A first start publishes menus and descriptions in 16 languages, which few tests need."""

    async def publish_nothing(*_):
        pass

    if not request.node.get_closest_marker("publishes_profile"):
        monkeypatch.setattr(profile, "publish_profile", publish_nothing)


@pytest.fixture
def redis_server(tmp_path):
    with RedisServer(tmp_path, fsync="no") as server:  # the page cache survives SIGKILL
        yield server


@pytest.fixture
async def store(redis_server):
    async with Store(redis_server.url, 1) as store:
        yield store


@pytest.fixture
async def harness_without_bot(redis_server, tmp_path):
    """A harness with the simulator and Redis running, and the bot not started."""
    async with Simulator(limits=None) as sim:
        harness = BotHarness(sim, redis_server, tmp_path)
        yield harness
        await harness.stop_bot()


@pytest.fixture
async def harness(harness_without_bot):
    await harness_without_bot.start_bot()
    return harness_without_bot
