"""What a language model is shown, and what a run does with its cap."""

import re

import pytest
from msgspec.structs import replace

from annotators.calling.caller import Caller
from annotators.core.annotation import Call
from annotators.core.directory import offline
from annotators.core.spending import Cap, Purse, paying_from
from annotators.knowledge.entities import entity_key
from annotators.models import StoredReply
from tests.services.dialects.chat import completion
from tests.tuning.language_models.conftest import documents
from tuning.gold.dataset import Dataset
from tuning.gold.document import Document, Label, Reading
from tuning.scoring.modes import Matching
from tuning.search.options import Options
from tuning.search.problem import TuningProblem
from tuning.search.prompting import Prompting
from tuning.workflows.tune import tune

TYPED = Matching("typed")
SMALL = Options(variants=("direct",), budget=70)
MOST = {"model": "small", "examples": 8, "choice": "most similar"}


def dataset(texts):
    return Dataset.of("Trips", Reading("pta", texts))


def prompts(server, texts):
    """For every text, with the examples that a run would test."""
    problem = TuningProblem(texts, server.annotator(), TYPED)
    model = Prompting(problem, dataset(texts), SMALL).tested
    requests = [MOST, MOST | {"choice": "fixed"}]
    return [[model.prompted(Call(one, text.text)).prompt for one in requests] for text in texts]


@pytest.mark.parametrize("count", [40, 160], ids=["folds", "one split"])
def test_held_out_labels_change_no_prompt(server, model, count):
    texts = documents(count)
    result = tune(dataset(texts), Caller(model), TYPED, SMALL, offline).result
    held_out = {place for fold in result.folds for place in fold.texts}
    assert len(held_out) >= 10
    assert len(server.requests) <= 70
    other = (Label(0, 5, "Today", type="SECRET"),)
    changed = [replace(one, labels=other) if n in held_out else one for n, one in enumerate(texts)]
    assert prompts(server, changed) == prompts(server, texts)
    shown = {m["content"] for one in server.asked for m in one.fields["messages"][1:-1]}
    assert shown
    assert shown.isdisjoint(texts[place].text for place in held_out)


def test_no_example_is_the_text_a_copy_or_from_its_article(server):
    texts = documents(160)
    texts += [replace(one, text=one.text.replace(" ", "\n"), article=None) for one in texts[:60]]
    for text, (similar, fixed) in zip(texts, prompts(server, texts), strict=True):
        own = int(re.search(r"Ann(\d+)", text.text)[1])
        for prompt in (similar, fixed):
            shown = [int(number) for number in re.findall(r"Today(?: |\\n)Ann(\d+)", prompt)]
            assert len(shown) == 8
            assert own // 2 not in [number // 2 for number in shown]
        assert similar.count(text.text[-6:]) > fixed.count(text.text[-6:])


def test_a_run_plans_to_finish_within_its_cap_and_keeps_that_plan(server, model):
    gold, saved = dataset(documents(160)), []
    with paying_from(Purse(Cap(tokens=35_000))) as purse:
        whole = tune(
            gold, Caller(model), TYPED, Options(), offline, on_step=lambda c, _: saved.append(c)
        )
    assert 10_000 < purse.spent.tokens <= 35_000
    assert "To stay within its cap" in whole.result.notes[0]
    assert "more effort" not in " ".join(whole.result.notes)
    paid, midway = len(server.requests), next(filter(None, saved))
    resumed = tune(gold, Caller(model), TYPED, Options(), offline, checkpoint=midway)
    assert (resumed.result, len(server.requests)) == (whole.result, paid)


def test_an_instruction_is_an_alternative_and_a_failing_model_spoils_no_text(server, model):
    server.intercept = lambda asked: asked.fields["model"] == "small" and (200, completion("Hm"))
    wanted = server.find
    server.find = lambda text, fields: wanted(text, fields) * ("Look" in str(fields["messages"]))
    options = replace(SMALL, budget=160, instructions=("Look closely.",))
    result = tune(dataset(documents(160)), Caller(model), TYPED, options, offline).result
    assert (
        result.recommended.parameters.items()
        >= {"model": "large", "instruction": "yours, no. 1"}.items()
    )
    assert not result.left_out
    assert "model = small was not tried further" in result.notes[0]
    assert not StoredReply.objects.filter(made_from="")


@pytest.mark.parametrize("count", [40, 160], ids=["folds", "one split"])
def test_what_the_search_leaves_of_the_cap_goes_to_the_test(server, model, count):
    gold = dataset(documents(count))
    with paying_from(Purse(Cap(0.3))):
        tuned = tune(gold, Caller(model), TYPED, Options(variants=("direct",)), offline)
    tested = [place for fold in tuned.result.folds for place in fold.texts]
    assert len(tested) == len(set(tested)) > 25
    assert tuned.pace().characters == 1000 * len(gold.documents[0].text)


def cutting_off(server, when):
    """`when` gets the model's name, the number of examples and the number in the text."""

    def intercept(asked):
        number, shown = int(re.search(r"\d+", asked.text)[0]), len(asked.fields["messages"]) // 2
        return when(asked.fields["model"], shown - 1, number) and (200, completion("{", "length"))

    server.intercept = intercept


def tuned(model, budget):
    return tune(
        dataset(documents(160)), Caller(model), TYPED, replace(SMALL, budget=budget), offline
    )


def test_a_model_that_is_cut_off_on_many_texts_does_not_hide_them_from_the_test(server, model):
    cutting_off(server, lambda name, shown, number: name == "small" and number % 5 < 2)
    result = tuned(model, 200).result
    assert "model = small was not tried further" in result.notes[0]
    assert not result.left_out
    assert len(server.requests) <= 200


def test_the_result_says_how_often_the_recommended_settings_fail(server, model):
    cutting_off(server, lambda name, shown, number: number % 8 == 0)
    result = tuned(model, 120).result
    assert result.failure_rate == pytest.approx(1 / 8, abs=0.07)
    assert f"likely to fail on about {result.failure_rate:.0%} of new texts" in result.notes[-1]


def test_settings_that_often_fail_are_not_priced_on_the_easy_texts(server, model):
    def hard(name, shown, number):
        return pricing and name == "large" and number % 2

    def on_step(checkpoint, progress):
        nonlocal pricing
        pricing = progress.phase == "Comparing prices"

    pricing, options = False, replace(SMALL, budget=300)
    cutting_off(server, hard)
    gold = dataset(documents(160))
    prices = tune(gold, Caller(model), TYPED, options, offline, on_step=on_step).result.prices
    assert prices.unreliable
    assert {one.parameters["model"] for one in prices.settings} == {"small"}


@pytest.mark.parametrize("mode", ["keyword", "entity", "span"])
def test_keywords_subjects_and_links_are_asked_for_and_scored(server, model, mode):
    def label(text):
        start, name = text.index("Ur"), text.split()[4]
        entity = None if mode == "keyword" else entity_key(name)
        return (
            Label(start, start + 5, name, entity)
            if mode == "span"
            else Label(mention=name, entity=entity)
        )

    server.find = lambda text, fields: [
        (m.start(), m.end(), m[0], 1) for m in re.finditer(r"Ur\d+", text)
    ]
    gold = dataset([Document(one.text, (label(one.text),)) for one in documents(20)])
    tuned = tune(gold, Caller(model), Matching(mode), replace(SMALL, budget=30), offline)
    assert tuned.result.recommended.held_out.f1 == 1
