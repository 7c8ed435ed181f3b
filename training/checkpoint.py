"""Command-line options and checkpoints that the training commands share."""

import argparse
import pickle
from pathlib import Path

CHECKPOINT_DIRECTORY = Path(__file__).resolve().parent.parent / "build" / "training"


def create_parser(
    description: str | None, checkpoint: Path, game_count: int
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--games", type=int, default=game_count, help="total, over all resumptions")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--checkpoint",
        type=Path,
        default=checkpoint,
        help="the run resumes from this file if it exists",
    )
    parser.add_argument("--interpreted", action="store_true", help="do not compile with mypyc")
    return parser


def load_checkpoint[T](path: Path, initial_state: T) -> T:
    """Return the state that is stored at path, or initial_state if there is no such file."""
    return pickle.loads(path.read_bytes()) if path.exists() else initial_state


def save_checkpoint(path: Path, state: object) -> None:
    """Replace the file at path atomically, so that an interrupted run can always resume."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_suffix(".tmp")
    temporary_path.write_bytes(pickle.dumps(state))
    temporary_path.replace(path)
