"""The `skullbot` command."""

import argparse
import asyncio
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import uvloop

from skullbot.errors import StartupError

# Lazy, so that --version is fast and `run` does not load the simulator.
lazy from skullbot import app, backup, config, demo, doctor, logs


def main() -> None:
    arguments = _create_parser().parse_args()
    try:
        is_complete = uvloop.run(_run_until_signal(_run_command(arguments)))
    except StartupError as error:
        sys.exit(f"skullbot: {error}")
    if not is_complete and arguments.command not in ("run", "demo"):  # a signal ends those normally
        sys.exit(f"skullbot: {arguments.command} was interrupted.")


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="skullbot", description="Skull, as a Telegram bot.")
    parser.add_argument("--version", action="version", version=f"skullbot {version('skullbot')}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run the bot, with settings from the environment or .env")
    demo = commands.add_parser("demo", help="play in the browser, with no token")
    demo.add_argument("--port", type=parse_port, metavar="N", help="the port of the page")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    commands.add_parser("doctor", help="check the token, Redis and the webhook")
    backup = commands.add_parser("backup", help="write all games and records to a file")
    backup.add_argument("file", metavar="FILE", help="the file to write, or - for stdout")
    restore = commands.add_parser("restore", help="load a backup into Redis")
    restore.add_argument("file", metavar="FILE", help="the file to read, or - for stdin")
    restore.add_argument("--overwrite", action="store_true", help="replace the bot's existing data")
    restore.add_argument(
        "--force", action="store_true", help="like --overwrite, even while the bot is running"
    )
    return parser


def parse_port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"expected a port from 0 to 65535, got {text!r}")
    return int(text)


async def _run_command(arguments: argparse.Namespace) -> None:
    if arguments.command == "demo":
        await demo.run(arguments.port, open_browser=not arguments.no_browser)
        return
    settings = config.load_settings()
    logs.configure_logging(settings.log_level, settings.secrets)
    match arguments.command:
        case "run":
            await app.run(settings)
        case "backup":
            await backup.run_backup(settings, arguments.file)
        case "restore":
            await backup.run_restore(
                settings,
                arguments.file,
                can_overwrite=arguments.overwrite or arguments.force,
                can_run_beside_bot=arguments.force,
            )
        case "doctor":
            if not await doctor.run_checks(settings):
                raise StartupError("the doctor found a problem.")


async def _run_until_signal(coroutine: Coroutine[Any, Any, None]) -> bool:
    """Return False if a signal cancelled `coroutine`. Later signals do not interrupt cleanup."""
    task = asyncio.ensure_future(coroutine)
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        is_ignored = signal.getsignal(signal_number) is signal.SIG_IGN
        if not (is_ignored and signal_number == signal.SIGHUP):  # as under nohup
            asyncio.get_running_loop().add_signal_handler(
                signal_number, lambda: task.cancelling() or task.cancel()
            )
    with suppress(asyncio.CancelledError):
        await task
    return not task.cancelled()
