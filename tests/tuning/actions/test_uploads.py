import gzip
import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotators.core.errors import UserError
from tests.tuning.actions.conftest import SHEET, submit, upload
from tuning.actions import library, uploads
from tuning.gold.document import Document, Reading
from tuning.models.corpus import Corpus, CorpusText
from tuning.models.job import Job
from tuning.models.upload import Upload, UploadPart


def lines(count, **label):
    texts = ({"text": f"Berlin {n}", "annotations": [label] if label else []} for n in range(count))
    return "\n".join(map(json.dumps, texts))


def test_a_small_file_is_previewed_at_once_and_saved_only_when_asked(owner, as_owner):
    preview = upload(as_owner, SHEET)
    assert '<mark class="label">Obama</mark>' in preview.text
    assert "Wikipedia titles (en)" in preview.text
    assert "&lt;b&gt;large" in preview.text
    assert not Corpus.objects.of(owner)
    assert not Job.objects.exists()

    saved = submit(as_owner, preview, name="Mine", task="NE")
    corpus = Corpus.objects.of(owner).get()
    assert (corpus.name, corpus.domain, corpus.task) == ("Mine", "News", "NE")
    assert (corpus.profile.texts, corpus.profile.labels) == (2, 3)
    assert f"/runs/new/?gold={corpus.pk}" in saved.text
    assert not UploadPart.objects.exists()


def test_saving_twice_saves_once(owner, as_owner):
    preview = upload(as_owner, SHEET)
    submit(as_owner, preview)
    again = submit(as_owner, preview, language="de")
    assert again.context["corpus"] == Corpus.objects.get()
    assert Corpus.objects.get().language == "en"


def test_a_corrected_language_is_shown_before_it_is_saved(owner, as_owner):
    preview = submit(as_owner, upload(as_owner, SHEET), language="de", name="Mine", task="NE")
    assert "Wikipedia titles (de)" in preview.text
    assert not Corpus.objects.of(owner)
    submit(as_owner, preview)
    corpus = Corpus.objects.get()
    assert (corpus.name, corpus.task, corpus.profile.namings) == ("Mine", "NE", {"title|de": 3})


def test_unclear_columns_are_mapped_without_uploading_again(as_owner):
    asking = upload(as_owner, "aa,bb,cc\nObama visited Berlin.,x,y\nParis is large.,z,w\n")
    assert "What is in each column?" in asking.text
    roles = {"role0": "text", "role1": "", "role2": "entity", "header": True}
    submit(as_owner, submit(as_owner, asking, **roles))
    documents = Corpus.objects.get(ready=True).documents()
    assert [label.entity for one in documents for label in one.labels] == ["y", "w"]


def test_naming_an_overlooked_mention_column_pairs_it_with_the_entities(as_owner):
    preview = upload(as_owner, "text,as written,entity\nObama spoke.,Obama,Barack Obama\n")
    assert "No column was read as the words to mark" in preview.text
    corrected = submit(as_owner, preview, role1="mention")
    ((label,),) = (one.labels for one in corrected.context["corpus"].documents())
    assert (label.mention, label.entity) == ("Obama", "Barack Obama")


def test_the_user_picks_how_many_texts_to_keep(as_owner):
    preview = submit(as_owner, upload(as_owner, lines(30), names=["a.jsonl"]), fragments=7)
    assert preview.context["profile"].texts == 7
    assert "at random from the 30" in preview.text


def test_pasted_text_keeps_its_offsets(as_owner):
    pasted = 'text\tstart\tend\tentity\r\n"Hello,\r\nBerlin."\t7\t13\tBerlin\r\n'
    (document,) = upload(as_owner, text=pasted).context["corpus"].documents()
    assert [document.text[one.start : one.end] for one in document.labels] == ["Berlin"]


def test_every_problem_can_be_reached_with_its_place(as_owner):
    preview = upload(as_owner, lines(45, start=90, end=95, entity="X"), names=["a.jsonl"])
    assert "line 1<" in preview.text
    assert "line 45" in as_owner.get(preview.request["PATH_INFO"], {"problems": 3}).text


@pytest.mark.parametrize("content", [b"", b"\x00\x01\x02\xff" * 50, b"PK\x03\x04 cut short"])
def test_a_bad_file_gets_its_cause_and_leaves_nothing(as_owner, content):
    response = upload(as_owner, content, names=["bad.zip"])
    assert "bad.zip" in response.context["form"].non_field_errors()[0]
    assert not Upload.objects.exists()
    assert not Corpus.objects.exists()


def test_too_much_is_refused_before_it_is_stored(as_owner, monkeypatch):
    monkeypatch.setattr(library, "MAX_BYTES", len(SHEET))
    assert (
        "The upload is larger than" in upload(as_owner, SHEET, SHEET, names=["a.csv", "b.csv"]).text
    )
    assert not Upload.objects.exists()


def test_files_that_belong_together_make_one_gold_standard(as_owner):
    files = "Obama spoke.", "T1\tPER 0 5\tObama\n", "Nothing here.", ""
    preview = upload(as_owner, *files, names=["a.txt", "a.ann", "b.txt", "b.ann"])
    assert (preview.context["profile"].texts, preview.context["profile"].labels) == (2, 1)


