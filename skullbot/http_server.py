"""The HTTP server: /healthz, /metrics, and the routes of the front ends."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from skullbot import metrics
from skullbot.bot.webhook import RETRY_HEADERS
from skullbot.config import LOOPBACK_HOSTS, Settings
from skullbot.errors import StartupError, StoreUnavailableError

DEFAULT_PORT = 8080
LISTEN_BACKLOG = 1024  # after a restart, every Mini App socket reconnects at once
MAX_BODY_BYTES = 1024 * 1024
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")


def create_monitoring_routes(
    settings: Settings,
    get_health_problem: Callable[[], str | None],
    count_open_tables: Callable[[], Awaitable[int]],
    count_waiting_users: Callable[[], Awaitable[int]],
) -> list[web.RouteDef]:
    public_hosts = [
        urlsplit(url).hostname for url in (settings.webhook_url, settings.miniapp_url) if url
    ]
    export_metrics = make_aiohttp_handler()

    async def handle_health(request: web.Request) -> web.Response:
        if problem := get_health_problem():
            return web.Response(status=503, text=f"{problem}\n", headers=RETRY_HEADERS)
        return web.Response(text="ok\n")

    async def handle_metrics(request: web.Request) -> web.StreamResponse:
        host = (request.url.host or "").rstrip(".")
        is_public_host = host in public_hosts and host not in LOOPBACK_HOSTS
        if is_public_host or any(header in request.headers for header in _PROXY_HEADERS):
            raise web.HTTPNotFound
        metrics.HEALTHY.set(get_health_problem() is None)
        with suppress(StoreUnavailableError):
            metrics.LIVE_TABLES.set(await count_open_tables())
            metrics.MATCH_QUEUE_SIZE.set(await count_waiting_users())
        return await export_metrics(request)

    return [web.get("/healthz", handle_health), web.get("/metrics", handle_metrics)]


@asynccontextmanager
async def serve_http(
    settings: Settings, routes: Iterable[web.AbstractRouteDef]
) -> AsyncIterator[None]:
    host, port = settings.host, settings.port or DEFAULT_PORT
    application = web.Application(client_max_size=MAX_BODY_BYTES)
    application.add_routes(routes)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=LISTEN_BACKLOG).start()
        except OSError as error:
            advice = "Change SKULLBOT_HOST or SKULLBOT_PORT."
            raise StartupError(f"Cannot listen on {host}:{port}: {error}. {advice}") from None
        yield
    finally:
        await runner.cleanup()
