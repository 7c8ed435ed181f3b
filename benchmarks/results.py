"""A benchmark result and its target."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    unit: str = ""
    minimum: float | None = None
    maximum: float | None = None
    note: str = ""

    def __str__(self) -> str:
        target = verdict = ""
        if self.minimum is not None:
            target, verdict = (
                f">= {_format_number(self.minimum)}",
                _format_verdict(self.value >= self.minimum),
            )
        if self.maximum is not None:
            target, verdict = (
                f"<= {_format_number(self.maximum)}",
                _format_verdict(self.value <= self.maximum),
            )
        value = f"{_format_number(self.value):>8} {self.unit:<7}"
        return f"  {self.name:<48}{value} {target:<10} {verdict:<6} {self.note}".rstrip()


def get_percentile(values: Iterable[float], rank: float) -> float:
    """Return the nearest-rank percentile `rank`, which is always one of `values`."""
    ordered = sorted(values)
    return ordered[ceil(rank / 100 * len(ordered)) - 1]


def _format_verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def _format_number(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
