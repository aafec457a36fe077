import numpy as np
import pytest
from msgspec.structs import replace

from annotators.core.annotation import text_digest
from annotators.core.errors import UserError
from tests.tuning.search import toy
from tuning.gold.document import Document, Label
from tuning.scoring.groups import traces
from tuning.search.split import split_texts
from tuning.search.tune import search_and_test

presets = pytest.mark.parametrize("preset", toy.PRESETS)


def relabelled(gold, places):
    """With labels that reward just what the true ones punish."""
    wrong = tuple(Label(entity=f"Wrong {i}") for i in range(4))
    return [replace(d, labels=wrong) if i in places else d for i, d in enumerate(gold)]


@presets
def test_held_out_labels_change_the_verdict_but_never_the_recommendation(preset):
    gold = toy.documents(200)
    first = search_and_test(toy.problem(gold), toy.short(preset))
    second = search_and_test(toy.problem(relabelled(gold, first.folds[0].texts)), toy.short(preset))
    assert second.recommended.parameters == first.recommended.parameters
    assert second.generations == first.generations
    assert (first.gain.verdict, second.gain.verdict) == ("better", "worse")


@presets
@pytest.mark.parametrize("budget", [None, 200])
def test_few_texts_are_each_scored_by_a_fold_that_never_saw_their_labels(preset, budget):
    gold, options = toy.documents(40), toy.short(preset, budget=budget)
    result = search_and_test(toy.problem(gold), options)
    assert len(result.folds) == 5
    scores = [toy.f1(gold[i], fold.recommended) for fold in result.folds for i in fold.texts]
    assert result.recommended.held_out.f1 == pytest.approx(np.mean(scores))
    assert len(scores) == len({i for fold in result.folds for i in fold.texts}) >= 28

    # Heavy enough to overturn any search that saw them.
    heavy = relabelled(gold, range(40))
    others = [d if i in result.folds[2].texts else heavy[i] for i, d in enumerate(gold)]
    with_truth, without = (
        search_and_test(toy.problem(g), options).folds[2] for g in (others, heavy)
    )
    assert with_truth == without
    assert with_truth.recommended != result.folds[2].recommended


@pytest.mark.parametrize("texts", [100, 600])
def test_equal_texts_and_fragments_of_an_article_stay_on_one_side(texts):
    gold = toy.documents(texts, article=lambda n: f"article {n // 5}")
    gold += [replace(document, article=None) for document in gold[:20]]
    folds = split_texts(gold, frozenset(), seed=1).fold_of
    assert all(len(set(folds[start : start + 5])) == 1 for start in range(0, texts, 5))
    assert folds[:20].tolist() == folds[texts:].tolist()
    assert len(set(folds)) > 1


@pytest.mark.parametrize("texts", [60, 300])
def test_inherited_texts_and_their_articles_are_never_held_out(texts):
    gold = toy.documents(texts, article=lambda n: f"article {n // 2}")
    inherited = frozenset(traces(gold[: texts // 2 : 2]) | {"elsewhere"})
    result = search_and_test(toy.problem(gold, inherited=inherited), toy.short())
    assert min(place for fold in result.folds for place in fold.texts) >= texts // 2
    assert inherited < set(result.shaped_by)


def test_other_fragments_of_a_tuned_article_are_not_held_out_in_another_gold_standard():
    both = toy.documents(80, article=lambda n: f"article {n % 50}")
    first = search_and_test(toy.problem(both[:30]), toy.short())
    folds = split_texts(both[30:], frozenset(first.shaped_by), seed=1).fold_of
    assert (folds >= 0).tolist() == [True] * 20 + [False] * 30


def test_the_texts_that_shaped_a_recommendation_are_those_that_the_search_sent():
    service = toy.Service()
    result = search_and_test(toy.problem(fetch=service), toy.short())
    sent = traces(Document(text) for _, text in service.asked[: result.calls.search])
    assert set(result.shaped_by) == sent
    assert sent.isdisjoint(traces(Document(f"text {place}") for place in result.folds[0].texts))


def test_with_every_text_inherited_it_stops_before_the_first_call():
    service, gold = toy.Service(), toy.documents(200)
    inherited = frozenset(traces(gold))
    with pytest.raises(UserError, match="Add new texts, or start from the defaults"):
        search_and_test(toy.problem(gold, fetch=service, inherited=inherited), toy.short())
    assert not service.asked


def test_one_article_cannot_be_split():
    with pytest.raises(UserError, match="one article"):
        search_and_test(toy.problem(toy.documents(200, article=lambda n: "all")), toy.short())


def test_four_texts_give_no_verdict():
    result = search_and_test(toy.problem(4), toy.short())
    assert result.gain.verdict == "no clear difference"
    assert any("at least 5" in note for note in result.notes)


def near_copies():
    gold = toy.documents(100)
    return gold + [Document(f"{one.text.upper()}.", one.labels) for one in gold]


def test_near_copies_of_texts_that_shaped_a_recommendation_are_not_held_out():
    gold = near_copies()
    released = text_digest("TEXT1.")
    split = split_texts(gold[100:], frozenset({*traces(gold[:1]), released}), seed=0)
    assert np.flatnonzero(split.fold_of < 0).tolist() == [0, 1]


def test_a_search_of_the_first_release_resumes_on_the_split_that_it_began_with():
    gold, steps = near_copies(), []
    began = toy.problem(gold, split=split_texts(gold, frozenset(), 0, form=str))
    expected = search_and_test(began, toy.short(), on_step=lambda saved, _: steps.append(saved))
    released = steps[1].replace(b',"joins_near_copies":true', b"")
    assert search_and_test(toy.problem(gold), toy.short(), released) == expected
    assert search_and_test(toy.problem(gold), toy.short()).folds != expected.folds