def test_outputs_kept_apart_are_saved_together_but_for_a_bad_one(owner, as_owner):
    names = ["wat.kore.jsonl", "rel.kore.jsonl", "bad.jsonl"]
    files = lines(2, entity="Berlin"), lines(3, entity="Berlin"), b""
    listing = upload(as_owner, *files, names=names, page="/gold/new-output/", apart=True)
    assert "Not read" in listing.text
    as_owner.post("/gold/uploads/save/", {"upload": [one.pk for one in Upload.objects.all()]})
    saved = Corpus.objects.of(owner).outputs()
    assert {one.name: one.profile.texts for one in saved} == {"wat.kore": 2, "rel.kore": 3}


def test_a_large_file_reaches_the_worker_through_the_database(as_owner, work, all_files_are_large):
    text = "Köln " * 300_000
    waiting = upload(as_owner, json.dumps({"text": text, "annotations": []}), names=["a.jsonl"])
    assert "<progress" in waiting.text
    assert UploadPart.objects.count() > 1
    work()
    preview = as_owner.get(waiting.request["PATH_INFO"])
    assert preview.context["corpus"].documents()[0].text == text
    assert len(preview.content) < 100_000


def test_a_small_file_that_proves_slow_goes_to_a_worker(as_owner, work, monkeypatch):
    monkeypatch.setattr(uploads, "QUICK_SECONDS", -1)
    assert "<progress" in upload(as_owner, SHEET).text
    work()
    assert Upload.objects.get().preview.profile.labels == 3


def test_a_small_archive_that_unpacks_to_much_is_left_to_a_worker(as_owner):
    upload(as_owner, gzip.compress(SHEET.encode()), names=["little.csv.gz"])
    assert not Job.objects.exists()
    much = gzip.compress(bytes(uploads.QUICK_UNPACKED_BYTES + 1))
    upload(as_owner, much, names=["much.csv.gz"])
    assert Job.objects.get().active


def test_a_workers_refusal_is_shown(as_owner, work, all_files_are_large):
    waiting = upload(as_owner, b"PK\x03\x04 cut short", names=["bad.zip"])
    work()
    assert "bad.zip" in as_owner.get(waiting.request["PATH_INFO"]).text


def test_an_import_that_failed_half_way_resumes_cleanly(
    as_owner, work, all_files_are_large, monkeypatch
):
    path = upload(as_owner, lines(5), names=["a.jsonl"]).request["PATH_INFO"]
    with monkeypatch.context() as patch:
        digests = iter("abc")
        patch.setattr(library, "BATCH", 2)
        patch.setattr(library, "text_digest", lambda text: next(digests))
        work()
    assert CorpusText.objects.count() == 2
    as_owner.post("/gold/uploads/save/", {"upload": Upload.objects.get().pk})
    assert "Resume" in as_owner.post(path, {"name": "Half", "domain": "News", "task": "SA"}).text
    assert not Corpus.objects.filter(ready=True)
    as_owner.post(f"/jobs/{Job.objects.get().pk}/resume/")
    work()
    assert CorpusText.objects.count() == Corpus.objects.get().profile.texts == 5


def test_discarding_leaves_nothing(as_owner):
    as_owner.post(upload(as_owner, SHEET).request["PATH_INFO"] + "discard/")
    assert not any(model.objects.exists() for model in (Upload, UploadPart, Corpus, CorpusText))


def test_clean_up_removes_only_what_was_abandoned(owner, as_owner):
    submit(as_owner, upload(as_owner, SHEET, names=["saved.csv"]))
    upload(as_owner, SHEET, names=["abandoned.csv"])
    library.describe(owner, Reading("CSV", [Document("a")]), name="killed").save()
    long_ago = timezone.now() - timedelta(days=3)
    Upload.objects.update(changed=long_ago)
    Corpus.objects.update(created=long_ago)
    upload(as_owner, SHEET, names=["previewed.csv"])
    library.describe(owner, Reading("CSV", [Document("a")]), name="being written").save()
    uploads.clean_up()
    assert {one.name for one in Corpus.objects.all()} == {"saved", "previewed", "being written"}
    assert [one.name for one in Upload.objects.all()] == ["previewed"]


def test_a_stranger_cannot_touch_an_upload(as_owner, as_stranger):
    path = upload(as_owner, SHEET).request["PATH_INFO"]
    assert as_stranger.get(path).status_code == 404
    assert as_stranger.post(f"{path}discard/").status_code == 404
    as_stranger.post("/gold/uploads/save/", {"upload": Upload.objects.get().pk})
    assert not Corpus.objects.get().ready


def test_the_template_can_be_uploaded_as_it_is(as_owner):
    preview = upload(as_owner, as_owner.get("/gold/template.csv").content)
    assert preview.context["profile"].with_entities
    assert not preview.context["problems"]


def test_programs_import_files_without_a_preview(owner):
    uploads.import_files(owner, [SimpleUploadedFile("a.csv", SHEET.encode())], name="A", domain="N")
    with pytest.raises(UserError):
        uploads.import_files(owner, [SimpleUploadedFile("b.csv", b"")], name="B", domain="N")
    assert Corpus.objects.get().profile.labels == 3
