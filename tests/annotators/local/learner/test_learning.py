import random

import pytest
from msgspec.structs import replace

from annotators.core.annotation import Annotation
from annotators.core.errors import UserError
from annotators.knowledge.phrases import stemmed
from annotators.knowledge.vocabulary import Concept
from annotators.local.learner import Learner, Lesson, from_bytes, learn, to_bytes
from tests.annotators.local.learner.lessons import (
    CONCEPTS,
    MATCHES,
    annotator,
    documents,
    f1,
    lesson,
    texts_of,
    with_unique_entities,
)
from tuning.gold.document import Document, Label

ODD_TEXTS = ["", " \n", "?!", "the", "(A) (AB", "😀 \ud83d 北京 ﷺ İ", "x" * 5000, "a-" * 300]


@pytest.mark.parametrize("match", MATCHES)
def test_it_learns_every_kind_of_label(match):
    given = lesson(match, 60)
    model, replies = learn(given)
    new = documents(20, match, seed=2)
    answers = model.annotate(texts_of(new))
    assert f1(new, answers, match) > 0.85
    assert f1(given.examples, replies, match) > 0.8
    for text, reply in zip(texts_of(new), answers, strict=True):
        scores = [one.scores["score"] for one in reply]
        assert scores == sorted(scores, reverse=True)
        assert [one.scores["rank"] for one in reply] == list(range(1, len(reply) + 1))
        assert all(text[a.start : a.end] == a.mention for a in reply if a.start is not None)


@pytest.mark.parametrize("match", ["span", "entity", "keyword"])
@pytest.mark.parametrize("size", [0, 40])
def test_a_vocabulary_finds_concepts_that_no_text_had(match, size):
    model, _ = learn(lesson(match, size, concepts=CONCEPTS[:20] + CONCEPTS[40:]))
    new = documents(10, match, seed=2, concepts=CONCEPTS[40:])
    best = [reply[:3] for reply in model.annotate(texts_of(new))]
    assert f1(new, best, match, threshold=0) > 0.9


def test_it_finds_synonyms_other_endings_other_orders_and_abbreviations():
    concepts = [
        Concept("urn:X:1", "renal cyst", ("kidney cyst",)),
        Concept("urn:X:2", "short neck"),
    ]
    model, _ = learn(Lesson([], "span", concepts=concepts))
    [reply] = model.annotate(["Cysts of the kidney, and a short neck (SN). SN is rare."])
    assert {(a.mention, a.entity) for a in reply} == {
        ("Cysts of the kidney", "urn:X:1"),
        ("short neck", "urn:X:2"),
        ("SN", "urn:X:2"),
    }


def test_it_finds_typed_spans_whose_words_it_never_saw():
    model, _ = learn(Lesson(documents(15, "typed", concepts=CONCEPTS[:40]), "typed"))
    new = documents(10, "typed", seed=2, concepts=CONCEPTS[40:])
    assert f1(new, model.annotate(texts_of(new)), "typed", threshold=0.1) > 0.8


def test_subjects_need_not_be_named_in_the_text():
    gold = documents(60, "entity")
    model, _ = learn(Lesson(gold, "entity"))
    [reply] = model.annotate([CONCEPTS[3].name])
    assert (reply[0].entity, reply[0].start) == (CONCEPTS[3].id, None)


def test_stemmed_keywords_teach_as_much_as_plain_ones():
    def as_stems(label):
        return Label(mention=stemmed(label.mention, "en"), stemmed=True)

    gold = [
        Document(f"We agreed {n} times on universities.", (as_stems(Label(mention="agreed")),))
        for n in range(20)
    ]
    model, _ = learn(Lesson(gold, "keyword"))
    assert model.annotate(["Universities agreed."])[0][0].mention == "agreed"


@pytest.mark.parametrize("flag", ["incorrect", "optional"])
def test_it_does_not_learn_to_give_labels_that_earn_nothing(flag):
    def flagged(label):
        return replace(label, **{flag: label.type == "Rash"})

    gold = [replace(one, labels=tuple(map(flagged, one.labels))) for one in documents(60, "typed")]
    model, _ = learn(Lesson(gold, "typed"))
    replies = model.annotate(texts_of(documents(10, seed=2)))
    assert {a.type for reply in replies for a in reply if a.scores["score"] > 0.5} >= {"Fever"}
    assert f1(gold[:10], model.annotate(texts_of(gold[:10])), "typed") > 0.9


def test_what_was_never_labelled_is_not_taken_for_wrong():
    whole = documents(80)
    first_only = [
        replace(one, labels=one.labels[:1], labelled_range=(0, one.labels[0].end)) for one in whole
    ]
    model, _ = learn(Lesson(first_only, "span"))
    new = documents(10, seed=2)
    assert f1(new, model.annotate(texts_of(new)), "span") > 0.8


@pytest.mark.parametrize("match", MATCHES)
@pytest.mark.parametrize("size", [0, 1, 12])
def test_odd_texts_and_tiny_lessons_get_replies(match, size):
    gold = documents(size, match) + [Document(text) for text in ODD_TEXTS[:size]]
    outside = Annotation(90_000, 90_001, None, "Q1", {"score": float("inf")})
    odd = [Annotation(), Annotation(0, 0, "", "Q2", {"score": float("nan")}), outside]
    concepts = [*CONCEPTS[:3], Concept("urn:X:1", "", ("?", "the"), broader=("urn:X:9",))]
    model, replies = learn(Lesson(gold, match, "xx", None, concepts, {"odd": [odd] * len(gold)}))
    assert len(replies) == len(gold)
    model = from_bytes(to_bytes(model))
    assert model.annotate([], {"odd": []}) == []
    assert model.annotate([""], {"odd": [[]]})[0] is not None
    assert len(model.annotate(ODD_TEXTS, {"odd": [odd] * len(ODD_TEXTS)})) == len(ODD_TEXTS)


