"""A backlog, a slow chat or a repeating user delays nobody else."""

from time import monotonic, time

from skullbot.bot import dispatcher
from tests.harness import get_bot_messages, wait_for_message, wait_until
from tests.support.inspection import wait_for_button


def push_command(harness, user, text, age_seconds=0):
    message = {
        "message_id": 1,
        "date": int(time() - age_seconds),
        "chat": user.chat.to_json(),
        "from": user.to_json(),
        "text": text,
        "entities": [{"type": "bot_command", "offset": 0, "length": len(text)}],
    }
    harness.sim.push({"message": message})


async def queue_slow_commands(harness, seconds):
    """Send ten admin commands in another group, then a batch of other updates."""
    other = harness.add_group()
    admins = [await other.add_player(f"Admin {n}", started=False, admin=True) for n in range(10)]
    harness.sim.faults.stall("getChatMember", seconds=seconds, times=None)
    for admin in admins:
        admin.say(f"/settings@{harness.sim.username}")
    for _ in range(100):
        harness.sim.push({"invented_next_year": {}})
    return other


async def test_stale_commands_are_dropped(harness):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    button = await wait_for_button(ann, "Skull")
    bo = await harness.add_player("Dee")
    await harness.stop_bot()
    for _ in range(5000):
        push_command(harness, bo.user, "/help", age_seconds=12 * 3600)
    push_command(harness, bo.user, "/rules", age_seconds=60)

    await harness.start_bot()
    started_at = monotonic()

    assert "💀" in (await ann.tap_button(*button)).text
    assert monotonic() - started_at < 5
    await wait_for_message(bo.chat, "How to play")
    assert len(get_bot_messages(bo.chat)) == 2


async def test_slow_admin_lookups_delay_no_tap(harness):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    button = await wait_for_button(ann, "Skull")
    await queue_slow_commands(harness, seconds=2)

    tap = ann.user.tap(*button)

    assert "💀" in (await tap).text
    assert tap.answered_at - tap.sent_at < 1


async def test_slow_command_survives_a_restart_after_its_acknowledgement(harness):
    other = await queue_slow_commands(harness, seconds=2)
    await harness.wait_for_update_confirmation()
    await harness.stop_bot()
    assert not get_bot_messages(other.group)
    harness.sim.faults.clear()

    await harness.start_bot()

    await wait_until(lambda: get_bot_messages(other.group) and "inbox" not in harness.redis.keys())


async def test_repeated_requests_store_a_bounded_number_of_keys(harness_without_bot, monkeypatch):
    harness = harness_without_bot
    monkeypatch.setattr(dispatcher, "MIN_REPEATS_PER_MINUTE", 3)
    await harness.start_bot(private_per_minute=6)
    ann, bo = await harness.open_lobby("Ann", await harness.add_player("Bo", started=False))
    lobby, initial_keys = harness.board, harness.redis.keys()
    options = lobby.button("Options")

    toasts = [await ann.tap_button(lobby, options) for _ in range(20)]
    assert "a lot at once" in toasts[-1].text
    assert "a lot at once" not in (await bo.tap_button(lobby, options)).text
    for number in range(20):
        ann.say(f"/board {number}")

    await wait_for_message(harness.group, "a lot at once")
    await harness.wait_for_update_confirmation()
    assert sum(key.startswith("once:") for key in harness.redis.keys() - initial_keys) <= 10
