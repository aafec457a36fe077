from functools import partial

import pytest
from msgspec.structs import replace

from annotators.core.annotation import Rejection
from annotators.core.annotator import Annotator
from annotators.core.directory import offline
from annotators.core.errors import UserError
from annotators.local.rake import Rake
from benchmarks.comparison import made_up
from tuning.comparison.plan import ComparisonPlan, Entrant
from tuning.comparison.study import Watcher
from tuning.comparison.systems import recorded_system
from tuning.gold.dataset import Dataset
from tuning.gold.document import Document, Label
from tuning.gold.read import read
from tuning.reports.comparison import sentences, tables
from tuning.reports.latex import latex
from tuning.scoring.groups import traces
from tuning.search.split import split_texts
from tuning.workflows import compare as workflow

pytestmark = pytest.mark.django_db


def gold_with(reading, name="News", **given):
    """A gold standard with its systems, each given as an annotator or as an output's reading."""
    return Dataset.of(name, reading), given


def compare(*golds, more=(), watcher=None, checkpoint=None, **options):
    own = {id(gold.reading): given for gold, given in golds}

    def on(system, gold):
        one = own[id(gold.reading)][system]
        if isinstance(one, Annotator):
            return one
        return recorded_system(system, [Dataset.of(system, one)])(gold)

    systems = {name: partial(on, name) for name in golds[0][1]}
    plan = ComparisonPlan([*map(Entrant.at_default, systems), *more], **options)
    datasets = [gold for gold, _ in golds]
    return workflow.compare(datasets, systems, plan, offline, watcher or Watcher(), checkpoint)


def with_documents(reading, documents):
    return replace(reading, documents=list(documents))


def noisy(reading):
    """All the right labels, scored high, and many wrong ones, scored low."""

    def labels(document):
        right = [replace(label, scores={"score": 0.9}) for label in document.labels]
        wrong = [Label(6 * n, 6 * n + 5, None, "Noise", {"score": 0.1}) for n in range(30) if n % 5]
        return (*right, *wrong)

    return with_documents(reading, (replace(d, labels=labels(d)) for d in reading.documents))


def rake(refuses=()):
    annotator = Rake()

    def fetch(calls):
        return [
            Rejection("Too long") if text in refuses else annotator.annotate(text, request)
            for request, text, *_ in calls
        ]

    annotator.answer = fetch
    return annotator


class Notes(Watcher):
    def __init__(self):
        self.checkpoints, self.fractions, self.places = [], [], []

    def report(self, phase, fraction):
        self.fractions.append(fraction)

    def save(self, checkpoint):
        self.checkpoints.append(checkpoint)

    def scored(self, gold_number, contest):
        self.places += [set(kept) for kept in contest.kept.values()]


def test_each_step_has_the_scores_worked_out_by_hand():
    def texts(first, second):
        documents = [("Paris met Rome and Oslo", first), ("Bern", second)]
        return with_documents(
            made_up(0),
            (Document(t, tuple(Label(mention=m, entity=e) for m, e in ls)) for t, ls in documents),
        )

    gold = texts([("Paris", "Paris"), ("Rome", "Rome"), ("Oslo", "Oslo")], [("Bern", "Bern")])
    output = texts([("Paris", "Paris"), ("Rome", "AS Roma")], [])
    findings = compare(gold_with(gold, itself=gold, other=output))
    steps = findings.golds[0].steps

    def scores(rankings):
        return {measure: ranking[1].value for measure, ranking in rankings.items()}

    assert scores(steps["spotting"].macro) == pytest.approx(
        {"precision": 1 / 2, "recall": 1 / 3, "f1": 0.4}
    )
    assert scores(steps["spotting"].micro) == {"precision": 1, "recall": 1 / 2}
    assert scores(steps["disambiguation"].macro) == {"accuracy": 1 / 2}
    assert scores(steps["full"].micro) == {"precision": 1 / 2, "recall": 1 / 4}
    assert [(p.name, p.value) for p in findings.overall] == [("itself", 1), ("other", 0.2)]
    assert "at least 6 unrelated texts" in sentences.verdict(findings)


def test_the_verdict_names_the_leader_and_those_that_cannot_be_told_from_it():
    good, poor = made_up(30, 0.9, seed=1), made_up(30, 0.4, seed=2)
    findings = compare(gold_with(made_up(30), poor=poor, good=good, twin=good, echo=poor))
    assert [place.letters for place in findings.overall] == ["a", "a", "b", "b"]
    assert findings.p[0][1] == 1
    verdict = sentences.verdict(findings)
    assert verdict.startswith("good has the highest F1")
    assert "not clearly better than twin" in verdict
    assert verdict.endswith("It is ahead of poor and echo.")
    assert "no clear difference between poor and echo" in sentences.other_ties(findings)
    assert findings.mean_ranks["full"] == {
        **dict.fromkeys(["good", "twin"], (1, 1)),
        **dict.fromkeys(["poor", "echo"], (2, 2)),
    }


