"""Measure the packaged computer players and draw the plots: `python -m training.arena`."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from functools import cache
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from fsm import MAX_PLAYERS
from skullbot.computer.evaluation import CALIBRATED_SEAT_COUNTS, Estimate
from skullbot.table.options import LEVELS, Level
from training import calibration, probes
from training.baseline import BaselineUnavailableError, load_baseline_players
from training.checkpoint import CHECKPOINT_DIRECTORY, load_checkpoint, save_checkpoint
from training.exploiter import get_checkpoint_path
from training.held_out import HELD_OUT_STYLES
from training.levels import create_level_players
from training.match import Proportion, play_match
from training.network import EVALUATOR_PATH, POLICY_PATH, Network
from training.plot import Bar, draw_reliability, draw_win_rates
from training.rollout import Agent, Player
from training.styles import TRAINING_STYLES

REPOSITORY = Path(__file__).resolve().parent.parent
IMAGE_DIRECTORY = REPOSITORY / "docs" / "images"


class Pairing(NamedTuple):
    player: str
    opponent: str
    seat_count: int = 4
    variant_rate: float = 0

    def __str__(self) -> str:
        suffix = ", random variants" if self.variant_rate else ""
        return f"{self.player} against {self.seat_count - 1} × {self.opponent}{suffix}"


# Each goal is a comparison with a win rate.
GOALS = frozendict(
    {
        Pairing("hard", "previous hard"): ("≥", 0.40),
        **{Pairing("hard", style): ("≥", 0.65) for style in HELD_OUT_STYLES},
        Pairing("exploiter", "hard"): ("<", 0.32),
        **{Pairing("normal", style): ("≥", 0.30) for style in HELD_OUT_STYLES},
        Pairing("hard", "normal"): ("≥", 0.45),
    }
)
MIN_FLIP_RATIO = 5
MAX_DECISION_MILLISECONDS = 5
OTHER_PAIRINGS = (
    Pairing("hard", "easy"),
    Pairing("normal", "easy"),
    Pairing("easy", "random"),
    Pairing("normal", "previous normal"),
    *[Pairing("hard", "normal", seat_count) for seat_count in (3, 6, 10)],
    Pairing("hard", "normal", variant_rate=0.5),
    *[Pairing(style, "hard") for style in HELD_OUT_STYLES],
)


@cache
def _load_levels() -> dict[Level, Player]:
    return create_level_players(Network.load(POLICY_PATH))


def _load_player(name: str) -> Player:
    if name.startswith("previous "):
        return load_baseline_players()[name.removeprefix("previous ")]
    if name == "exploiter":
        return Agent(load_checkpoint(get_checkpoint_path(POLICY_PATH), None).average)
    return {**TRAINING_STYLES, **HELD_OUT_STYLES, **_load_levels()}[name]


def _measure_wins(pairing: Pairing, game_count: int) -> Proportion:
    players = map(_load_player, (pairing.player, pairing.opponent))
    return play_match(*players, pairing.seat_count, game_count, str(pairing), pairing.variant_rate)


def _measure_flips(game_count: int) -> Proportion:
    return probes.measure_flip_preference(_load_player("hard"), game_count, "flips")


def _collect_predictions(level: Level, seat_count: int, game_count: int) -> dict[str, Any]:
    player, opponent, seed = _load_player("normal"), _load_player(level), f"{level} {seat_count}"
    return calibration.collect_predictions(player, opponent, level, seat_count, game_count, seed)


def _measure_mistakes(level: Level, game_count: int) -> calibration.MistakeCost:
    levels = _load_levels()
    return calibration.measure_mistake_cost(levels["easy"], levels, level, game_count, level)


def _run_cached[T](function: Callable[..., T], arguments: tuple[object, ...]) -> T:
    """Return function(*arguments), from a file if the code and the weights are unchanged."""
    paths = [POLICY_PATH]
    if function in (_collect_predictions, _measure_mistakes):
        paths.append(EVALUATOR_PATH)
    if function is _measure_wins and arguments[0].player == "exploiter":
        paths.append(get_checkpoint_path(POLICY_PATH))
    for package in ("fsm", "skullbot/computer", "training"):
        paths += sorted((REPOSITORY / package).glob("*.py"))
    key = f"{function.__name__}{arguments}".encode() + b"".join(map(Path.read_bytes, paths))
    path = CHECKPOINT_DIRECTORY / "arena" / f"{sha256(key).hexdigest()}.pickle"
    if (result := load_checkpoint(path, None)) is None:
        save_checkpoint(path, result := function(*arguments))
    return result


def _submit_job[T](executor: Executor, function: Callable[..., T], *arguments: object) -> Future[T]:
    return executor.submit(_run_cached, function, arguments)


def _find_missing_input(pairing: Pairing) -> str | None:
    if pairing.player == "exploiter" and not get_checkpoint_path(POLICY_PATH).exists():
        return "run `python -m training.exploit` first"
    if pairing.opponent.startswith("previous "):
        try:
            load_baseline_players()
        except BaselineUnavailableError as error:
            return str(error)
    return None


def _print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def _format_verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def report_strength(executor: Executor, game_count: int, image_directory: Path) -> None:
    futures = {
        pairing: _submit_job(
            executor, _measure_wins, pairing, game_count if pairing in GOALS else game_count // 2
        )
        for pairing in (*GOALS, *OTHER_PAIRINGS)
        if not _find_missing_input(pairing)
    }
    flips = _submit_job(executor, _measure_flips, 2 * game_count).result()
    wins = {pairing: future.result() for pairing, future in futures.items()}
    rows: list[Sequence[object]] = []
    for pairing, (comparison, goal) in GOALS.items():
        label, goal_text = str(pairing), f"{comparison} {goal:.0%}"
        if pairing not in wins:
            rows.append((label, goal_text, "not measured", _find_missing_input(pairing)))
            continue
        if pairing.player == "exploiter":
            run = load_checkpoint(get_checkpoint_path(POLICY_PATH), None)
            label += f", after {run.game_count:,} games of training"
        is_met = (wins[pairing].rate >= goal) == (comparison == "≥")
        rows.append((label, goal_text, wins[pairing], _format_verdict(is_met)))
    skull_flips = flips.total - flips.count
    rows.append(
        (
            "hard's flips of an always-flower seat to an always-skull seat, after two reveals",
            f"≥ {MIN_FLIP_RATIO} to 1",
            f"{flips.count} to {skull_flips}, or {flips}" if flips.total else "no flips",
            _format_verdict(flips.count >= MIN_FLIP_RATIO * skull_flips and flips.total > 0),
        )
    )
    _, duration = probes.measure_decision_times("hard", MAX_PLAYERS, 2 * game_count)
    rows.append(
        (
            f"CPU time of a hard decision at {MAX_PLAYERS} seats, 99th percentile",
            f"≤ {MAX_DECISION_MILLISECONDS} ms",
            f"{duration:.1f} ms",
            _format_verdict(duration <= MAX_DECISION_MILLISECONDS),
        )
    )
    _print_table("Goals", ("Measure", "Goal", "Result (95% interval)", ""), rows)
    other_rows = [(pairing, wins[pairing]) for pairing in OTHER_PAIRINGS if pairing in wins]
    _print_table("Other pairings", ("Pairing", "Wins (95% interval)"), other_rows)
    bars = [Bar(str(pairing), result, 1 / pairing.seat_count) for pairing, result in wins.items()]
    draw_win_rates(bars, image_directory / "arena.png")


def report_calibration(executor: Executor, game_count: int, image_directory: Path) -> None:
    futures = {
        cell: _submit_job(executor, _collect_predictions, *cell, game_count // 2)
        for cell in product(LEVELS, (3, 4, 5, 6))
    }
    cells = {cell: future.result() for cell, future in futures.items()}

    def format_error(estimate: Estimate, level: Level, seat_count: int) -> str:
        if not (predictions := cells[level, seat_count][estimate]):
            return "no predictions"
        error = calibration.compute_calibration_error(predictions)
        is_shown = seat_count in CALIBRATED_SEAT_COUNTS.get((estimate, level), ())
        return f"{error:.3f} ({len(predictions):,}){'' if is_shown else ', in words'}"

    _print_table(
        "Expected calibration error (number of predictions); a number requires under 0.05",
        ("Opponents", "Seats", *Estimate),
        [(*cell, *[format_error(estimate, *cell) for estimate in Estimate]) for cell in cells],
    )
    draw_reliability(cells, image_directory / "reliability.png")


def report_mistakes(executor: Executor, game_count: int, image_directory: Path) -> None:
    reviewed_count = max(1, game_count // 10)
    futures = [_submit_job(executor, _measure_mistakes, level, reviewed_count) for level in LEVELS]
    costs = [future.result() for future in futures]
    _print_table(
        f"Mistakes reported in {reviewed_count} games of the easy level, replayed with both moves",
        ("Opponents", "Mistakes", "Win rate gained by the recommended move (95% interval)"),
        [
            (level, count, f"{100 * loss:.1f} ± {100 * margin:.1f} points")
            for level, (count, loss, margin) in zip(LEVELS, costs, strict=True)
        ],
    )


def report_times(executor: Executor, game_count: int, image_directory: Path) -> None:
    rows = []
    for level, seat_count in product(LEVELS, (4, MAX_PLAYERS)):
        durations = probes.measure_decision_times(level, seat_count, game_count)
        rows.append((level, seat_count, *[f"{duration:.2f} ms" for duration in durations]))
    _print_table("CPU time of a decision", ("Level", "Seats", "Median", "99th percentile"), rows)
    rows, sample_size = [], max(1, game_count // 20)
    for seat_count in (4, MAX_PLAYERS):
        count, seconds = probes.measure_review_time(_load_player("normal"), seat_count, sample_size)
        rows.append((seat_count, count, f"{seconds:.2f} s"))
    title = f"CPU time of a review of the longest of {sample_size} games"
    _print_table(title, ("Seats", "Decisions", "Time"), rows)


REPORTS = frozendict(
    strength=report_strength,
    calibration=report_calibration,
    mistakes=report_mistakes,
    times=report_times,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="*", choices=list(REPORTS), help="default: all")
    parser.add_argument("--games", type=int, default=2000, help="for each goal; scales the rest")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--images", type=Path, default=IMAGE_DIRECTORY, help="output directory")
    arguments = parser.parse_args()
    if arguments.games < 2:
        parser.error(f"--games must be at least 2, got {arguments.games}")
    with ProcessPoolExecutor(arguments.workers) as executor:
        for name in arguments.reports or REPORTS:
            REPORTS[name](executor, arguments.games, arguments.images)


if __name__ == "__main__":
    main()
