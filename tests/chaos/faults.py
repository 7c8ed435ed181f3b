"""The faults of a chaos run, beyond the simulator's random errors, delays and lost responses."""

import asyncio
from collections import Counter
from time import time

from tests.chaos.cluster import TURN_SECONDS, UpdateMode

# An outage restarts every turn timer, so a silent player times out only in the longer intervals.
SECONDS_BETWEEN_FAULTS = (1, TURN_SECONDS + 2)
OUTAGE_SECONDS = (3, TURN_SECONDS + 2)
REDIS_DOWNTIME_SECONDS = (0, 0, 1, 5)  # the last is longer than a lease
CHAT_FAULT_SECONDS = (2, 2 * TURN_SECONDS)
STALE_COMMAND_COUNT = 300
STALE_COMMAND_AGE_SECONDS = 12 * 3600
SLOW_LOOKUP_SECONDS = 2
ADMIN_COMMAND_COUNT = 10
UNKNOWN_ERROR = "Bad Request: UNDOCUMENTED_ERROR"


class FaultInjector:
    def __init__(self, sim, cluster, rng):
        self.counts = Counter()  # by the name of the method that injects the fault
        self.stale_command_sender = sim.add_user("Sam")
        self.stale_command_sender.chat.start_bot()
        self._sim, self._cluster, self._rng = sim, cluster, rng

    async def run_cycle(self):
        """Inject each fault that affects all tables once, in random order."""
        faults = [
            self.kill_all_workers,
            self.kill_redis,
            self.fail_all_calls,
            self.queue_stale_commands,
            self.stall_admin_lookups,
        ]
        if self._cluster.mode is UpdateMode.WEBHOOK:
            faults += [self.stop_proxy, self.kill_one_worker]
        else:
            faults += [self.hang_polling, self.hang_polling]
        for inject in self._rng.sample(faults, len(faults)):
            await asyncio.sleep(self._rng.uniform(*SECONDS_BETWEEN_FAULTS))
            await self._inject_fault(inject)

    async def disturb_table(self, driver):
        """Inject one fault into the chats of `driver`."""
        faults = [self.reject_with_unknown_error]
        if driver.group:
            faults += [self.close_topic] * 3 if driver.topic else [self.remove_bot]
        await self._inject_fault(self._rng.choice(faults), driver)

    async def kill_one_worker(self):
        worker = self._rng.choice(self._cluster.workers)
        worker.kill()
        await worker.start()

    async def kill_all_workers(self):
        for worker in self._cluster.workers:
            worker.kill()
        await asyncio.gather(*[worker.start() for worker in self._cluster.workers])

    async def kill_redis(self):
        self._cluster.redis.kill()
        await asyncio.sleep(self._rng.choice(REDIS_DOWNTIME_SECONDS))
        await asyncio.to_thread(self._cluster.redis.start)

    async def fail_all_calls(self):
        """Telegram responds with HTTP 502, and delivers no update."""
        faults = self._sim.faults
        rule = faults.fail(status=502, times=None)
        faults.hang_polling()
        faults.fail_webhook(status=502, retry_after=1)
        await self._wait_for_outage_end()
        faults.rules.remove(rule)

    async def hang_polling(self):
        self._sim.faults.hang_polling()
        await self._wait_for_outage_end()

    async def stop_proxy(self):
        self._sim.faults.fail_webhook()
        await self._wait_for_outage_end()

    async def queue_stale_commands(self):
        user = self.stale_command_sender
        message = {
            "date": int(time()) - STALE_COMMAND_AGE_SECONDS,
            "chat": user.chat.to_json(),
            "from": user.to_json(),
            "text": "/help",
            "entities": [{"type": "bot_command", "offset": 0, "length": len("/help")}],
        }
        for message_id in range(1, STALE_COMMAND_COUNT + 1):
            self._sim.push({"message": message | {"message_id": message_id}})

    async def stall_admin_lookups(self):
        users = [self._sim.add_user("Max") for _ in range(ADMIN_COMMAND_COUNT)]
        group = self._sim.add_group("The Anchor", admins=users)
        self._sim.faults.stall("getChatMember", group, seconds=SLOW_LOOKUP_SECONDS, times=None)
        for user in users:
            user.say(group, "/settings")

    async def close_topic(self, driver):
        notify = self._rng.random() < 0.5
        driver.group.close_topic(driver.topic, notify=notify)
        await asyncio.sleep(self._rng.uniform(*CHAT_FAULT_SECONDS))
        driver.group.reopen_topic(driver.topic, notify=notify)

    async def remove_bot(self, driver):
        notify = self._rng.random() < 0.5
        driver.group.remove_bot(notify=notify)
        await asyncio.sleep(self._rng.uniform(*CHAT_FAULT_SECONDS))
        driver.group.add_bot(notify=notify)

    async def reject_with_unknown_error(self, driver):
        chat, times = self._rng.choice(driver.chats), self._rng.randint(1, 4)
        self._sim.faults.fail(
            "editMessageText", chat, status=400, description=UNKNOWN_ERROR, times=times
        )

    async def _inject_fault(self, inject, *arguments):
        self.counts[inject.__name__] += 1
        await inject(*arguments)

    async def _wait_for_outage_end(self):
        await asyncio.sleep(self._rng.uniform(*OUTAGE_SECONDS))
        self._sim.faults.resume_updates()
