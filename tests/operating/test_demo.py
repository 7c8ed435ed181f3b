import os
import re
import signal
import socket

import pytest

from tests.harness import wait_until
from tests.support.inspection import send_http_request


async def test_demo_runs_without_token_avoids_busy_port_and_cleans_up(
    harness_without_bot, monkeypatch
):
    temp_directory = harness_without_bot.directory / "scratch"
    temp_directory.mkdir()
    monkeypatch.setenv("TMPDIR", str(temp_directory))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        busy_port = str(listener.getsockname()[1])
        demo = harness_without_bot.create_bot_process(
            "demo", "--no-browser", "--port", busy_port, token=None
        ).spawn()
        (port,) = await wait_until(lambda: re.findall(r"http://127.0.0.1:(\d+)", demo.output))

    assert f"{busy_port} is busy" in demo.output
    status, page = await send_http_request(port, "/")
    assert status == 200 and "<html" in page
    (pid_file,) = temp_directory.glob("*/redis.pid")
    server_pid = int(pid_file.read_text())

    demo.process.send_signal(signal.SIGINT)

    assert await demo.wait() == 0
    assert len(demo.output.splitlines()) == 2
    with pytest.raises(ProcessLookupError):
        os.getpgid(server_pid)
    assert (
        not list(temp_directory.iterdir()) and not (harness_without_bot.directory / "data").exists()
    )
    assert not harness_without_bot.sim.calls and not harness_without_bot.redis.keys(), (
        "the demo must ignore SKULLBOT_API_URL and SKULLBOT_REDIS_URL"
    )
