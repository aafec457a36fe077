import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from annotators.core.errors import UserError
from tests.tuning.search import toy
from tuning.gold.document import Document
from tuning.scoring.groups import traces
from tuning.search.budget import estimate_calls
from tuning.search.options import VARIANTS, Options
from tuning.search.tune import search_and_test


@settings(max_examples=60)
@given(
    preset=st.sampled_from(toy.PRESETS),
    budget=st.integers(20, 60) | st.integers(61, 900),
    texts=st.sampled_from([2, 3, 7, 40, 149, 150, 400]),
    parameters=st.lists(st.sampled_from(toy.PARAMETERS), unique=True),
    variants=st.lists(st.sampled_from(list(VARIANTS)), min_size=1, unique=True),
    start=st.sampled_from([None, {"mode": "careful", "depth": 3}]),
)
def test_no_call_is_made_twice_and_the_budget_is_never_exceeded(
    preset, budget, texts, parameters, variants, start
):
    service = toy.Service()
    options = toy.short(preset, budget=budget, variants=tuple(variants), start=start)
    result = search_and_test(toy.problem(texts, parameters, service), options)
    calls = result.calls.search + result.calls.held_out
    assert calls == len(service.asked) == len(set(service.asked))
    assert calls <= estimate_calls(parameters, texts, options) <= budget
    assert result.held_out_texts >= min(texts, 2)


def test_the_quick_budget_keeps_a_fair_share_for_held_out_texts():
    result = search_and_test(toy.problem(1000), Options(budget=500))
    assert result.calls.search <= 300
    assert result.held_out_texts >= 100


def test_it_stops_once_the_answer_is_clear_and_asks_in_large_batches():
    service = toy.Service()
    result = search_and_test(
        toy.problem(4000, fetch=service), Options(budget=10_000, variants=("direct",))
    )
    assert result.calls.search < 2000
    assert "stopped early" in result.notes[0]
    assert result.held_out_texts == 1000
    rounds = sum(-(-len(batch) // 8) for batch in service.batches)
    assert 8 * rounds < 1.05 * len(service.asked)


def test_equal_texts_cost_one_call_and_keep_their_own_labels():
    gold = toy.documents(30)
    service = toy.Service()
    twins = gold + [replace(document, labels=document.labels[:2]) for document in gold]
    result = search_and_test(toy.problem(twins, [toy.THRESHOLD], service), toy.short())
    assert len(service.asked) == result.calls.search == 30
    assert result.default.held_out.gold == 3


@pytest.mark.parametrize("preset", toy.PRESETS)
@pytest.mark.parametrize("texts", [60, 300])
def test_a_text_refused_once_is_left_out_for_every_configuration(preset, texts):
    service = toy.Service(
        lambda call: call.text.endswith("7") and call.request["mode"] == "careful"
    )
    result = search_and_test(toy.problem(texts, fetch=service), toy.short(preset, budget=900))
    assert set(result.left_out.values()) == {"Too long."}
    assert all(place % 10 == 7 for place in result.left_out)
    assert all(result.left_out.keys().isdisjoint(fold.texts) for fold in result.folds)
    assert traces(Document(f"text {i}") for i in result.left_out).isdisjoint(result.shaped_by)
    assert len(result.default.curves["f1"]) == result.held_out_texts
    assert f"refused {len(result.left_out)} " in " ".join(result.notes)


def test_the_failures_of_other_settings_do_not_count_against_the_recommended_ones():
    service = toy.Service(lambda call: call.text.endswith("7") and call.request["mode"] == "hasty")
    result = search_and_test(toy.problem(300, fetch=service), toy.short(budget=900))
    assert result.left_out
    assert (result.recommended.parameters["mode"], result.failure_rate) == ("careful", 0)


@pytest.mark.parametrize("preset", toy.PRESETS)
@pytest.mark.parametrize(("texts", "budget"), [(10, None), (200, 50), (5000, None)])
def test_an_annotator_that_refuses_everything_ends_the_run_with_its_reason(preset, texts, budget):
    service = toy.Service(lambda call: True)
    with pytest.raises(UserError, match="Too long"):
        search_and_test(toy.problem(texts, fetch=service), toy.short(preset, budget=budget))
    assert len({text for _, text in service.asked}) < 400
