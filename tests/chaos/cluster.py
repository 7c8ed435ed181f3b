"""The processes under test: two webhook workers or one polling worker, on one Redis."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass
from enum import StrEnum, auto
from urllib.parse import urljoin

from tests.servers import NO_RATE_LIMITS, BotProcess, RedisServer, get_free_port
from tests.support.load_balancer import LoadBalancer

TURN_SECONDS = 6
# A think time above 0 enables staged reveals and the double-tap guard.
SETTINGS = {"think_seconds": 0.1, "turn_seconds": TURN_SECONDS, "log_level": "DEBUG"}


class UpdateMode(StrEnum):
    WEBHOOK = auto()
    POLLING = auto()


@dataclass(frozen=True)
class Cluster:
    mode: UpdateMode
    redis: RedisServer
    workers: list[BotProcess]
    miniapp_url: str


@asynccontextmanager
async def start_cluster(sim, mode, directory):
    ports = [get_free_port() for _ in range(2 if mode is UpdateMode.WEBHOOK else 1)]
    async with LoadBalancer(ports) as load_balancer:
        with RedisServer(directory) as redis:
            miniapp_url = urljoin(load_balancer.url, "/app/")
            settings = {
                "redis_url": redis.url,
                "webhook_url": load_balancer.url if mode is UpdateMode.WEBHOOK else None,
                "miniapp_url": miniapp_url,
                **SETTINGS,
                **NO_RATE_LIMITS,
            }
            workers = [BotProcess(sim, directory, port=port, **settings) for port in ports]
            try:
                await asyncio.gather(*[worker.start() for worker in workers])
                yield Cluster(mode, redis, workers, miniapp_url)
            finally:
                for worker in workers:
                    if worker.process:
                        worker.kill()
