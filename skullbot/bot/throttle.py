"""Limits how often one sender can repeat a request, and so what they can store and send."""

from collections import Counter
from collections.abc import Callable, Hashable
from math import inf

WINDOW_SECONDS = 60


class RequestThrottle:
    """Counts requests in fixed windows, in this process."""

    def __init__(self, max_per_window: int, get_time: Callable[[], float]) -> None:
        self._max_per_window = max_per_window
        self._get_time = get_time
        self._counts: Counter[Hashable] = Counter()
        self._window_ends_at = -inf

    def count_request(self, key: Hashable) -> int:
        """Return by how many requests `key` now exceeds the limit, or 0."""
        if (now := self._get_time()) >= self._window_ends_at:
            self._window_ends_at = now + WINDOW_SECONDS
            self._counts.clear()
        self._counts[key] += 1
        return max(0, self._counts[key] - self._max_per_window)
