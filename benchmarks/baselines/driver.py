"""The process and the load driver for the baseline bot."""

import sys
from math import ceil
from pathlib import Path
from typing import Any

from benchmarks.baselines.edits import get_edit_count
from skullbot.simulator import Message, Simulator
from tests.servers import BotProcess


class BaselineProcess(BotProcess):
    """Gets the same settings as the bot, so it too can reach only the simulator."""

    def __init__(self, sim: Simulator, directory: str, **settings: Any) -> None:
        super().__init__(sim, directory, **settings)
        self._command = [sys.executable, "-m", f"{__package__}.on_aiogram"]
        self._env["PYTHONPATH"] = str(Path(__file__).parents[2])


class BaselineDriver:
    """One chat in a closed loop: the next tap follows the toast and the last edit."""

    def __init__(self, sim: Simulator, calls_per_tap: float) -> None:
        self.move_count = 0
        self._calls_per_tap = calls_per_tap
        self._user = sim.add_user("Ann")
        self._group = sim.add_group("The Crown", [self._user], supergroup=True)
        self._messages = [
            self._group.add(Message(self._group, sim.bot, "…")) for _ in range(ceil(calls_per_tap))
        ]

    async def play(self) -> None:
        while True:
            await self._make_move()
            self.move_count += 1

    async def _make_move(self) -> None:
        tap = await self._user.tap(self._messages[0], "move")
        last_message = self._messages[get_edit_count(self.move_count + 1, self._calls_per_tap) - 1]
        await self._group.until(lambda: (last_message.edited_at or 0) > tap.sent_at)
