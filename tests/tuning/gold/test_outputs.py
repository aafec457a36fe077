import random

import pytest

from annotators.annotation import Call, Rejection
from annotators.errors import UserError
from annotators.parameters import defaults
from tuning.gold.document import Document, Label, missing_text
from tuning.gold.outputs import RecordedOutput, pair_outputs
from tuning.gold.profile import profile

GOLD = [Document("In Berlin.", id="1"), Document("In Bonn.", id="2")]


def answer(text, name=None, *entities):
    return Document(text, tuple(Label(entity=entity) for entity in entities), name)


def entities(paired):
    return [one and [label.entity for label in one.labels] for one in paired]


def scored(*scores):
    labels = tuple(Label(entity=str(score), scores={"score": score}) for score in scores)
    return [Document(GOLD[0].text, labels)]


def test_a_missing_text_differs_from_an_empty_answer():
    assert entities(pair_outputs(GOLD, [answer("In Bonn.", "2")])) == [None, []]


@pytest.mark.parametrize("names", [(None, None), ("x", "y")])
def test_texts_pair_where_ids_do_not(names):
    output = [answer("In Bonn.", names[0], "Bonn"), answer("In Berlin.", names[1], "Berlin")]
    assert entities(pair_outputs(GOLD, output)) == [["Berlin"], ["Bonn"]]


def test_ids_tell_equal_texts_apart():
    gold = [Document("Same.", id="1"), Document("Same.", id="2")]
    output = [answer("Same.", "2", "B"), answer("Same.", "1", "A")]
    assert entities(pair_outputs(gold, output)) == [["A"], ["B"]]


def test_an_id_for_different_texts_is_an_error():
    with pytest.raises(UserError, match="“1” names different texts"):
        pair_outputs(GOLD, [answer("In Bonn.", "1")])


def test_an_output_for_other_texts_is_an_error():
    with pytest.raises(UserError, match="none of the gold standard's texts"):
        pair_outputs(GOLD, [answer("In Rome.")])


def test_offsets_move_onto_a_text_with_other_spaces():
    [paired, _] = pair_outputs(GOLD, [Document("  In\r\nBerlin .", (Label(6, 12, "Berlin"),), "1")])
    assert (paired.text, paired.labels[0].start, paired.labels[0].end) == ("In Berlin.", 3, 9)


def test_an_output_without_texts_is_checked_against_the_gold_ones():
    [paired, _] = pair_outputs(GOLD, [Document(missing_text("1"), (Label(4, 10, "Berlin"),), "1")])
    assert (paired.text, paired.labels[0].start) == ("In Berlin.", 3)


def test_a_recorded_output_keeps_everything_by_default_and_the_best_when_cut():
    output = scored(-3.5, 120.0, 0.25)
    recorded = RecordedOutput("old", profile(output), gold=GOLD, output=output)
    reply, missing = recorded.fetch([Call({}, document.text) for document in GOLD])

    def kept(**settings):
        return [a.entity for a in recorded.keep(reply, defaults(recorded.parameters) | settings)]

    assert isinstance(missing, Rejection)
    assert kept() == ["120.0", "0.25", "-3.5"]
    assert kept(top_n=1) == ["120.0"]
    assert kept(threshold=0.25) == ["120.0", "0.25"]


@pytest.mark.parametrize(
    ("scores", "best"), [((1, 2, 3), "k1"), ((3, 2, 1), "k3"), ((1, 3, 2), "k3")]
)
def test_lists_that_all_begin_with_their_lowest_score_mean_that_lower_is_better(
    reading, scores, best
):
    rows = "".join(f"{text},k{score},{score}\n" for text in range(5) for score in scores)
    output = reading("id,keyword,score\n" + rows, output=True).documents
    assert pair_outputs(GOLD, output)[0].labels[0].mention == best


def test_without_scores_the_order_is_the_rank_and_there_is_no_threshold():
    output = [Document("In Berlin.", (Label(mention="b"), Label(mention="a")))]
    recorded = RecordedOutput("old", profile(output), gold=GOLD, output=output)
    assert [parameter.name for parameter in recorded.parameters] == ["top_n"]
    assert (recorded.task, recorded.scheme, recorded.gives_offsets) == ("KW", None, False)
    assert recorded.keep(recorded.annotate("In Berlin.", {}), {"top_n": 1})[0].mention == "b"


@pytest.mark.parametrize("scale", [lambda x: x, lambda x: 1 - x * 1e-6, lambda x: -1e4 * x])
def test_thresholds_cut_the_scores_into_hundredths_whatever_their_scale(scale):
    chance = random.Random(0)
    scores = [scale(chance.random()) for _ in range(1_000)]
    grid = RecordedOutput("old", profile(scored(*scores))).parameters[0].values
    assert [sum(score >= cut for score in scores) for cut in grid] == list(range(1_000, 0, -10))
