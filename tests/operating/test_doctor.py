import pytest

from skullbot import doctor
from skullbot.config import Settings
from tests.harness import wait_until
from tests.servers import get_free_port


@pytest.fixture
def get_problems(harness_without_bot, capsys):
    """A function that runs the doctor with setting overrides and returns its PROBLEM lines."""

    async def run_doctor(**overrides):
        sim = harness_without_bot.sim
        overrides = {"token": sim.token, "redis_url": harness_without_bot.redis.url, **overrides}
        healthy = await doctor.run_checks(Settings(api_url=sim.url, **overrides))
        report = capsys.readouterr().out
        problem_lines = [line for line in report.splitlines() if line.startswith("PROBLEM")]
        assert healthy == (not problem_lines)
        assert overrides["token"] not in report
        return problem_lines

    return run_doctor


@pytest.fixture
async def webhook(harness_without_bot):
    """The address of a webhook whose worker has stopped."""
    port = get_free_port()
    url = f"http://127.0.0.1:{port}/telegram"
    await harness_without_bot.start_bot(webhook_url=url, port=port)
    await harness_without_bot.stop_bot()
    return url


async def test_exit_status_reflects_check_results(harness_without_bot):
    healthy = harness_without_bot.create_bot_process("doctor").spawn()
    unhealthy = harness_without_bot.create_bot_process("doctor", token="123:wrong").spawn()

    assert (await healthy.wait(), await unhealthy.wait()) == (0, 1)
    assert [line.split()[:2] for line in healthy.output.splitlines()] == [
        ["ok", "Token:"],
        ["ok", "Groups:"],
        ["ok", "Webhook:"],
        ["ok", "Redis:"],
    ]


async def test_a_wrong_token_and_a_stopped_redis_are_both_reported(
    harness_without_bot, get_problems
):
    harness_without_bot.redis.kill()
    token, redis = await get_problems(token="123:wrong")
    assert "@BotFather" in token and "SKULLBOT_REDIS_URL" in redis


async def test_each_durability_risk_is_reported_with_its_fix(harness_without_bot, get_problems):
    harness_without_bot.redis.client.config_set(
        "appendonly", "no", "maxmemory-policy", "allkeys-lru"
    )
    persistence, eviction = await get_problems()
    assert "appendonly yes" in persistence and "noeviction" in eviction


async def test_bot_that_cannot_join_groups_is_reported(harness_without_bot, get_problems):
    harness_without_bot.sim.can_join_groups = False
    (line,) = await get_problems()
    assert "/setjoingroups" in line


async def test_read_only_redis_is_reported(harness_without_bot, get_problems):
    harness_without_bot.redis.client.config_set("min-replicas-to-write", 1)
    (line,) = await get_problems()
    assert "NOREPLICAS" in line


async def test_embedded_server_check_does_not_affect_running_bot(harness_without_bot, get_problems):
    embedded = {"redis_url": None, "data_dir": harness_without_bot.directory / "data"}
    assert not await get_problems(**embedded)

    await harness_without_bot.start_bot(**embedded)
    assert not await get_problems(**embedded)
    await harness_without_bot.open_lobby("Ann")
    await harness_without_bot.wait_for_board_text("Ann")


async def test_unregistered_webhook_is_reported(get_problems):
    (line,) = await get_problems(webhook_url=f"http://127.0.0.1:{get_free_port()}/telegram")
    assert "Telegram has none" in line


async def test_a_webhook_is_compared_with_the_setting(get_problems, webhook):
    assert not await get_problems(webhook_url=webhook)
    assert "another address" in (await get_problems(webhook_url=f"{webhook}/moved"))[0]
    assert "blocks polling" in (await get_problems())[0]


async def test_unreachable_webhook_is_reported(harness_without_bot, get_problems, webhook):
    ann = harness_without_bot.sim.add_user("Ann")
    ann.say(ann.chat, "/start")
    await wait_until(lambda: harness_without_bot.sim.updates.webhook.last_error)

    (line,) = await get_problems(webhook_url=webhook)

    assert "cannot deliver" in line


async def test_get_webhook_info_failure_is_reported(harness_without_bot, get_problems):
    harness_without_bot.sim.faults.fail("getWebhookInfo", status=400)
    (line,) = await get_problems()
    assert "Try again" in line
