import re

from prometheus_client.parser import text_string_to_metric_families

from tests.harness import wait_until
from tests.servers import get_free_port
from tests.support.inspection import get_table_id, send_http_request, wait_for_button

POSSIBLY_UNCHANGED_METRICS = {
    "skullbot_games_finished_total",
    "skullbot_games_started_total",
    "skullbot_healthy",
    "skullbot_match_queue_size",
    "skullbot_sockets",
    "skullbot_timeouts_total",
}


async def scrape_metrics(port):
    _, text = await send_http_request(port, "/metrics")
    families = [f for f in text_string_to_metric_families(text) if f.name.startswith("skullbot")]
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
        if not sample.name.endswith(("_bucket", "_created", "_sum"))
    }


async def test_every_metric_increases_is_documented_and_has_no_identifiers(
    harness_without_bot, pytestconfig
):
    harness, port = harness_without_bot, get_free_port()
    await harness.start_bot(port=port)
    before = await scrape_metrics(port)

    harness.sim.push({"message": {}})
    ann, bo = await harness.start_game("Ann", "Bo", computers=1)
    await wait_for_button(bo, "Flower")
    rate_limit_rule = harness.sim.faults.fail(chat=bo.chat, retry_after=1)
    await harness.place_tiles([ann, bo], "Flower", "Flower")
    await wait_until(lambda: not rate_limit_rule.left)
    await wait_for_button(ann, "Bid 3")
    after = await scrape_metrics(port)

    unchanged_names = {key[0] for key in after if after[key] <= before.get(key, 0)}
    assert unchanged_names <= POSSIBLY_UNCHANGED_METRICS
    assert after["skullbot_healthy",] == 1
    assert after["skullbot_live_tables",] == 1
    user_moves_metric = ("skullbot_moves_total", "person")
    assert after[user_moves_metric] - before[user_moves_metric] == 2

    page = (pytestconfig.rootpath / "docs" / "operating.md").read_text()
    assert [name for name, *_ in after if name.removesuffix("_count") not in page] == []
    _, text = await send_http_request(port, "/metrics")
    assert not re.search(
        f"Ann|Crown|{get_table_id(harness)}|{ann.user.id}|{-harness.group.id}", text
    )


async def test_metrics_are_not_served_through_a_proxy_and_need_no_redis(harness_without_bot):
    harness, port = harness_without_bot, get_free_port()
    await harness.start_bot(port=port, webhook_url=f"http://127.0.0.1:{port}/telegram")

    for header in ("X-Forwarded-For", "Forwarded", "X-Real-IP"):
        assert (await send_http_request(port, "/metrics", headers={header: "127.0.0.1"}))[0] == 404
    assert (await send_http_request(port, "/telegram/metrics"))[0] == 404
    harness.redis.kill()
    assert (await send_http_request(port, "/metrics"))[0] == 200


async def test_metrics_are_not_served_on_webhook_host(harness_without_bot, monkeypatch):
    async def skip_registration(*_):
        """The simulator takes only loopback webhooks."""

    monkeypatch.setattr("skullbot.bot.setup.configure_update_source", skip_registration)
    port = get_free_port()
    await harness_without_bot.start_bot(port=port, webhook_url="https://skull.example.org/telegram")

    for host in ("skull.example.org", "SKULL.example.org:443", "skull.example.org."):
        assert (await send_http_request(port, "/metrics", headers={"Host": host}))[0] == 404
    assert (await send_http_request(port, "/metrics"))[0] == 200
