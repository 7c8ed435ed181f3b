import aiohttp
import pytest

from skullbot.simulator import Simulator

from .api_client import BotApiClient


@pytest.fixture
async def sim():
    async with Simulator(limits=None) as simulator:
        yield simulator


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
def bot(sim, http):
    return BotApiClient(sim, http)


@pytest.fixture
def ann(sim):
    return sim.add_user("Ann")


@pytest.fixture
def group(sim, ann):
    return sim.add_group("Game night", admins=[ann])
