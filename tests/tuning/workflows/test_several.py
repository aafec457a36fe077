from random import Random

import pytest
from msgspec.structs import replace

from annotators.core.annotation import Annotation, Rejection
from annotators.core.directory import offline
from annotators.core.errors import Paused, UserError
from annotators.local.learning_annotator import LearningAnnotator
from tests.tuning.search import toy
from tuning.gold.dataset import Dataset
from tuning.gold.document import Label, Reading
from tuning.reports.answer import cost_of_a_thousand, reasons, tuning_score
from tuning.workflows.screening import screen
from tuning.workflows.several import tune_several


def system(name, quality, free=False, labels=4):
    """Finds this share of the labels, and makes two mistakes in every text."""

    def fetch(calls):
        made.asked.update(call.text for call in calls)
        return [found(Random(name + call.text)) for call in calls]

    def found(random):
        right = [f"Right {i}" for i in range(labels) if random.random() < quality]
        return [Annotation(entity=one, scores={"score": 0.5}) for one in [*right, "No", "Not"]]

    made = toy.Toy((toy.THRESHOLD,), fetch, free)
    made.name = made.title = name
    made.asked = set()
    return made


def dataset(documents):
    return Dataset.of("toy", Reading("toy", documents))


def several(documents, systems, goal="f1", **more):
    options = toy.short(variants=("direct",), goal=goal)
    entered = {one.name: one for one in systems}
    return tune_several(dataset(documents), entered, toy.MATCHING, options, offline, **more)


def equals():
    return [system(name, 0.6) for name in "abcd"]


@pytest.mark.parametrize("texts", [100, 600])
def test_those_that_cannot_win_are_paid_little_and_the_answer_stays(texts):
    def entrants():
        return [system("poor", 0.1), system("good", 0.9), system("weak", 0.3), system("low", 0.55)]

    saving, full = entrants(), entrants()
    tuned, answer = several(toy.documents(texts), saving)
    whole = several(toy.documents(texts), full, in_full=True)
    assert (answer.winner, answer.score) == ("good", whole.answer.score)
    assert [name for name, one in tuned.items() if not one.result.stopped_early] == ["good"]
    assert "only tuned briefly" in tuned["poor"].result.notes[0]
    assert [tuned[name].result.screened.hopeless for name in ("poor", "low")] == [True, False]
    assert sum(len(one.asked) for one in saving) < sum(len(one.asked) for one in full) / 2
    assert not any(one.result.stopped_early for one in whole.tuned.values())


@pytest.mark.parametrize(("labels", "asked"), [(4, 20), (8, 10), (30, 5)])
def test_texts_with_more_labels_stop_a_weak_annotator_sooner(labels, asked):
    right = tuple(Label(entity=f"Right {i}") for i in range(labels))
    gold = [replace(one, labels=right) for one in toy.documents(25)]
    poor, good = system("poor", 0.2, labels=labels), system("good", 0.9, labels=labels)
    tuned, answer = several(gold, [poor, good])
    assert (answer.winner, answer.held_out_texts) == ("good", 25)
    assert tuned["poor"].result.stopped_early
    assert len(poor.asked) == tuned["poor"].result.held_out_texts == asked


def test_a_free_annotator_is_a_rival_but_is_never_stopped():
    systems = [system("poor", 0.1, free=True), system("paid", 0.3), system("good", 0.9, free=True)]
    tuned, answer = several(toy.documents(200), systems)
    assert answer.ranking[0] == "good"
    assert [one.result.stopped_early for one in tuned.values()] == [False, True, False]


def test_one_that_cannot_answer_holds_up_no_other_and_has_its_round_later():
    def refuse(calls):
        raise Paused("The quota is spent.")

    def held(late, **more):
        entered = {"late": late, "poor": poor, "good": good}
        return screen(gold, entered, toy.MATCHING, toy.short(), offline, **more)

    gold, poor, good = dataset(toy.documents(300)), system("poor", 0.1), system("good", 0.9)
    with pytest.raises(Paused):
        held(toy.Toy((), refuse))
    first = held(toy.Toy((), refuse), optional=["late"])
    assert {name: one.stopped for name, one in first.items()} == {"poor": True, "good": False}
    later = held(system("late", 0.75), earlier=first)
    assert {name: one.stopped for name, one in later.items()} == {"late": True}
    assert len(poor.asked) == first["poor"].texts < len(good.asked) <= first["good"].texts


