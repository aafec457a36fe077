"""Annotators that learn, through the workflow that pages, commands and scripts share."""

import json
import random
from collections import Counter
from dataclasses import replace as replace_fields

import pytest
from msgspec.structs import astuple, replace

import pta
from annotators.core.directory import offline
from annotators.local.learning_annotator import LearningAnnotator
from pta_site.scripting.annotators import combining
from tests.annotators.local.learner.lessons import annotator, documents, with_unique_entities
from tuning.gold.document import Document, Label, Reading
from tuning.reports.learning import reasons
from tuning.scoring.modes import Matching
from tuning.search.options import Options
from tuning.search.split import split_texts
from tuning.workflows.tune import tune

QUICK = {"variants": ["direct"]}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PTA_HOME", str(tmp_path / "home"))


def dataset(texts, name="gold"):
    return pta.Dataset.of(name, Reading("pta", list(texts)))


def output(name, texts, replies):
    labels = (tuple(Label(*astuple(a)[:5]) for a in one) for one in replies)
    return dataset([Document(one.text, own) for one, own in zip(texts, labels, strict=True)], name)


class Memory(pta.Annotator):
    """Knows the labels of the very texts that it has seen, and else gives the commonest."""

    name = title = "memory"
    gives_offsets, scheme = False, None
    parameters = (pta.top_n(3), pta.option("case", ["kept", "lower"]))

    def __init__(self, known=None):
        self.known = known or {}
        self.usual = Counter(word for own in self.known.values() for word in own).most_common(3)

    def fit(self, texts):
        return Memory({one.text: [label.mention for label in one.labels] for one in texts})

    def annotate(self, text, request):
        words = self.known.get(text, [word for word, _ in self.usual])
        return [pta.Annotation(mention=w, scores={"rank": n}) for n, w in enumerate(words, 1)]


@pytest.mark.parametrize("size", [40, 160])
def test_an_annotator_of_my_own_earns_nothing_from_memory(size):
    texts = documents(size, "keyword")
    result = pta.tune(dataset(texts), Memory(), budget=300, **QUICK)
    assert result.recommended.held_out.f1 < 0.3
    assert max(f1 for _, f1 in result.f1_by_calls) < 0.35
    assert result.usage.calls <= 300
    assert len(result.annotator.annotator.known) == result.learning.texts == size


def test_a_fit_that_changes_the_annotator_itself_is_refused():
    class InPlace(Memory):
        def fit(self, texts):
            return self

    with pytest.raises(pta.UserError, match="has to return a new annotator"):
        pta.tune(dataset(documents(20, "keyword")), InPlace())


@pytest.mark.parametrize(
    ("labelled", "match"), [("keyword", None), ("entity", None), ("span", None), ("span", "typed")]
)
def test_the_learner_suits_every_kind_of_label_and_can_be_saved(labelled, match, tmp_path):
    result = pta.tune(dataset(documents(160, labelled)), "learner", match=match, **QUICK)
    assert result.recommended.held_out.f1 > 0.9
    assert result.decision.action == "use"
    result.annotator.save(tmp_path / "mine.pta")
    [new] = documents(1, labelled, seed=9)
    [found] = pta.load(tmp_path / "mine.pta").annotate([new.text])
    assert [found] == result.annotator.annotate([new.text])
    if labelled == "keyword":
        assert {one.mention for one in found} == {one.mention for one in new.labels}
    elif match:
        assert {(a.start, a.type) for a in found} == {(a.start, a.type) for a in new.labels}
    else:
        assert {one.entity for one in found} == {one.entity for one in new.labels}


def test_changing_held_out_labels_changes_neither_model_nor_settings():
    def tuned(texts):
        options = Options(variants=("direct", "delta"))
        return tune(dataset(texts), LearningAnnotator(), Matching("keyword"), options, offline)

    texts = documents(160, "keyword")
    texts = [replace(one, labels=one.labels[: 1 + n % 3]) for n, one in enumerate(texts)]
    first = tuned(texts)
    [fold] = first.result.folds
    for place in fold.texts:
        texts[place] = replace(texts[place], labels=(Label(mention=texts[place].text.split()[0]),))
    second = tuned(texts)
    assert second.result.recommended.held_out.f1 < first.result.recommended.held_out.f1 - 0.3
    for name, outcome in first.result.variants.items():
        assert second.result.variants[name].parameters == outcome.parameters
    assert second.result.recommended.parameters == first.result.recommended.parameters
    assert second.result.generations == first.result.generations
    # The answers carry the model's probabilities.
    assert second.held_out_answers(found=True) == first.held_out_answers(found=True)


