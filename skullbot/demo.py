"""`skullbot demo`: the real bot and Mini App, a temporary Redis, and the simulator's chat page."""

import socket
import webbrowser
from contextlib import AsyncExitStack
from functools import partial
from tempfile import TemporaryDirectory
from threading import Thread

from skullbot import app, config, logs
from skullbot.simulator import Simulator

HOST = "127.0.0.1"
DEFAULT_PORT = 8765


async def run(port: int | None, open_browser: bool) -> None:
    async with AsyncExitStack() as stack:
        data_directory = stack.enter_context(TemporaryDirectory(prefix="skullbot-"))
        requested_port = DEFAULT_PORT if port is None else port
        create_simulator = partial(Simulator, record=False, page=True)
        try:
            telegram = await stack.enter_async_context(create_simulator(port=requested_port))
        except OSError:
            telegram = await stack.enter_async_context(create_simulator())
            print(f"Port {requested_port} is busy, so the demo uses another.")
        telegram.has_main_web_app = True
        miniapp_port = _find_free_port()
        settings = config.load_settings(
            env_file=None,
            token=telegram.token,
            token_file=None,
            api_url=telegram.url,
            no_proxy="*",
            data_dir=data_directory,
            redis_url=None,
            webhook_url=None,
            host=HOST,
            port=miniapp_port,
            miniapp_url=f"http://{HOST}:{miniapp_port}/app/",
        )
        logs.configure_logging("WARNING", settings.secrets)

        def announce_url() -> None:
            print(f"Skullbot's demo is at {telegram.url}  (Ctrl-C stops it)", flush=True)
            if open_browser:  # in a thread, as a text browser would block
                Thread(target=webbrowser.open, args=[telegram.url], daemon=True).start()

        await app.run(settings, on_ready=announce_url)


def _find_free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])
