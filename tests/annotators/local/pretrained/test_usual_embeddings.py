"""The learner uses sentence embeddings without being asked, where an admin has added some."""

import shutil

import pytest
from msgspec.structs import replace

import pta
from annotators.core.pinned import ModelName
from annotators.endpoints.pretrained import offer
from annotators.local.pretrained.keybert import KeyBert
from annotators.local.pretrained.pinning import fetch
from annotators.models import Endpoint
from pta_site.scripting import installation
from tests.annotators.local.learner.lessons import documents
from tests.annotators.local.pretrained.test_keybert import folder  # noqa: F401
from tests.annotators.local.pretrained.tiny import needs_extra
from tuning.actions import applying
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.actions.usual_sources import usual_sources
from tuning.gold.document import Label, Reading
from tuning.models.recommendation import Recommendation
from tuning.search.options import Genetics, Options

pytestmark = needs_extra
GENETICS = Genetics(patience=1, generations=2)
TEXTS = documents(20, "keyword")
[NEW] = documents(1, "keyword", seed=5)


@pytest.fixture
def model(folder, db):  # noqa: F811
    (folder / "README.md").write_text("---\nlanguage: en\n---\n")
    pinned = fetch(KeyBert, ModelName.of("keybert", str(folder)), lambda *_: None)
    return offer("keybert", pinned, "a test", update=False)


def test_a_run_uses_them_and_so_does_what_it_recommends(model, owner, as_owner, work, tmp_path):
    gold = save_corpus(owner, Reading("pta", TEXTS), name="Illnesses")
    learner = Endpoint.objects.get(name="learner")
    run = launch(owner, gold, "", [learner], Options(variants=("direct",), genetics=GENETICS))
    work()

    [source] = run.tunings.get().result.learning.combination.sources
    assert (source.name, source.parameters["phrases"]) == (model.title, "parts")
    assert f"{model.title} alone" in as_owner.get(run.get_absolute_url()).text
    entry = Recommendation.objects.get(current=True)
    [(labels, _)] = applying.annotate_now(entry, [NEW.text])
    saved = tmp_path / "saved.pta"
    saved.write_bytes(applying.saved_file(entry))
    [again] = pta.load(saved).annotate([NEW.text])
    assert [one.mention for one in again] == [one.mention for one in labels] != []


def test_a_script_uses_them_unless_it_names_other_sources(model, monkeypatch, tmp_path):
    monkeypatch.setattr(installation, "_has_database", lambda: True)
    sheet = tmp_path / "labels.csv"
    sheet.write_text(
        "text,keywords\n" + "".join(f"On topic{n} today.,topic{n}\n" for n in range(6))
    )

    def sources(**more):
        result = pta.tune(sheet, "learner", variants=["direct"], genetics=GENETICS, **more)
        return [one.name for one in result.learning.combination.sources]

    assert sources() == [model.title]
    assert sources(combine=["rake"]) == ["RAKE keywords"]


def test_they_are_left_out_where_they_do_not_suit(model, owner, monkeypatch):
    def sources(texts=TEXTS, language="en"):
        gold = save_corpus(owner, Reading("pta", texts, language=language), name="Illnesses")
        return usual_sources(owner, gold)

    assert sources() == [model]

    assert sources(language="de") == []
    assert sources(documents(20, "typed")) == []
    subjects = [replace(one, labels=(Label(mention="Medicine"),)) for one in TEXTS]
    assert sources([TEXTS[0], *subjects, *subjects]) == []
    with monkeypatch.context() as patch:
        patch.setattr("tuning.workflows.usual_sources.MOST_WORDS_TO_EMBED", 10)
        assert sources() == []
    Endpoint.objects.filter(pk=model.pk).update(everyone=False)
    assert sources() == []
    Endpoint.objects.filter(pk=model.pk).update(everyone=True)
    shutil.rmtree(model.pinned.source)
    assert sources() == []