@pytest.mark.parametrize("size", [100, 300])
def test_with_shuffled_labels_it_does_no_better_than_the_commonest_labels(size):
    texts = documents(size, "entity")
    labels = [one.labels for one in texts]
    random.Random(0).shuffle(labels)
    texts = [replace(one, labels=own) for one, own in zip(texts, labels, strict=True)]
    ranked = [e for e, _ in Counter(a.entity for own in labels for a in own).most_common()]
    commonest = max(
        sum(2 * sum(a.entity in ranked[:n] for a in own) / (n + 3) for own in labels) / size
        for n in range(1, 21)
    )
    result = pta.tune(dataset(texts), "learner", **QUICK)
    # It may do worse, since filters that were tuned on noise can give too few answers.
    assert commonest / 2 < result.recommended.held_out.f1 < commonest + 0.05
    assert result.f1_by_calls[-1][1] < commonest + 0.05


def test_the_curve_rises_to_the_reported_score():
    result = pta.tune(dataset(documents(160, "entity")), "learner", **QUICK)
    curve = result.as_json()["learning"]["curve"]
    assert [point["texts"] for point in curve] == [26, 53, 106]
    assert curve[0]["f1"] < curve[-1]["f1"] == pytest.approx(result.recommended.held_out.f1)


def test_with_a_goal_the_curves_smaller_fit_pays_for_the_safety_margin_too():
    gold = dataset(documents(40, "entity"))
    balanced, careful = (
        pta.tune(gold, "learner", goal=goal, **QUICK).learning.curve[0].micro_f1
        for goal in ("micro-f1", "precision:0.8")
    )
    assert careful < balanced - 0.05


def test_a_copy_with_other_case_and_punctuation_is_not_answered_from_memory():
    def plain(text):
        return text.lower().strip("!\n")

    class Tolerant(Memory):
        def fit(self, texts):
            return Tolerant({plain(one.text): [a.mention for a in one.labels] for one in texts})

        def annotate(self, text, request):
            return super().annotate(plain(text), request)

    texts = documents(20, "keyword")
    twice = texts + [replace(one, text=f"{one.text.upper()}!\n") for one in texts]
    assert pta.tune(dataset(twice), Tolerant(), **QUICK).recommended.held_out.f1 < 0.3


def test_a_loaded_file_is_compared_at_its_settings_on_new_texts_only(tmp_path):
    old, new = documents(20, "keyword"), documents(6, "keyword", seed=2)
    few = pta.Function(lambda text: text.split()[:9], [pta.top_n(9)])
    tuned = pta.tune(dataset(old), few, **QUICK).annotator
    replace_fields(tuned, settings=dict.fromkeys(tuned.settings, 1)).save(tmp_path / "a.pta")
    loaded = pta.load(tmp_path / "a.pta", few)
    compared = pta.compare(dataset(old + new), {"Saved": loaded, "RAKE": "rake"})
    assert compared.texts == compared.findings.golds[0].showings["Saved"].annotations == 6
    with pytest.raises(pta.UserError, match="tuned already"):
        pta.tune(dataset(new), loaded)
    with pytest.raises(pta.UserError, match="tuned already"):
        pta.compare(dataset(new), {"Saved": loaded, "RAKE": "rake"}, tuned=["Saved"])


def test_it_is_never_scored_on_texts_that_it_has_learned_from():
    old, new = documents(150, "keyword"), documents(12, "keyword", seed=2)
    fitted = pta.tune(dataset(old), "learner", **QUICK).annotator.annotator
    assert pta.compare(dataset(old + new), {"Mine": fitted, "RAKE": "rake"}).texts == 12
    result = pta.tune(dataset(old + new), fitted, **QUICK)
    assert {place for fold in result.folds for place in fold.texts} == set(range(150, 162))


@pytest.mark.parametrize(("size", "scored"), [(30, 30), (160, 54)])
def test_a_comparison_teaches_it_without_the_texts_that_it_scores(size, scored):
    texts = with_unique_entities(documents(size))
    replies = [[pta.Annotation(entity=one.labels[0].entity)] for one in texts]
    both = {"L": "learner", "Other": output("o", texts, replies)}
    compared = pta.compare(dataset(texts), both, match="entity")
    assert [(one.name, one.f1) for one in compared.ranking] == [("Other", 0.5), ("L", 0)]
    assert compared.texts == scored


