import json
import zipfile
from io import BytesIO
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from msgspec.structs import replace

import pta
from annotators.endpoints.managing import save_endpoint
from annotators.models import Endpoint, StoredReply
from pta_site.accounts.own_data import delete_account, export_data
from tests.pta_site.test_api import api_of
from tests.tuning.collection.files import TEXTS, pdf, sheet, sheets_of, zipped
from tuning.actions import applying
from tuning.actions.collections import annotating
from tuning.actions.entity_names import remember_names
from tuning.actions.judging import answers
from tuning.gold.document import Document, Label
from tuning.jobs import worker
from tuning.models.collection import Collection, CollectionText
from tuning.models.job import Job
from tuning.models.judgement import Judging
from tuning.models.recommendation import Recommendation


def lines(client, address):
    return list(map(json.loads, client.get(f"{address}download/jsonl/").getvalue().splitlines()))


def test_the_page_gives_what_the_downloaded_annotator_gives(as_owner, rake, annotate, tmp_path):
    stored = StoredReply.objects.count()
    address = annotate(rake, sheet())
    (tmp_path / "a.pta").write_bytes(as_owner.get(f"/recommendations/{rake.pk}/file/").content)

    expected = [
        [a.mention for a in found] for found in pta.load(tmp_path / "a.pta").annotate(TEXTS)
    ]

    assert [
        [a["mention"] for a in one["annotations"]] for one in lines(as_owner, address)
    ] == expected
    rows = sheets_of(as_owner.get(f"{address}download/xlsx/").getvalue())["Texts"]
    assert rows[1][:3] == ["0", TEXTS[0], "; ".join(expected[0])]
    assert "12 texts are annotated" in as_owner.get(address).text
    assert StoredReply.objects.count() == stored


def test_nothing_is_sent_before_she_has_seen_the_cost_and_the_recipient(
    as_owner, service, server, upload
):
    Endpoint.objects.filter(pk=server.endpoint.pk).update(address="https://far.example/a")

    address = upload(sheet([*TEXTS, "Oslo is far. " * 50]))
    page = as_owner.get(address, {"entry": service.pk}).text

    assert "About 15 calls" in page
    assert "the texts go to far.example" in page
    assert "Start annotating" not in as_owner.get(address).text
    assert not server.asked


def test_the_time_follows_the_speed_in_the_run_and_the_length_of_the_texts(
    as_owner, recommend, upload
):
    entry = recommend(Endpoint.objects.get(name="learner"))
    pace = entry.pace
    usual = pace.characters // 1000
    assert usual == pytest.approx(len(entry.gold.documents()[0].text), rel=0.3)
    Recommendation.objects.update(pace=replace(pace, seconds=60_000, characters=1000 * usual))

    for times, said in ((1, "about 3 minutes"), (10, "about 30 minutes")):
        assert said in as_owner.get(upload(sheet(["x" * usual * times] * 3))).text


def test_a_long_text_is_split_and_a_pdf_without_text_is_listed(as_owner, service, annotate):
    long = "Oslo got a parcel by rail. " * 40
    file = SimpleUploadedFile("all.zip", zipped({"long.txt": long, "scan.pdf": pdf()}))

    address = annotate(service, file)

    [line] = lines(as_owner, address)
    assert [a["start"] for a in line["annotations"]] == list(range(0, len(long), 27))
    assert "This PDF has no text" in as_owner.get(address).text


def test_it_waits_for_a_quota_and_pays_for_no_text_twice(
    as_owner, service, server, annotate, work, django_capture_on_commit_callbacks
):
    used = server.endpoint.usage.get().calls
    endpoint = save_endpoint(server.endpoint, {"daily_quota": used + 5}, "a test")
    address = annotate(service, sheet())
    assert "It will continue automatically" in as_owner.get(address).text
    assert not lines(as_owner, address)

    with django_capture_on_commit_callbacks(execute=True):
        save_endpoint(endpoint, {"daily_quota": None}, "a test")
    work()

    assert len(lines(as_owner, address)) == 12
    assert sorted(one.text for one in server.asked) == sorted(TEXTS)


def test_a_failed_text_is_listed_and_can_be_tried_again(as_owner, service, server, annotate, work):
    server.intercept = lambda asked: asked.text == TEXTS[3] and (400, "Not this one")
    address = annotate(service, sheet())
    assert "parcels.csv, line 5" in as_owner.get(address).text
    assert "3" not in [line["id"] for line in lines(as_owner, address)]
    server.intercept, server.asked = lambda asked: None, []

    as_owner.post(f"{address}retry/")
    work()

    assert len(lines(as_owner, address)) == 12
    assert [one.text for one in server.asked] == [TEXTS[3]]


def test_workers_share_it_and_it_resumes_after_a_pause(
    as_owner, rake, upload, annotate, work, monkeypatch
):
    whole = lines(as_owner, annotate(rake, sheet()))
    monkeypatch.setattr(annotating, "CHARACTERS_A_SHARE", 100)
    address = upload(sheet())
    as_owner.post(f"{address}start/", {"entry": rake.pk})
    assert worker.claim_next(uuid4())
    assert worker.work()

    as_owner.post(f"{address}pause/")
    work()
    assert 0 < len(lines(as_owner, address)) < 12
    assert (
        "has not been annotated yet" in as_owner.get(f"{address}download/csv/").getvalue().decode()
    )
    as_owner.post(f"{address}resume/")
    work()

    assert lines(as_owner, address) == whole


def test_a_slow_annotator_is_shared_out_for_few_texts(as_owner, rake, upload):
    Recommendation.objects.update(pace=replace(rake.pace, seconds=4, characters=len(TEXTS[0])))

    as_owner.post(f"{upload(sheet())}start/", {"entry": rake.pk})

    assert Job.objects.filter(kind="annotating").count() == 4


