import pytest

from skullbot.store import file_rewriter
from skullbot.store.codec import encode
from skullbot.store.connection import RedisConnection
from tests.harness import get_bot_messages, wait_for_message, wait_until
from tests.support.inspection import (
    get_redis_key,
    get_table_key,
    wait_for_button,
    wait_for_lease_release,
)

NAME = "Zebedee"


@pytest.fixture(autouse=True)
def shorten_rewrite_delays(monkeypatch):
    for name in ("CHECK_INTERVAL_SECONDS", "DEBOUNCE_SECONDS", "STATUS_INTERVAL_SECONDS"):
        monkeypatch.setattr(file_rewriter, name, 0.05)


async def ask_to_erase(player):
    player.say("/forget", player.chat)
    return await wait_for_message(player.chat, "cannot be undone")


async def erase(player):
    question = await ask_to_erase(player)
    return await player.tap_button(question, question.button("Erase"))


def is_name_on_disk(harness):
    try:
        paths = [*harness.directory.rglob("*.aof"), *harness.directory.rglob("*.rdb")]
        return any(NAME.encode() in path.read_bytes() for path in paths)
    except FileNotFoundError:  # a rewrite has just replaced it
        return True


async def test_cancel_erases_nothing(harness):
    (zed,) = await harness.open_lobby(NAME)
    question = await ask_to_erase(zed)
    assert "records" in question.text and "seat" in question.text

    await zed.tap_button(question, question.button("Cancel"))

    await wait_until(lambda: "Nothing was erased" in question.text and not question.buttons)
    assert NAME in harness.board.text


async def test_erasure_leaves_no_prompt_and_no_name_on_disk(harness):
    harness.redis.client.config_set("rdbcompression", "no")
    zed, *_ = await harness.start_game(NAME, "Bo", "Cy")
    game_panel, _ = await wait_for_button(zed, "Skull")
    zed.say("/practice", zed.chat)
    await wait_until(lambda: zed.panel is not game_panel)
    await harness.wait_until_idle()
    panels = get_bot_messages(zed.chat)[1:]
    assert is_name_on_disk(harness)

    assert "erased" in (await erase(zed)).text

    await wait_until(lambda: all(p.text == "You left the table." and not p.buttons for p in panels))
    await wait_until(lambda: not zed.panel.buttons and not is_name_on_disk(harness))


@pytest.mark.parametrize("is_quarantined", [False, True])
async def test_erasure_covers_a_corrupt_table(harness, is_quarantined):
    zed, _ = await harness.open_lobby(NAME, "Bo")
    await wait_for_lease_release(harness)
    harness.redis.client.hset(get_table_key(harness), "state", b"\xc1" + NAME.encode())
    if is_quarantined:
        zed.say("/board")
        await wait_until(lambda: any(key.startswith("damaged:") for key in harness.redis.keys()))

    assert "erased" in (await erase(zed)).text

    assert not [key for key in harness.redis.keys() if key.startswith(("table:", "damaged:"))]


async def test_erasure_finds_a_table_quarantined_by_format_1_with_no_scan(harness):
    zed, client = await harness.add_player(NAME), harness.redis.client
    for table_id, user_id in (("own", zed.user.id), ("other", zed.user.id + 1)):
        client.hset(get_redis_key(harness, f"damaged:{table_id}"), "state", encode([user_id]))
    await harness.start_bot()
    await wait_until(lambda: client.scard(get_redis_key(harness, "quarantine")) == 2)
    client.config_resetstat()
    assert "erased" in (await erase(zed)).text
    assert "cmdstat_scan" not in client.info("commandstats")
    assert [key for key in harness.redis.keys() if key.startswith("damaged:")] == ["damaged:other"]
    assert client.smembers(get_redis_key(harness, "quarantine")) == {b"other"}


@pytest.mark.parametrize("is_forbidden", [False, True])
async def test_rewrite_request_outlives_its_process(
    harness_without_bot, get_log_events, is_forbidden
):
    harness, redis = harness_without_bot, harness_without_bot.redis
    connection = RedisConnection(redis.url, harness.sim.bot["id"])
    await file_rewriter.FileRewriter(connection).request_rewrite()
    await connection.close()
    redis.client.set("erased", NAME)
    redis.client.delete("erased")
    if is_forbidden:
        redis.client.execute_command("ACL", "SETUSER", "default", "-bgrewriteaof", "-config")

    await harness.start_bot()

    await wait_until(lambda: "rewrite-request" not in redis.keys())
    assert is_name_on_disk(harness) == is_forbidden
    assert not get_log_events("error") and not get_log_events("warning")
