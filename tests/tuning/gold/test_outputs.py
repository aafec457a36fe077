import random

import pytest

from annotators.core.annotation import Call, Rejection
from annotators.core.errors import UserError
from annotators.core.parameters import defaults
from pta_site.cli.inputs import read_output
from pta_site.scripting.reading import FileDataset
from tests.tuning.gold.found import notes
from tests.tuning.gold.samples import json_lines, save
from tuning.gold.choices import UnclearColumns
from tuning.gold.columns import Columns
from tuning.gold.dataset import Dataset
from tuning.gold.document import Document, Label, Reading, missing_text
from tuning.gold.outputs import pair_outputs
from tuning.gold.profile import profile
from tuning.gold.recorded import RecordedOutput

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
    with pytest.raises(UserError, match="none of your texts"):
        pair_outputs(GOLD, [answer("In Rome.")])


def test_offsets_move_onto_a_text_with_other_spaces():
    [paired, _] = pair_outputs(GOLD, [Document("  In\r\nBerlin .", (Label(6, 12, "Berlin"),), "1")])
    assert (paired.text, paired.labels[0].start, paired.labels[0].end) == ("In Berlin.", 3, 9)


def test_an_output_without_texts_is_checked_against_the_gold_ones():
    [paired, _] = pair_outputs(GOLD, [Document(missing_text("1"), (Label(4, 10, "Berlin"),), "1")])
    assert (paired.text, paired.labels[0].start) == ("In Berlin.", 3)


def test_a_recorded_output_keeps_everything_by_default_and_the_best_when_cut():
    output = scored(-3.5, 120.0, 0.25)
    recorded = RecordedOutput.of(Dataset.of("old", Reading("CSV", output)), GOLD)
    reply, missing = recorded.answer([Call({}, document.text) for document in GOLD])

    def kept(**settings):
        return [a.entity for a in recorded.keep(reply, defaults(recorded.parameters) | settings)]

    assert isinstance(missing, Rejection)
    assert kept() == ["120.0", "0.25", "-3.5"]
    assert kept(top_n=1) == ["120.0"]
    assert kept(threshold=0.25) == ["120.0", "0.25"]


def lists(header, scores=(1, 2, 3), texts=5):
    rows = "".join(f"{text},k{score},{score}\n" for text in range(texts) for score in scores)
    return f"id,keyword,{header}\n{rows}"


@pytest.mark.parametrize(
    ("sheet", "best"),
    [
        (lists("confidence"), 3),
        (lists("cost"), -1),
        (lists("score", (3, 2, 1)), 3),
        (lists("score", (1, 3, 2)), 3),
        (lists("score", texts=4), 3),
    ],
)
def test_scores_are_negated_only_where_the_user_says_that_lower_is_better(reading, sheet, best):
    output = reading(sheet, output=True).documents
    assert pair_outputs(GOLD, output)[0].labels[0].scores["score"] == best


def test_rising_scores_in_a_sheet_are_the_users_to_decide(reading):
    with pytest.raises(UnclearColumns, match="begins with its lowest score"):
        reading(lists("score"), output=True)
    chosen = reading(lists("score"), output=True, columns=Columns(("id", "keywords", "score")))
    assert [label.scores["score"] for label in chosen.documents[0].labels] == [1, 2, 3]


def test_rising_scores_in_json_are_kept_and_pointed_out(reading):
    lines = [{"id": n, "keywords": [["a", 1], ["b", 2], ["c", 3]]} for n in range(5)]
    found = reading({"run.jsonl": json_lines(lines)}, output=True)
    assert [label.scores["score"] for label in found.documents[0].labels] == [1, 2, 3]
    assert "assumed that higher scores are better" in notes(found)


def test_the_gold_standards_columns_do_not_hide_an_outputs_scores(tmp_path):
    path = save(tmp_path, {"run.csv": lists("score")})
    gold = Dataset.of("gold", Reading("CSV", GOLD))
    mapped = FileDataset(**vars(gold), options={"columns": Columns(("text", "mention", "entity"))})
    with pytest.raises(UserError, match="begins with its lowest score"):
        read_output(str(path), mapped)


def test_a_second_answer_for_one_text_is_not_dropped():
    with pytest.raises(UserError, match="2 different answers for the text “1”"):
        pair_outputs(GOLD, [answer("In Berlin.", "1", "A"), answer("In Berlin.", "1", "B")])


def test_equal_texts_without_ids_get_their_answers_in_order():
    output = [answer("Same.", None, "A"), answer("Same.", None, "B")]
    assert entities(pair_outputs([Document("Same.")] * 3, output)) == [["A"], ["B"], ["B"]]


def test_an_id_alone_cannot_stand_for_two_gold_texts():
    gold = [Document("In Berlin.", id="1"), Document("In Bonn.", id="1")]
    with pytest.raises(UserError, match="names several texts in the gold standard"):
        pair_outputs(gold, [answer(missing_text("1"), "1", "Berlin")])


def test_bare_offsets_without_their_text_are_recounted_on_the_gold_one():
    output = Document(
        missing_text("1"), (Label(3, 7, entity="Bonn"), Label(12, 16, entity="K")), "1"
    )
    [paired] = pair_outputs([Document("😀 Bonn and Köln", id="1")], [output])
    assert [label.mention for label in paired.labels] == ["Bonn", "Köln"]


def test_without_scores_the_order_is_the_rank_and_there_is_no_threshold():
    output = [Document("In Berlin.", (Label(mention="b"), Label(mention="a")))]
    recorded = RecordedOutput.of(Dataset.of("old", Reading("CSV", output)), GOLD)
    assert [parameter.name for parameter in recorded.parameters] == ["top_n"]
    assert (recorded.task, recorded.scheme, recorded.gives_offsets) == ("KW", None, False)
    assert recorded.keep(recorded.annotate("In Berlin.", {}), {"top_n": 1})[0].mention == "b"


@pytest.mark.parametrize("scale", [lambda x: x, lambda x: 1 - x * 1e-6, lambda x: -1e4 * x])
def test_thresholds_cut_the_scores_into_hundredths_whatever_their_scale(scale):
    chance = random.Random(0)
    scores = [scale(chance.random()) for _ in range(1_000)]
    grid = RecordedOutput("old", profile(scored(*scores)), "en", "SA").parameters[0].values
    assert [sum(score >= cut for score in scores) for cut in grid] == list(range(1_000, 0, -10))
