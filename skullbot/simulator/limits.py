"""Telegram's rate limits, which sends and edits share."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass

from .protocol import too_many_requests


@dataclass(frozen=True)
class Limits:
    group_per_minute: int = 20
    chat_per_second: float = 1.0
    chat_burst: int = 3
    total_per_second: int = 30


class SlidingWindow:
    """At most `capacity` events in any `seconds`."""

    def __init__(self, capacity: int, seconds: float) -> None:
        self._times: deque[float] = deque(maxlen=capacity)
        self._seconds = seconds

    def get_delay(self, now: float) -> float:
        is_full = len(self._times) == self._times.maxlen
        return self._times[0] + self._seconds - now if is_full else 0

    def record_event(self, now: float) -> None:
        self._times.append(now)


class TokenBucket:
    """`capacity` events at once, then `rate` a second."""

    def __init__(self, capacity: int, rate: float) -> None:
        self._interval = 1 / rate
        self._burst_seconds = (capacity - 1) / rate
        self._full_at = -math.inf

    def get_delay(self, now: float) -> float:
        return self._full_at - self._burst_seconds - now

    def record_event(self, now: float) -> None:
        self._full_at = max(self._full_at, now) + self._interval


class RateLimiter:
    def __init__(self, limits: Limits) -> None:
        self._total_window = SlidingWindow(limits.total_per_second, 1)
        self._group_windows = defaultdict[int, SlidingWindow](
            lambda: SlidingWindow(limits.group_per_minute, 60)
        )
        self._chat_buckets = defaultdict[int, TokenBucket](
            lambda: TokenBucket(limits.chat_burst, limits.chat_per_second)
        )

    def consume_quota(self, chat_id: int, now: float) -> None:
        """Count one message in every quota of chat_id, or raise a 429 and count it in none."""
        quotas: list[SlidingWindow | TokenBucket] = [
            self._total_window,
            self._chat_buckets[chat_id],
        ]
        if chat_id < 0:
            quotas.append(self._group_windows[chat_id])
        if (delay := max(quota.get_delay(now) for quota in quotas)) > 0:
            raise too_many_requests(math.ceil(delay))
        for quota in quotas:
            quota.record_event(now)