@pytest.mark.parametrize(("size", "learner"), [(24, Memory), (160, LearningAnnotator)])
def test_it_resumes_to_the_same_result(size, learner):
    gold, checkpoints = dataset(documents(size, "keyword")), []

    def tuned(checkpoint, on_step):
        options = Options(variants=("direct",))
        found = tune(
            gold,
            learner(),
            Matching("keyword"),
            options,
            offline,
            checkpoint=checkpoint,
            on_step=on_step,
        )
        final = found.final
        return found.result, final.known if learner is Memory else final.to_bytes()

    whole = tuned(None, lambda checkpoint, _: checkpoints.append(checkpoint))
    different = list(dict.fromkeys(checkpoints))
    for checkpoint in (different[len(different) // 2], different[-1]):
        assert tuned(checkpoint, lambda *_: None) == whole


@pytest.fixture(scope="module")
def linked():
    return with_unique_entities(documents(160))


def test_a_combination_stands_beside_the_best_single_one(linked):
    rights = {"a": 0.7, "b": 0.7, "c": 0.7, "noise": 0}
    outputs = [output(n, linked, annotator(linked, r, n)) for n, r in rights.items()]
    result = pta.tune(dataset(linked), "learner", combine=outputs, match="span", **QUICK)
    found = result.learning.combination
    assert found.supported
    assert found.lead[0] > 0
    assert found.f1 == pytest.approx(result.recommended.held_out.f1)
    sources = {one.name: one for one in found.sources}
    assert found.best_single.f1 == sources[found.best_single.name].f1 == pytest.approx(0.7, abs=0.1)
    assert sources["noise"].f1 == 0
    assert sources["noise"].adds < 0.02 < sources["a"].adds


def test_the_verdict_names_no_single_annotator_for_a_score_that_is_not_its_own(linked):
    texts = linked[:20]
    outputs = [output(name, texts, annotator(texts, 0.7, name)) for name in "ab"]
    result = pta.tune(dataset(texts), "learner", combine=outputs, match="span", **QUICK)
    found = replace(result.learning.combination, supported=True)
    first = found.sources[0]

    def said(f1):
        single = replace(found.best_single, name="a", f1=f1, micro_f1=first.micro_f1)
        learning = replace(result.learning, combination=replace(found, best_single=single))
        return " ".join(reasons("Learner", replace(result, learning=learning)))

    assert "annotator, a, scores" in said(first.f1)
    assert "was not always the same one" in said(first.f1 - 0.05)


def test_one_that_got_nothing_right_is_not_advised():
    texts = with_unique_entities(documents(6))
    result = pta.tune(dataset(texts), "learner", match="entity", **QUICK)
    assert result.verdict.startswith("This annotator got nothing right")


def test_a_source_that_cannot_be_bettered_is_passed_on_alone(linked):
    outputs = [
        output(n, linked, annotator(linked, r, n)) for n, r in {"poor": 0.3, "ideal": 1}.items()
    ]
    result = pta.tune(dataset(linked), "learner", combine=outputs, match="span", **QUICK)
    assert not result.learning.combination.supported
    assert list(result.annotator.annotator.sources) == ["ideal"]
    assert result.recommended.held_out.f1 == 1
    assert "no combination did better than ideal" in result.verdict


def test_a_service_is_asked_within_the_budget_and_gaps_are_left_out():
    texts, asked = documents(120, "keyword"), []

    def paid(text):
        asked.append(text)
        return text.split()[:2]

    partial = output("partial", texts[20:], [one.labels[:1] for one in texts[20:]])
    sources = [pta.Function(paid, free=False), partial]
    result = pta.tune(dataset(texts), "learner", combine=sources, budget=40, **QUICK)
    assert len(asked) == result.usage.calls == result.learning.texts == 40
    assert sorted(result.left_out) == list(range(20))
    assert {texts[place].text for fold in result.folds for place in fold.texts} == set(asked)


@pytest.mark.parametrize("size", [60, 210])
def test_texts_stay_on_their_side_of_the_split_when_a_source_lacks_some(size):
    texts = documents(size, "keyword")
    partial = output("partial", texts[20:], [one.labels[:1] for one in texts[20:]])
    whole = split_texts(texts, frozenset(), seed=0)

    result = pta.tune(dataset(texts), "learner", combine=[partial], **QUICK)

    assert [sorted(fold.texts) for fold in result.folds] == [
        [place for place in range(20, size) if whole.fold_of[place] == fold]
        for fold in range(whole.folds)
    ]


def test_it_asks_the_wiki_linker_where_labels_are_wikipedia_titles():
    titled = dataset([Document("In Berlin.", (Label(3, 9, "Berlin", "Berlin"),))])
    assert list(combining(LearningAnnotator(), [], titled).sources) == ["Wiki linker"]
    assert not combining(LearningAnnotator(), [], dataset(documents(3))).sources


def test_the_command_combines_names_and_files(files, pta):
    done = pta(
        *("tune", files / "labels.csv", "--annotator", "learner", "--json"),
        *("--with", "rake", "--with", files / "output.jsonl"),
    )
    assert done.returncode == 0, done.stderr
    sources = json.loads(done.stdout)["learning"]["combination"]["sources"]
    assert [one["name"] for one in sources] == ["RAKE", "output"]
    refused = pta("tune", files / "labels.csv", "--annotator", "rake", "--with", "rake")
    assert "Only the learner can combine" in refused.stderr


def test_a_combination_leaves_its_default_threshold_for_any_gain(shared):
    def path(system):
        return shared / f"data/outputs/scored/{system}_.kore50.linked_articles.jsonl"

    result = pta.tune(path("refined"), "learner", combine=[path("refined")], seed=0, **QUICK)
    assert result.recommended.held_out.f1 > result.default.held_out.f1
