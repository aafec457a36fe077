import json
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotators.core.parameters import defaults
from annotators.local.pretrained.hub import folder_of
from annotators.models import Endpoint
from tests.annotators.local.pretrained import tiny
from tests.tuning.comparison.test_pages import USUAL
from tuning.actions.collections import annotating, keeping
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch, suiting_choices
from tuning.actions.sources import answering_sources, source_choices
from tuning.collection.texts import Choices
from tuning.gold.document import Reading
from tuning.models.job import Job
from tuning.search.options import Options

pytestmark = tiny.needs_extra
PAGE = "/admin/models/"


@pytest.fixture
def add(admin_client, work):
    def add_model(model):
        admin_client.post(f"{PAGE}add/", {"kind": "hf", "model": model})
        work()
        return Endpoint.objects.filter(adapter="hf").last()

    return add_model


@pytest.fixture
def gold(owner):
    return save_corpus(owner, Reading("PTA JSON Lines", tiny.meetings()), name="Meetings")


def test_an_admin_adds_a_model_sees_its_progress_and_tests_it(admin_client, hub, work, monkeypatch):
    phases = []
    monkeypatch.setattr("tuning.queueing.claim.Claim.report", lambda _, *said: phases.append(said))
    admin_client.post(f"{PAGE}add/", {"kind": "hf", "model": "https://huggingface.co/acme/ner"})
    assert "Adding acme/ner" in admin_client.get(PAGE).text
    assert not hub.requests
    monkeypatch.setattr("annotators.local.pretrained.pinning.SMALL_BYTES", 10_000)
    work()
    assert any(phase.startswith("Downloading acme/ner") for phase, _ in phases)
    assert f"revision {hub.latest['acme/ner'][:7]}" in admin_client.get(PAGE).text
    test = reverse("endpoint-test", args=[Endpoint.objects.get(adapter="hf").pk])
    answer = admin_client.post(test, {"text": "Ada left"}).text
    assert "It works" in answer
    assert "<td>PER</td>" in answer


def test_a_model_stays_at_its_revision_until_it_is_updated(admin_client, add, hub, folder, work):
    first = add("acme/ner").pinned.revision
    newer = hub.publish("acme/ner", tiny.token_classifier(folder, seed=1))
    model = add("acme/ner")
    assert model.pinned.revision == first
    admin_client.post(f"{PAGE}{model.pk}/fetch/", {"update": ""})
    work()
    assert Endpoint.objects.get(adapter="hf").pinned.revision == newer
    admin_client.post(f"{PAGE}{model.pk}/remove/")
    assert not Endpoint.objects.filter(adapter="hf").exists()


def test_a_refusal_says_why_and_downloads_no_pickle(admin_client, add, hub, folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    hub.publish("acme/old", folder)
    causes = {
        "acme/old": "are a pickle",
        "acme/absent": "neither a folder on this computer nor a public model",
        "acme/ner@v9": "no such revision",
        "~nobody/a folder": "There is no folder",
        "/" + "x" * 290: "cannot be read",
    }
    for model, cause in causes.items():
        assert add(model) is None
        assert cause in admin_client.get(PAGE).text
    assert not [path for path in hub.requests if "resolve" in path]


def test_a_model_of_another_kind_is_added_as_the_refusal_says(admin_client, add, hub, work):
    admin_client.post(f"{PAGE}add/", {"kind": "keybert", "model": "acme/ner"})
    work()
    page = admin_client.get(PAGE).text
    assert "Add it as hf:acme/ner" in page
    assert "Resume" not in page

    admin_client.post(f"{PAGE}add/", {"kind": "keybert", "model": "hf:acme/ner"})
    work()
    assert Endpoint.objects.filter(adapter="hf").exists()
    assert "Failed" not in admin_client.get(PAGE).text


def test_without_its_files_a_run_pauses_until_an_admin_downloads_them(
    admin_client, as_owner, owner, add, hub, gold, work, django_capture_on_commit_callbacks
):
    """As on a worker's own host, or after a backup was restored elsewhere."""
    model = add("acme/ner")
    assert model in suiting_choices(owner, gold)
    tuning = launch(owner, gold, "Meetings", [model], Options(variants=("direct",))).tunings.get()
    shutil.rmtree(folder_of("acme/ner", model.pinned.revision))
    hub.requests.clear()
    work()
    job = Job.objects.get(pk=tuning.job_id)
    assert job.status == "paused"
    assert "are not on the computer" in job.message
    assert model not in suiting_choices(owner, gold)
    assert as_owner.post(f"{PAGE}{model.pk}/fetch/").status_code == 403
    work()
    assert not hub.requests

    assert "Download again" in admin_client.get(PAGE).text
    admin_client.post(f"{PAGE}{model.pk}/fetch/")
    with django_capture_on_commit_callbacks(execute=True):
        work()
    work()
    tuning.refresh_from_db()
    assert tuning.result.recommended.held_out.micro.f1 == 1

    upload = SimpleUploadedFile("note.txt", b"Ada left Oslo on Monday")
    collection = keeping.receive(owner, [upload], Choices())
    work()
    annotating.start(collection, tuning.recommendation)
    work()
    download = as_owner.get(reverse("collection-download", args=[collection.pk, "jsonl"]))
    found = json.loads(b"".join(download.streaming_content))["annotations"]
    assert [(one["mention"], one["type"]) for one in found] == [
        ("Ada", "person"),
        ("Oslo", "location"),
    ]


def test_estimates_count_one_call_for_all_settings_of_a_text(add, folder, gold, owner, as_owner):
    model = add(folder)
    run = launch(owner, gold, "Meetings", [model], Options())
    assert "of at most 60<" in as_owner.get(run.get_absolute_url()).text
    form = USUAL | {"gold": gold.pk, "enter": [f"default:{model.name}", f"tuned:{model.name}"]}
    assert "tiny-ner: at most 60 calls" in as_owner.get("/comparisons/new/cost/", form).text


def test_a_source_answers_new_texts_only_with_the_settings_that_are_asked(add, folder, owner):
    model = add(folder)
    [source] = answering_sources(source_choices([model]), None, "en", owner, lambda: None).values()
    source.apply(["Ada left Oslo"], defaults(source.parameters))
    assert model.replies.count() == 1
