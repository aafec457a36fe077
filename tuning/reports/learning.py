"""What a result says of an annotator that learns, the same on pages and in the terminal."""

from annotators.core.english import counted
from tuning.reports.table import Cell, Shown, Table
from tuning.reports.type_mapping import LEFT_OUT
from tuning.search.learned import Combination, CurvePoint, Learning, Single, Source
from tuning.search.result import Result

# A smaller change in F1 is not worth labelling texts, or paying for an annotator.
NOTICEABLE = 0.005


def score(learning: Learning, of: CurvePoint | Combination | Single | Source) -> float:
    return of.micro_f1 if learning.micro else of.f1


def measure(learning: Learning) -> str:
    return "micro F1" if learning.micro else "F1"


def reasons(title: str, result: Result) -> list[str]:
    assert result.learning
    gain = result.gain
    if result.prices:
        return _of_a_language_model(title, result)
    sentences = [
        f"{title} scores {gain.measure} {gain.recommended:.3f} on texts that it had not "
        "learned from.",
        _against_singles(result.learning),
        f"The new annotator has learned from {counted(result.learning.texts, 'text')}.",
    ]
    return list(filter(None, sentences))


def _of_a_language_model(title: str, result: Result) -> list[str]:
    gain = result.gain
    score = (
        f"{title} scores {gain.measure} {gain.recommended:.3f} on texts that were not used to "
        "make its prompt."
    )
    if result.recommended.parameters == result.default.parameters:
        return [score, "No other settings did clearly better than the default ones."]
    return [
        score,
        f"With the default settings it scores {gain.default:.3f}, so the gain lies between "
        f"{gain.low:z.3f} and {gain.high:z.3f}.",
    ]


def _against_singles(learning: Learning) -> str:
    if not (found := learning.combination):
        return ""
    single = found.best_single
    if not found.supported:
        [used] = [one.name for one in found.sources if one.used]
        return (
            f"On the tuning texts, no combination did better than {used} alone, so only its "
            "annotations are used."
        )
    [alone] = [one for one in found.sources if one.name == single.name]
    subject = f"The best single annotator, {single.name},"
    if (alone.f1, alone.micro_f1) != (single.f1, single.micro_f1):
        subject = (
            "The test was repeated, and the best single annotator was not always the same one. "
            "On average, the best one"
        )
    sentence = f"{subject} scores {score(learning, single):.3f}"
    if not found.lead:
        return f"{sentence}."
    low, high = found.lead
    if low > 0:
        return f"{sentence}. The learner is ahead by between {low:z.3f} and {high:z.3f}."
    if high < 0:
        return (
            f"{sentence}, which is better by between {-high:z.3f} and {-low:z.3f}. Try "
            f"{single.name} alone."
        )
    return (
        f"{sentence}. There is no clear difference: the learner's true lead is between {low:z.3f} "
        f"and {high:z.3f}."
    )


def more_labels(learning: Learning) -> str:
    """Whether labelling more texts would help, judged by the curve's last two points."""
    if len(learning.curve) < 2:
        return ""
    before, last = learning.curve[-2:]
    was, now = score(learning, before), score(learning, last)
    change = (
        f"From {before.texts:,} to {counted(last.texts, 'labelled text')}, {measure(learning)} "
        f"went from {was:.3f} to {now:.3f}"
    )
    if now - was < 2 * NOTICEABLE:
        return f"{change}, so a few more labelled texts are unlikely to help much."
    return f"{change}, so labelling more texts is likely to help."


def source_tables(found: Combination) -> list[Table]:
    return [table for table in (_what_each_adds(found), _types(found)) if table.rows]


def _types(found: Combination) -> Table:
    hint = (
        "PTA matched them on the tuning texts, unless you had chosen them yourself. The learner "
        "reads each annotator's answers with these types, and may still choose another type."
    )
    rows: list[list[Cell]] = [
        [one.name, name, to or LEFT_OUT]
        for one in found.sources
        if one.used and any(to != name for name, to in one.type_mapping.items())
        for name, to in one.type_mapping.items()
    ]
    header = ["Annotator", "Its type", "Becomes"]
    return Table("source_types", "Their types, and yours", hint, header, rows, "")


def _what_each_adds(found: Combination) -> Table:
    hint = (
        "F1 and micro F1 come from the same test texts. F1 is an average over the texts, and "
        "micro F1 counts all their annotations together. For each single annotator, only the "
        "thresholds were tuned. “Adds” is how much micro F1 the learner loses on the tuning "
        "texts without that annotator."
    )
    rows: list[list[Cell]] = [["Learner, with these annotators", found.f1, found.micro_f1, "", ""]]
    rows += [
        [f"{one.name} alone", one.f1, one.micro_f1, Shown(f"{one.adds:+z.3f}", one.adds), _use(one)]
        for one in found.sources
    ]
    header = ["Annotator", "F1", "Micro F1", "Adds", "Advice"]
    return Table("sources", "What each annotator adds", hint, header, rows, "numbers")


def _use(source: Source) -> str:
    if not source.used:
        return "Not used"
    return "Keep it" if source.adds >= NOTICEABLE else "Adds little: try without it"
