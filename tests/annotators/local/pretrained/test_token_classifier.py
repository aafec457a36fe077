import json
from random import Random

import pytest

from annotators.core.errors import Paused, UserError
from annotators.core.parameters import defaults
from annotators.core.pinned import ModelName
from annotators.local.pretrained.pinning import fetch
from annotators.local.pretrained.token_classifier import TokenClassifier
from tests.annotators.local.pretrained import tiny

pytestmark = tiny.needs_extra


def opened(source):
    name = ModelName.of("hf", str(source))
    return TokenClassifier(fetch(TokenClassifier, name, lambda *_: None))


def found(model, text, **settings):
    [reply] = model.apply([text], defaults(model.parameters) | settings)
    assert all(text[one.start : one.end] == one.mention for one in reply)
    return [(one.mention, one.type) for one in reply]


def change(path, **settings):
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


@pytest.mark.parametrize("tokenizer", ["wordpiece", "bpe", "sentencepiece"])
def test_offsets_are_right_with_each_kind_of_tokenizer(tokenizer, tmp_path):
    model = opened(tiny.token_classifier(tmp_path, tokenizer))
    text = "😀 é \ud83d met  Ada Lovelace in [SEP] Oslo, \n Paris"
    assert found(model, text) == [("Ada Lovelace", "PER"), ("Oslo", "LOC"), ("Paris", "LOC")]
    assert found(model, text, joining="pieces")[0] == ("Ada Love", "PER")
    assert found(model, " ") == found(model, "") == []


def test_a_threshold_cuts_only_its_own_type(tiny_folder):
    model, text = opened(tiny_folder), "Ada left Oslo on Monday"
    assert [words for words, _ in found(model, text)] == ["Ada", "Oslo", "Monday"]
    assert [words for words, _ in found(model, text, min_LOC=0.95)] == ["Ada", "Oslo"]
    assert found(model, text, min_LOC=1.0) == [("Ada", "PER")]


def test_a_text_of_many_windows_loses_nothing_and_repeats_nothing(tiny_folder):
    model = opened(tiny_folder)
    for lead in range(tiny.POSITIONS):
        text = "day " * lead + "Ada Lovelace in Oslo " * 20
        assert found(model, text) == [("Ada Lovelace", "PER"), ("Oslo", "LOC")] * 20


def test_windows_are_short_even_where_a_model_takes_long_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(tiny, "POSITIONS", 512)
    assert TokenClassifier.load(tiny.token_classifier(tmp_path)).window <= 128


@pytest.mark.parametrize("in_integers", [True, False])
def test_a_texts_outputs_do_not_depend_on_its_batch(in_integers, tiny_folder, monkeypatch):
    from annotators.local.pretrained import int8, network

    if not in_integers:
        monkeypatch.setattr(network, "MOST_ERROR", 0)
    loaded, random = TokenClassifier.load(tiny_folder), Random(0)
    assert loaded.in_integers == (in_integers and int8.AVAILABLE)
    texts = [
        " ".join(random.choices([*tiny.PIECES], k=random.choice([1, 3, 30]))) for _ in range(30)
    ]
    for text, together in zip(texts, loaded.tokens(texts), strict=True):
        assert (loaded.tokens([text])[0].outputs == together.outputs).all()


def test_pickled_weights_are_refused_wherever_they_are_named(folder):
    (folder / "weights.bin").write_bytes(b"never opened")
    change(folder / "config.json", transformers_weights="weights.bin")
    with pytest.raises(UserError, match=r"are a pickle \(weights.bin\)"):
        opened(folder)
    (folder / "model.safetensors").unlink()
    with pytest.raises(UserError, match=r"tiny-ner are a pickle \(weights.bin\)"):
        opened(folder)


def test_a_models_own_code_is_never_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    change(folder / "config.json", auto_map={"AutoModelForTokenClassification": "own.Model"})
    change(folder / "tokenizer_config.json", auto_map={"AutoTokenizer": [None, "own.Tokenizer"]})
    assert found(opened(folder), "Oslo") == [("Oslo", "LOC")]
    change(folder / "config.json", model_type="own")
    with pytest.raises(UserError, match="code of its own"):
        opened(folder)
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"architectures": ["BertForMaskedLM"]}, "not a token-classification model"),
        ({"id2label": {"0": "LABEL_0", "1": "LABEL_1"}}, "what its labels mean"),
        ({"num_hidden_layers": 2}, "has not been trained"),
        ({"hidden_size": 64}, "could not be read"),
    ],
)
def test_a_model_that_would_give_nonsense_is_refused(settings, cause, folder):
    change(folder / "config.json", **settings)
    with pytest.raises(UserError, match=cause):
        opened(folder)


def test_slips_with_a_folder_are_named(folder):
    with pytest.raises(UserError, match="is a file"):
        opened(folder / "config.json")
    (folder / "modules.json").write_text("[]")
    with pytest.raises(UserError, match="Add it as keybert:"):
        opened(folder)
    (folder / "model.safetensors").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(UserError, match="git lfs pull"):
        opened(folder)
    (folder / "training_args.bin").touch()
    with pytest.raises(UserError, match="has no weights"):
        opened(folder.parent)


def test_a_folder_that_changes_stops_even_a_loaded_model(folder):
    model = opened(folder)
    (folder / "notes.md").write_text("Not a part of the model.")
    assert found(model, "Oslo")
    tiny.token_classifier(folder, seed=1)
    with pytest.raises(Paused, match="have changed since it was added"):
        found(model, "Oslo")


def test_a_models_card_gives_its_languages(folder):
    (folder / "README.md").write_text("---\nlanguage: [de, nl]\n---\n")
    model = opened(folder)
    model.read_in("en")
    assert model.language == "de"
    model.read_in("nl")
    assert model.language == "nl"
