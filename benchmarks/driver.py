"""A load driver: the users of one group play repeated games using only their messages."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from random import Random

from benchmarks.harness import BenchmarkError
from benchmarks.strategies import Strategy, choose_typical_move
from fsm import Reason
from skullbot.bot.rendering.callback_data import CallbackAction, parse_callback_data
from skullbot.bot.rendering.errors import format_error
from skullbot.i18n import get_translator
from skullbot.simulator import Button, Message, Simulator, Tap, User
from skullbot.table.errors import ErrorCode
from skullbot.table.notation import parse_move_id

NAMES = ("Ann", "Bo", "Cy", "Dara", "Emil", "Fatima", "Gus", "Hye-jin", "Ivo", "Jo", "Kofi", "Lena")
FAST_THINK_SECONDS = (1, 2)  # (minimum, maximum)
REJECTION_TEXTS = {
    format_error(get_translator("en"), error_code) for error_code in (*ErrorCode, *Reason)
}
DOUBLE_TAP_TEXT = format_error(get_translator("en"), ErrorCode.DOUBLE_TAP)
RETAP_SECONDS = 0.2


def get_buttons(action: CallbackAction, message: Message | None) -> list[Button]:
    buttons = message.buttons if message else []
    return [button for button in buttons if (button.data or "").startswith(f"{action}:")]


@dataclass(eq=False)
class TableDriver:
    sim: Simulator
    user_count: int = 6
    think_seconds: tuple[float, float] = (0, 0)
    strategy: Strategy = choose_typical_move
    computers: int = 0
    options: Sequence[str] = ()  # such as "level=hard"
    pause_at_round: float = inf  # no moves from this round on, until it is increased

    def __post_init__(self) -> None:
        self.users = [self.sim.add_user(name) for name in NAMES[: self.user_count]]
        self.group = self.sim.add_group("The Crown", self.users, supergroup=True)
        self.move_count = 0
        self.table_id, self.round = "", 0  # of the latest prompt
        self._rng = Random(self.group.id)

    async def play(self) -> None:
        await self.open_lobby()
        async with asyncio.TaskGroup() as tasks:
            for user in self.users:
                tasks.create_task(self._take_turns(user))
            await self._configure_lobby()
            while True:
                await self._play_game()

    async def open_lobby(self) -> None:
        for user in self.users:
            user.say(user.chat, "/start")
        await asyncio.gather(*[user.chat.changed() for user in self.users])
        self.users[0].say(self.group, "/newgame")

    async def tap_group_button(
        self, user: User, action: CallbackAction, argument: str = ""
    ) -> None:
        """Tap a button of the group's last message, once it is there."""

        def find_buttons() -> list[Button]:
            return [b for b in get_buttons(action, self.group.last) if b.data.endswith(argument)]

        button, *_ = await self.group.until(find_buttons)
        message = self.group.last
        while (tap := await user.tap(message, button)).text == DOUBLE_TAP_TEXT:
            await asyncio.sleep(RETAP_SECONDS)
        _require_accepted(tap)

    async def on_prompt(self, user: User, panel: Message) -> None:
        """Hook for subclasses: called when `user` is prompted in `panel`."""

    def on_move(self, user: User, tap: Tap) -> None:
        """Hook for subclasses: called when `user` sends `tap`, before it is answered."""

    async def _configure_lobby(self) -> None:
        """A rematch keeps the computers and the options."""
        host = self.users[0]
        for _ in range(self.computers):
            await self.tap_group_button(host, CallbackAction.ADD_COMPUTER)
        if self.options:
            await self.tap_group_button(host, CallbackAction.TOGGLE_OPTIONS)
        for option in self.options:
            await self.tap_group_button(host, CallbackAction.SET_OPTION, option)

    async def _play_game(self) -> None:
        host, *other_users = self.users
        for user in other_users:
            await self.tap_group_button(user, CallbackAction.JOIN)
        await self.tap_group_button(host, CallbackAction.START)
        await self.tap_group_button(host, CallbackAction.REMATCH)

    async def _take_turns(self, user: User) -> None:
        move_buttons: list[Button] = []

        def find_new_move_buttons() -> list[Button]:
            """Ignore the buttons already tapped: a reminder or a new deadline repeats them."""
            buttons = get_buttons(CallbackAction.MOVE, user.chat.last)
            return buttons if buttons != move_buttons else []

        while True:
            move_buttons = await user.chat.until(find_new_move_buttons)
            payloads = [parse_callback_data(button.data) for button in move_buttons]
            requests = [parse_move_id(item.argument) for item in payloads]
            self.table_id, self.round = payloads[0].table_id, requests[0].round_number
            await self.on_prompt(user, user.chat.last)
            while self.round >= self.pause_at_round:
                await asyncio.sleep(0.1)
            await asyncio.sleep(self._rng.uniform(*self.think_seconds))
            moves = [item.move for item in requests]
            tap = user.tap(
                user.chat.last, move_buttons[moves.index(self.strategy(moves, self._rng))]
            )
            self.on_move(user, tap)
            _require_accepted(await tap)
            self.move_count += 1


def _require_accepted(tap: Tap) -> None:
    """Raise BenchmarkError if `tap` is rejected, since drivers tap only legal moves."""
    if tap.text in REJECTION_TEXTS:
        raise BenchmarkError(f"{tap.update['callback_query']['data']} was rejected: {tap.text}")