def test_one_that_finds_little_but_is_right_is_kept_for_a_combination():
    def rarely(calls):
        return [[Annotation(entity="Right 0")] * call.text.endswith("0") for call in calls]

    entered = {"exact": toy.Toy((), rarely), "good": system("good", 0.9)}
    found = screen(dataset(toy.documents(100)), entered, toy.MATCHING, toy.short(), offline)
    assert (found["exact"].stopped, found["exact"].hopeless) == (True, False)


def test_the_first_round_and_the_tuning_and_the_learner_share_one_budget():
    def tuned(budget):
        entered = {"a": a, "b": b, "learner": LearningAnnotator({"a": a})}
        options = toy.short(variants=("direct",), budget=budget)
        return tune_several(dataset(toy.documents(150)), entered, toy.MATCHING, options, offline)

    a, b = (toy.Toy(toy.PARAMETERS, toy.Service()) for _ in "ab")
    assert tuned(100).tuned["learner"].result.learning.texts == 50
    assert all(80 < len(one.answer.asked) <= 100 for one in (a, b))
    with pytest.raises(UserError, match="at least 40 calls"):
        tuned(30)


def test_held_out_labels_have_no_say_in_the_choice_of_annotator():
    gold = toy.documents(300)
    tuned, answer = several(gold, equals())
    held_out = set(tuned["a"].result.folds[0].texts)
    changed = [
        replace(one, labels=(Label(entity="Right 0"),)) if place in held_out else one
        for place, one in enumerate(gold)
    ]
    again = several(changed, equals()).answer
    assert again.ranking == answer.ranking
    assert again.score < answer.score


def failing(name, quality):
    made = system(name, quality)
    fetch = made.answer
    made.answer = lambda calls: [
        Rejection("Cut off.") if call.text[-1] in "0123" else reply
        for call, reply in zip(calls, fetch(calls), strict=True)
    ]
    return made


@pytest.mark.parametrize("goal", ["f1", "micro-f1", "precision:0.5", "recall:0.7"])
def test_an_annotator_does_not_win_by_failing_on_many_texts(goal):
    systems = [failing("flaky", 0.95), system("steady", 0.8)]
    tuned, answer = several(toy.documents(150), systems, goal, in_full=True)
    assert tuned["flaky"].result.tuning.score > tuned["steady"].result.tuning.score
    assert answer.winner == "steady"
    said = " ".join(reasons(answer, {name: name for name in tuned}, tuned["steady"].result))
    assert "flaky fails on about 40% of the texts" in said
    assert "fails on about 40%" in tuning_score(tuned["flaky"].result)


def test_a_combination_fails_where_its_source_does_but_not_on_texts_that_can_be_split():
    long = failing("long", 0.9)
    long.cannot_take = lambda text: "Too long." if text[-1] in "012" else None
    systems = [long, LearningAnnotator({"long": long})]
    tuned, _ = several(toy.documents(50), systems, in_full=True)
    assert [one.result.failure_rate for one in tuned.values()] == pytest.approx([1 / 7] * 2)


def test_a_winner_with_a_larger_test_of_its_own_gives_both_scores_with_their_texts():
    systems = [system("free", 0.9, free=True), system("paid", 0.3)]
    tuned, answer = several(toy.documents(300), systems, in_full=True)
    result = tuned["free"].result
    said = " ".join(reasons(answer, {name: name for name in tuned}, result))
    assert "tested this on 100 texts" in said
    assert f"on 300 texts, where it scores F1 {result.gain.default:.3f}" in said


def test_with_few_texts_each_fold_chooses_its_own_annotator():
    tuned, answer = several(toy.documents(30), equals(), in_full=True)
    assert answer.folds_differ
    assert answer.held_out_texts == 30
    # The winner's own score is flattered by being the best of four on these very texts.
    assert answer.score < tuned[answer.winner].result.recommended.held_out.f1


def test_the_annotator_that_meets_a_target_wins_over_one_with_a_higher_f1():
    exact = toy.Toy((), lambda calls: [[Annotation(entity="Right 0")] for _ in calls], free=True)
    systems = [system("broad", 0.9, free=True), exact]
    assert several(toy.documents(200), systems).answer.winner == "broad"
    assert several(toy.documents(200), systems, goal="precision:0.9").answer.winner == "toy"


def test_the_cost_of_a_thousand_texts_follows_the_calls_that_were_timed():
    paid = system("TagMe", 0.9)
    tuned = several(toy.documents(200), [paid]).tuned["TagMe"]
    assert cost_of_a_thousand(tuned.pace()).endswith("will need 1,000 calls to TagMe.")
    paid.usage.calls, paid.usage.seconds = 200, 60
    assert "take about 5 minutes, and need 1,000 calls" in cost_of_a_thousand(tuned.pace())
