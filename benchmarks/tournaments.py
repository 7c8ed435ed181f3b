"""Whole tournaments under Telegram's limits, with the bot killed during the first stage.

The games are short: everyone places a flower, the leader bids 2, and the others pass. Those who
are out watch another table.
"""

import asyncio
from bisect import bisect_left
from collections import Counter
from functools import partial
from random import Random
from time import monotonic, time

from benchmarks.driver import FAST_THINK_SECONDS, get_buttons
from benchmarks.harness import BenchmarkError, BenchmarkHarness, open_harness
from benchmarks.results import Result, get_percentile
from skullbot.bot.rendering.callback_data import CallbackAction, parse_callback_data
from skullbot.simulator import Limits, Message, Tap, User
from skullbot.simulator.changes import Change

PLAYER_COUNTS = (17, 96)
LATENCY_SECONDS = 0.05
KILL_AFTER_SECONDS = 12  # from the start of the tournament
RECOVERY_SECONDS = 10  # turns that begin this soon after the restart are reported separately
MAX_TOURNAMENT_SECONDS = 360
PREFERRED_LABELS = ("Pass", "Bid 2", "Flower")


class TournamentDriver:
    def __init__(self, harness: BenchmarkHarness, player_count: int) -> None:
        self.harness = harness
        self.users = [harness.sim.add_user(f"User {number}") for number in range(player_count)]
        self.group = harness.sim.add_group("The Crown", self.users, supergroup=True)
        self.group_call_times: list[float] = []
        # The start and the delay of each prompt, by table id, user id and turn id.
        self.prompts: dict[tuple[str, int, int], tuple[float, float]] = {}
        self.move_taps: list[Tap] = []
        self._rng = Random(player_count)
        self.group.listen(self._record_group_call)

    async def sign_up(self) -> None:
        for user in self.users:
            user.say(user.chat, "/start")
        await self.harness.wait_until(lambda: all(user.chat.last.from_bot for user in self.users))
        self.users[0].say(self.group, "/tournament")
        await self.harness.wait_until(lambda: self.group.last.from_bot)
        card = self.group.last
        await asyncio.gather(*[user.tap(card, card.button("Join")) for user in self.users[1:]])
        await self.harness.wait_until(lambda: f"{len(self.users)} of 96" in card.text)

    async def play_until_champion(self) -> tuple[float, float]:
        """Return when the bot was killed, and when it was running again."""
        async with asyncio.TaskGroup() as tasks:
            for user in self.users:
                tasks.create_task(self._take_turns(user))
            await self.users[0].tap(self.group.last, self.group.last.button("Start"))
            await asyncio.sleep(KILL_AFTER_SECONDS)
            killed_at = monotonic()
            self.harness.bot.kill()
            await self.harness.bot.start()
            restarted_at = monotonic()
            await self.group.until(lambda: "🏆" in self.group.last.text)
            tasks.cancel()
        return killed_at, restarted_at

    async def _take_turns(self, user: User) -> None:
        answered: set[tuple[int, float | None]] = set()
        while True:
            message = await user.chat.until(partial(_find_unanswered, user, answered))
            answered.add((message.id, message.edited_at))
            if buttons := get_buttons(CallbackAction.MOVE, message):
                await self._record_prompt(
                    user, message, parse_callback_data(buttons[0].data).table_id
                )
            await asyncio.sleep(self._rng.uniform(*FAST_THINK_SECONDS))
            answered.add((message.id, message.edited_at))
            if buttons := get_buttons(CallbackAction.MOVE, message):
                by_label = {button.label: button for button in buttons}
                preferred = [by_label[label] for label in PREFERRED_LABELS if label in by_label]
                self.move_taps.append(user.tap(message, [*preferred, *buttons][0]))
            else:  # between two stages there is nothing to watch, so try again
                await self._watch_table(user, message)

    async def _watch_table(self, user: User, message: Message) -> None:
        for button in get_buttons(CallbackAction.WATCH, message):
            while "Nothing to watch" in (await user.tap(message, button)).text:
                await asyncio.sleep(3)

    async def _record_prompt(self, user: User, panel: Message, table_id: str) -> None:
        shown_at = panel.edited_at or panel.sent_at
        table = await self.harness.store.updater.load_table(table_id)
        seat = table.seats[table.require_seat_index(user.id)]
        started_at = seat.turn_started_at - time() + monotonic()
        if started_at < shown_at:  # otherwise the panel is that of an earlier turn
            key = (table_id, user.id, seat.turn_id)
            self.prompts.setdefault(key, (started_at, shown_at - started_at))

    def _record_group_call(self, change: Change, message: Message) -> None:
        if message.from_bot and change != "deleted":
            self.group_call_times.append(monotonic())


