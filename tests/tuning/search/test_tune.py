import os
import subprocess
import sys

import numpy as np
import pytest
from msgspec import json
from msgspec.structs import replace

from annotators.core.annotation import Annotation
from annotators.core.parameters import Parameter, Rule, defaults, steps
from annotators.knowledge.entities import entity_key
from tests.app import ROOT
from tests.tuning.search import toy
from tuning.gold.document import Label
from tuning.search.options import VARIANTS, Genetics, Options
from tuning.search.result import Result
from tuning.search.tune import search_and_test

presets = pytest.mark.parametrize("preset", toy.PRESETS)


@pytest.fixture(scope="module", params=toy.PRESETS)
def result(request):
    return search_and_test(toy.problem(300), Options(request.param, seed=3))


def test_it_finds_the_best_settings_and_says_that_they_are_better(result):
    found = result.recommended.parameters
    assert (found["mode"], found["depth"]) == ("careful", 2)
    assert 0.4 <= found["threshold"] <= 0.6
    assert found == result.variants[result.winner].parameters
    assert result.gain.verdict == "better"
    assert 0 < result.gain.low < result.gain.recommended - result.gain.default < result.gain.high


def test_every_variant_evolves_and_behaves_as_its_name_says(result):
    assert list(result.generations) == list(result.variants) == list(VARIANTS)
    for generations in result.generations.values():
        assert len(generations) > 5
        assert all(-1 <= g.mean_fitness <= g.best_fitness <= 1 for g in generations)
        assert generations[-1].mean_f1 != generations[0].mean_f1
    apathetic, pessimistic = (result.variants[v].held_out for v in ("apathetic", "pessimistic"))
    assert apathetic.missed <= pessimistic.missed
    assert pessimistic.unknown < result.default.held_out.unknown


def test_the_reported_scores_are_those_of_the_held_out_texts(result):
    gold = toy.documents(300)
    for outcome in (result.default, result.recommended, *result.variants.values()):
        scores = [toy.f1(gold[place], outcome.parameters) for place in result.folds[0].texts]
        assert outcome.held_out.f1 == pytest.approx(np.mean(scores))
        assert outcome.held_out.empty == pytest.approx(np.mean(np.array(scores) == 0))
        assert outcome.curves["f1"] == pytest.approx(sorted(scores), abs=1e-4)
    assert json.decode(json.encode(result), type=Result) == result


