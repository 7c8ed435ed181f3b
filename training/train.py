"""Train the policy network of the normal and hard levels: `python -m training.train`."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from training.checkpoint import (
    CHECKPOINT_DIRECTORY,
    create_parser,
    load_checkpoint,
    save_checkpoint,
)
from training.compiler import restart_compiled
from training.network import POLICY_PATH
from training.self_play import SHARD_COUNT, LeagueRun

GAME_COUNT = 2_000_000
CHECKPOINT_INTERVAL = 5  # in iterations


def main() -> None:
    parser = create_parser(__doc__, CHECKPOINT_DIRECTORY / "policy.pickle", GAME_COUNT)
    parser.add_argument("--workers", type=int, default=SHARD_COUNT)
    parser.add_argument("--output", type=Path, default=POLICY_PATH)
    arguments = parser.parse_args()
    if not arguments.interpreted:
        restart_compiled()
    run = load_checkpoint(arguments.checkpoint, LeagueRun(arguments.seed))
    with ProcessPoolExecutor(arguments.workers) as executor:
        while run.game_count < arguments.games:
            run.run_iteration(executor)
            if run.iteration % CHECKPOINT_INTERVAL == 0 or run.game_count >= arguments.games:
                save_checkpoint(arguments.checkpoint, run)
                rate = run.game_count / run.cpu_seconds
                print(f"{run.game_count:,} games, {rate:.0f} per CPU second", flush=True)
    run.average.save(arguments.output)


if __name__ == "__main__":
    main()