async def measure(duration_factor: float) -> list[Result]:
    runs = await asyncio.gather(*map(_measure_tournament, PLAYER_COUNTS))
    return [*results for results in runs]


async def _measure_tournament(player_count: int) -> list[Result]:
    async with open_harness(Limits(), LATENCY_SECONDS) as harness:
        harness.spawn_bot()
        driver = TournamentDriver(harness, player_count)
        await driver.sign_up()
        started_at = monotonic()
        try:
            killed_at, restarted_at = await asyncio.wait_for(
                driver.play_until_champion(), MAX_TOURNAMENT_SECONDS
            )
        except TimeoutError:
            raise BenchmarkError(f"no champion after {MAX_TOURNAMENT_SECONDS} s") from None
        seconds = monotonic() - started_at
        records = await asyncio.gather(
            *[harness.store.records.load(driver.group.id, user.id) for user in driver.users]
        )

    delays: dict[str, list[float]] = {"a table's first": [], "later": [], "around the kill": []}
    for (*_, turn_id), (turn_started_at, delay) in driver.prompts.items():
        if killed_at - delay < turn_started_at < restarted_at + RECOVERY_SECONDS:
            delays["around the kill"].append(delay)
        else:
            delays["a table's first" if turn_id == 1 else "later"].append(delay)
    table_counts = Counter(user_id for _, user_id in {key[:2] for key in driver.prompts})
    correct_count = sum(e.record.game_count == table_counts[e.user_id] for e in records)
    answer_seconds = [t.answered_at - t.sent_at for t in driver.move_taps if t.answered_at]
    times = driver.group_call_times
    peak = max(bisect_left(times, at + 60) - index for index, at in enumerate(times))
    rejected_count = sum(n for (_, status), n in harness.sim.counts.items() if status == 429)
    prefix = f"{player_count} players:"
    return [
        Result(f"{prefix} from Start to the champion", seconds, "s"),
        *[
            Result(
                f"{prefix} prompt p95, {name}",
                get_percentile(values, 95),
                "s",
                note=f"median {get_percentile(values, 50):.2f}, "
                f"maximum {max(values):.2f}, of {len(values)}",
            )
            for name, values in delays.items()
            if values
        ],
        Result(
            f"{prefix} slowest answer to a move",
            max(answer_seconds),
            "s",
            note=f"the restart took {restarted_at - killed_at:.1f} s",
        ),
        Result(f"{prefix} users with exact game counts", correct_count, minimum=player_count),
        Result(f"{prefix} group sends and edits, peak", peak, "/min", maximum=20),
        Result(f"{prefix} 429 responses", rejected_count, maximum=0),
    ]


def _find_unanswered(user: User, answered: set[tuple[int, float | None]]) -> Message | None:
    """Return a prompt or, for a user who is out, a last message that offers another table."""
    messages = user.chat.messages
    is_out = any("You are out of the tournament" in message.text for message in messages)
    for message in reversed(messages):
        can_watch = (
            is_out and message is messages[-1] and get_buttons(CallbackAction.WATCH, message)
        )
        is_answered = (message.id, message.edited_at) in answered
        if not is_answered and (can_watch or get_buttons(CallbackAction.MOVE, message)):
            return message
    return None
