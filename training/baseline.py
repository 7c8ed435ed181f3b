"""Loads the previous generation of computer players from git, for the arena and the league."""

import importlib
import subprocess
import sys
import tarfile
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import numpy as np

from training.rollout import Script

REVISION = "14d96f4"
_PACKAGE = "baseline_computer"


class BaselineUnavailableError(Exception):
    """git cannot provide REVISION, for example in a shallow clone."""


@cache
def load_baseline_players() -> dict[str, Script]:
    """Return the normal and hard levels of REVISION, by level."""
    with TemporaryDirectory() as directory:
        _extract_package(Path(directory) / _PACKAGE)
        sys.path.insert(0, directory)
        try:
            package = importlib.import_module(_PACKAGE)
        finally:
            sys.path.remove(directory)
        _replace_inference(package.hard)
    return {"normal": package.normal.choose, "hard": package.hard.choose}


def _extract_package(directory: Path) -> None:
    command = ["git", "archive", f"{REVISION}:skullbot/computer"]
    try:
        output = subprocess.check_output(command, cwd=Path(__file__).resolve().parent.parent)
    except (OSError, subprocess.CalledProcessError) as error:
        raise BaselineUnavailableError(f"cannot read revision {REVISION}: {error}") from error
    with tarfile.open(fileobj=BytesIO(output)) as archive:
        archive.extractall(directory, filter="data")
    for path in directory.glob("*.py"):
        source = path.read_text().replace("skullbot.computer", _PACKAGE)
        path.write_text(source.replace("import unpack\n", "import unpack_events as unpack\n"))


def _replace_inference(hard: ModuleType) -> None:
    """Evaluate the networks of module hard with numpy instead of plain Python, for speed."""
    weights = hard.shipped_weights()
    arrays = {
        id(layers): [(np.array(layer.weights), np.array(layer.biases)) for layer in layers]
        for layers in (weights.reader, weights.policy)
    }

    def run_layers(layers: list[object], inputs: list[float]) -> list[float]:
        values = np.array(inputs, float)
        *hidden_layers, (output_matrix, output_biases) = arrays[id(layers)]
        for matrix, biases in hidden_layers:
            values = np.maximum(matrix @ values + biases, 0)
        return (output_matrix @ values + output_biases).tolist()

    hard.run = run_layers
