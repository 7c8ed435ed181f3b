import pytest

from tests.miniapp.client import AppClients, create_miniapp_settings


@pytest.fixture
async def clients():
    async with AppClients(create_miniapp_settings()["port"]) as clients:
        yield clients


@pytest.fixture
async def harness(harness_without_bot, clients):
    """A harness whose bot serves the Mini App to `clients`."""
    await harness_without_bot.start_bot(**create_miniapp_settings(clients.port))
    return harness_without_bot
