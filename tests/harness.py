"""End-to-end test harness: simulated Telegram users, and the real bot over HTTP."""

import asyncio
import os
import re
import time
from contextlib import suppress
from random import Random

from skullbot import app
from skullbot.app.core import Environment
from skullbot.config import Settings
from skullbot.table import lobby
from tests.servers import NO_RATE_LIMITS, BotProcess
from tests.support.store import Store
from tests.support.tables import create_first_seat_seed

# Only a failing test waits this long. A lower value shortens debugging.
WAIT_TIMEOUT_SECONDS = float(os.environ.get("TEST_WAIT_SECONDS", "25"))


async def wait_until(condition):
    """Poll `condition()` until it is truthy, and return it. A LookupError counts as false."""
    try:
        async with asyncio.timeout(WAIT_TIMEOUT_SECONDS):
            while True:
                with suppress(LookupError):
                    if result := condition():
                        return result
                await asyncio.sleep(0.01)
    except TimeoutError:
        raise AssertionError(f"condition was still false after {WAIT_TIMEOUT_SECONDS} s") from None


def get_bot_messages(chat):
    return [message for message in chat.messages if message.from_bot]


def get_move_buttons(message):
    return [button for button in message.buttons if (button.data or "").startswith("m:")]


async def wait_for_message(chat, text):
    """Wait for a bot message in `chat` that contains `text`, and return the latest one."""
    try:
        return await wait_until(lambda: [m for m in get_bot_messages(chat) if text in m.text][-1])
    except AssertionError:
        raise AssertionError(
            f"{text!r} is in none of the messages {get_bot_messages(chat)}"
        ) from None


class Player:
    def __init__(self, harness, user):
        self.harness, self.user, self.name, self.chat = harness, user, user.name, user.chat

    @property
    def panel(self):
        return get_bot_messages(self.chat)[-1]

    @property
    def stack(self):
        match = re.search("Your stack: (.*)", self.panel.text)
        return "".join(re.findall("[🌹💀🌼]", match[1])) if match else ""

    def say(self, text, chat=None, **kwargs):
        return self.user.say(chat or self.harness.group, text, **kwargs)

    async def tap(self, label, times=1):
        """Wait for the panel button `label`, tap it `times` times, and return the last toast."""
        return await self._tap_label(lambda: self.panel, label, times)

    async def tap_board(self, label, times=1):
        return await self._tap_label(lambda: self.harness.board, label, times)

    async def tap_button(self, message, button):
        return await asyncio.wait_for(self.user.tap(message, button), WAIT_TIMEOUT_SECONDS)

    async def _tap_label(self, get_message, label, times):
        button = await wait_until(lambda: get_message().button(label))
        taps = [self.tap_button(get_message(), button) for _ in range(times)]
        return (await asyncio.gather(*taps))[-1]

    async def make_move(self, label):
        """Tap the panel button `label`, wait until it is gone, and return the toast."""
        data = (await wait_until(lambda: self.panel.button(label))).data
        toast = await self.tap(label)
        await wait_until(lambda: all(button.data != data for button in self.panel.buttons))
        return toast


class AdjustableClock:
    """The time source of a bot in this process. To the bot, a jump is an outage."""

    def __init__(self):
        self._offset_seconds = 0

    def get_time(self):
        return time.time() + self._offset_seconds

    def advance(self, seconds):
        self._offset_seconds += seconds


