import asyncio
import re
from base64 import b64encode
from urllib.parse import quote

import aiohttp
import pytest
from aiohttp import web

from skullbot.bot.transport import connect_bot
from skullbot.errors import StartupError
from tests.harness import wait_until
from tests.servers import get_free_port

PASSWORD = "hush@proxy"
AUTHORIZATION = "Basic " + b64encode(f"ann:{PASSWORD}".encode()).decode()


class ForwardProxy:
    """Forwards authenticated requests to the simulator, and to nothing else."""

    def __init__(self, session, simulator_url):
        self.port, self.request_count = get_free_port(), 0
        self.url = f"http://ann:{quote(PASSWORD)}@127.0.0.1:{self.port}"
        self._session, self._simulator_url = session, simulator_url

    async def forward_request(self, request):
        if request.headers.get("Proxy-Authorization") != AUTHORIZATION:
            return web.Response(status=407)
        self.request_count += 1
        async with self._session.post(
            self._simulator_url + request.path,
            data=await request.read(),
            headers={"Content-Type": request.headers["Content-Type"]},
        ) as response:
            return web.Response(status=response.status, body=await response.read())


@pytest.fixture
async def proxy(harness_without_bot, monkeypatch):
    async with aiohttp.ClientSession() as session:
        proxy = ForwardProxy(session, harness_without_bot.sim.url)
        runner = web.ServerRunner(web.Server(proxy.forward_request, handler_cancellation=True))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", proxy.port).start()
        for name in ("no_proxy", "NO_PROXY", "http_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        yield proxy
        await harness_without_bot.stop_bot()
        await runner.cleanup()


async def test_game_is_played_through_proxy(harness_without_bot, proxy):
    harness = harness_without_bot
    await harness.start_bot()
    await harness.play_until_game_over(await harness.start_game("Ann", "Bo", "Cy"))
    assert proxy.request_count >= len(harness.sim.calls) > 0


async def test_password_is_not_logged_when_calls_fail(harness_without_bot, proxy):
    harness_without_bot.sim.faults.fail("getMe", status=502)
    harness_without_bot.sim.faults.fail("getMe", status=400)
    bot = harness_without_bot.create_bot_process(log_level="debug").spawn()
    assert await bot.wait() == 1
    assert "HTTP_PROXY" in bot.output and "hush" not in bot.output


async def test_https_is_tunneled_without_revealing_token(monkeypatch):
    requests = []

    async def reject_tunnel(reader, writer):
        requests.append((await reader.readuntil(b"\r\n\r\n")).decode())
        writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    monkeypatch.setattr("skullbot.bot.retries.MAX_RETRY_DELAY_SECONDS", 0)
    async with await asyncio.start_server(reject_tunnel, "127.0.0.1", 0) as server:
        address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        proxy_url = f"http://ann:{quote(PASSWORD)}@{address}"
        with pytest.raises(StartupError, match=r"proxy authorization required.*HTTPS_PROXY"):
            async with connect_bot("1:token", f"https://{address}", proxy_url):
                pass
    assert requests[0].startswith(f"CONNECT {address} ") and AUTHORIZATION in requests[0]
    assert "token" not in requests[0]


async def test_demo_ignores_proxy_and_token_file(harness_without_bot, proxy):
    demo = harness_without_bot.create_bot_process(
        "demo", "--no-browser", "--port", "0", token=None, token_file="missing"
    ).spawn()
    await wait_until(lambda: re.search(r"http://127.0.0.1:\d+", demo.output))
    assert proxy.request_count == 0