def test_the_same_seed_gives_the_same_result_in_another_process():
    code = (
        "from tests.tuning.search import toy;"
        "from tuning.search.tune import search_and_test as tune;"
        "print([tune(toy.problem(), toy.short(p, seed=5)) for p in toy.PRESETS], end='')"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    there = subprocess.check_output([sys.executable, "-c", code], env=environment, cwd=ROOT)
    here = [search_and_test(toy.problem(), toy.short(preset, seed=5)) for preset in toy.PRESETS]
    assert there.decode() == repr(here)
    assert search_and_test(toy.problem(), toy.short(seed=6)).folds != here[0].folds


@presets
def test_a_default_that_is_the_best_stays(preset):
    best = {"mode": "careful", "depth": 2, "threshold": 0.5}
    parameters = [replace(p, default=best[p.name]) for p in toy.PARAMETERS]
    result = search_and_test(toy.problem(parameters=parameters), toy.short(preset))
    assert (result.winner, result.recommended.parameters) == ("default", best)
    assert (result.gain.verdict, result.gain.low, result.gain.high) == ("no clear difference", 0, 0)


def test_beta_moves_the_recommendation_towards_recall_or_precision():
    problem = toy.problem(parameters=[replace(toy.THRESHOLD, values=steps(0.0, 1, 0.02))])
    precise, complete = (search_and_test(problem, toy.short(beta=beta)) for beta in (0.2, 5))
    assert precise.recommended.held_out.precision > complete.recommended.held_out.precision
    assert precise.recommended.held_out.recall < complete.recommended.held_out.recall
    assert precise.gain.measure == "F0.2"
    assert precise.gain.recommended == precise.recommended.held_out.f_beta


def test_without_direct_the_variant_with_the_best_f1_wins():
    options = Options(variants=("apathetic", "pessimistic"), budget=500)
    result = search_and_test(toy.problem(), options)
    assert (result.winner, result.gain.verdict) == ("pessimistic", "better")


def test_a_sharp_peak_is_not_smoothed_away():
    gold = toy.documents(200)
    scores = {"Right 0": 0.41, "Right 1": 0.42, "Right 2": 0.43, "Right 3": 0.9}
    scores |= {"Wrong 0": 0.1, "Wrong 1": 0.2, "Wrong 2": 0.35}
    reply = [Annotation(entity=e, scores={"score": score}) for e, score in scores.items()]
    problem = toy.problem(gold, fetch=lambda calls: [reply] * len(calls))
    result = search_and_test(problem, Options(budget=100, variants=("direct",)))
    assert result.recommended.parameters == {"mode": "hasty", "depth": 0, "threshold": 0.4}


def test_grids_too_large_to_list_are_searched_all_the_same():
    idle = [Parameter(f"idle{i}", "Idle", steps(0, 9, 1), 0) for i in range(4)]
    unscored = [Parameter(f"cut{i}", "Cut", steps(0, 50, 1), 0, Rule("x", ">")) for i in range(3)]
    problem = toy.problem(
        parameters=[*idle, toy.MODE, *unscored, toy.THRESHOLD],
        fetch=lambda calls: [toy.reply(call.text, call.request["mode"]) for call in calls],
    )
    found = search_and_test(problem, toy.short(budget=500)).recommended.parameters
    assert found["mode"] == "careful"
    assert 0.4 <= found["threshold"] <= 0.6
    assert [found[p.name] for p in unscored] == [0, 0, 0]


@presets
@pytest.mark.parametrize("texts", [20, 200])
def test_an_annotator_without_parameters_is_only_scored(preset, texts):
    result = search_and_test(toy.problem(texts, parameters=()), toy.short(preset))
    assert (result.winner, result.recommended.parameters) == ("default", {})
    assert result.default.held_out.f1 > 0.5
    assert "no settings to tune" in result.notes[0]


@presets
def test_a_saved_recommendation_joins_the_search_even_off_the_grid(preset):
    start = {"mode": "careful", "depth": 2, "threshold": 0.52}
    genetics = Genetics(population=2, generations=1)
    coarse = (toy.MODE, toy.DEPTH, replace(toy.THRESHOLD, values=(0.0, 1.0)))
    options = Options(preset, ("direct",), start=start, genetics=genetics)
    assert search_and_test(toy.problem(parameters=coarse), options).recommended.parameters == start


def test_saved_values_that_the_annotator_no_longer_offers_are_named():
    start = {"mode": "gone", "depth": 1.5, "threshold": 7, "old": 1}
    result = search_and_test(toy.problem(), toy.short(start=start))
    assert result.default.parameters == defaults(toy.PARAMETERS)
    assert "depth, mode, old, threshold" in result.notes[-1]


def with_mistakes(count, keep_correct=True):
    wrong = tuple(Label(entity=f"Wrong {i}", incorrect=True) for i in range(count))
    return [replace(d, labels=d.labels * keep_correct + wrong) for d in toy.documents(200)]


@presets
@pytest.mark.parametrize(
    ("judged", "asked", "used"),
    [(1, None, False), (3, None, True), (1, True, True), (3, False, False)],
)
def test_known_mistakes_are_the_penalty_once_most_are_judged(preset, judged, asked, used):
    options = toy.short(preset, two_class=asked, variants=("pessimistic",))
    assert search_and_test(toy.problem(with_mistakes(judged)), options).two_class is used


@pytest.mark.parametrize(("weight", "highest"), [(0.9, 1.8), (0.1, 0.2)])
def test_a_weighted_fitness_is_charted_as_it_is(weight, highest):
    threshold = replace(toy.THRESHOLD, values=(0.0, 1.0))
    options = toy.short(reward_weight=weight, variants=("apathetic",))
    # Keeping everything misses nothing, and keeping nothing misses all.
    reply = [Annotation(entity=f"Right {i}", scores={"score": 0.5}) for i in range(4)]
    result = search_and_test(
        toy.problem(200, [threshold], lambda calls: [reply] * len(calls)), options
    )
    last = result.generations["apathetic"][-1]
    assert (last.best_fitness, last.mean_fitness) == pytest.approx((highest, highest - 1))


@presets
def test_gold_with_only_mistakes_is_judged_by_the_optimistic_fitness(preset):
    options = toy.short(preset, variants=tuple(VARIANTS))
    result = search_and_test(toy.problem(with_mistakes(4, keep_correct=False)), options)
    assert list(result.variants) == ["optimistic"]
    assert (result.gain.measure, result.gain.verdict) == ("fitness", "better")
    assert result.recommended.held_out.known_mistakes < result.default.held_out.known_mistakes
    assert result.recommended.held_out.annotations > 2


def test_entities_are_resolved_on_both_sides_and_only_for_the_texts_in_use():
    gold = [replace(d, labels=(Label(entity=f"Q{i}"),)) for i, d in enumerate(toy.documents(2000))]
    asked = set()

    def resolve(keys):
        asked.update(keys)
        return {key: "title|en|One" for key in keys if "Q" in key or key == entity_key("Right 0")}

    result = search_and_test(toy.problem(gold, resolve=resolve), toy.short(budget=100))
    assert result.recommended.held_out.recall > 0.5
    assert len(asked) < 110
