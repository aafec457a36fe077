"""Outputs are paired with gold standards by their texts, and grouped into systems."""

import json

import pytest
from msgspec.structs import replace

from annotators.core.errors import UserError
from benchmarks.comparison import made_up
from tests.tuning.comparison.test_pages import USUAL, start
from tuning.actions.library import save_corpus
from tuning.comparison.grouping import Output, grouped
from tuning.comparison.holding import Held, paired
from tuning.gold.document import Document, Label, Reading, missing_text
from tuning.gold.export import EXPORTS
from tuning.models.comparison import Comparison


def held(texts):
    return Held.of(Document(text, id=str(number)) for number, text in enumerate(texts))


KORE, NEWS = held("abc"), held("xyz")


@pytest.mark.parametrize(
    ("on_kore", "on_news", "expected"),
    [
        (["wat_.kore", "gpt-4.1 on kore"], ["wat_.news", "gpt-4.1 on news"], ["wat", "gpt-4.1"]),
        (["refined_kore50", "rel_kore50"], ["refined_msnbc", "rel_msnbc"], ["refined", "rel"]),
        (["kore-wat", "kore-rel"], ["news-wat", "news-rel"], ["wat", "rel"]),
        (["out k wat", "out k rel"], ["out n wat", "out n rel"], ["wat", "rel"]),
        (["rel_14_k.v1", "rel_19_k.v1"], ["rel_14_n.v1", "rel_19_n.v1"], ["rel_14", "rel_19"]),
    ],
)
def test_names_that_begin_or_end_alike_are_one_system(on_kore, on_news, expected):
    outputs = [Output(name, KORE) for name in on_kore] + [Output(name, NEWS) for name in on_news]
    assert grouped(outputs) == dict(zip(expected, [[0, 2], [1, 3]], strict=True))


def test_outputs_for_the_same_texts_stay_apart():
    outputs = [Output("run.a", KORE), Output("run.b", held("cb"))]
    assert grouped(outputs) == {"run.a": [0], "run.b": [1]}


@pytest.mark.parametrize("again", ["wat.kore", "wat.kore (1)"])
@pytest.mark.parametrize("chosen", ["", "Mine"])
def test_an_output_that_is_uploaded_again_takes_the_place_of_the_first(again, chosen):
    outputs = [Output("wat.kore", KORE, chosen), Output("wat.news", NEWS, chosen)]
    assert grouped([*outputs, Output(again, KORE)]) == {
        "wat.kore (earlier upload)": [0],
        chosen or "wat": [1, 2],
    }


def test_a_gold_standard_gets_the_outputs_that_hold_its_texts():
    assert paired("wat", [NEWS, held("aqr"), held([" c", "b\n", "a"])], "Kore", KORE) == [2]
    assert paired("wat", [held("a"), NEWS, held("bc")], "Kore", KORE) == [2, 0]
    assert paired("wat", [NEWS, held(map(missing_text, "012"))], "Kore", KORE) == [1]
    with pytest.raises(UserError, match="Several outputs of wat contain the same texts"):
        paired("wat", [KORE, held("cba")], "Kore", KORE)


def halves(skill=None):
    """Two gold standards, or a system's outputs for them, that link to different Wikipedias."""
    whole = made_up(20, skill, seed=1) if skill else made_up(20)
    parts = {"en": whole.documents[:8], "de": whole.documents[8:]}
    return [Reading("made up", part, language=language) for language, part in parts.items()]


@pytest.fixture
def golds(owner):
    return [save_corpus(owner, one, name=f"Gold {one.language}") for one in halves()]


def upload(owner, skill, *names):
    pairs = zip(halves(skill), names, strict=False)
    return [save_corpus(owner, one, name=name, kind="output") for one, name in pairs]


def boxes(client, *systems):
    rows = client.get("/comparisons/new/").context["form"].rows
    return [row.boxes[0][0] for row in rows if row.name in systems]


def test_each_output_is_checked_against_its_own_gold_standard(owner, as_owner, golds, work):
    upload(owner, 0.1, "refined_kore50", "refined_msnbc")
    upload(owner, 0.5, "rel_kore50", "rel_msnbc")
    upload(owner, 1, "refined_kore50")
    enter = boxes(as_owner, "refined", "rel")
    data = USUAL | {"gold": [gold.pk for gold in golds], "enter": enter}
    assert "rel on Gold de: rel_msnbc" in as_owner.get("/comparisons/new/cost/", data).text

    start(as_owner, golds, enter)
    work()

    leaders = [g.steps["full"].macro["f1"][0].name for g in Comparison.objects.get().findings.golds]
    assert leaders == ["refined", "rel"]


def test_a_missing_output_is_refused_on_the_form_and_the_grouping_can_be_corrected(
    owner, as_owner, as_stranger, golds, work
):
    first, second = upload(owner, 0.9, "first", "second")
    upload(owner, 0.3, "rel.a", "rel.b")
    refused = start(as_owner, golds, boxes(as_owner, "first", "rel"))
    assert "No output of first contains a text of “Gold de”" in refused.text
    assert "It contains texts of Gold de." in as_owner.get("/comparisons/outputs/").text

    as_owner.post("/comparisons/outputs/", {first.pk: "Mine", second.pk: "Mine"})
    as_stranger.post("/comparisons/outputs/", {first.pk: "Theirs"})
    start(as_owner, golds, boxes(as_owner, "Mine", "rel"))
    work()

    assert Comparison.objects.get().verdict.startswith("Mine is ahead")


def test_an_output_presets_the_gold_standard_that_it_belongs_to(owner, as_owner, golds):
    [output] = upload(owner, 0.9, "wat")
    ticked = as_owner.get(f"/comparisons/new/?output={output.pk}").context["form"].initial
    assert (ticked["gold"], ticked["enter"]) == ([str(golds[0].pk)], boxes(as_owner, "wat"))


def test_no_annotator_is_ticked_that_does_not_suit(owner, as_owner, golds):
    keywords = Reading("made up", [Document("Red apples", (Label(mention="apples"),))])
    fruit = save_corpus(owner, keywords, name="Fruit")

    def ticked(*chosen):
        page = as_owner.get("/comparisons/new/", {"gold": [gold.pk for gold in chosen]})
        return {key.partition(":")[2] for key in page.context["form"].initial["enter"]}

    assert ticked(fruit) == {"rake", "yake"}
    assert ticked() == ticked(golds[1]) == ticked(fruit, golds[0]) == set()


def test_the_command_groups_files_as_the_page_does(pta, tmp_path):
    def written(skill, *names):
        paths = [tmp_path / f"{name}.jsonl" for name in names]
        for path, reading in zip(paths, halves(skill), strict=True):
            path.parent.mkdir(exist_ok=True)
            path.write_text("".join(EXPORTS["jsonl"].write(replace(reading, language="en"))))
        return paths

    gold, also = written(None, "kore", "news")
    files = [*written(1, "refined_kore", "refined_news"), *written(0.6, "wat/k", "wat/n")]
    files += written(0.3, "rel/k", "rel/n")
    named = [part for path in written(0.05, "one", "two") for part in ("--output", "Mine", path)]
    done = pta("compare", gold, "--also", also, *files, *named, "--json")
    ranking = json.loads(done.stdout)["ranking"]
    assert [one["name"] for one in ranking] == ["refined", "wat", "rel", "Mine"]
