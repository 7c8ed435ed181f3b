"""/top, /stats, /history, a review and /forget, at a usual size and at ten times it."""

import asyncio
from statistics import median
from time import monotonic

from benchmarks.driver import NAMES
from benchmarks.harness import (
    TIMEOUT_SECONDS,
    UNTHROTTLED_SETTINGS,
    BenchmarkError,
    BenchmarkHarness,
    open_harness,
)
from benchmarks.results import Result
from benchmarks.seeding import allocate_user_ids, seed_results
from skullbot.simulator import Chat, Message, User

PLAYER_COUNT = 5  # per seeded game; each sends one command, as repeats are throttled
RATED_PLAYER_COUNTS = (500, 5_000)
GAME_COUNTS = (100, 1_000)  # of one user, each game in another group
REVIEW_SIZES = ((4, 1), (12, 10))  # (seats, games over which the tell is computed)
MAX_REPLY_MS = 200
MAX_REVIEW_MS = 2000


async def measure(duration_factor: float) -> list[Result]:
    async with open_harness() as harness:
        # Seed before the bot starts, or it would process the seeded tables.
        groups = {size: await _seed_group(harness, size) for size in RATED_PLAYER_COUNTS}
        veterans = {count: await _seed_users(harness, PLAYER_COUNT, count) for count in GAME_COUNTS}
        reviewers = {size: await _seed_users(harness, *size) for size in REVIEW_SIZES}
        harness.spawn_bot(**UNTHROTTLED_SETTINGS)
        for user in harness.sim.users.values():
            await _measure_reply_ms(harness, user, user.chat, "/start")

        latencies = {}
        for command in ("/top", "/stats"):
            for size, (group, users) in groups.items():
                latencies[f"{command} in a group of {size:,} rated players"] = [
                    await _measure_reply_ms(harness, user, group, command) for user in users
                ]
        for command in ("/stats", "/history"):
            for game_count, users in veterans.items():
                latencies[f"{command} after {game_count:,} games"] = [
                    await _measure_reply_ms(harness, user, user.chat, command) for user in users
                ]
        for game_count, users in veterans.items():
            latencies[f"/forget after {game_count:,} games in as many groups"] = [
                await _measure_tap_ms(harness, user, "/forget", "Erase") for user in users
            ]
            await _require_games(harness, users[0], 0)
        results = [
            Result(name, median(ms), "ms", maximum=MAX_REPLY_MS) for name, ms in latencies.items()
        ]
        for (seat_count, game_count), users in reviewers.items():
            results += await _measure_reviews(
                harness, users, f"{seat_count} seats, {game_count} in history"
            )
        return results


async def _measure_reviews(harness: BenchmarkHarness, users: list[User], size: str) -> list[Result]:
    """Half of `users` request a review in turn. The rest do so at once, while one sends taps."""
    half = len(users) // 2
    first, cached = [
        [await _measure_tap_ms(harness, user, "/history", "Review") for user in users[:half]]
        for _ in range(2)
    ]
    for user in users[half:]:
        await _measure_reply_ms(harness, user, user.chat, "/history")
    for user in users[half:]:
        user.tap(user.chat.last, user.chat.last.button("Review"))
    toast_ms = []
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while not all(_is_review(user.chat.last) for user in users[half:]):
            bystander, started_at = users[len(toast_ms) % half], monotonic()
            await bystander.tap(bystander.chat.last, "hand:000000000000:")
            toast_ms.append(1000 * (monotonic() - started_at))
            await asyncio.sleep(0.02)
    return [
        Result(f"review, {size}: slowest", max(first), "ms", maximum=MAX_REVIEW_MS),
        Result(f"review, {size}: cached", median(cached), "ms", maximum=MAX_REPLY_MS),
        Result(
            f"a toast during {len(users) - half} such reviews",
            median(toast_ms),
            "ms",
            maximum=MAX_REPLY_MS,
            note=f"slowest of {len(toast_ms)}: {max(toast_ms):.0f} ms",
        ),
    ]


async def _seed_group(harness: BenchmarkHarness, player_count: int) -> tuple[Chat, list[User]]:
    users = _add_users(harness, PLAYER_COUNT)
    group = harness.sim.add_group(f"The {player_count}", users)
    others = [allocate_user_ids(PLAYER_COUNT) for _ in range(player_count // PLAYER_COUNT - 1)]
    tables = [[user.id for user in users], *others]
    await seed_results(harness.store, [(group.id, players) for players in tables])
    connection = harness.store.connection
    if await connection.execute("ZCARD", f"{connection.key_prefix}top:{group.id}") != player_count:
        raise BenchmarkError("the records were not seeded")
    return group, users


async def _seed_users(harness: BenchmarkHarness, user_count: int, game_count: int) -> list[User]:
    users = _add_users(harness, user_count)
    await seed_results(harness.store, [(None, [user.id for user in users])] * game_count)
    await _require_games(harness, users[0], game_count)
    return users


async def _require_games(harness: BenchmarkHarness, user: User, game_count: int) -> None:
    record = (await harness.store.records.load(user.id, user.id)).record
    if record.game_count != game_count:
        raise BenchmarkError(f"expected {game_count} games, got {record}")


def _add_users(harness: BenchmarkHarness, user_count: int) -> list[User]:
    return [harness.sim.add_user(name) for name in NAMES[:user_count]]


def _is_review(message: Message) -> bool:
    return "Your chance to win" in message.text


async def _measure_tap_ms(harness: BenchmarkHarness, user: User, command: str, label: str) -> float:
    """Time a tap on the reply to `command`, until the private chat next changes."""
    await _measure_reply_ms(harness, user, user.chat, command)
    reply, started_at = user.chat.last, monotonic()
    user.tap(reply, reply.button(label))
    message = await asyncio.wait_for(user.chat.changed(), TIMEOUT_SECONDS)
    if label == "Review" and not _is_review(message):
        raise BenchmarkError(f"expected a review, got {message}")
    return 1000 * (monotonic() - started_at)


async def _measure_reply_ms(
    harness: BenchmarkHarness, user: User, chat: Chat, command: str
) -> float:
    """Time the next reply in any chat: a repeated group reply goes to the private chat."""
    started_at = monotonic()
    user.say(chat, command)
    return 1000 * (
        (await asyncio.wait_for(harness.sim.changed(), TIMEOUT_SECONDS)).sent_at - started_at
    )