def test_the_api_follows_changes_to_a_recommendation_and_its_annotator(
    owner, rake, settings, monkeypatch
):
    settings.IS_WEB_SERVER = True
    monkeypatch.setattr(applying, "ask_worker", lambda function, *given: function(*given))

    def ask():
        asked = {"domain": "Post", "text": "Red vans and blue ships and green planes."}
        return api_of(owner).post("/api/annotate", asked, content_type="application/json").json()

    for top_n in (1, 2):
        Recommendation.objects.update(settings={"top_n": top_n})
        assert len(ask()["results"][0]["annotations"]) == top_n
    Endpoint.objects.filter(name="rake").update(everyone=False)
    assert "may no longer use it" in ask()["detail"]


def test_an_annotator_that_was_switched_off_gets_no_text(as_owner, rake, upload, work):
    address = upload(sheet())
    as_owner.post(f"{address}start/", {"entry": rake.pk})
    Endpoint.objects.filter(name="rake").update(enabled=False)

    work()

    assert "is switched off" in as_owner.get(address).text
    assert not lines(as_owner, address)


def test_it_can_be_read_again_with_another_column(as_owner, upload, work):
    address = upload(sheet())
    as_owner.post(f"{address}read/", {"text_column": "body"})
    work()
    assert "no column “body”" in as_owner.get(address).text

    as_owner.post(f"{address}read/", {"text_column": "id"})
    work()

    assert [row.text.text for row in CollectionText.objects.all()] == list(map(str, range(12)))


def test_characters_that_cannot_be_read_are_pointed_out(as_owner, upload, monkeypatch):
    monkeypatch.setattr("tuning.gold.files.ENCODING_BYTES", 1_000)
    content = b"text\n" + b"It rained all day.\n" * 100 + b"The caf\xe9 was shut.\n"

    page = as_owner.get(upload(SimpleUploadedFile("a.csv", content))).text

    assert "line 102 has characters that could not be read" in page


def test_judged_texts_join_the_gold_standard(as_owner, service, annotate, work):
    labelled = service.gold.documents()
    address = annotate(service, sheet([labelled[0].text, *TEXTS]))

    as_owner.post(f"{address}judge/", {"which": "least-certain"})
    judging = Judging.objects.get()
    turns = dict(judging.candidates.values_list("place", "turn"))
    answers.answer(judging, turns[0], "correct")
    answers.answer(judging, turns[1], "incorrect")
    assert as_owner.get(judging.get_absolute_url()).status_code == 200
    answers.save_version(judging)
    work()

    version = Judging.objects.get().saved_as
    *old, first, second = version.documents()
    assert (version.earlier, version.task, old) == (service.gold, service.gold.task, labelled)
    assert [(one.text, one.labels[0].incorrect) for one in (first, second)] == [
        (TEXTS[0], False),
        (TEXTS[1], True),
    ]


def test_it_is_exported_and_deleted_with_its_replies(as_owner, owner, service, annotate):
    stored, jobs = StoredReply.objects.count(), Job.objects.count()
    address = annotate(service, sheet())
    exported = zipfile.ZipFile(BytesIO(b"".join(export_data(owner))))
    assert TEXTS[0].encode() in exported.read("records/collectiontext.jsonl")

    as_owner.post(f"{address}delete/")
    assert (StoredReply.objects.count(), Job.objects.count()) == (stored, jobs)
    annotate(service, sheet())
    delete_account(owner)

    assert not CollectionText.objects.exists()


def test_ids_get_the_names_that_the_gold_standard_has_for_them(
    as_owner, owner, service, server, annotate
):
    recipe = server.endpoint.recipe | {"scheme": "wikidata"}
    save_endpoint(server.endpoint, {"recipe": recipe}, "a test")
    server.find = lambda text, fields: [(0, 4, "Q2868", 0.9), (5, 9, "Q585", 0.9)]
    remember_names(service.gold, [Document("", (Label(entity="Q2868", name="Lima"),))])
    asked = {"domain": "Post", "text": "Lima Oslo"}

    answer = api_of(owner).post("/api/annotate", asked, content_type="application/json").json()
    [line] = lines(as_owner, annotate(service, sheet([asked["text"]])))

    for found in (answer["results"][0], line):
        assert [one.get("name") for one in found["annotations"]] == ["Lima", None]


def test_the_api_annotates_texts_and_collections(owner, service, server, work):
    api, as_json = api_of(owner), {"content_type": "application/json"}
    server.intercept = lambda asked: asked.text == "Odd." and (400, "Not this one")

    asked = {"domain": "post", "texts": ["A van left Lima.", "Odd."]}
    found, refused = api.post("/api/annotate", asked, **as_json).json()["results"]
    assert [(a["start"], a["name"], a["score"]) for a in found["annotations"]] == [
        (11, "Lima", 0.9)
    ]
    assert refused["annotations"] is None
    assert api.post("/api/annotate", asked | {"domain": "x"}, **as_json).status_code == 404

    address = f"/api/collections/{api.post('/api/collections', {'file': sheet()}).json()['id']}"
    work()
    assert api.get(address).json()["status"] == "ready"
    assert api.post(f"{address}/annotate", {"domain": "Post"}, **as_json).json()["active"]
    work()
    state = api.get(address).json()
    assert (state["status"], state["annotated"]) == ("finished", 12)
    assert len(api.get(state["downloads"]["jsonl"]).getvalue().splitlines()) == 12
    assert api.get("/api/collections").json()[0]["texts"] == 12
    assert api.delete(address).status_code == 204
    assert not Collection.objects.exists()
