"""python -m tests.chaos --games N [--seed S] [--mode M]. Exits non-zero if a check fails."""

import argparse
import asyncio
import gc
import sys
from collections import Counter
from contextlib import suppress
from itertools import cycle, islice
from random import Random
from tempfile import TemporaryDirectory
from time import monotonic, time

import uvloop

from skullbot.simulator import Simulator
from skullbot.table.values import TableKind
from tests.chaos.audit import Audit
from tests.chaos.cluster import UpdateMode, start_cluster
from tests.chaos.drivers import GroupDriver, InviteDriver, TournamentDriver
from tests.chaos.faults import FaultInjector
from tests.support.store import Store

MAX_CONCURRENT_GAMES = 60  # for each mode
DRIVER_CLASSES = (TournamentDriver, *[GroupDriver, GroupDriver, InviteDriver, GroupDriver] * 5)
FAULT_PROBABILITY = 0.2
STALL_SECONDS = 0.5
MAX_CHAT_FAULT_DELAY_SECONDS = 15
INACTIVITY_TIMEOUT_SECONDS = 60  # a game whose chats are unchanged for this long is stuck
IDLE_TIMEOUT_SECONDS = 60
MAX_PRINTED_FAILURES = 5  # per check


async def run_chaos_test(mode, game_count, seed):
    """Return the failures, as (check name, description)."""
    rng, started_at = Random(f"{seed} {mode}"), monotonic()
    with TemporaryDirectory(prefix="skullbot-chaos-") as directory:
        async with (
            Simulator(limits=None, record=False) as sim,
            start_cluster(sim, mode, directory) as cluster,
            Store(cluster.redis.url, sim.bot["id"]) as store,
        ):
            drivers = [
                driver_class(sim, cluster.miniapp_url, Random(rng.random()))
                for driver_class in islice(cycle(DRIVER_CLASSES), game_count)
            ]
            sim.faults.chaos(seed, FAULT_PROBABILITY, STALL_SECONDS)
            injector = FaultInjector(sim, cluster, rng)
            await play_games(drivers, injector, rng)

            audit = Audit(store)
            if not await wait_until_idle(sim, store):
                audit.failures.append(("ends", "the workers did not become idle"))
            for worker in cluster.workers:
                audit.check_log(worker.output, sim.token)
            audit.check_stale_commands(injector.stale_command_sender)
            for driver in drivers:
                await audit.check_driver(driver)

    statistics = audit.statistics
    fault_counts = ", ".join(f"{name} {count}" for name, count in sorted(injector.counts.items()))
    print(
        f"{mode}: {statistics['games']} games ended in {monotonic() - started_at:.0f} s, "
        f"seed {seed}; {statistics[TableKind.INVITE]} at invite tables, "
        f"{statistics[TableKind.TOURNAMENT]} in tournaments\n"
        f"  {statistics['rounds']} rounds, {statistics['sent moves']} moves sent, "
        f"{statistics['confirmed moves']} confirmed, {statistics['app moves']} in the app\n"
        f"  {statistics['late turns']} turns played late, {statistics['missed turns']} missed, "
        f"{statistics['timeouts']} timeouts\n"
        f"  {sim.counts.total()} calls, {sim.counts['sendMessage', 200]} messages sent, "
        f"{statistics['duplicates']} duplicates left\n"
        f"  faults: {fault_counts}",
        flush=True,
    )
    return [(check, f"{mode}: {finding}") for check, finding in audit.failures]


async def play_games(drivers, injector, rng):
    """Repeat the cycle of faults until every game has had its turn to start."""
    semaphore, waiting_drivers = asyncio.Semaphore(MAX_CONCURRENT_GAMES), set(drivers)

    async def inject_faults():
        await injector.run_cycle()
        while waiting_drivers:
            await injector.run_cycle()

    async def play_game(driver):
        async with semaphore, asyncio.TaskGroup() as tasks:
            waiting_drivers.remove(driver)
            game = tasks.create_task(play_until_inactive(driver))
            await asyncio.wait(
                [game, started := tasks.create_task(driver.started.wait())],
                return_when=asyncio.FIRST_COMPLETED,
            )
            started.cancel()
            await asyncio.wait([game], timeout=rng.uniform(0, MAX_CHAT_FAULT_DELAY_SECONDS))
            if not game.done():
                await injector.disturb_table(driver)

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(inject_faults())
        with suppress(TimeoutError):
            async with asyncio.timeout(300 + 3 * len(drivers)):
                await asyncio.gather(*map(play_game, drivers))
        waiting_drivers.clear()


async def play_until_inactive(driver):
    """Play the game of `driver`. Cancel it after INACTIVITY_TIMEOUT_SECONDS without a change."""
    async with asyncio.TaskGroup() as tasks:
        game = tasks.create_task(driver.play())
        game.add_done_callback(lambda _: driver.changed.set())
        with suppress(TimeoutError):
            while not game.done():
                driver.changed.clear()
                await asyncio.wait_for(driver.changed.wait(), INACTIVITY_TIMEOUT_SECONDS)
        game.cancel()


async def wait_until_idle(sim, store):
    """Wait until no update is pending and no table is leased or due. False on timeout."""
    schedule_key = f"{store.connection.key_prefix}agenda"
    with suppress(TimeoutError):
        async with asyncio.timeout(IDLE_TIMEOUT_SECONDS):
            await sim.updates.confirmed()
            while await store.connection.execute(
                "ZCOUNT", schedule_key, "-inf", time() + IDLE_TIMEOUT_SECONDS
            ):
                await asyncio.sleep(0.2)
            return True
    return False


async def run_modes(modes, game_count, seed):
    """Divide the games among `modes`, and run those concurrently."""
    runs = [
        run_chaos_test(mode, len(range(index, game_count, len(modes))), seed)
        for index, mode in enumerate(modes)
    ]
    return [*failures for failures in await asyncio.gather(*runs)]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--games", type=int, default=40, help="a tournament counts as one")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mode", type=UpdateMode, choices=UpdateMode, help="the default is both")
    arguments = parser.parse_args()
    gc.set_threshold(100_000)  # every chat is kept for the audit, and need not be scanned
    modes = [arguments.mode] if arguments.mode else [*UpdateMode]
    failures = uvloop.run(run_modes(modes, arguments.games, arguments.seed))
    counts = Counter()
    for check, finding in failures:
        counts[check] += 1
        if counts[check] <= MAX_PRINTED_FAILURES:
            print(f"FAILED {check}: {finding}")
    if failures:
        sys.exit(f"failures by check: {dict(counts)}")
    print("every check holds")


if __name__ == "__main__":
    main()
