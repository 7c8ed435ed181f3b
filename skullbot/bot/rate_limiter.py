"""Telegram's rate limits, as a policy for each category of message."""

import asyncio
from collections.abc import Callable
from enum import Enum, auto
from random import uniform

from skullbot.store.rate_limits import RateLimitRepository, Reservation, Window, encode_policy

MINUTE_SECONDS = 61  # with a margin: Telegram counts arrivals, and the bot counts departures
JITTER_MARGIN = 1.08
TOTAL_JITTER_MARGIN = 1.1  # wider, because panel edits keep the total nearly full
BOARD_INTERVAL_FACTOR = 1.4  # times the even interval; the rest is for new rounds and replies
# Edits that request no move wait while more than this share of the total is in use.
PANEL_UPDATE_SHARE = 0.5
PANEL_REVEAL_SHARE = 0.9  # the difference fits the panels of two tables that flip at once
SPECTATOR_SHARE = 0.45
REPOST_SHARE = 0.15  # of a group's limit, for moving the board to the bottom on request
BOARD_RESERVE_PER_MINUTE = 3  # only boards may use a group's last messages
MAX_LIMIT = 10**9


class MessageCategory(Enum):
    PROMPT = auto()  # private: a turn, or a reply
    PANEL_REVEAL = auto()  # private: an edit that shows a flip
    PANEL_UPDATE = auto()  # private: any other edit that requests no move
    STALE_PANEL = auto()  # one a second over all chats, so that panels never starve
    SPECTATOR = auto()  # private: an edit for a user with no seat
    BOARD = auto()
    URGENT_BOARD = auto()  # a result, or a round's first board: not paced
    LOBBY = auto()  # a new lobby, or its options: immediate, but only a few a minute
    LOBBY_EDIT = auto()
    REPLY = auto()  # in a group
    MENU = auto()  # an admin's menu in a group


# Many panels wait for spare capacity. Without a minimum delay, all would retry for each slot.
_MIN_BACKOFF_SECONDS = frozendict(
    {
        MessageCategory.PANEL_REVEAL: 0.1,
        MessageCategory.PANEL_UPDATE: 0.4,
        MessageCategory.STALE_PANEL: 1,
        MessageCategory.SPECTATOR: 1,
    }
)


class RateLimiter:
    def __init__(
        self,
        repository: RateLimitRepository,
        get_time: Callable[[], float],
        *,
        group_per_minute: int,
        private_per_minute: int,
        total_per_minute: int,
    ) -> None:
        self.backlog_ends_at = 0.0
        self.repost_interval_seconds = 60 / (REPOST_SHARE * group_per_minute)
        self._repository = repository
        self._get_time = get_time
        limits = (group_per_minute, private_per_minute, total_per_minute)
        self._policies = _create_policies(*(min(limit, MAX_LIMIT) for limit in limits))

    async def reserve_slot(self, chat_id: int, *categories: MessageCategory) -> Reservation:
        """Reserve in the first category that has capacity, or return the earliest retry time."""
        denials = []
        for category in categories:
            policy = self._policies[category]
            reservation = await self._repository.reserve_slot(chat_id, policy, self._get_time())
            if reservation.is_granted:
                self.backlog_ends_at = max(self.backlog_ends_at, reservation.time)
                return reservation
            denials.append(Reservation(False, self._add_backoff(category, reservation.time)))
        return min(denials)

    async def acquire_slot(self, chat_id: int, *categories: MessageCategory) -> Reservation:
        """Like `reserve_slot`, and wait until a granted slot's time."""
        reservation = await self.reserve_slot(chat_id, *categories)
        if reservation.is_granted and (delay := reservation.time - self._get_time()) > 0:
            await asyncio.sleep(delay)
        return reservation

    def _add_backoff(self, category: MessageCategory, free_at: float) -> float:
        """The jitter keeps one table from always getting the next slot."""
        now = self._get_time()
        min_delay = _MIN_BACKOFF_SECONDS.get(category, 0) * uniform(1, 2)
        return now + max(min_delay, (free_at - now) * uniform(1, 1.01))


def _create_policies(group: int, private: int, total: int) -> dict[MessageCategory, bytes]:
    """The three limits are per minute."""
    per_second = max(1, total // 60)
    second = TOTAL_JITTER_MARGIN * 60 * per_second / total
    total_window = Window("sent", per_second, second, second)
    spare_totals = {
        category: total_window._replace(max_count=max(1, int(per_second * share)))
        for category, share in (
            (MessageCategory.PANEL_REVEAL, PANEL_REVEAL_SHARE),
            (MessageCategory.PANEL_UPDATE, PANEL_UPDATE_SHARE),
            (MessageCategory.SPECTATOR, SPECTATOR_SHARE),
        )
    }

    # A private chat allows a burst of three. An update always leaves one for a prompt or a flip.
    burst = min(3, private)
    burst_seconds = JITTER_MARGIN * 60 * burst / private
    whole_burst = Window("sent", burst, burst_seconds, burst_seconds)
    spare_burst = [
        whole_burst._replace(max_count=max(1, burst - 1)),
        Window("sent", 1, burst_seconds / (2 * burst), burst_seconds),  # merges quick moves
    ]

    def create_group_window(max_count: int, seconds: float, name: str = "sent") -> Window:
        return Window(name, max(1, max_count), seconds, max(seconds, MINUTE_SECONDS))

    def create_burst_window(max_count: int) -> Window:
        return create_group_window(max_count, max_count * JITTER_MARGIN * min(1, 20 / group))

    interval = BOARD_INTERVAL_FACTOR * 60 / group
    paced, unpaced = Window("boards", 1, interval, interval), Window("boards", 1, 0, interval)
    whole_minute = create_group_window(group, MINUTE_SECONDS)
    unreserved = [
        create_group_window(group - BOARD_RESERVE_PER_MINUTE, MINUTE_SECONDS),
        create_burst_window(2),
    ]
    quota = group // 5
    chat_windows = {
        MessageCategory.PROMPT: [whole_burst],
        MessageCategory.PANEL_REVEAL: [whole_burst],
        MessageCategory.PANEL_UPDATE: spare_burst,
        MessageCategory.SPECTATOR: spare_burst,
        MessageCategory.STALE_PANEL: [
            *spare_burst,
            Window("stale-panels", 1, second, second, True),
        ],
        MessageCategory.BOARD: [whole_minute, create_burst_window(2), paced],
        MessageCategory.URGENT_BOARD: [whole_minute, create_burst_window(3), unpaced],
        MessageCategory.LOBBY: [*unreserved, create_group_window(quota, MINUTE_SECONDS, "lobbies")],
        MessageCategory.LOBBY_EDIT: [*unreserved, paced._replace(name="lobby-edits")],
        MessageCategory.REPLY: [*unreserved, create_group_window(quota, MINUTE_SECONDS, "replies")],
        MessageCategory.MENU: unreserved,
    }
    return {
        category: encode_policy(
            spare_totals.get(category, total_window),
            windows,
            can_queue=category not in spare_totals,
        )
        for category, windows in chat_windows.items()
    }
