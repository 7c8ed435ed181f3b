"""The webhook endpoint, which acknowledges an update only after it is handled."""

import asyncio
import hmac
import json
from typing import Any
from urllib.parse import unquote, urlsplit

import msgspec
from aiohttp import web

from skullbot.bot.dispatcher import UpdateDispatcher
from skullbot.bot.webhook_monitor import WebhookMonitor

WEBHOOK_TIMEOUT_SECONDS = 10  # then HTTP 503 makes Telegram deliver the update again
# Without it, Telegram backs off for up to 2 min, and the user's later taps wait as long.
RETRY_HEADERS = frozendict({"Retry-After": "1"})


class Webhook:
    def __init__(
        self, url: str, secret: str, dispatcher: UpdateDispatcher, monitor: WebhookMonitor
    ) -> None:
        self.routes = [web.post(unquote(urlsplit(url).path) or "/", self._handle_request)]
        self._secret = secret.encode()
        self._dispatcher = dispatcher
        self._monitor = monitor

    async def _handle_request(self, request: web.Request) -> web.Response:
        secret = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
        if not hmac.compare_digest(secret.encode(errors="replace"), self._secret):
            raise web.HTTPForbidden
        try:
            # msgspec's decoder would reject a name that ends in a lone surrogate.
            update = msgspec.convert(json.loads(await request.read()), dict[str, Any])
            async with asyncio.timeout(WEBHOOK_TIMEOUT_SECONDS):
                with self._monitor.track_request():
                    await self._dispatcher.dispatch(update)
        except ValueError, RecursionError:
            raise web.HTTPBadRequest from None
        except TimeoutError:
            raise web.HTTPServiceUnavailable(headers=RETRY_HEADERS) from None
        return web.Response()
