from unittest.mock import AsyncMock

import pytest
from redis.asyncio import Redis

from skullbot import app, doctor
from skullbot.config import Settings
from skullbot.errors import StartupError
from skullbot.store.durability import get_warnings
from skullbot.store.embedded import run_embedded_redis


@pytest.fixture
async def redis(tmp_path):
    async with run_embedded_redis(tmp_path) as url, Redis.from_url(url) as redis:
        yield redis


async def test_embedded_server_has_no_durability_risks(redis):
    assert await get_warnings(redis) == []


async def test_both_risks_are_reported_when_config_command_is_forbidden(redis):
    await redis.config_set("appendonly", "no", "maxmemory-policy", "allkeys-lru")
    await redis.execute_command("ACL", "SETUSER", "default", "-config")
    persistence_warning, eviction_warning = await get_warnings(redis)
    assert "appendonly yes" in persistence_warning
    assert "allkeys-lru" in eviction_warning
    assert "maxmemory-policy noeviction" in eviction_warning


@pytest.mark.parametrize("version", ["5.0.14", "6.0.20"])
async def test_old_server_is_refused_at_start_and_by_the_doctor(
    harness_without_bot, monkeypatch, capsys, version
):
    harness = harness_without_bot
    monkeypatch.setattr(Redis, "info", AsyncMock(return_value={"redis_version": version}))

    settings = Settings(
        token=harness.sim.token, api_url=harness.sim.url, **harness.build_settings()
    )

    with pytest.raises(StartupError, match=r"6\.2 or newer"):
        await app.run(settings)
    assert not await doctor.run_checks(settings)
    assert f"Redis {version} is too old" in capsys.readouterr().out
