"""Train the evaluator network for hints and reviews: `python -m training.train_evaluator`."""

from pathlib import Path

from training.checkpoint import (
    CHECKPOINT_DIRECTORY,
    create_parser,
    load_checkpoint,
    save_checkpoint,
)
from training.compiler import restart_compiled
from training.evaluator import EvaluatorRun
from training.network import EVALUATOR_PATH, POLICY_PATH, Network

GAME_COUNT = 100_000


def main() -> None:
    parser = create_parser(__doc__, CHECKPOINT_DIRECTORY / "evaluator.pickle", GAME_COUNT)
    parser.add_argument("--policy", type=Path, default=POLICY_PATH)
    parser.add_argument("--output", type=Path, default=EVALUATOR_PATH)
    arguments = parser.parse_args()
    if not arguments.interpreted:
        restart_compiled()
    policy = Network.load(arguments.policy)
    run = load_checkpoint(arguments.checkpoint, EvaluatorRun(policy, arguments.seed))
    run.policy = policy  # a resumed run adapts to a newer policy
    while run.game_count < arguments.games:
        run.run_iteration()
        save_checkpoint(arguments.checkpoint, run)
        print(f"{run.game_count:,} games", flush=True)
    run.average.save(arguments.output)


if __name__ == "__main__":
    main()
