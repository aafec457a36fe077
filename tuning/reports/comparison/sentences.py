"""A comparison's findings in words, the same on pages and in the terminal."""

from collections.abc import Sequence

from annotators.core.english import counted
from tuning.comparison.findings import FEWEST_TEXTS, STEPS, Findings, GoldFindings, Place
from tuning.scoring.modes import MODES

MOST_NAMES = 5


def verdict(findings: Findings, gold: GoldFindings | None = None) -> str:
    """Which annotator is best, and whether clearly so: overall, or on one gold standard."""
    best, *rest = (
        gold.steps[findings.main].macro["f1"] if gold else findings.overall
    )  # The same annotator at other settings is a rival only if there is no other annotator.
    systems = {entry.name: entry.system for entry in findings.entries}
    rivals = [place for place in rest if systems[place.name] != systems[best.name]] or rest
    close = [place for place in rivals if place.ties_with(best)]
    if not close:
        second = "Next comes" if rivals[0] is rest[0] else "The best other annotator is"
        return f"{best.name} is ahead, with F1 {best.value:.3f}. {second} {_scored(rivals[0])}."
    highest = f"{best.name} has the highest F1, {best.value:.3f}, but"
    if (gold or findings).independent < FEWEST_TEXTS:
        return (
            f"{highest} at least {FEWEST_TEXTS} unrelated texts are needed to show a real "
            "difference. Add more texts."
        )
    behind = [place.name for place in rivals if not place.ties_with(best)]
    sentence = (
        f"{highest} it is not clearly better than {_listed([_scored(p) for p in close], 'or')}."
    )
    return f"{sentence} It is ahead of {_listed(behind)}." if behind else sentence


def across_golds(findings: Findings) -> str:
    """Where the leader is beaten, which a mean over all texts can hide."""
    leader, golds = findings.overall[0].name, findings.golds
    if not golds[1:]:
        return ""
    beaten = []
    for gold in golds:
        best, *rest = gold.steps[findings.main].macro["f1"]
        if any(place.name == leader and not place.ties_with(best) for place in rest):
            beaten.append(f"{best.name} on {gold.name}")
    if beaten:
        return f"But {leader} is behind {_listed(beaten)}."
    return f"No annotator is clearly better than {leader} on any of the gold standards."


def other_ties(findings: Findings) -> str:
    """The groups that the leader is not in."""
    ranking = findings.overall
    numbers = sorted({g for place in ranking for g in place.groups} - set(ranking[0].groups))
    groups = [[place.name for place in ranking if number in place.groups] for number in numbers]
    systems = {entry.name: entry.system for entry in findings.entries}
    ties = [_listed(names) for names in groups if len({systems[name] for name in names}) > 1]
    if not ties or len(ties) > 3:
        return ""
    more = "".join(f", or between {tie}" for tie in ties[1:])
    return f"Lower in the ranking, there is no clear difference between {ties[0]}{more}."


def basis(findings: Findings) -> str:
    """What the F1 of the ranking is."""
    texts = counted(findings.scored, "text")
    golds = findings.golds
    if (held := sum(gold.texts for gold in golds)) > findings.scored:
        texts = f"{findings.scored:,} of the {counted(held, 'text')}"
    where = counted(len(golds), "gold standard") if golds[1:] else golds[0].name
    if findings.independent < findings.scored:
        where += f" ({findings.independent:,} if repeats and parts of an article count once)"
    widened = ", after extending to whole words" * findings.whole_words
    return (
        f"The score is F1 for {STEPS[findings.main].lower()}, averaged over the same {texts} of "
        f"{where}. An annotation is right when {MODES[findings.mode]} (match mode "
        f"“{findings.mode}”{widened})."
    )


def tuning_effect(findings: Findings) -> str:
    """Whether the order at default settings holds after tuning; empty unless some entered twice."""
    default = {e.name: e.system for e in findings.entries if e.kind == "default"}
    if not findings.gains or len(default) < 2:
        return ""
    before = {default[place.name]: place for place in findings.overall if place.name in default}
    after = before | {gain.system: gain.tuned for gain in findings.gains}
    order = sorted(after, key=lambda system: -(after[system].value or 0))
    if order == list(before):
        return f"Tuning does not change the ranking, which is {', '.join(order)}."
    overtakes = [
        (winner, loser)
        for place, winner in enumerate(order)
        for loser in order[place + 1 :]
        if list(before).index(winner) > list(before).index(loser)
    ]
    clear = any(not after[winner].ties_with(after[loser]) for winner, loser in overtakes)
    doubt = "" if clear else ", but only among annotators with no clear difference between them"
    return f"Tuning changes the ranking from {', '.join(before)} to {', '.join(order)}{doubt}."


def _listed(names: Sequence[str], joint: str = "and") -> str:
    if len(names) > MOST_NAMES:
        names = [*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1} others"]
    return f"{', '.join(names[:-1])} {joint} {names[-1]}" if names[1:] else names[0]


def _scored(place: Place) -> str:
    return f"{place.name} ({place.value:.3f})"
