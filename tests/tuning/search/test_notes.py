import pytest
from msgspec.structs import replace

from annotators.core.annotation import Annotation
from tests.tuning.search import toy
from tuning.gold.document import Document, Label
from tuning.search.options import Genetics
from tuning.search.tune import search_and_test


def said(problem, *preset, **options):
    return " ".join(
        search_and_test(problem, toy.short(*preset, **{"variants": ("direct",)} | options)).notes
    )


def answering(texts, *annotations):
    return toy.problem(texts, [toy.THRESHOLD], lambda calls: [list(annotations)] * len(calls))


def scored(entity, score):
    return Annotation(entity=entity, scores={"score": score})


def test_only_a_search_with_calls_and_texts_to_spare_says_that_it_stopped_early():
    right = scored("Right 0", 0.5)
    assert "learned all that it can" in said(answering(12, right))
    assert "learned all that it can" in said(toy.problem(12, [toy.THRESHOLD]), budget=20)
    assert "used all the calls" in said(answering(200, right), budget=20)
    assert "had not changed" in said(answering(200, right), "paper")


def test_a_small_budget_is_named_as_the_cause_of_what_it_prevents():
    assert "only 1 of the 8 ways" in said(toy.problem(), "paper", budget=20)
    assert "Allow more calls" in said(toy.problem(400), budget=20)
    assert "Add more texts" in said(toy.problem(4))


def test_a_kept_default_scores_as_the_default_whatever_the_folds_chose():
    assert "remain untested" in said(toy.problem(2))
    # A higher threshold helps on four texts and harms the fifth, without which it would win.
    gold = [Document(f"text {i}", (Label(entity="High" if i else "Low"),)) for i in range(5)]
    result = search_and_test(answering(gold, scored("High", 0.9), scored("Low", 0.2)), toy.short())
    assert result.recommended.parameters == result.default.parameters
    assert any(fold.recommended != result.default.parameters for fold in result.folds)
    assert result.recommended == result.default
    assert result.gain.recommended == result.gain.default


def test_unlabelled_texts_that_make_much_of_the_score_get_a_warning():
    gold = [replace(d, labels=d.labels * (i % 3 > 0)) for i, d in enumerate(toy.documents(30))]
    assert "33% of the tuning texts have no labels" in said(answering(gold, scored("Wrong", 0.5)))
    assert "no labels" not in said(toy.problem(gold[1:12] + toy.documents(60)[30:]))


def test_an_annotator_that_finds_nothing_is_pointed_out():
    assert "found nothing at all" in said(answering(12))


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ({"genetics": Genetics(sample=50, generations=2)}, "Only the paper's search"),
        ({"reward_weight": 0.9}, "reward had no effect"),
        ({"reward_weight": 0.9, "variants": ("delta", "direct")}, "chosen by its F-score"),
        ({"two_class": True}, "Known mistakes had no effect"),
    ],
)
def test_an_option_without_effect_is_named(options, note):
    assert note in said(toy.problem(150), budget=50, **options)
