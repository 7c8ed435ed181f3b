"""Measure the bot. A missed target is printed as missed; only a broken run exits non-zero."""

import argparse
import asyncio
import gc

import uvloop

from benchmarks import (
    backup,
    cpu,
    demo,
    machine,
    matches,
    miniapp,
    paced,
    plot,
    records,
    rules,
    scale,
    toast,
    tournaments,
    workloads,
)
from benchmarks.results import Result

PATH_MEASURES = {
    "seats": workloads.measure_seats,
    "long": workloads.measure_long_game,
    "computers": workloads.measure_computers,
    "records": records.measure,
    "demo": demo.measure_installed,
    "cold": demo.measure_cold_start,
}
MEASURES = {
    "cpu": cpu.measure,
    "toast": toast.measure,
    "reveal": paced.measure_reveal,
    "capacity": paced.measure_capacity,
    "overload": paced.measure_overload,
    "scale": scale.measure,
    "app": miniapp.measure_capacity,
    "app-cpu": miniapp.measure_cpu,
    "matches": matches.measure,
    "tournaments": tournaments.measure,
    "backup": backup.measure,
    "fsm": rules.measure,
    **PATH_MEASURES,
}
DEFAULT_MEASURES = ("cpu", "reveal", "capacity", "scale")
MEASURE_GROUPS = {"all": MEASURES, "paths": PATH_MEASURES}
CONCURRENT_MEASURES = ("reveal", "capacity")  # they mostly wait


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    measures_help = (
        f"all, or any of {', '.join(MEASURES)}; paths is {', '.join(PATH_MEASURES)}; "
        f"the default is {', '.join(DEFAULT_MEASURES)}"
    )
    parser.add_argument("measures", nargs="*", metavar="measure", help=measures_help)
    parser.add_argument("--length", type=float, default=1, help="multiplies the measured time")
    parser.add_argument(
        "--plot", action="store_true", help=f"draw {plot.OUTPUT_PATH.name} in the docs"
    )
    parser.add_argument(
        "--profile", type=float, metavar="SECONDS", help="only load the bot, and print its pid"
    )
    arguments = parser.parse_args()
    selected = {
        *[*MEASURE_GROUPS.get(name, [name]) for name in arguments.measures or DEFAULT_MEASURES],
        *(plot.REQUIRED_MEASURES if arguments.plot else ()),
    }
    if unknown := selected - MEASURES.keys():
        parser.error(f"unknown measure: {', '.join(unknown)}")

    print(machine.describe_machine(), flush=True)
    if arguments.profile:
        print(*uvloop.run(cpu.run_for_profiler(arguments.profile)), sep="\n")
        return
    results = uvloop.run(
        _run_measures([name for name in MEASURES if name in selected], arguments.length)
    )
    if arguments.plot:
        plot.draw_plot(results)


async def _run_measures(names: list[str], duration_factor: float) -> list[Result]:
    results: list[Result] = []
    # Run full collections only between measures: a GC pause would count as bot latency.
    gc.set_threshold(*gc.get_threshold()[:2], 10**9)

    async def run_measure(name: str) -> None:
        gc.collect()
        measure_results = await MEASURES[name](duration_factor)
        print(f"\n{name}", *measure_results, sep="\n", flush=True)
        results.extend(measure_results)

    for name in names:
        if name not in CONCURRENT_MEASURES:
            await run_measure(name)
    await asyncio.gather(*[run_measure(name) for name in names if name in CONCURRENT_MEASURES])
    return results


if __name__ == "__main__":
    main()
