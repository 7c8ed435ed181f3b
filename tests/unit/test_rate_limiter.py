"""The rate limiter with Telegram's default limits, a real Redis and an injected clock."""

from dataclasses import dataclass
from random import Random

import pytest

from skullbot.bot.rate_limiter import MessageCategory, RateLimiter
from skullbot.simulator import Limits, limits
from skullbot.store.connection import RedisConnection
from skullbot.store.rate_limits import RateLimitRepository

GROUP_ID, USER_ID = -1, 1
START_TIME = 1_800_000_000.0
GROUP_CATEGORIES = (
    MessageCategory.BOARD,
    MessageCategory.URGENT_BOARD,
    MessageCategory.LOBBY,
    MessageCategory.LOBBY_EDIT,
    MessageCategory.REPLY,
    MessageCategory.MENU,
)


@dataclass
class Clock:
    now: float = START_TIME


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def repository(redis_server):
    connection = RedisConnection(redis_server.url, 1)
    yield RateLimitRepository(connection)
    await connection.close()


@pytest.fixture
def limiter(repository, clock):
    return RateLimiter(
        repository,
        lambda: clock.now,
        group_per_minute=20,
        private_per_minute=60,
        total_per_minute=1800,
    )


async def count_immediate_grants(limiter, clock, category, chat_ids):
    reservations = [await limiter.reserve_slot(chat_id, category) for chat_id in chat_ids]
    return sum(item.is_granted and item.time <= clock.now for item in reservations)


async def count_grants_in_one_minute(limiter, clock, category):
    grant_count = 0
    for second in range(60):
        clock.now = START_TIME + second
        grant_count += await count_immediate_grants(limiter, clock, category, [GROUP_ID])
    return grant_count


@pytest.mark.parametrize("chat_count", [1, 60], ids=["limits of a chat", "total limit"])
async def test_no_mix_of_categories_exceeds_a_limit_of_telegram(limiter, clock, chat_count):
    rng, grants = Random(0), []
    for _ in range(1500):
        clock.now += rng.expovariate(20 if chat_count == 1 else 150)
        category = rng.choice([*MessageCategory])
        chat_id = rng.randint(1, chat_count) * (-1 if category in GROUP_CATEGORIES else 1)
        if (reservation := await limiter.reserve_slot(chat_id, category)).is_granted:
            grants.append((reservation.time + rng.uniform(0, 0.07), chat_id))  # with jitter
    telegram = limits.RateLimiter(Limits())
    for arrived_at, chat_id in sorted(grants):
        telegram.consume_quota(chat_id, arrived_at)  # raises HTTP 429
    assert len(grants) > 80


async def test_each_category_of_edit_leaves_capacity_for_the_more_urgent_ones(limiter, clock):
    user_ids = iter(range(1, 1000))
    grant_counts = [
        await count_immediate_grants(limiter, clock, category, [next(user_ids) for _ in range(30)])
        for category in (
            MessageCategory.SPECTATOR,
            MessageCategory.PANEL_UPDATE,
            MessageCategory.PANEL_REVEAL,
            MessageCategory.PROMPT,
        )
    ]
    assert grant_counts == [13, 2, 12, 3]


async def test_prompts_and_boards_queue_in_order_when_the_total_is_in_use(limiter, clock):
    await count_immediate_grants(limiter, clock, MessageCategory.PROMPT, range(1, 60))
    board = await limiter.reserve_slot(GROUP_ID, MessageCategory.BOARD)
    prompt = await limiter.reserve_slot(100, MessageCategory.PROMPT)
    flip = await limiter.reserve_slot(101, MessageCategory.PANEL_REVEAL)
    assert (board.is_granted, prompt.is_granted, flip.is_granted) == (True, True, False)
    assert clock.now + 1 < board.time < clock.now + 2 < prompt.time == limiter.backlog_ends_at


async def test_one_stale_panel_a_second_is_updated_under_a_full_load(limiter, clock):
    categories, grant_counts = (MessageCategory.PANEL_UPDATE, MessageCategory.STALE_PANEL), []
    for step in range(1, 4):
        clock.now += 1.15
        user_ids = range(100 * step, 100 * step + 35)
        await count_immediate_grants(limiter, clock, MessageCategory.PROMPT, user_ids[:30])
        reservations = [await limiter.reserve_slot(i, *categories) for i in user_ids[30:]]
        grant_counts.append(sum(reservation.is_granted for reservation in reservations))
    assert grant_counts == [1, 1, 1]


async def test_updates_of_one_panel_merge_and_leave_a_slot_for_its_prompt(limiter, clock):
    is_granted = []
    for elapsed_seconds in (0, 0.1, 0.6, 1.2):
        clock.now = START_TIME + elapsed_seconds
        reservation = await limiter.reserve_slot(USER_ID, MessageCategory.PANEL_UPDATE)
        is_granted.append(reservation.is_granted)
    assert is_granted == [True, False, True, False]
    assert await count_immediate_grants(limiter, clock, MessageCategory.PROMPT, [USER_ID] * 2) == 1


async def test_a_board_waits_at_most_one_interval_and_a_result_does_not_wait(limiter, clock):
    assert (await limiter.reserve_slot(GROUP_ID, MessageCategory.BOARD)).is_granted
    denial = await limiter.reserve_slot(GROUP_ID, MessageCategory.BOARD)
    assert not denial.is_granted
    assert 3 < denial.time - clock.now < 4.5
    assert await limiter.reserve_slot(GROUP_ID, MessageCategory.URGENT_BOARD) == (True, clock.now)
    clock.now = denial.time
    assert (await limiter.reserve_slot(GROUP_ID, MessageCategory.BOARD)).is_granted


@pytest.mark.parametrize(
    ("category", "expected_count"),
    [(MessageCategory.REPLY, 4), (MessageCategory.LOBBY, 4), (MessageCategory.MENU, 17)],
)
async def test_other_group_messages_leave_capacity_for_boards(
    limiter, clock, category, expected_count
):
    assert await count_grants_in_one_minute(limiter, clock, category) == expected_count
    assert (await limiter.reserve_slot(GROUP_ID, MessageCategory.BOARD)).is_granted


async def test_http_429_pauses_only_its_chat(limiter, repository, clock):
    await repository.pause_chat(USER_ID, 30, clock.now)
    denial = await limiter.reserve_slot(USER_ID, MessageCategory.PROMPT)
    assert not denial.is_granted
    assert denial.time == pytest.approx(clock.now + 30, abs=0.5)
    assert (await limiter.reserve_slot(USER_ID + 1, MessageCategory.PROMPT)).is_granted
    clock.now = denial.time
    assert (await limiter.reserve_slot(USER_ID, MessageCategory.PROMPT)).is_granted
