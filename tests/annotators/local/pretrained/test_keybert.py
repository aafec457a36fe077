import json
import string

import numpy as np
import pytest

import pta
from annotators.core.parameters import defaults
from annotators.core.pinned import ModelName
from annotators.local.pretrained.keybert import KeyBert
from annotators.local.pretrained.pinning import fetch
from tests.annotators.local.pretrained.tiny import needs_extra
from tests.app import App, wait_for

TEXT = "The wind turbine blades of a wind farm need repair, and so do the Wind Turbine Blades."
STEPS = "sentence_transformers.models."
TOPICS = ["wind turbines", "glaciers", "flu vaccines", "wheat harvests", "railways", "art museums"]
pytestmark = needs_extra


@pytest.fixture
def folder(tmp_path):
    """An encoder with random weights, whose word pieces are letters."""
    import torch
    import transformers

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
    pieces += [f"##{letter}" for letter in string.ascii_lowercase]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(tmp_path)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)
    transformers.BertModel(config).save_pretrained(tmp_path)
    return tmp_path


def describe(folder, **steps):
    """Writes the files in which sentence-transformers lists a model's steps."""
    modules = [{"path": "", "type": f"{STEPS}Transformer"}]
    for kind, config in steps.items():
        modules.append({"path": kind, "type": STEPS + kind})
        (folder / kind).mkdir()
        (folder / kind / "config.json").write_text(json.dumps(config))
    (folder / "modules.json").write_text(json.dumps(modules))


def opened(folder):
    return KeyBert(fetch(KeyBert, ModelName.of("keybert", str(folder)), lambda *_: None))


def keywords(model, text, **settings):
    [found] = model.apply([text], defaults(model.parameters) | {"top_n": 40} | settings)
    return [one.mention for one in found]


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_mean_tokens": True}, lambda tokens: tokens.mean(axis=0)),
        ({"pooling_mode_cls_token": True}, lambda tokens: tokens[0]),
        ({"pooling_mode": ["max", "lasttoken"]}, lambda t: np.r_[t.max(axis=0), t[-1]]),
    ],
)
def test_an_embedding_follows_the_models_own_pooling_and_layers(folder, pooling, pool):
    import transformers
    from safetensors.numpy import save_file

    from annotators.local.pretrained.embedder import Embedder

    given = transformers.AutoTokenizer.from_pretrained(folder)(TEXT, return_tensors="pt")
    pooled = pool(transformers.AutoModel.from_pretrained(folder)(**given)[0][0].detach().numpy())
    weight = np.random.default_rng(0).normal(0, 0.2, (16, len(pooled))).astype(np.float32)
    describe(folder, Pooling=pooling, Dense={"activation_function": "torch.nn.Tanh"}, Normalize={})
    save_file({"linear.weight": weight}, folder / "Dense" / "model.safetensors")

    [vector] = Embedder(folder).texts([TEXT])

    expected = np.tanh(weight @ pooled)
    assert vector == pytest.approx(expected / np.linalg.norm(expected), abs=0.01)


@pytest.mark.parametrize(
    ("steps", "error"),
    [
        ({"LSTM": {}}, r"a step that PTA does not have \(LSTM"),
        ({"Pooling": {"pooling_mode": "median"}}, "median"),
        ({"Dense": {"activation_function": "torch.nn.Tanh"}}, "refuses weights in a pickle"),
    ],
)
def test_a_model_whose_steps_cannot_be_followed_is_refused(folder, steps, error):
    describe(folder, **steps)

    with pytest.raises(pta.UserError, match=error):
        opened(folder)


def test_the_settings_choose_the_phrases_and_their_order(folder):
    model = opened(folder)

    assert set(keywords(model, TEXT)) == {"wind turbine blades", "wind farm", "repair"}
    assert set(keywords(model, TEXT, max_words=2)) == {"wind farm", "repair"}
    parts = keywords(model, TEXT, phrases="parts", max_words=2)
    diverse = keywords(model, TEXT, phrases="parts", max_words=2, diversity=0.5)
    assert {"wind turbine", "turbine blades", "farm"} < set(parts) == set(diverse)
    assert diverse[0] == parts[0]
    assert diverse != parts
    assert keywords(model, TEXT, phrases="parts", max_words=2, top_n=3) == parts[:3]
    assert keywords(model, "Of the 2, and so on.") == keywords(model, "") == []


