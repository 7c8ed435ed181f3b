"""Background tasks that are awaited only at shutdown."""

import asyncio
from collections.abc import Coroutine
from typing import Any

import structlog

from skullbot import metrics

log = structlog.get_logger()


class BackgroundTasks:
    """Unlike in a `TaskGroup`, a task that fails is logged and does not cancel the others."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, coroutine: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._remove_task)
        return task

    async def drain(self, timeout_seconds: float) -> None:
        """Wait up to `timeout_seconds` for the tasks, then cancel the remaining ones."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=timeout_seconds)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _remove_task(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and (error := task.exception()):
            metrics.FAULTS.inc()
            log.error("a background task failed", exc_info=error)


async def wait_for_event(event: asyncio.Event, timeout_seconds: float) -> None:
    """Return when `event` is set or the timeout expires. In the latter case, `event` is set."""
    timer = asyncio.get_running_loop().call_later(timeout_seconds, event.set)
    try:
        await event.wait()
    finally:
        timer.cancel()
