"""Fault injection, by rule or at random: errors, delays, lost responses and outages."""

from __future__ import annotations

import asyncio
import random
from dataclasses import dataclass
from http import HTTPStatus
from typing import TYPE_CHECKING

from .protocol import ApiError, Json, too_many_requests

if TYPE_CHECKING:
    from .chats import Chat


@dataclass(frozen=True)
class Fault:
    error: Json | None = None
    delay_seconds: float = 0
    lose_reply: bool = False
    gateway_response: tuple[int, str] | None = None  # HTTP status and body


@dataclass(frozen=True)
class WebhookFault:
    status: int | None
    retry_after: int


@dataclass(eq=False)
class Rule:
    fault: Fault
    method: str | None
    chat: Chat | None
    # The number of calls that the rule still applies to. None is unlimited.
    left: int | None

    def matches_call(self, method: str, chat_id: int | None) -> bool:
        return self.method in (None, method) and (self.chat is None or self.chat.id == chat_id)


class Faults:
    """A rule applies to the next `times` calls that match method and chat. None is no limit."""

    def __init__(self) -> None:
        self.rules: list[Rule] = []
        self.webhook_fault: WebhookFault | None = None
        self._polling_enabled = asyncio.Event()
        self._polling_enabled.set()
        self.chaos(seed=0, share=0)

    def fail(
        self,
        method: str | None = None,
        chat: Chat | None = None,
        *,
        status: int = 502,
        description: str | None = None,
        retry_after: int | None = None,
        times: int | None = 1,
    ) -> Rule:
        """Reject the call with status and description, or with a 429 if retry_after is set."""
        error = too_many_requests(retry_after) if retry_after else _build_error(status, description)
        return self._add_rule(Rule(Fault(error=error.to_json()), method, chat, times))

    def stall(
        self,
        method: str | None = None,
        chat: Chat | None = None,
        *,
        seconds: float,
        times: int | None = 1,
    ) -> Rule:
        """Delay the call by seconds, then apply it, even if the client has disconnected."""
        return self._add_rule(Rule(Fault(delay_seconds=seconds), method, chat, times))

    def lose_reply(
        self, method: str | None = None, chat: Chat | None = None, *, times: int | None = 1
    ) -> Rule:
        """Apply the call, and drop the connection."""
        return self._add_rule(Rule(Fault(lose_reply=True), method, chat, times))

    def intercept(
        self, method: str | None = None, chat: Chat | None = None, *, status: int, body: str
    ) -> Rule:
        """Respond to one call with status and the non-JSON body, as a gateway would."""
        return self._add_rule(Rule(Fault(gateway_response=(status, body)), method, chat, 1))

    def hang_polling(self) -> None:
        """Block every getUpdates call, including one in progress, until clear() is called."""
        self._polling_enabled.clear()

    def fail_webhook(self, *, status: int | None = None, retry_after: int = 0) -> None:
        """Fail every webhook delivery before it reaches the bot, until clear() is called.

        status and retry_after are the response of a reverse proxy. If status is None, the
        connection is refused.
        """
        self.webhook_fault = WebhookFault(status, retry_after)

    def chaos(self, seed: int, share: float = 0.2, stall: float = 1.0) -> None:
        """Fault calls, and duplicate and delay updates, each with probability `share`."""
        self._random = random.Random(seed)
        self._probability = share
        self._max_delay_seconds = stall

    def clear(self) -> None:
        self.rules.clear()
        self._probability = 0
        self.resume_updates()

    def resume_updates(self) -> None:
        """End hang_polling() and fail_webhook(), and keep the other faults."""
        self.webhook_fault = None
        self._polling_enabled.set()

    async def wait_until_polling_resumes(self) -> None:
        await self._polling_enabled.wait()

    def select_fault(self, method: str, chat_id: int | None) -> Fault:
        for rule in self.rules:
            if rule.matches_call(method, chat_id):
                if rule.left is not None:
                    rule.left -= 1
                    if rule.left <= 0:
                        self.rules.remove(rule)
                return rule.fault
        if self._draw_fault():
            stall = Fault(delay_seconds=self._random.uniform(0, self._max_delay_seconds))
            error = _build_error(self._random.choice((500, 502, 503, 504))).to_json()
            return self._random.choice((Fault(error), stall, Fault(lose_reply=True)))
        return NO_FAULT

    def draw_random_delay(self) -> float:
        """Return a random delay in seconds with the probability set by chaos(), else 0."""
        return self._random.uniform(0.001, self._max_delay_seconds) if self._draw_fault() else 0

    def _draw_fault(self) -> bool:
        return self._random.random() < self._probability

    def _add_rule(self, rule: Rule) -> Rule:
        self.rules.append(rule)
        return rule


NO_FAULT = Fault()


def _build_error(status: int, description: str | None = None) -> ApiError:
    return ApiError(status, description or HTTPStatus(status).phrase)
