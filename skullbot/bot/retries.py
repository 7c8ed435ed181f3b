"""Retry policies for calls to Telegram and Redis."""

import asyncio
from collections.abc import Awaitable, Callable

from telegram.error import BadRequest, NetworkError, RetryAfter
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception,
    retry_if_exception_type,
    stop_after_attempt,
    stop_after_delay,
    wait_fixed,
)

from skullbot.errors import StoreUnavailableError

MAX_RETRY_DELAY_SECONDS = 10
STORE_RETRY_SECONDS = 0.5
MAX_STORE_WAIT_SECONDS = 600


async def call_with_retry[T](call: Callable[[], Awaitable[T]], max_attempts: int = 6) -> T:
    """Retry `call` after network errors and HTTP 429. It may take effect more than once."""
    try:
        return await call()  # tenacity's setup is too expensive for every tap
    except Exception as error:
        if not _is_transient(error):
            raise
        await asyncio.sleep(get_retry_delay(error, 1))
    return await AsyncRetrying(
        retry=retry_if_exception(_is_transient),
        wait=_get_wait_seconds,
        stop=stop_after_attempt(max_attempts - 1),
        reraise=True,
    )(_await_call, call)


async def retry_until_stored[T](call: Callable[[], Awaitable[T]]) -> T:
    """Retry `call` while Redis is unavailable, for up to `MAX_STORE_WAIT_SECONDS`."""
    try:
        return await call()
    except StoreUnavailableError:
        return await AsyncRetrying(
            retry=retry_if_exception_type(StoreUnavailableError),
            wait=wait_fixed(STORE_RETRY_SECONDS),
            stop=stop_after_delay(MAX_STORE_WAIT_SECONDS),
            reraise=True,
        )(_await_call, call)


def get_retry_delay(error: BaseException | None, failure_count: int) -> float:
    """Return the delay that an HTTP 429 requests, or else an exponential backoff."""
    if isinstance(error, RetryAfter):
        delay = error.retry_after
        return delay if isinstance(delay, int | float) else delay.total_seconds()
    return min(MAX_RETRY_DELAY_SECONDS, 0.1 * 2.0 ** min(failure_count, 10))


def _is_transient(error: BaseException) -> bool:
    return isinstance(error, NetworkError | RetryAfter) and not isinstance(error, BadRequest)


def _get_wait_seconds(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    return get_retry_delay(error, state.attempt_number + 1)


async def _await_call[T](call: Callable[[], Awaitable[T]]) -> T:
    """Tenacity awaits only coroutine functions, and `call` may be a lambda."""
    return await call()