def test_the_end_of_a_long_text_counts(folder):
    model, beginning = opened(folder), f"{TEXT} " * 20
    settings = defaults(model.parameters)

    one, other = model.apply([f"{beginning} zzz", f"{beginning} {'qqq, ' * 80}"], settings)

    assert "zzz" in {found.mention for found in one}
    [first], [second] = ([a.scores for a in r if a.mention == "repair"] for r in (one, other))
    assert first["score"] != second["score"]


def test_each_text_and_phrase_is_passed_once_and_other_texts_have_no_effect(folder, monkeypatch):
    from annotators.core.parameters import every_request
    from annotators.local.pretrained import annotator, network

    model, passed, run = opened(folder), [], network.Network.run
    calls = [pta.Annotator.call(model, TEXT, one) for one in every_request(model.parameters)]
    alone = model.answer(calls)
    annotator._loaded.cache_clear()

    def watched(self, windows):
        passed.extend(map(tuple, windows))
        return run(self, windows)

    monkeypatch.setattr(network.Network, "run", watched)
    beside = model.answer([calls[0]._replace(text="A dairy farm, or a wind mill."), *calls])

    assert beside[1:] == alone
    assert len(passed) == len(set(passed)) > 10


def test_it_can_be_the_learners_source(folder, tmp_path, db):
    sheet = tmp_path / "labels.csv"
    rows = [f"Note {n} is about {TOPICS[n % 6]} in our town.,{TOPICS[n % 6]}" for n in range(12)]
    sheet.write_text("\n".join(["text,keywords", *rows]))
    quick = {"variants": ["direct"], "genetics": pta.Genetics(patience=1, generations=2)}

    result = pta.tune(sheet, "learner", combine=[opened(folder)], **quick)

    [source] = result.learning.combination.sources
    assert source.parameters["phrases"] == "parts"
    # Its weights are random, so it only sometimes ranks the right phrase first.
    assert source.f1 > 0
    assert result.annotator.annotate(["A note about glaciers."])[0][0].mention == "glaciers"


def test_a_real_model_is_tuned_by_the_real_worker(migrated, tmp_path):
    texts = {
        f"Last Tuesday my neighbour wrote about {topic}, and why {topic} matter to {whom}.": topic
        for topic in TOPICS
        for whom in ("everybody's grandchildren", "ordinary people")
    }
    with App(migrated(tmp_path), "--workers=1") as app:
        app.python(
            """
            from annotators.endpoints.pretrained import offer
            from annotators.local.pretrained import hub, keybert, pinning
            from annotators.core.pinned import ModelName
            from tuning.actions.library import save_corpus
            from tuning.actions.runs import launch
            from tuning.gold.document import Document, Label, Reading
            from tuning.search.options import Genetics, Options

            # The worker alone loads the model, so the test of a new one is left out.
            name = ModelName.of("keybert", model)
            pinned = pinning._from_hub(keybert.KeyBert, name, lambda *_: None)
            endpoint = offer("keybert", pinned, "a test", update=False)
            owner = User.objects.create_user("ada")
            documents = [Document(text, (Label(mention=word),)) for text, word in texts.items()]
            gold = save_corpus(owner, Reading("PTA JSON Lines", documents), name="Notes")
            options = Options(variants=("direct",), genetics=Genetics(patience=2, generations=6))
            launch(owner, gold, "Notes", [endpoint], options)
            """,
            model=KeyBert.example,
            texts=texts,
        )
        state = "result = list(Job.objects.values_list('status', 'message').get())"
        wait_for(lambda: app.python(state)[0] not in ("queued", "running"), 180)
        assert app.python(state)[0] == "finished", app.python(state)
        default, tuned, verdict, passes = app.python(
            """
            tuning = Tuning.objects.get()
            gain = tuning.gain
            result = [gain.default, gain.recommended, gain.verdict, tuning.calls_paid]
            """
        )

    assert tuned > default + 0.2
    assert (verdict, passes) == ("better", len(texts))
