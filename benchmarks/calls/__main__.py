"""How many annotator calls the search saves: python -m benchmarks.calls

The first run records real replies and replays Optuna, in about an hour of one core. Both are kept
in the user's cache folder, or in PTA_BENCHMARK_CACHE. The task on WNUT-17 needs its model:
`pta endpoint hf:dslim/bert-base-NER`.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from benchmarks.calls.replay import replay
from benchmarks.calls.report import plot, print_report
from benchmarks.calls.tasks import TASKS


@click.command()
@click.argument("halves", nargs=-1, type=click.Choice(sorted({task.half for task in TASKS})))
@click.option("--optuna/--no-optuna", default=True, help="Optuna takes most of the time.")
def main(halves, optuna):
    tasks = [task for task in TASKS if task.half in halves or not halves]
    with ProcessPoolExecutor(min(4, os.cpu_count())) as workers:
        replays = list(workers.map(partial(replay, with_optuna=optuna), tasks))
    print_report(replays)
    if optuna and not halves:
        plot(replays, Path(__file__).parents[2] / "docs/images/calls.png")


if __name__ == "__main__":
    main()
