"""A tap on a button, and the bot's answer to it."""

import asyncio
import time
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, Self

from .protocol import Json


@dataclass(eq=False, slots=True)
class Tap:
    """A callback query. Awaiting it returns the same object once the answer is set."""

    id: str
    expires_at: float
    sent_at: float = field(default_factory=time.monotonic)
    answered_at: float | None = None
    text: str = ""
    alert: bool = False
    # The URL that the client opens, and the one in the answer. They differ if there is text.
    url: str | None = None
    requested_url: str | None = None
    update: Json = field(default_factory=dict, repr=False)
    _answered: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    def __await__(self) -> Generator[Any, None, Self]:
        yield from self._answered.wait().__await__()
        return self

    @property
    def expired(self) -> bool:
        return time.monotonic() >= self.expires_at

    def expire(self) -> None:
        """Make answerCallbackQuery fail for this tap."""
        self.expires_at = 0

    def set_answer(self, text: str = "", alert: bool = False, url: str | None = None) -> None:
        self.text, self.alert, self.requested_url = text, alert, url
        self.url = None if text else url
        self.answered_at = time.monotonic()
        self._answered.set()
