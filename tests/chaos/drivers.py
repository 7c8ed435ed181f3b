"""Drivers that set up a game or a tournament, using only the messages in their chats."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress

from tests.chaos.players import AppPlayer, BoardPlayer, PanelPlayer, Timing
from tests.harness import get_bot_messages
from tests.social.support import find_invite_link

NAMES = ("Ann", "Bob", "Cyd", "Dee", "Eve", "Fay", "Gus")
MAX_SEAT_COUNT = 6
BOARD_PLAYER_PROBABILITY = 0.15
APP_PLAYER_PROBABILITY = 0.2
FORUM_PROBABILITY = 0.4
TAP_INTERVAL_SECONDS = 0.1
TOAST_TIMEOUT_SECONDS = 15
TIMING_WEIGHTS = frozendict(
    {Timing.IMMEDIATE: 60, Timing.LATE: 30, Timing.SILENT_ONCE: 6, Timing.SILENT_TWICE: 4}
)


class Driver(ABC):
    """Commands and Join are not repeated, so a lost update blocks the game."""

    group = topic = None

    def __init__(self, sim, miniapp_url, rng):
        self._sim, self._miniapp_url, self._rng = sim, miniapp_url, rng
        self.players = []
        self.computer_count = 0
        self.started = asyncio.Event()
        self.changed = asyncio.Event()

    @property
    def chats(self):
        private_chats = [player.user.chat for player in self.players]
        return [self.group, *private_chats] if self.group else private_chats

    @property
    def table_ids(self):
        return {turn.table_id for player in self.players for turn in player.turns.values()}

    async def play(self):
        for player in self.players:
            for chat in filter(None, (self.group, player.user.chat)):
                chat.listen(player.on_message_change)
            if player.has_private_chat:
                player.user.say(player.user.chat, "/start")
        for chat in self.chats:
            chat.listen(lambda _change, _message: self.changed.set())
        async with asyncio.TaskGroup() as tasks:
            player_tasks = [tasks.create_task(player.play()) for player in self.players]
            await self.start_game()
            self.started.set()
            await self.wait_for_result()
            for task in player_tasks:
                task.cancel()

    @abstractmethod
    async def start_game(self):
        """Create the table or tournament, seat `players`, and start it."""

    async def wait_for_result(self):
        await wait_for_text(self.chats[0], "🏆")

    def _add_players(self):
        self.computer_count = self._rng.randint(0, 1)
        for name in NAMES[: self._rng.randint(3, MAX_SEAT_COUNT) - self.computer_count]:
            self.players.append(self._create_player(self._sim.add_user(name)))

    def _create_player(self, user):
        rng = self._rng
        (timing,) = rng.choices([*TIMING_WEIGHTS], [*TIMING_WEIGHTS.values()])
        if self.group and rng.random() < BOARD_PLAYER_PROBABILITY:
            return BoardPlayer(user, Timing.IMMEDIATE, rng)  # their first tap may be illegal
        if rng.random() < APP_PLAYER_PROBABILITY:
            # A socket has no queue: a late move is lost with its worker, and must be repeated.
            timing = Timing.IMMEDIATE if timing is Timing.LATE else timing
            return AppPlayer(user, timing, rng, self._miniapp_url)
        return PanelPlayer(user, timing, rng)

    async def _start_from_lobby(self, chat):
        """Wait until every user has joined, add any computer, and start."""
        host, names = self.players[0].user, [player.user.name for player in self.players]

        def find_lobby(computer_count):
            for message in reversed(get_bot_messages(chat)):
                if any(button.label == "Start" for button in message.buttons):
                    is_complete = all(name in message.text for name in names)
                    if is_complete and message.text.count("🤖 ·") == computer_count:
                        return message
            return None

        if self.computer_count:
            lobby = await chat.until(lambda: find_lobby(0))
            host.tap(lobby, lobby.button("Add computer"))
        lobby = await chat.until(lambda: find_lobby(self.computer_count))
        await tap_start(host, lobby)


class GroupDriver(Driver):
    def __init__(self, sim, miniapp_url, rng):
        super().__init__(sim, miniapp_url, rng)
        is_forum = rng.random() < FORUM_PROBABILITY
        self.group = sim.add_group("The Crown", forum=is_forum)
        self.topic = self.group.open_topic("Games") if is_forum else None
        self._add_players()
        for player in self.players:
            self.group.join(player.user, notify=False)

    async def start_game(self):
        host, *guests = [player.user for player in self.players]
        host.say(self.group, "/newgame", topic=self.topic)
        lobby = await wait_for_text(self.group, "Who is in")
        for guest in guests:
            guest.tap(lobby, lobby.button("Join"))
        await self._start_from_lobby(self.group)


class InviteDriver(Driver):
    def __init__(self, sim, miniapp_url, rng):
        super().__init__(sim, miniapp_url, rng)
        self._add_players()

    async def start_game(self):
        host, *guests = [player.user for player in self.players]
        host.say(host.chat, "/newgame")
        link = find_invite_link(await wait_for_text(host.chat, "?start=join_"))
        for guest in guests:
            guest.open_link(link)
        await self._start_from_lobby(host.chat)


class TournamentDriver(Driver):
    """Two tables and a final. A tournament's first timeout takes the seat, so nobody is silent."""

    def __init__(self, sim, miniapp_url, rng):
        super().__init__(sim, miniapp_url, rng)
        self.players = [PanelPlayer(sim.add_user(name), Timing.IMMEDIATE, rng) for name in NAMES]
        self.group = sim.add_group("The Crown", [player.user for player in self.players])

    async def start_game(self):
        organizer, *guests = [player.user for player in self.players]
        organizer.say(self.group, "/tournament")
        card = await wait_for_text(self.group, "Signed up")
        for guest in guests:
            guest.tap(card, card.button("Join"))
        card = await wait_for_text(self.group, f"Signed up: {len(self.players)} of")
        await tap_start(organizer, card)

    async def wait_for_result(self):
        await wait_for_text(self.group, "🏆")


async def tap_start(user, message):
    """Repeat the tap until a toast accepts it: it may coincide with a redelivered earlier tap."""
    button = message.button("Start")
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(TOAST_TIMEOUT_SECONDS):
                if "double tap" not in (await user.tap(message, button)).text:
                    return
        await asyncio.sleep(TAP_INTERVAL_SECONDS)


async def wait_for_text(chat, text):
    """Return the latest bot message in `chat` that contains `text`, once there is one."""
    return (await chat.until(lambda: [m for m in get_bot_messages(chat) if text in m.text]))[-1]
