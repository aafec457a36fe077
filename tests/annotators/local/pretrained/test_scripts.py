import json
import shutil
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

import pta
from annotators.local.pretrained.token_classifier import TokenClassifier
from annotators.models import Endpoint, StoredReply
from pta_site.cli.main import pta as commands
from tests.annotators.local.pretrained import tiny
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.gold.document import Reading
from tuning.queueing import queue
from tuning.search.options import Options

pytestmark = [tiny.needs_extra, pytest.mark.django_db]
TEXT = "Ada left Paris on Monday"
QUICK = ("--variants", "direct")


@pytest.fixture(autouse=True)
def gold(tmp_path, monkeypatch):
    for module in ("pta_site.setup", "pta_site.cli.commands.endpoint"):
        monkeypatch.setattr(f"{module}.set_up", lambda: None)
    with (tmp_path / "meetings.jsonl").open("w") as file:
        for one in tiny.meetings(80):
            labels = [{"start": at.start, "end": at.end, "type": at.type} for at in one.labels]
            print(json.dumps({"text": one.text, "annotations": labels}), file=file)
    return tmp_path / "meetings.jsonl"


@pytest.fixture
def passed(monkeypatch):
    """Every text that has gone through the model."""
    texts, forward = [], TokenClassifier.forward

    def noting(self, loaded, batch):
        texts.extend(text for text in batch if "Monday" in text)
        return forward(self, loaded, batch)

    monkeypatch.setattr(TokenClassifier, "forward", noting)
    return texts


def run(*arguments):
    return CliRunner().invoke(commands, [*map(str, arguments)], catch_exceptions=False).stdout


def found(saved):
    return sorted((one.mention, one.type) for one in pta.load(saved).annotate([TEXT])[0])


def test_a_model_is_tuned_saved_and_found_again_after_its_folder_moved(gold, folder, tmp_path):
    saved, name = tmp_path / "saved.pta", f"hf:{folder}"
    result = json.loads(run("tune", gold, "--annotator", name, "--save", saved, "--json", *QUICK))
    assert (result["annotator"], result["gain"]["verdict"]) == (name, "better")
    assert found(saved) == [("Ada", "person"), ("Paris", "location")]
    assert not Endpoint.objects.get(adapter="hf").everyone
    moved = folder.rename(tmp_path / "moved")
    with pytest.raises(pta.UserError, match="add it again from its new folder"):
        pta.load(saved)
    assert str(moved) in run("endpoint", f"hf:{moved}")
    assert found(saved) == [("Ada", "person"), ("Paris", "location")]


def test_a_changed_folder_is_used_only_after_an_update(gold, folder):
    before = run("endpoint", f"hf:{folder}")
    tiny.token_classifier(folder, seed=1)
    with pytest.raises(pta.UserError, match="--update"):
        pta.tune(gold, f"hf:{folder}")
    assert run("endpoint", f"hf:{folder}", "--update") != before
    assert Endpoint.objects.filter(adapter="hf").count() == 1


def test_no_saved_file_leads_to_a_download(gold, hub, tmp_path):
    saved = tmp_path / "saved.pta"
    pta.tune(gold, "hf:acme/ner", variants=["direct"], budget=50).annotator.save(saved)
    Endpoint.objects.filter(adapter="hf").delete()
    hub.requests.clear()
    assert found(saved)
    shutil.rmtree(tmp_path / "cache")
    with pytest.raises(pta.UserError, match=f"pta endpoint hf:acme/ner@{hub.latest['acme/ner']}"):
        pta.load(saved)
    contents = json.loads(ZipFile(saved).read("annotator.json"))
    contents["annotator"] |= {"kind": "endpoint", "endpoint": "hf:acme/ner"}
    with ZipFile(saved, "w") as archive:
        archive.writestr("annotator.json", json.dumps(contents))
    with pytest.raises(pta.UserError, match="damaged"):
        pta.load(saved)
    assert not hub.requests


def test_a_budget_buys_texts_and_each_serves_every_setting(gold, tiny_folder, passed):
    result = pta.tune(gold, f"hf:{tiny_folder}", variants=["direct"], budget=50)
    assert len(passed) == len(set(passed)) == result.usage.calls == 50
    assert result.calls.search + result.calls.held_out == 50
    assert result.recommended.held_out.micro.f1 == 1
    stored = StoredReply.objects.count()
    result.annotator.annotate([TEXT])
    assert StoredReply.objects.count() == stored + 1


def test_a_resumed_job_passes_no_text_again(owner, tiny_folder, passed, work, monkeypatch):
    run("endpoint", f"hf:{tiny_folder}")
    model, forward = Endpoint.objects.get(adapter="hf"), TokenClassifier.forward
    gold = save_corpus(owner, Reading("PTA JSON Lines", tiny.meetings(80)), name="Meetings")

    def failing_once(self, loaded, texts):
        if passed and not failed:
            failed.append(True)
            raise pta.UserError("Stopped.")
        return forward(self, loaded, texts)

    failed = []
    monkeypatch.setattr(TokenClassifier, "forward", failing_once)
    tuning = launch(owner, gold, "Meetings", [model], Options(variants=("direct",))).tunings.get()
    work()
    tuning.job.refresh_from_db()
    assert tuning.job.stopped
    queue.resume(tuning.job)
    work()
    tuning.refresh_from_db()
    assert tuning.result.recommended.held_out.micro.f1 == 1
    assert len(passed) == len(set(passed)) == 80


def test_the_learner_combines_a_model_and_is_saved_with_it(gold, tiny_folder, tmp_path):
    saved, name = tmp_path / "saved.pta", f"hf:{tiny_folder}"
    gold.write_text("\n".join(gold.read_text().splitlines()[:24]))
    options = ("--with", name, "--save", saved, "--budget", 50, *QUICK)
    run("tune", gold, "--annotator", "learner", *options)
    assert [one.name for one in pta.load(saved).annotator.sources.values()] == [name]
    assert found(saved) == [("Ada", "person"), ("Paris", "location")]


def test_one_comparison_covers_the_three_tasks_with_no_outside_service(gold, tiny_folder, tmp_path):
    keywords, links = tmp_path / "keywords.jsonl", tmp_path / "links.jsonl"
    texts = pta.read("sample:wikipedia").documents[:40]
    with keywords.open("w") as plain, links.open("w") as linked:
        for one, other in zip(texts, tiny.meetings(40), strict=True):
            labels = [{"mention": at.mention, "entity": at.entity} for at in one.labels]
            print(json.dumps({"text": one.text, "annotations": labels}), file=linked)
            words = [{"mention": "rainy weather"}]
            text = f"{other.text[::-1]}, and the rainy weather."
            print(json.dumps({"text": text, "annotations": words}), file=plain)
    systems = {"SA": "wiki-linker", "NE": f"hf:{tiny_folder}", "KW": "rake"}
    result = pta.compare([links, gold, keywords], systems, texts=40)
    assert {entry.name: entry.task for entry in result.findings.entries} == {t: t for t in systems}
    best = {one.task: one.steps["spotting"].macro["f1"][0].name for one in result.findings.golds}
    assert best == {task: task for task in systems}