class BotHarness:
    def __init__(self, sim, redis, directory):
        self.sim, self.redis, self.directory = sim, redis, directory
        self.group = sim.add_group("The Crown")
        self.topic = None
        self.clock = AdjustableClock()
        self._task = None
        self._processes = []

    def build_settings(self, **settings):
        return {"redis_url": self.redis.url, "think_seconds": 0, **NO_RATE_LIMITS, **settings}

    async def start_bot(self, **settings):
        """Start or restart the bot in this process, which is faster than a subprocess."""
        await self.stop_bot()
        settings = Settings(
            token=self.sim.token, api_url=self.sim.url, **self.build_settings(**settings)
        )
        ready = asyncio.Event()
        environment = Environment(self.clock.get_time, create_first_seat_seed)
        self._task = asyncio.create_task(app.run(settings, ready.set, environment))
        await wait_until(lambda: ready.is_set() or (self._task.done() and self._task.result()))

    def create_bot_process(self, *arguments, **settings):
        bot = BotProcess(self.sim, self.directory, *arguments, **self.build_settings(**settings))
        self._processes.append(bot)
        return bot

    async def stop_bot(self):
        if self._task:
            self._task.cancel()
            with suppress(asyncio.CancelledError):
                await self._task
        self._task = None
        for bot in self._processes:
            if bot.process and bot.process.poll() is None:
                await bot.stop()

    def add_group(self, title="The Anchor", group=None, topic=None):
        """Return a harness for another group or topic that the same bot serves."""
        other = BotHarness(self.sim, self.redis, self.directory)
        other.clock, other._processes = self.clock, self._processes
        other.group, other.topic = group or self.sim.add_group(title), topic
        return other

    @property
    def boards(self):
        return [message for message in get_bot_messages(self.group) if message.topic == self.topic]

    @property
    def board(self):
        """The latest bot message in the group that is not a reply to a command."""
        return [message for message in self.boards if not message.reply_to][-1]

    async def wait_for_board_text(self, text):
        try:
            return await wait_until(lambda: text in self.board.text and self.board)
        except AssertionError:
            raise AssertionError(f"{text!r} is not in the board {self.board}") from None

    async def wait_for_update_confirmation(self):
        """Wait until the bot has acknowledged every pending update."""
        await asyncio.wait_for(self.sim.updates.confirmed(), WAIT_TIMEOUT_SECONDS)

    async def wait_until_idle(self):
        """Wait until every update is acknowledged and the bot makes no API call for 0.2 s."""
        await self.wait_for_update_confirmation()
        call_count = None
        while call_count != (call_count := len(self.sim.calls)):
            await asyncio.sleep(0.2)

    async def add_player(self, name, started=True, admin=False, **kwargs):
        user = self.sim.add_user(name, **kwargs)
        self.group.join(user)
        if admin:
            self.group.promote(user)
        if started:
            user.say(user.chat, "/start")
            await wait_until(lambda: get_bot_messages(user.chat))
        return Player(self, user)

    async def open_lobby(self, *players_or_names):
        players = [
            await self.add_player(entry) if isinstance(entry, str) else entry
            for entry in players_or_names
        ]
        players = [Player(self, player.user) for player in players]
        board_count = len(self.boards)
        players[0].say("/newgame", topic=self.topic)
        await wait_until(lambda: len(self.boards) > board_count)
        for player in players[1:]:
            await player.tap_button(self.board, self.board.buttons[0])
        return players

    async def start_game(self, *players_or_names, computers=0, options=(), first_seat_leads=True):
        """Start a game. The first player is the host and, if `first_seat_leads`, the leader."""
        players = await self.open_lobby(*players_or_names)
        host = players[0]
        for _ in range(computers):
            await host.tap_button(self.board, self.board.keyboard[1][0])
        if options:
            await host.tap_board("Options")
        for option in options:
            await host.tap_board(option)
        await host.tap_button(self.board, self.board.buttons[-1])
        if first_seat_leads and self._processes:  # a subprocess has no injected seed
            await self.modify_table(restart_with_first_seat_leading)
        await wait_until(
            lambda: not any((b.data or "").startswith("join") for b in self.board.buttons)
        )
        return players

    async def modify_table(self, mutate):
        """Apply `mutate` to the stored table, to set up state that no user input can force."""
        button = self.board.buttons[0]
        table_id = re.search("[0-9a-f]{12}", button.data or button.url)[0]
        async with Store(self.redis.url, self.sim.bot["id"]) as store:
            return (await store.updater.update_table(table_id, lambda t, now: mutate(t))).table

    async def eliminate_seat(self, seat_index):
        """Call before the seat has placed a tile."""

        def eliminate(table):
            game = table.game
            game.players[seat_index].hand = []
            game.to_move = tuple(index for index in game.to_move if index != seat_index)
            if game.leader == seat_index:
                game.leader = game.to_move[0]

        await self.modify_table(eliminate)

    async def load_record(self, player):
        async with Store(self.redis.url, self.sim.bot["id"]) as store:
            return (await store.records.load(self.group.id, player.user.id)).record

    async def play_quick_win(self, players):
        """The first player, who leads, wins in two rounds. Return the final board."""
        for round_number in (1, 2):
            for player in players:
                await wait_for_message(player.chat, f"Round {round_number}")
                await player.make_move("Flower")
            await players[0].make_move("Bid 1")
            for player in players[1:]:
                await player.make_move("Pass")
        return await self.wait_for_board_text("🏆")

    async def place_tiles(self, players, *tiles):
        for player, tile in zip(players, tiles, strict=True):
            await player.make_move(tile)

    async def play_until_game_over(self, players, seed=0, chat=None):
        """Tap random moves for `players` until the game ends, and return the final board."""
        rng, tapped, chat = Random(seed), set(), chat or self.group
        finished_count = sum("🏆" in message.text for message in get_bot_messages(chat))

        def find_next_prompt():
            if (
                len(final_boards := [m for m in get_bot_messages(chat) if "🏆" in m.text])
                > finished_count
            ):
                return None, final_boards[-1]
            for player in players:
                for message in get_bot_messages(player.chat)[-2:]:
                    if get_move_buttons(message) and (message, message.edited_at) not in tapped:
                        return player, message
            return None

        while True:
            player, message = await wait_until(find_next_prompt)
            if player is None:
                return message
            tapped.add((message, message.edited_at))
            moves = get_move_buttons(message)
            await player.tap_button(message, rng.choice([*moves[:3], moves[-1]]))


def restart_with_first_seat_leading(table):
    lobby.start_game(table, create_first_seat_seed(), table.last_activity_at)
    table.move_log = b""
