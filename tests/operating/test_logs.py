"""Logging is set up for a whole process, so these tests read the stderr of a real one."""

import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

PROGRAM = r"""
import logging, threading, warnings
import structlog
from skullbot import logs

TOKEN = "123:hu" + "sh"
FORGERY = "Ann\n2030 critical forged\x1b[2J\u2028"
logs.configure_logging("DEBUG", [TOKEN, ""])
log = structlog.get_logger()

def fail():
    tile = "a hidden " + "skull"
    raise ValueError(TOKEN + FORGERY)

log.debug("joined " + FORGERY, seat=2, names=[{"first": FORGERY}], error=OSError(TOKEN))
logging.getLogger("library").info("GET /bot%s/getMe", TOKEN.replace(":", "%3A"))
for name in ("telegram.ext.ExtBot", "httpx", "transitions.core", "asyncio", "aiohttp.access"):
    logging.getLogger(name).info("a hidden skull")
try:
    fail()
except ValueError:
    logging.getLogger("telegram").exception("failed")
warnings.warn(TOKEN)
thread = threading.Thread(target=fail)
thread.start()
thread.join()
fail()
"""
LEVELS = ["debug", "info", "error", "warning", "critical", "critical"]


@pytest.fixture(scope="module")
def pipe_output():
    return subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True).stderr


@pytest.fixture(scope="module")
def terminal_output():
    master_fd, slave_fd = pty.openpty()
    output = b""
    with subprocess.Popen([sys.executable, "-c", PROGRAM], stderr=slave_fd):
        os.close(slave_fd)
        with suppress(OSError):  # Linux raises EIO once the slave is closed
            while chunk := os.read(master_fd, 4096):
                output += chunk
    os.close(master_fd)
    return output.decode()


def test_pipe_output_is_one_json_object_per_entry(pipe_output):
    entries = [json.loads(line) for line in pipe_output.splitlines()]
    assert [entry["level"] for entry in entries] == LEVELS
    assert entries[0]["seat"] == 2
    assert (entries[1]["logger"], entries[1]["event"]) == ("library", "GET /bot[secret]/getMe")


def test_terminal_output_prevents_log_injection(terminal_output):
    unindented_lines = [line for line in terminal_output.splitlines() if not line.startswith(" ")]
    assert [line.split()[1] for line in unindented_lines] == LEVELS
    assert "\x1b" not in terminal_output


@pytest.mark.parametrize("stream", ["pipe_output", "terminal_output"])
def test_tracebacks_are_kept_and_secrets_and_tiles_are_not(stream, request):
    text = request.getfixturevalue(stream)
    assert text.count("ValueError: [secret]") == 3
    assert "hush" not in text
    assert "hidden skull" not in text
