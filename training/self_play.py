"""One iteration of league training."""

import time
from concurrent.futures import Executor
from copy import deepcopy
from random import Random

import numpy as np

from training.league import create_league_table
from training.learner import Learner, TrajectoryRecorder
from training.network import Network
from training.optimizer import interpolate_arrays
from training.rollout import play_games

SHARD_COUNT = 2  # constant, so that the result does not depend on the number of workers
GAMES_PER_SHARD = 500
SNAPSHOT_INTERVAL = 25  # in iterations
EXPLOITER_RESET_INTERVAL = 200  # an exploiter needs tens of thousands of games


class LeagueRun:
    """The complete state of a run. No schedule depends on the run's length."""

    def __init__(self, seed: int) -> None:
        self.rng = Random(seed)
        self.main = Learner(seed)
        self.exploiter = deepcopy(self.main)
        # Self-play cycles around an equilibrium, and the moving average of its weights is closer.
        self.average = deepcopy(self.main.network)
        self.snapshots = [deepcopy(self.main.network)]
        self.iteration = 0
        self.game_count = 0
        self.cpu_seconds = 0.0

    def run_iteration(self, executor: Executor, games_per_shard: int = GAMES_PER_SHARD) -> None:
        """Train a replica of both learners on each shard, and average the replicas."""
        self.iteration += 1
        recent_snapshots = self.snapshots[len(self.snapshots) // 4 :]
        futures = [
            executor.submit(
                _train_shard,
                [self.main, self.exploiter],
                self.rng.choice(recent_snapshots),
                self.iteration,
                games_per_shard,
                self.rng.getrandbits(64),
            )
            for _ in range(SHARD_COUNT)
        ]
        replicas, durations = zip(*[future.result() for future in futures], strict=True)
        self.main, self.exploiter = replicas[0]
        for count, (main, exploiter) in enumerate(replicas[1:], 2):
            self.main.merge_replica(main, 1 / count)
            self.exploiter.merge_replica(exploiter, 1 / count)
        self.game_count += SHARD_COUNT * games_per_shard
        self.cpu_seconds += sum(durations)

        fraction = 1 / (1 + self.iteration / 12)
        interpolate_arrays(self.average.parameters, self.main.network.parameters, fraction)
        if self.iteration % SNAPSHOT_INTERVAL == 0:
            self.snapshots += deepcopy([self.main.network, self.exploiter.network])
        if self.iteration % EXPLOITER_RESET_INTERVAL == 0:
            self.exploiter = deepcopy(self.main)


def _train_shard(
    learners: list[Learner], snapshot: Network, iteration: int, game_count: int, seed: int
) -> tuple[list[Learner], float]:
    """Return updated copies of learners, and the CPU seconds used."""
    started_at = time.process_time()
    main, exploiter = learners = deepcopy(learners)
    rng, generator = Random(seed), np.random.default_rng(seed)
    recorders = {learner.network: TrajectoryRecorder(learner) for learner in learners}
    tables = [create_league_table(list(recorders), snapshot, rng) for _ in range(game_count)]
    # The longest games would run in batches too small to be efficient.
    play_games(tables, rng, recorders, max_unfinished=game_count // 50)
    learning_rate = 1.6e-3 / (1 + iteration / 60)
    entropy_weight = 0.002 + 0.012 / (1 + iteration / 12)
    main.update_parameters(recorders[main.network], generator, learning_rate, entropy_weight)
    exploiter.update_parameters(recorders[exploiter.network], generator, 3e-4, 0.001)
    return learners, time.process_time() - started_at
