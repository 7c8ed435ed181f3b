"""Time from the demo command to the first served page."""

import asyncio
import os
import signal
from asyncio.subprocess import PIPE, STDOUT
from contextlib import suppress
from pathlib import Path
from statistics import median
from subprocess import run
from tempfile import TemporaryDirectory
from time import monotonic

import aiohttp

from benchmarks.harness import BenchmarkError
from benchmarks.results import Result
from tests.servers import SKULLBOT_COMMAND, get_free_port

REPOSITORY = Path(__file__).parents[1]
TIMEOUT_SECONDS = 300


async def measure_installed(duration_factor: float) -> list[Result]:
    command = (SKULLBOT_COMMAND, "demo", "--port={port}", "--no-browser")
    with TemporaryDirectory() as directory:
        durations = [await _measure_time_to_page(directory, *command) for _ in range(3)]
    return [Result("skullbot demo, to a served page", median(durations), "s", maximum=3)]


async def measure_cold_start(duration_factor: float) -> list[Result]:
    """Time `make demo` in a clone of HEAD. pip dominates, so it depends on the network."""
    with TemporaryDirectory() as directory:
        run(["git", "clone", "--quiet", REPOSITORY, directory], check=True)
        seconds = await _measure_time_to_page(
            directory, "make", "demo", "ARGS=--port={port} --no-browser"
        )
    return [Result("make demo in a fresh clone, to a served page", seconds, "s", maximum=60)]


async def _measure_time_to_page(directory: str, program: str, *arguments: str) -> float:
    port = get_free_port()
    url = f"http://127.0.0.1:{port}"
    env = {k: v for k, v in os.environ.items() if not k.startswith(("SKULLBOT_", "MAKE"))}
    env |= {"SKULLBOT_API_URL": url, "PIP_NO_CACHE_DIR": "1"}
    started_at = monotonic()
    process = await asyncio.create_subprocess_exec(
        program,
        *[argument.format(port=port) for argument in arguments],
        cwd=directory,
        env=env,
        stdout=PIPE,
        stderr=STDOUT,
        start_new_session=True,  # so that one signal reaches make and the demo
    )
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await process.stdout.readuntil(url.encode())
            async with aiohttp.request("GET", url, raise_for_status=True) as page:
                await page.read()
        return monotonic() - started_at
    except asyncio.IncompleteReadError as error:
        raise BenchmarkError(f"the demo did not start:\n{error.partial.decode()}") from None
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGINT)
        await process.communicate()