def test_a_combination_beats_each_of_its_annotators():
    gold = with_unique_entities(documents(80))
    sources = {name: annotator(gold, 0.7, name) for name in "abcd"}
    model, _ = Learner(Lesson(gold, "span", sources=sources)).learn(range(50))
    replies = model.annotate(texts_of(gold[50:]), {name: sources[name][50:] for name in sources})
    assert model.only_source is None
    assert f1(gold[50:], replies, "span") > 0.85
    with pytest.raises(UserError, match="also needs the replies of b, c, d"):
        model.annotate(["A text."], {"a": [[]]})


def test_it_passes_on_the_best_annotator_where_combining_gains_nothing():
    gold = with_unique_entities(documents(30))
    sources = {"good": annotator(gold, 1, 1), "bad": annotator(gold, 0.3, 2)}
    model, replies = learn(Lesson(gold, "span", sources=sources))
    assert (model.only_source, model.sources) == ("good", ["good"])
    assert f1(gold, replies, "span") == 1
    assert f1(gold, model.annotate(texts_of(gold), {"good": sources["good"]}), "span") == 1


def test_another_annotators_types_are_understood_and_given_as_the_labels_spell_them():
    chance = random.Random(0)
    gold, said = [], []
    for one in documents(40, "typed"):
        types = [chance.choice([("person", "PER"), ("location", "LOC")]) for _ in one.labels]
        ours, theirs = (
            tuple(replace(a, type=pair[side]) for a, pair in zip(one.labels, types, strict=True))
            for side in (0, 1)
        )
        gold.append(replace(one, labels=ours))
        said.append(theirs)
    _, replies = learn(Lesson(gold, "typed", sources={"other": said}))
    assert f1(gold, replies, "typed") == 1
    assert {a.type for reply in replies for a in reply} == {"person", "location"}


def test_where_overlapping_is_enough_it_still_gives_the_exact_words():
    model, _ = learn(lesson("overlap", 40))
    new = documents(20, seed=2)
    assert f1(new, model.annotate(texts_of(new)), "span") > 0.95


def test_words_may_be_a_wikipedia_title_that_no_text_had():
    def titled(one):
        return replace(one, labels=tuple(replace(a, entity=a.mention) for a in one.labels))

    model, _ = learn(Lesson(list(map(titled, documents(20, concepts=CONCEPTS[:40]))), "span"))
    new = list(map(titled, documents(10, seed=2, concepts=CONCEPTS[40:])))
    assert f1(new, model.annotate(texts_of(new)), "span") > 0.8


def test_subjects_are_found_in_compounds_by_lemmas_and_without_their_qualifiers():
    names = ["Maus", "Bank (Möbel)", "Bibliothek", "Vulkan"]
    concepts = [Concept(f"urn:X:{place}", name) for place, name in enumerate(names)]
    model, _ = learn(Lesson([], "entity", "de", concepts=concepts))
    [reply] = model.annotate(["Mäuse saßen auf der Bank der Stadtbibliothek."])
    assert {a.mention for a in reply if a.start is not None} == {"Mäuse", "Bank", "Stadtbibliothek"}


def test_a_later_model_can_be_made_to_choose_as_an_earlier_one():
    gold = with_unique_entities(documents(60))
    perfect = annotator(gold, 1, 1)
    sources = {name: annotator(gold, 0.6, name) for name in "abcd"}
    sources["a"][:15] = perfect[:15]
    learner = Learner(Lesson(gold, "span", sources=sources))
    early, late = learner.learn(range(15)).model, learner.learn().model
    assert (early.only_source, late.only_source) == ("a", None)
    assert learner.refit(early).only_source == "a"
    few = Learner(Lesson(gold[:15], "span", sources={n: own[:15] for n, own in sources.items()}))
    assert few.refit(late).only_source is None


def test_it_says_what_each_annotator_adds():
    gold = with_unique_entities(documents(30))
    sources = {"good": annotator(gold, 0.8, 1), "useless": annotator(gold, 0, 2)}
    found = Learner(Lesson(gold, "span", sources=sources)).contributions()
    assert found["good"].adds > 0.5
    assert found["useless"].adds < 0.03
    assert found["good"].alone == pytest.approx(f1(gold, sources["good"], "span", 0), abs=0.03)


def test_progress_rises_to_one_and_may_stop_the_work():
    seen = []
    learn(lesson(), seen.append)
    assert seen == sorted(seen)
    assert seen[-1] == 1

    def stop(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn(lesson(), stop)


@pytest.mark.parametrize("divided", ["Vul¬ kan", "Vul-\nkan", "Vul\xadkan"])
def test_a_word_that_print_has_divided_is_one_word(divided):
    text, concepts = f"Der {divided} raucht.", [Concept("urn:X:1", "Vulkan")]
    [[linked]] = learn(Lesson([], "span", "de", concepts=concepts)).model.annotate([text])
    assert (linked.mention, linked.entity) == (divided, "urn:X:1")
    [keywords] = learn(Lesson([], "keyword", "de")).model.annotate([text])
    assert "Vulkan" in {one.mention for one in keywords}
