"""The tables of a comparison, laid out from its stored findings."""

from collections.abc import Mapping, Sequence

from msgspec.structs import astuple

from annotators.core.annotator import TASKS
from annotators.core.parameters import typed
from tuning.comparison.findings import STEPS, Findings, GoldFindings, Place, Ranking, StepName
from tuning.reports import type_mapping
from tuning.reports.table import Cell, Table
from tuning.scoring.modes import MODES

MEASURES = {"f1": "F1", "precision": "Precision", "recall": "Recall"}
LETTERS = (
    "Scores in a column that share a letter are not clearly different, and “a” marks the best "
    "ones. The true score very likely lies in the range shown (a 95% interval)."
)


def all_tables(findings: Findings) -> list[Table]:
    by_gold = [t for number in range(len(findings.golds)) for t in gold_tables(findings, number)]
    return [
        ranking_table(findings),
        *tuning_tables(findings),
        *type_tables(findings),
        pairs_table(findings),
        *by_gold,
        *rank_tables(findings),
        *task_tables(findings),
        *descriptive_tables(findings),
    ]


def ranking_table(findings: Findings) -> Table:
    golds = findings.golds
    columns = {"F1": findings.overall} | _main_measures(findings, golds[0], "precision", "recall")
    if golds[1:]:
        columns = {"Over all texts": findings.overall}
        columns |= {gold.name: gold.steps[findings.main].macro["f1"] for gold in golds}
    title = f"{STEPS[findings.main]}{' F1' * bool(golds[1:])}, average per text"
    return _ranked("ranking", title, LETTERS, columns)


def tuning_tables(findings: Findings) -> list[Table]:
    rows: list[Sequence[Cell]] = []
    for gain in findings.gains:
        change = (gain.tuned.value or 0) - (gain.default.value or 0)
        same = all(
            gold.showings[gain.tuned.name].settings == gold.showings[gain.default.name].settings
            for gold in findings.golds
        )
        verdict = "kept the default settings" if same and not change else "no clear difference"
        if gain.clear:
            verdict = "better" if change > 0 else "worse"
        rows.append([gain.tuned.name, gain.default.value, gain.tuned.value, change, verdict])
    hint = (
        "Each text is scored with settings that were chosen without it. Each pair is tested "
        "separately, so this table can detect a smaller gain than the letters above can."
    )
    header = ["Annotator", "F1 by default", "F1 tuned", "Change", "Verdict"]
    return [Table("tuning", "Default against tuned settings", hint, header, rows)] if rows else []


def type_tables(findings: Findings) -> list[Table]:
    hint = (
        "An annotation with the wrong type counts twice: as unmatched under its own type, and as "
        "missed under the label's type."
    )
    header = ["Annotator", "Type", "Matched", "Unmatched", "Missed", "Precision", "Recall", "F1"]
    tables = []
    for number, gold in enumerate(findings.golds, 1):
        rows: list[Sequence[Cell]] = [
            [entrant, name, one.tp, one.fp, one.fn, *astuple(one.scores)]
            for entrant, showing in gold.showings.items()
            for name, one in showing.types.items()
        ]
        tables.append(Table(f"types-{number}", f"Each type on {gold.name}", hint, header, rows))
        rows = [
            [entrant, *row]
            for entrant, showing in gold.showings.items()
            for row in type_mapping.rows(showing.type_choices)
        ]
        title, columns = f"The type mapping on {gold.name}", ["Annotator", *type_mapping.HEADER]
        tables.append(
            Table(f"type-mapping-{number}", title, type_mapping.IN_COMPARISON, columns, rows, "")
        )
    return [table for table in tables if table.rows]


def pairs_table(findings: Findings) -> Table:
    names = [place.name for place in findings.overall]
    hint = (
        "Tukey's p says how often a difference this large would appear by chance if all the "
        "annotators were equally good. Two annotators count as different when p is below 0.05."
    )
    rows: list[Sequence[Cell]] = [[name, *p] for name, p in zip(names, findings.p, strict=True)]
    return Table(
        "pairs", "F1 over all texts, for each pair of annotators", hint, ["Annotator", *names], rows
    )


def gold_tables(findings: Findings, number: int) -> list[Table]:
    gold = findings.golds[number]
    steps: list[StepName] = sorted(gold.steps, key=lambda step: step != findings.main)
    tables = [table for step in steps for table in _step_tables(gold, number + 1, step)]
    rows: list[Sequence[Cell]] = [
        [name, ", ".join(f"{k} {typed(v)}" for k, v in one.settings.items()), one.version[:16]]
        for name, one in gold.showings.items()
    ]
    hint = (
        "If there were few texts, tuning was repeated on different parts of them, so that each "
        "text was scored with settings chosen without it. This table shows the settings that "
        "were chosen on all the texts."
    ) * any(entry.kind == "tuned" for entry in findings.entries)
    header = ["Annotator", "Settings", "Version"]
    return [
        *tables,
        Table(f"settings-{number + 1}", f"Settings on {gold.name}", hint, header, rows),
    ]


