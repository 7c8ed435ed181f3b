"""Draws the plot in docs/performance.md."""

from collections.abc import Iterable
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks import cpu, paced
from benchmarks.results import Result

OUTPUT_PATH = Path(__file__).parents[1] / "docs/images/performance.png"
REQUIRED_MEASURES = ("cpu", "capacity", "overload")
TABLE_COUNTS = (paced.CAPACITY_TABLE_COUNT, *paced.OVERLOAD_TABLE_COUNTS)
RED, BLUE, GREY = "#c0392b", "#2c6fad", "#9aa0a6"


def draw_plot(results: Iterable[Result]) -> None:
    values = {result.name: result.value for result in results}
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    _draw_comparison(left, values)
    _draw_capacity(right, values)
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
    OUTPUT_PATH.parent.mkdir(exist_ok=True)
    figure.savefig(OUTPUT_PATH, dpi=150)


def _draw_comparison(axes: Axes, values: dict[str, float]) -> None:
    labels = [f"{cpu.BOT_NAME}\nwhole games", f"{cpu.BASELINE_NAME}\nno game logic"]
    rates = [values[cpu.format_rate_name(name)] for name in (cpu.BOT_NAME, cpu.BASELINE_NAME)]
    axes.bar_label(axes.barh(labels, rates, color=[RED, GREY]), fmt="{:,.0f}", padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.set_title(f"Taps per CPU-second, {cpu.TABLE_COUNT} chats")


def _draw_capacity(axes: Axes, values: dict[str, float]) -> None:
    curves = (("prompts", paced.MAX_PROMPT_SECONDS, RED), ("boards", paced.MAX_BOARD_SECONDS, BLUE))
    for kind, limit, colour in curves:
        shares = [
            values[paced.format_share_name(table_count, kind)] for table_count in TABLE_COUNTS
        ]
        axes.plot(TABLE_COUNTS, shares, "o-", color=colour, label=f"{kind} within {limit} s")
    axes.axhline(
        paced.TARGET_PERCENTILE, color=GREY, linestyle=":", label=f"{paced.TARGET_PERCENTILE}%"
    )
    axes.set(
        xticks=TABLE_COUNTS,
        xlabel="tables of six, thinking for 4 s",
        ylabel="%",
        ylim=(0, 103),
    )
    axes.set_title("In time, inside 30 messages a second")
    axes.legend(frameon=False, loc="lower left")
