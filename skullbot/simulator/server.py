"""The simulator's HTTP server."""

import asyncio
import time
from collections import Counter
from pathlib import Path
from typing import Self

import msgspec
from aiohttp import web

from .calls import Call, read_request
from .limits import Limits
from .methods import BotApi
from .page import Page
from .protocol import ApiError, Json
from .state import TelegramState

HOST = "127.0.0.1"
TELEGRAM_LIMITS = Limits()
WEB_APP_SCRIPT_PATH = Path(__file__).parent / "page/static/webapp/telegram-web-app.js"


class Simulator(TelegramState):
    """A Bot API on loopback, at `<url>/bot<token>/<method>`.

    `latency` is the round trip in seconds. With `record` off, `calls` stays empty, and only
    `counts`, by method and status, is kept. With `page` on, `url` also serves a chat page.
    """

    def __init__(
        self,
        limits: Limits | None = TELEGRAM_LIMITS,
        latency: float = 0.0,
        port: int = 0,
        *,
        record: bool = True,
        page: bool = False,
    ) -> None:
        super().__init__()
        self.latency = latency
        self.port = port
        self.record = record
        self.calls: list[Call] = []
        self.counts: Counter[tuple[str, int]] = Counter()
        self._api = BotApi(self, limits)
        app = web.Application()
        app.router.add_route("*", "/bot{token}/{method}", self._handle_request)
        app.router.add_get("/js/telegram-web-app.js", _serve_web_app_script)
        self.page = Page(self, app) if page else None
        # Every path contains the token, so there is no access log. Shutdown cancels long polls.
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, HOST, self.port, backlog=1024).start()
        except OSError:
            await self._runner.cleanup()
            raise
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()
        await self.updates.set_webhook(None)

    async def _handle_request(self, request: web.Request) -> web.Response:
        call = Call(request.match_info["method"], {}, None, time.monotonic())
        try:
            reply = await self._execute_call(request, call)
        except ApiError as error:
            reply = error.to_json()
        except ConnectionResetError:  # The client disconnected while sending the body.
            raise web.HTTPBadRequest from None
        if isinstance(reply, web.Response):
            return reply
        if not reply["ok"]:
            call.status, call.description = reply["error_code"], reply["description"]
        self.counts[call.method, call.status] += 1
        if self.record:
            self.calls.append(call)
        body = msgspec.json.encode(reply)
        await _sleep_if_nonzero(self.latency / 2)
        if call.reply_lost and request.transport:
            request.transport.abort()
        return web.Response(status=call.status, body=body, content_type="application/json")

    async def _execute_call(self, request: web.Request, call: Call) -> Json | web.Response:
        if request.match_info["token"] != self.token:
            raise ApiError(401, "Unauthorized")
        await read_request(request, call)
        fault = self.faults.select_fault(call.method, call.chat_id)
        if fault.gateway_response:
            status, body = fault.gateway_response
            return web.Response(status=status, text=body)
        await _sleep_if_nonzero(self.latency / 2 + fault.delay_seconds)
        call.time, call.reply_lost = time.monotonic(), fault.lose_reply
        return fault.error or {
            "ok": True,
            "result": await self._api.dispatch_call(call),
        }


async def _serve_web_app_script(_: web.Request) -> web.FileResponse:
    # A Mini App loads this script from another origin.
    headers = {"Cross-Origin-Resource-Policy": "cross-origin"}
    return web.FileResponse(WEB_APP_SCRIPT_PATH, headers=headers)


async def _sleep_if_nonzero(seconds: float) -> None:
    # asyncio.sleep(0) would cost an iteration of the event loop.
    if seconds:
        await asyncio.sleep(seconds)
