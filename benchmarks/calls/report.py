"""The goals' figures, and the plot of F1 against calls."""

import math
from statistics import mean

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.calls.baselines import OPTUNA_CALLS
from benchmarks.calls.replay import BUDGETS, SEEDS
from pta_site.cli.terminal import print_table

# Its search makes 500 calls.
BUDGET_OF_500 = 833
RIVALS = {"paper": "Paper", "optuna": "Optuna", "optuna_stored": "Optuna, stored"}
# Each saving's rival, and the calls that it is charged. With stored replies Optuna ends short of
# its allowance, so the last one charges only what it made.
SAVINGS = {
    "Paper": ("paper", None),
    "Optuna": ("optuna", OPTUNA_CALLS),
    "Optuna, stored": ("optuna_stored", OPTUNA_CALLS),
    "By its real calls": ("optuna_stored", None),
}
RESAMPLES = 1_000
COLUMNS = 4


def calls_to_reach(replay, f1):
    """From where PTA's mean F1 stays at or above this, or infinity if it does not get there."""
    curve = list(replay.pta.values())
    below = [i for i, score in enumerate(curve) if score.f1 < f1]
    if not below:
        return curve[0].calls
    if below[-1] == len(curve) - 1:
        return math.inf
    low, high = curve[below[-1]], curve[below[-1] + 1]
    return low.calls * (high.calls / low.calls) ** ((f1 - low.f1) / (high.f1 - low.f1))


def saving(replay, rival, calls=None):
    """How many times fewer calls PTA needs for the rival's F1, than these or than it made."""
    theirs = replay.rivals[rival]
    return (calls or theirs.calls) / calls_to_reach(replay, theirs.f1)


def print_report(replays):
    rivals = [RIVALS[rival] for rival in replays[0].rivals]
    header = ["Task", "Default", "Filters only", "Best", "Whole grid", *rivals]
    rows = [
        [r.name, f"{r.default:.4f}", f"{r.filters_only:.4f}", f"{r.best.f1:.4f}"]
        + [_shown(score) for score in (r.exhaustive, *r.rivals.values())]
        for r in replays
    ]
    print("Mean held-out F1 (and calls)")
    print_table(header, rows)
    print("\nPTA, by budget")
    print_table(
        ["Task", *map(str, BUDGETS)], [[r.name, *map(_shown, r.pta.values())] for r in replays]
    )
    print("\nTimes fewer calls for the same F1, and F1 below the best setting at 500 calls")
    print("In brackets: 95% bootstrap intervals over the seeds. 0: PTA never reaches that F1.")
    shown = {replay.name: [replay] for replay in replays}
    for replay in replays:
        shown.setdefault(f"Mean: {replay.half}", []).append(replay)
    # Where the default is the best, not tuning at all beats a rival, which flatters the mean.
    if gaining := [r for r in shown.get("Mean: reported", []) if r.best.f1 > r.default]:
        shown["Mean: reported, where tuning can gain"] = gaining
    savings = {name: one for name, one in SAVINGS.items() if one[0] in replays[0].rivals}
    rows = [[name, *_with_intervals(tasks, savings.values())] for name, tasks in shown.items()]
    print_table(["Task", *savings, "Below the best"], rows)
    print("\nWith the best setting made the default: mean F1 lost, by budget")
    rows = [[r.name, *(f"{loss:.4f}" for loss in r.losses.values())] for r in replays]
    print_table(["Task", *map(str, replays[0].losses)], rows)


def plot(replays, path):
    rows = math.ceil(len(replays) / COLUMNS)
    figure, panels = plt.subplots(rows, COLUMNS, figsize=(11, 2.6 * rows), layout="constrained")
    for panel in panels.flat[len(replays) :]:
        panel.set_axis_off()
    for panel, replay in zip(panels.flat, replays, strict=False):
        panel.axhline(replay.best.f1, color="grey", linestyle=":", label="Best on the grid")
        panel.axhline(replay.default, color="grey", linestyle="--", label="Default")
        curve = [(score.calls, score.f1) for score in replay.pta.values()]
        panel.plot(*zip(*curve, strict=True), ".-", color="#0072b2", label="PTA")
        marks = zip(replay.rivals.items(), "s^v", ("#000000", "#d55e00", "#009e73"), strict=False)
        for (rival, score), marker, colour in marks:
            panel.plot(score.calls, score.f1, marker, color=colour, label=RIVALS[rival])
        panel.set(xscale="log", xlim=(15, 1e5))
        panel.set_title(f"{replay.name} ({replay.half})", fontsize=10)
    figure.supylabel("F1 on texts that no tuner saw", fontsize=10)
    figure.supxlabel("Annotator calls before the recommendation is fixed", fontsize=10)
    lines = {line.get_label(): line for panel in panels.flat for line in panel.lines}
    figure.legend(lines.values(), lines, loc="outside upper center", ncols=6, frameon=False)
    figure.savefig(path, dpi=90)


def _shown(score):
    return f"{score.f1:.4f} ({score.calls:,.0f})"


def _with_intervals(replays, savings):
    """Every tuner and task gets the same redrawn seeds, since a seed also picks the test texts."""
    drawn = np.random.default_rng(0).integers(len(SEEDS), size=(RESAMPLES, len(SEEDS)))
    again = [_goals([r.with_seeds(seeds) for r in replays], savings) for seeds in drawn]
    figures = zip(
        _goals(replays, savings), *np.quantile(again, [0.025, 0.975], axis=0), strict=True
    )
    forms = [".1f"] * len(savings) + [".4f"]
    return [
        f"{value:{form}} ({low:{form}} to {high:{form}})"
        for (value, low, high), form in zip(figures, forms, strict=True)
    ]


def _goals(replays, savings):
    """Savings are geometric means, so one rival that PTA never reaches makes them 0."""
    means = [
        math.prod(saving(r, *against) for r in replays) ** (1 / len(replays)) for against in savings
    ]
    return [*means, mean(replay.best.f1 - replay.pta[BUDGET_OF_500].f1 for replay in replays)]
