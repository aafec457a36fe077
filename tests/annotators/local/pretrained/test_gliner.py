import json
import shutil
from importlib.util import find_spec

import pytest

import pta
from annotators.core.pinned import ModelName
from annotators.endpoints.pretrained import ready_for_script
from annotators.local.pretrained.gliner_model import Gliner
from annotators.local.pretrained.pinning import fetch
from tests.conftest import need
from tests.tuning.workflows import typed
from tuning.actions import applying
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.models.recommendation import Recommendation
from tuning.search.options import Genetics, Options

LABELS = ["person", "town", "company", "band"]
QUICK = {"variants": ("direct",), "genetics": Genetics(patience=1, generations=2)}
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A small DeBERTa, as in the published models, that has learned the names of a few texts."""
    need(find_spec("gliner"), "GLiNER")
    import torch
    import transformers
    from gliner import GLiNER

    base, folder = tmp_path_factory.mktemp("base"), tmp_path_factory.mktemp("gliner")
    words = {*LABELS, *f"{typed.text(0)} acme".lower().replace(".", " .").split()}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    tokenizer = transformers.BertTokenizer(vocab={one: n for n, one in enumerate(pieces)})
    tokenizer.save_pretrained(base)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    sizes |= {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    transformers.DebertaV2Config(
        vocab_size=len(pieces), num_hidden_layers=1, position_biased_input=False, **sizes
    ).save_pretrained(base)
    torch.manual_seed(0)
    config = {"model_name": str(base), "hidden_size": 32, "max_width": 2, "max_len": 30}
    config |= {"dropout": 0.0, "num_rnn_layers": 0, "embed_ent_token": False}
    model = GLiNER.from_config(config, backbone_from_pretrained=False)
    collate = model.data_collator_class(model.config, model.data_processor, prepare_labels=True)
    examples = [_example(typed.text(n) + f" {typed.text(n + 1)}" * (n % 2)) for n in range(4)]
    batch = collate(examples, entity_types=[LABELS] * len(examples))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
    for _ in range(100):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    model.save_pretrained(folder, safe_serialization=True)
    shutil.rmtree(base)
    return folder


def _example(text):
    words = text.replace(".", " .").split()
    labels = [(n, n, typed.NAMES.get(word, [None])[0]) for n, word in enumerate(words)]
    return {"tokenized_text": words, "ner": [one for one in labels if one[2]]}


def opened(folder):
    return Gliner(fetch(Gliner, ModelName.of("gliner", str(folder)), lambda *_: None))


def entities(folder, text):
    [found] = opened(folder).apply([text], {"types": "; ".join(LABELS), "min_score": 0.5})
    return found


def test_it_gives_what_the_library_gives(trained):
    from gliner import GLiNER

    own = GLiNER.from_pretrained(str(trained)).predict_entities(typed.text(1), LABELS)

    found = entities(trained, typed.text(1))
    assert [one.type for one in found] == ["person", "company", "town"]
    assert [(one.start, one.end, one.type, one.scores["score"]) for one in found] == [
        (one["start"], one["end"], one["label"], round(one["score"], 5)) for one in own
    ]
    assert entities(trained, " ") == []


def test_a_long_text_is_read_to_its_end(trained):
    text = " ".join(map(typed.text, range(12)))

    found = [(one.start, one.end, one.type) for one in entities(trained, text)]

    assert found == [(start, end, label) for start, end, label, _ in typed.spans(text) if label]


def test_a_run_asks_for_the_gold_standards_types_and_saves_them(
    trained, admin_user, work, tmp_path
):
    reading = typed.gold(12, lambda number, label, given: "PER" if given == "PER" else label)
    endpoint = ready_for_script(ModelName.of("gliner", str(trained)), lambda *_: None)
    run = launch(
        admin_user, save_corpus(admin_user, reading, name="Post"), "", [endpoint], Options(**QUICK)
    )
    work()
    entry = Recommendation.objects.get(current=True)
    (tmp_path / "saved.pta").write_bytes(applying.saved_file(entry))

    [(labels, _)] = applying.annotate_now(entry, [typed.text(4)])
    [loaded] = pta.load(tmp_path / "saved.pta").annotate([typed.text(4)])

    assert entry.settings["types"] == "PER; town; company; band"
    assert run.tunings.get().result.default.held_out.micro.f1 == 1
    assert [one.type for one in labels] == [one.type for one in loaded] == ["PER", "band", "town"]


def test_it_can_be_the_learners_source(trained, tmp_path, db):
    gold = typed.written(tmp_path / "gold.jsonl", typed.gold(12))

    result = pta.tune(gold, "learner", combine=[f"gliner:{trained}"], **QUICK)

    assert result.learning.combination.sources[0].f1 == 1
    assert len(result.annotator.annotate([typed.text(20)])[0]) == 3


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"encoder_config": None}, "would download parts of another model"),
        ({"encoder_config": {"auto_map": {}}}, "code of its own"),
        ({"labels_encoder": "another/model"}, "needs a second model"),
        ({"num_rnn_layers": 1}, "its weights lack"),
    ],
)
def test_a_model_that_is_not_whole_or_brings_code_is_refused(trained, tmp_path, change, error):
    config = shutil.copytree(trained, tmp_path / "copy") / "gliner_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))

    with pytest.raises(pta.UserError, match=error):
        opened(config.parent)
