"""The arena's plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from training.calibration import Prediction, bin_predictions
from training.match import Proportion

MIN_BIN_SIZE = 30


class Bar(NamedTuple):
    label: str
    wins: Proportion
    fair_share: float


def draw_win_rates(bars: Sequence[Bar], path: Path) -> None:
    figure = Figure(figsize=(8, 1.2 + len(bars) / 4), layout="constrained")
    axes, rows = figure.add_subplot(), range(len(bars))
    rates = [bar.wins.rate for bar in bars]
    axes.barh(rows, rates, color="#8db9e2", label="games won, with 95% interval")
    fair_shares = [bar.fair_share for bar in bars]
    axes.scatter(fair_shares, rows, 130, "#c0392b", marker="|", label="equal share")
    for row, bar in enumerate(bars):
        low, high = bar.wins.interval
        axes.hlines(row, low, high, color="black")
        axes.text(max(high, bar.fair_share) + 0.01, row, f"{bar.wins.rate:.1%}", va="center")
    axes.set_yticks(rows, [bar.label for bar in bars])
    axes.set(xlim=(0, 1.05), ylim=(len(bars) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2)
    _save_figure(figure, path)


def draw_reliability(
    cells: Mapping[tuple[str, int], Mapping[str, Sequence[Prediction]]], path: Path
) -> None:
    """Draw cells, which is keyed by opponent level and seat count, and then by estimate."""
    levels = list(dict.fromkeys(level for level, _ in cells))
    estimates = list(next(iter(cells.values())))
    figure = Figure(figsize=(9, 9), layout="constrained")
    grid = figure.subplots(len(estimates), len(levels), sharex=True, sharey=True, squeeze=False)
    for (level, seat_count), predictions in cells.items():
        for row, estimate in enumerate(estimates):
            axes = grid[row, levels.index(level)]
            bins = [b for b in bin_predictions(predictions[estimate]) if b.size >= MIN_BIN_SIZE]
            points = [b.predicted for b in bins], [b.observed for b in bins]
            axes.plot(*points, marker="o", markersize=3, label=f"{seat_count} seats")
            axes.set_title(f"{estimate}, against {level}", fontsize=10)
    for axes in grid.flat:
        axes.axline((0, 0), (1, 1), color="grey", linewidth=0.8, linestyle="--")
        axes.set(xlim=(0, 1), ylim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    grid[0, 0].legend(loc="upper left")
    figure.supxlabel(f"Predicted (bins with at least {MIN_BIN_SIZE} predictions)")
    figure.supylabel("Observed")
    _save_figure(figure, path)


def _save_figure(figure: Figure, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100)
