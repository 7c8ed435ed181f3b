"""Notification of new, edited and deleted messages."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Literal

from .messages import Message

Change = Literal["new", "edited", "deleted"]
Listener = Callable[[Change, Message], None]


class Observable:
    def __init__(self) -> None:
        self.listeners: list[Listener] = []
        self._waiters: list[asyncio.Future[Message]] = []

    def listen(self, listener: Listener) -> None:
        """Call `listener(change, message)` at every change, before the API call returns."""
        self.listeners.append(listener)

    def changed(self) -> asyncio.Future[Message]:
        """Return a future of the next message that is sent, edited or deleted."""
        waiter: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._waiters.append(waiter)
        return waiter

    async def until[T](self, condition: Callable[[], T | None]) -> T:
        """Return the first truthy result of condition(), which is called after every change."""
        while not (result := condition()):
            await self.changed()
        return result

    def notify_listeners(self, change: Change, message: Message) -> None:
        waiters, self._waiters = self._waiters, []
        for waiter in waiters:
            if not waiter.done():
                waiter.set_result(message)
        for listener in self.listeners:
            listener(change, message)