def test_missing_and_refused_texts_are_left_out_for_all_and_reported():
    reading, notes = made_up(20), Notes()
    partial = with_documents(reading, reading.documents[3:])
    gold = gold_with(
        reading, whole=reading, partial=partial, rake=rake([reading.documents[9].text])
    )
    findings = compare(gold, watcher=notes)
    assert [(one.reason, one.first_places) for one in findings.golds[0].left_out] == [
        ("missing from partial", [0, 1, 2]),
        ("refused by rake", [9]),
    ]
    assert notes.places == [set(range(3, 20)) - {9}] * 3
    assert [place.value for place in findings.overall[:2]] == [1, 1]


def test_a_keyword_extractor_is_ranked_on_spotting_and_takes_no_other_step():
    findings = compare(gold_with(made_up(10), linker=made_up(10, 0.8, seed=1), rake=rake()))
    assert (findings.main, findings.mode) == ("spotting", "keyword")
    assert [place.name for place in findings.golds[0].steps["full"].macro["f1"]] == ["linker"]
    assert {p.name for p in findings.by_task["recall"]["News"]} == {
        "Keywords",
        "Semantic annotation",
    }
    with pytest.raises(UserError, match="gives no entities"):
        compare(gold_with(made_up(10), linker=made_up(10), rake=rake()), mode="mention")


