"""A burst of /play commands on two workers, under Telegram's limits."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from time import monotonic

from benchmarks.driver import get_buttons
from benchmarks.harness import open_harness
from benchmarks.results import Result, get_percentile
from skullbot.bot.rendering.callback_data import CallbackAction
from skullbot.simulator import Limits, User
from tests.servers import BotProcess, get_free_port
from tests.support.load_balancer import LoadBalancer

USER_COUNT = 200
LATENCY_SECONDS = 0.05


async def measure(duration_factor: float) -> list[Result]:
    ports = [get_free_port(), get_free_port()]
    async with AsyncExitStack() as stack:
        harness = await stack.enter_async_context(open_harness(Limits(), LATENCY_SECONDS))
        balancer = await stack.enter_async_context(LoadBalancer(ports))
        sim, settings = harness.sim, {"redis_url": harness.redis.url, "webhook_url": balancer.url}
        workers = [BotProcess(sim, harness.directory, port=port, **settings) for port in ports]
        for worker in workers:
            await worker.start()
            stack.push_async_callback(worker.stop)
        harness.bot = workers[0]

        users = [sim.add_user(f"User {number}") for number in range(USER_COUNT)]
        prompts = asyncio.gather(*map(_wait_for_prompt, users))
        started_at = monotonic()
        for user in users:
            user.say(user.chat, "/play")
        await harness.wait_until(lambda: not sim.updates.pending)
        seating_seconds = monotonic() - started_at
        await harness.wait_until(prompts.done)
        seats = await asyncio.gather(*[harness.store.tables.list_ids_of_user(u.id) for u in users])
        for harness.bot in workers:
            harness.require_health()
        harness.bot = None

    sizes = Counter([*table_ids for table_ids in seats])
    size_note = ", ".join(f"{n} of {size}" for size, n in Counter(sizes.values()).most_common())
    delays = [
        prompted_at - started_at
        for prompted_at, table_ids in zip(prompts.result(), seats, strict=True)
        if sizes[table_ids[0]] == max(sizes.values())
    ]
    single_seat_count = sum(len(table_ids) == 1 for table_ids in seats)
    return [
        Result("users with exactly one seat", single_seat_count, minimum=USER_COUNT),
        Result("tables", len(sizes), note=f"by number of users: {size_note}"),
        Result("from the burst to the last seat", seating_seconds, "s"),
        Result("first prompt at a full table, median", get_percentile(delays, 50), "s"),
        Result("first prompt at a full table, maximum", max(delays), "s"),
        Result("429 responses", sum(n for (_, s), n in sim.counts.items() if s == 429), maximum=0),
    ]


async def _wait_for_prompt(user: User) -> float:
    """Return when the user's first prompt was sent."""
    messages = await user.chat.until(
        lambda: [m for m in user.chat.messages if get_buttons(CallbackAction.MOVE, m)]
    )
    return messages[0].sent_at
