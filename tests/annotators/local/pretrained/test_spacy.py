import shutil
from importlib.util import find_spec

import pytest

import pta
from annotators.core.parameters import defaults
from annotators.core.pinned import ModelName
from annotators.local.pretrained.pinning import fetch
from annotators.local.pretrained.spacy_pipeline import SpacyPipeline
from tests.conftest import need
from tests.tuning.workflows import typed


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A pipeline that has learned the names of a few texts, and has a rule for the date."""
    need(find_spec("spacy"), "spaCy")
    import spacy
    from spacy.training import Example

    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("en")
    pipeline.add_pipe("ner", config={"model": {"tok2vec": {"width": 32, "depth": 1}}})
    examples = [
        Example.from_dict(
            pipeline.make_doc(text),
            {"entities": [(s, e, given) for s, e, label, given in typed.spans(text) if label]},
        )
        for text in [*map(typed.text, range(4)), f"{typed.text(5)} {typed.text(8)}"]
    ]
    optimizer = pipeline.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(20):
        pipeline.update(examples, sgd=optimizer)
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "DATE", "pattern": "Monday"}])
    pipeline.to_disk(folder := tmp_path_factory.mktemp("pipeline"))
    return folder


def opened(source):
    return SpacyPipeline(fetch(SpacyPipeline, ModelName.of("spacy", str(source)), lambda *_: None))


def entities(model, text):
    [found] = model.apply([text], defaults(model.parameters))
    return [(one.start, one.end, one.type) for one in found]


def test_by_default_it_gives_the_pipelines_own_entities_with_scores(trained):
    import spacy

    model, text = opened(trained), "Oslo to Abba of Bergen on Monday:  Eve of Ada sent Acme."
    scores = [one.scores["score"] for one in model.annotate(text, {})]

    own = spacy.load(trained)(text).ents
    assert entities(model, text) == [(one.start_char, one.end_char, one.label_) for one in own]
    assert 0 < min(scores) < 0.99 < max(scores) <= 1
    assert entities(model, "") == []


def test_a_long_text_is_read_to_its_end(trained):
    text = " ".join(map(typed.text, range(40))) + " \ud800"

    assert entities(opened(trained), text)[:160] == [(s, e, t) for s, e, _, t in typed.spans(text)]


def test_it_is_tuned_saved_and_loaded_by_its_name(trained, tmp_path, db):
    gold = typed.written(tmp_path / "gold.jsonl", typed.gold(12))
    quick = {"variants": ["direct"], "genetics": pta.Genetics(patience=1, generations=2)}

    result = pta.tune(gold, f"spacy:{trained}", **quick)
    result.annotator.save(tmp_path / "saved.pta")

    [found] = pta.load(tmp_path / "saved.pta").annotate([typed.text(1)])
    assert result.type_mapping == typed.MAPPING
    assert [one.type for one in found] == ["person", "company", "town"]


def test_an_installed_pipeline_is_found_without_running_its_code(trained, tmp_path, monkeypatch):
    shutil.copytree(trained, tmp_path / "en_letters" / "en_letters-1.0")
    (tmp_path / "en_letters" / "__init__.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)

    assert entities(opened("en_letters"), typed.text(1))[0] == (0, 3, "PER")
    with pytest.raises(pta.UserError, match="spacy download en_absent"):
        opened("en_absent")


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ('factory = "ner"', 'factory = "transformer"', "not one of spaCy's own"),
        ('factory = "ner"', 'source = "en_letters"', "loads other code"),
        ("after_creation = null", 'after_creation = {"@callbacks":"own"}', "loads other code"),
        ('["ner","entity_ruler"]', "[]", "finds no named entities"),
        ("[nlp]", "nlp", "could not be read"),
    ],
)
def test_a_pipeline_that_is_unsafe_or_of_no_use_is_refused(trained, tmp_path, old, new, error):
    config = shutil.copytree(trained, tmp_path / "copy") / "config.cfg"
    config.write_text(config.read_text().replace('", "', '","').replace(old, new))

    with pytest.raises(pta.UserError, match=error):
        opened(config.parent)