def test_saved_settings_are_not_scored_on_their_texts_or_on_those_articles():
    reading, notes = made_up(20), Notes()
    reading = with_documents(
        reading, (replace(d, article=str(n // 4)) for n, d in enumerate(reading.documents))
    )
    # From another gold standard: a text that is only spaced otherwise, and another fragment.
    tuned_on = [Document(reading.documents[5].text.replace(" ", "\n")), Document("x", article="4")]
    saved = Entrant("saved", "noisy", "saved", {"threshold": 0.5}, sorted(traces(tuned_on)))
    gold = gold_with(reading, noisy=noisy(reading))
    findings = compare(gold, more=[saved], watcher=notes)
    assert notes.places == [set(range(16)) - {4, 5, 6, 7}] * 2
    assert (findings.overall[0].name, findings.overall[0].value) == ("saved", 1)
    with pytest.raises(UserError, match=r"No text of “News” is left.*tuned now"):
        compare(gold, more=[replace(saved, shaped_by=sorted(traces(reading.documents)))])


@pytest.mark.parametrize("texts", [30, 160])
def test_the_labels_of_a_scored_text_have_no_say_in_its_settings(texts):
    class Kept(Watcher):
        def scored(self, gold_number, contest):
            self.kept = contest.kept["tuned"]

    def kept_by_tuned(reading):
        watcher, tuned = Kept(), Entrant("tuned", "noisy", "tuned")
        compare(gold_with(reading, noisy=output), more=[tuned], watcher=watcher)
        return watcher.kept

    reading = made_up(texts)
    output = noisy(reading)
    kept = kept_by_tuned(reading)
    assert {len(annotations) for annotations in kept.values()} == {6}
    # These texts now call the noise right, which would pull the threshold down if they had a say.
    folds = split_texts(reading.documents, frozenset(), 0).fold_of
    flipped = [place for place in kept if folds[place] == 0]
    documents = list(reading.documents)
    for place in flipped:
        documents[place] = output.documents[place]
    again = kept_by_tuned(with_documents(reading, documents))
    assert [again[place] for place in flipped] == [kept[place] for place in flipped]


def test_it_says_when_tuning_changes_the_ranking():
    reading = made_up(20)
    gold = gold_with(reading, noisy=noisy(reading), fair=made_up(20, 0.7, seed=1))
    findings = compare(gold, more=[Entrant("noisy (tuned)", "noisy", "tuned")])
    assert sentences.tuning_effect(findings) == (
        "Tuning changes the ranking from fair, noisy to noisy, fair."
    )
    assert tables.tuning_tables(findings)[0].rows[0][-1] == "better"
    curve = findings.golds[0].showings["noisy"].curve
    assert [point[1:] for point in curve.points] == [(1, 0.2), (1, 1)]


def test_a_leader_that_is_beaten_on_one_gold_standard_is_said_to_be():
    def part(reading, first, last):
        return with_documents(reading, reading.documents[first:last])

    right, poor = made_up(40), made_up(40, 0.3, seed=1)
    findings = compare(
        gold_with(part(right, 0, 30), "Large", x=part(right, 0, 30), y=part(poor, 0, 30)),
        gold_with(part(right, 30, 40), "Small", x=part(poor, 30, 40), y=part(right, 30, 40)),
    )
    assert sentences.across_golds(findings) == "But x is behind y on Small."


def test_any_checkpoint_resumes_to_the_same_findings():
    golds = [
        gold_with(reading, name, noisy=noisy(reading))
        for name, reading in (("A", made_up(8)), ("B", made_up(12)))
    ]
    notes, options = Notes(), {"more": [Entrant("tuned", "noisy", "tuned")], "texts": 10}
    findings = compare(*golds, watcher=notes, **options)
    assert notes.fractions == sorted(notes.fractions)
    assert (findings.scored, findings.independent < findings.scored) == (18, True)
    for checkpoint in notes.checkpoints[:: -(len(notes.checkpoints) // 3)]:
        assert compare(*golds, checkpoint=checkpoint, **options) == findings


def test_a_larger_sample_holds_the_smaller_one():
    gold, small, large = gold_with(made_up(40), a=made_up(40), b=made_up(40)), Notes(), Notes()
    compare(gold, texts=10, watcher=small)
    compare(gold, texts=20, watcher=large)
    assert len(small.places[0]) == 10
    assert small.places[0] < large.places[0] != set(range(20))


def test_an_annotator_that_says_nothing_comes_last_and_breaks_no_table():
    reading = made_up(10)
    silent = with_documents(reading, (replace(d, labels=()) for d in reading.documents))
    findings = compare(gold_with(reading, silent=silent, good=reading))
    assert findings.mode == "mention"
    assert sentences.verdict(findings).startswith("good is ahead")
    assert findings.golds[0].steps["full"].micro["precision"][1].value is None
    assert not any("nan" in t.csv().split(",") or not latex(t) for t in tables.all_tables(findings))


def test_the_curve_of_wat_on_kore50_passes_by_its_published_score(shared):
    def scored(system):
        path = shared / f"data/outputs/scored/{system}_.kore50.linked_articles.jsonl"
        return read([path], output=True)

    reading = read([shared / "data/gold/elevant/kore50.benchmark.jsonl"])
    gold = gold_with(reading, wat=scored("wat"), spotlight=scored("dbpedia_spotlight"))
    findings = compare(gold, mode="span", whole_words=True)
    published = pytest.approx((78 / (78 + 65), 78 / (78 + 35)), abs=0.02)
    assert published in [point[1:] for point in findings.golds[0].showings["wat"].curve.points]
    assert [(p.name, p.letters) for p in findings.overall] == [("wat", "a"), ("spotlight", "b")]


def test_equal_texts_with_different_ids_each_get_their_own_recorded_answer():
    text = made_up(1).documents[0]
    gold = with_documents(made_up(1), [text, replace(text, id="copy")])
    half = with_documents(gold, [text, replace(text, id="copy", labels=())])
    findings = compare(gold_with(gold, all=gold, half=half))
    assert [place.value for place in findings.overall] == [1, 0.5]


def test_ids_among_titles_that_nothing_looks_up_are_told_of():
    reading = made_up(10)
    first, *rest = reading.documents
    with_id = replace(first, labels=(replace(first.labels[0], entity="Q64"), *first.labels[1:]))
    gold = gold_with(with_documents(reading, [with_id, *rest]), a=reading, b=reading)
    [note] = compare(gold).golds[0].notes
    assert note.startswith("1 of the 60 entities scored in the gold standard matched nothing")
    assert not compare(gold, mode="keyword").golds[0].notes


def test_texts_without_a_row_count_as_empty_answers_and_are_told_of():
    reading = made_up(10)
    rows = (replace(one, others_empty="assumed") for one in reading.documents[:8])
    findings = compare(gold_with(reading, all=reading, rows=with_documents(reading, rows)))
    assert [place.value for place in findings.overall] == [1, 0.8]
    assert "rows: The output has no row for 2 of the 10 texts" in findings.golds[0].notes[0]


def test_only_the_entrant_without_types_is_said_to_have_none():
    def typed(kind):
        documents = [Document(f"Ann {n}", (Label(0, 3, "Ann", type=kind),)) for n in range(8)]
        return with_documents(made_up(1), documents)

    findings = compare(gold_with(typed("PER"), a=typed("PER"), b=typed(None)))

    note = "Types were not compared, because the annotations of b have none."
    assert note in findings.golds[0].notes
