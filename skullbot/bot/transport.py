"""python-telegram-bot's `Bot`, with pyreqwest as its HTTP client.

A request costs less CPU than with aiohttp, and a small fraction of the default httpx's.
Cancelling a call does not abort its request, which runs until its response or its timeout.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from datetime import timedelta
from http import HTTPStatus
from typing import Any, cast
from urllib.parse import urlsplit
from warnings import filterwarnings

import msgspec
from pyreqwest.client import Client, ClientBuilder
from pyreqwest.exceptions import BuilderError, ConnectError, ConnectTimeoutError, RequestError
from pyreqwest.multipart import FormBuilder, PartBuilder
from pyreqwest.proxy import ProxyBuilder
from pyreqwest.request import RequestBuilder
from telegram import Bot
from telegram.error import EndPointNotFound, NetworkError, TelegramError
from telegram.request import BaseRequest, RequestData
from telegram.warnings import PTBDeprecationWarning

from skullbot import metrics
from skullbot.bot.api_errors import NoResponseError, TokenRejectedError, parse_error
from skullbot.bot.retries import call_with_retry
from skullbot.errors import StartupError

TIMEOUT_SECONDS = 20  # Telegram may delay a response by 8 s to enforce a flood limit
CONNECT_TIMEOUT_SECONDS = 10
IDLE_CONNECTION_SECONDS = 15  # a firewall may silently drop a connection that is idle for longer

type _Response = dict[str, bool | int | str | list[Any] | dict[str, Any]]
_response_decoder = msgspec.json.Decoder(_Response)
_encode = msgspec.json.Encoder().encode


class Transport(BaseRequest):
    def __init__(self, client: Client, token: str) -> None:
        self._client = client
        self._token_secret = token.rpartition(":")[2]

    @property
    def read_timeout(self) -> float:
        return TIMEOUT_SECONDS

    async def initialize(self) -> None:
        """`connect_bot` opens the client."""

    async def shutdown(self) -> None:
        """`connect_bot` closes the client."""

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_: Any, **__: Any
    ) -> tuple[int, bytes]:
        data = request_data or RequestData()
        if not data.contains_files:
            return HTTPStatus.OK, await self.post_json(url, data.parameters)
        return HTTPStatus.OK, await self._send(self._client.post(url).multipart(_create_form(data)))

    def post_json(self, url: str, parameters: dict[str, Any]) -> Awaitable[bytes]:
        """Return the body of a successful response, or raise a `TelegramError`."""
        request = self._client.post(url).header("Content-Type", "application/json")
        return self._send(request.body_bytes(_encode(parameters)))

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        try:
            try:
                return _response_decoder.decode(payload)
            except msgspec.DecodeError:  # one lone surrogate must not discard a batch of updates
                return msgspec.convert(json.loads(payload), _Response)  # type: ignore[no-any-return]
        except ValueError:
            raise NetworkError("the response is not from a Bot API server") from None

    async def _send(self, request: RequestBuilder) -> bytes:
        task = cast(asyncio.Task[Any], asyncio.current_task())
        cancellation_count = task.cancelling()
        try:
            response = await request.build().send()
            body = bytes(await response.bytes())
        except (ConnectError, ConnectTimeoutError) as error:
            raise NetworkError(_describe_error(error)) from None
        except RequestError as error:
            raise NoResponseError(_describe_error(error)) from None
        finally:
            # pyreqwest discards a cancellation that coincides with the response.
            if task.cancelling() > cancellation_count:
                raise asyncio.CancelledError
        if response.status == HTTPStatus.OK and b'"result"' in body:
            return body
        metrics.RATE_LIMITED.inc(response.status == HTTPStatus.TOO_MANY_REQUESTS)
        raise parse_error(response.status, body.replace(self._token_secret.encode(), b"[secret]"))


async def call_method(bot: Bot, method: str, parameters: dict[str, Any]) -> Any:
    """Return the result as plain JSON. A typed method of `bot` costs several times the CPU."""
    return parse_result(await post_method(bot, method, parameters))


def post_method(bot: Bot, method: str, parameters: dict[str, Any]) -> Awaitable[bytes]:
    """Like `call_method`, but return the unparsed response: few callers read it."""
    body = {name: value for name, value in parameters.items() if value is not None}
    return cast(Transport, bot.request).post_json(f"{bot.base_url}/{method}", body)


def parse_result(response: bytes) -> Any:
    return Transport.parse_json_payload(response)["result"]


@asynccontextmanager
async def connect_bot(token: str, api_url: str, proxy_url: str | None = None) -> AsyncIterator[Bot]:
    """Yield a bot whose token Telegram has accepted."""
    filterwarnings("ignore", ".*retry_after", PTBDeprecationWarning)
    async with _create_client(proxy_url) as client:
        transport = Transport(client, token)
        bot = Bot(token, f"{api_url}/bot", request=transport, get_updates_request=transport)
        try:
            await call_with_retry(bot.initialize)
        except TokenRejectedError, EndPointNotFound:  # a malformed token gets HTTP 404
            advice = "Copy it again from @BotFather."
            raise StartupError(f"Telegram rejects the token in SKULLBOT_TOKEN. {advice}") from None
        except TelegramError as error:
            proxy = f", {urlsplit(api_url).scheme.upper()}_PROXY, NO_PROXY" if proxy_url else ""
            advice = f"Check the network{proxy} and SKULLBOT_API_URL."
            raise StartupError(f"Telegram cannot be reached ({error}). {advice}") from None
        yield bot


def _create_client(proxy_url: str | None) -> Client:
    builder = (
        ClientBuilder()
        .timeout(timedelta(seconds=TIMEOUT_SECONDS))
        .connect_timeout(timedelta(seconds=CONNECT_TIMEOUT_SECONDS))
        .pool_idle_timeout(timedelta(seconds=IDLE_CONNECTION_SECONDS))
        .follow_redirects(False)
    )
    # `Settings` chooses the proxy, because the variables may come from .env.
    builder = builder.proxy(ProxyBuilder.all(proxy_url)) if proxy_url else builder.no_proxy()
    try:
        return builder.build()
    except BuilderError as error:
        advice = "Install the system's ca-certificates package."
        raise StartupError(f"HTTPS is unavailable ({_describe_error(error)}). {advice}") from None


def _describe_error(error: RequestError | BuilderError) -> str:
    """Return the root cause. The outer ones contain the URL, and so the token."""
    causes = (error.details["causes"] or [])[1:]
    return causes[-1]["message"] if causes else type(error).__name__


def _create_form(data: RequestData) -> FormBuilder:
    form = FormBuilder()
    for name, text in data.json_parameters.items():
        form = form.text(name, text)
    for name, (filename, content, content_type) in data.multipart_data.items():
        part = PartBuilder.from_bytes(cast(bytes, content))
        form = form.part(name, part.file_name(filename).mime(content_type))
    return form