def rank_tables(findings: Findings) -> list[Table]:
    return [
        Table(
            f"ranks-{step}",
            f"{STEPS[step]}: average rank over the gold standards",
            "On each gold standard, rank 1 goes to the best annotator and to those that are not "
            "clearly worse. The others are ranked in the same way. A lower rank is better.",
            ["Annotator", "Rank for precision", "Rank for recall"],
            [[name, *ranks[name]] for name in sorted(ranks, key=lambda name: sum(ranks[name]))],
        )
        for step, ranks in findings.mean_ranks.items()
    ]


def task_tables(findings: Findings) -> list[Table]:
    hint = (
        "These scores come from a logistic regression on the annotator's task and the gold "
        f"standard. {LETTERS}"
    )
    tasks = {gold.name: TASKS[gold.task].lower() for gold in findings.golds}
    return [
        _ranked(
            f"tasks-{measure}",
            f"Spotting {measure} by the task that annotators were made for",
            hint,
            {f"{gold} ({tasks[gold]})": ranking for gold, ranking in by_gold.items()},
            subject="Annotators for",
        )
        for measure, by_gold in findings.by_task.items()
    ]


def descriptive_tables(findings: Findings) -> list[Table]:
    golds = findings.golds
    sizes: list[Sequence[Cell]] = [
        [
            *(gold.name, TASKS[gold.task], gold.texts, round(gold.words / gold.texts)),
            *(gold.labels, gold.labels / gold.texts, gold.scored, gold.independent),
        ]
        for gold in golds
    ]
    header = ["Gold standard", "Task", "Texts", "Words per text", "Labels", "Labels per text"]
    counts: list[Sequence[Cell]] = []
    for entry in findings.entries:
        given = [gold.showings[entry.name].annotations for gold in golds]
        counts.append([entry.name, TASKS[entry.task], *given, round(sum(given) / len(given))])
    return [
        Table(
            "gold-standards",
            "The gold standards",
            "Identical texts, and parts of the same article, are related. The statistical tests "
            "count them as one text.",
            [*header, "Texts scored", "Unrelated among them"],
            sizes,
        ),
        Table(
            "annotations",
            "Annotations given",
            f"On the scored texts, counted as the match mode “{findings.mode}” counts them.",
            ["Annotator", "Task", *(gold.name for gold in golds), "Average"],
            counts,
        ),
    ]


def _main_measures(findings: Findings, gold: GoldFindings, *keys: str) -> dict[str, Ranking]:
    return {MEASURES[key]: gold.steps[findings.main].macro[key] for key in keys}


def _step_tables(gold: GoldFindings, number: int, name: StepName) -> list[Table]:
    step, key, title = gold.steps[name], f"{name}-{number}", f"{STEPS[name]} on {gold.name}"
    if name == "disambiguation":
        hint = (
            "This is the share of the correctly found phrases that were linked to the right "
            "entity. If an annotator found no correct phrase in a text, that text is left out of "
            "its score."
        )
        columns = {
            "Average per text": step.macro["accuracy"],
            "All mentions": step.micro["accuracy"],
        }
        return [_ranked(key, title, f"{hint} {LETTERS}", columns)]
    hint = f"An annotation is right when {MODES[step.mode]}. {LETTERS}"
    macro = {label: step.macro[measure] for measure, label in MEASURES.items()}
    precise, complete = ({p.name: p for p in step.micro[m]} for m in ("precision", "recall"))
    f1 = {one: _harmonic_mean(precise[one], complete[one]) for one in precise}
    return [
        _ranked(f"{key}-macro", f"{title}, average per text (macro)", hint, macro),
        Table(
            f"{key}-micro",
            f"{title}, over all mentions (micro)",
            "These scores come from a logistic regression, in which long texts count more. "
            f"{LETTERS}",
            ["Annotator", "F1", "Precision", "Recall"],
            [
                [one, f1[one], precise[one], complete[one]]
                for one in sorted(f1, key=lambda n: -f1[n])
            ],
        ),
    ]


def _harmonic_mean(one: Place, other: Place) -> float:
    return 2 / (1 / one.value + 1 / other.value) if one.value and other.value else 0.0


def _ranked(
    key: str, title: str, hint: str, columns: Mapping[str, Ranking], subject: str = "Annotator"
) -> Table:
    """In the order of the first column."""
    by_name = [{place.name: place for place in ranking} for ranking in columns.values()]
    rows: list[Sequence[Cell]] = [[name, *(one[name] for one in by_name)] for name in by_name[0]]
    return Table(key, title, hint, [subject, *columns], rows)
