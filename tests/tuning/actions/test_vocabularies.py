"""A vocabulary on the pages and in the API, from its upload to its deletion."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotators.models import Endpoint
from pta_site.accounts.own_data import delete_account, export_data
from pta_site.accounts.tokens import make_token
from tuning.actions import vocabularies
from tuning.actions.judging import answers
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.gold.document import Document, Label, Reading
from tuning.models.corpus import Corpus
from tuning.models.job import Job
from tuning.models.judgement import Judging
from tuning.models.run import Run
from tuning.models.vocabulary import Vocabulary, VocabularyConcept, VocabularyPart
from tuning.search.options import Options

SHEET = b"""id,name,synonyms,old ids
T1,heart attack,infarction; attack,T9
T2,panic attack,attack
T3,fever
T4,heart
"""
TEXTS = [f"Patient {number} had two heart attacks, and then fevers." for number in range(30)]


def file():
    return SimpleUploadedFile("terms.csv", SHEET)


def corpus(owner, *labels, **fields):
    documents = [Document(text, labels) for text in TEXTS]
    return save_corpus(owner, Reading("test", documents), **{"name": "Notes"} | fields)


@pytest.fixture
def vocabulary(owner, work):
    vocabularies.receive(owner, file(), saved=True)
    work()
    return Vocabulary.objects.get()


@pytest.fixture
def attached(vocabulary, work):
    def attach(gold):
        attachment = vocabularies.attach(vocabulary, gold)
        work()
        attachment.refresh_from_db()
        return attachment.result

    return attach


def test_from_upload_to_a_new_version_with_concepts_by_name(owner, as_owner, work):
    gold = corpus(owner, Label(entity="T9"), Label(entity="attack"), Label(entity="T77"))
    address = as_owner.post(f"/vocabularies/new/?gold={gold.pk}", {"file": file()}).url
    work()
    preview = as_owner.get(address).text
    assert "Check before saving" in preview
    assert "infarction · attack" in preview
    assert not Vocabulary.objects.usable()
    waiting = as_owner.post(address, {"name": "Terms"}).url
    work()
    page = as_owner.get(waiting, follow=True)
    assert str(page.context["corpus"]) == "Notes (version 2)"
    assert '<mark class="label">heart attack</mark>' in page.text
    assert "could be heart attack (T1) or panic attack (T2)" in page.text
    assert "“T77” (30 labels) is not in" in page.text
    assert len(page.context["corpus"].dataset().concepts) == 4
    gold.refresh_from_db()
    assert (gold.vocabulary, gold.documents()[0].labels[0]) == (None, Label(entity="T9"))


def test_a_file_that_is_no_vocabulary_is_refused_with_its_cause(as_owner, work):
    broken = SimpleUploadedFile("terms.obo", b"[Term]\nname: fever\n")
    address = as_owner.post("/vocabularies/new/", {"file": broken}).url
    work()
    assert "terms.obo, line 1: this term has no id" in as_owner.get(address).text
    as_owner.post(f"{address}delete/")
    assert not Vocabulary.objects.exists()
    assert not Job.objects.exists()


@pytest.mark.parametrize("field", ["entity", "mention"])
def test_an_output_of_names_is_tuned_and_its_mistakes_are_named(
    owner, as_owner, attached, work, field
):
    gold = attached(corpus(owner, Label(entity="T1"), Label(entity="T3")))
    found = [Label(**{field: name}, scores={"score": 1}) for name in ("Infarction", "T2")]
    output = corpus(owner, *found, name="System", kind="output")
    run = launch(owner, gold, "Notes", [output], Options(variants=("direct",)))
    work()
    tuning = run.tunings.get()
    assert (run.matching.mode, tuning.result.recommended.held_out.recall) == ("entity", 0.5)
    mistakes = as_owner.get(tuning.reviews.get().get_absolute_url()).text
    assert "fever</" in mistakes
    assert "urn:id" not in mistakes


def test_the_learner_suggests_concepts_before_there_are_labels(owner, as_owner, attached, work):
    bare = corpus(owner)
    assert 'value="learner"' not in as_owner.get(f"/gold/{bare.pk}/judge/").text
    gold = attached(bare)
    form = as_owner.get(f"/gold/{gold.pk}/judge/").context["form"]
    assert form.initial["annotators"] == ["learner"]
    as_owner.post(f"/gold/{gold.pk}/judge/", {"annotators": ["learner"], "texts": 1})
    work()
    judging = Judging.objects.get()
    assert "urn:id" not in as_owner.get(judging.get_absolute_url()).text
    for candidate in judging.candidates.all():
        answers.answer(judging, candidate.turn, "correct")
    answers.save_version(judging)
    work()
    judging.refresh_from_db()
    [document] = judging.saved_as.documents()
    assert sorted((one.mention, one.name) for one in document.labels) == [
        ("fevers", "fever"),
        ("heart attacks", "heart attack"),
    ]
    assert judging.saved_as.vocabulary == gold.vocabulary


def test_texts_judged_before_attaching_are_not_joined_by_unlabelled_ones(owner, attached, work):
    bare = corpus(owner)
    judging = answers.judge_annotators(owner, bare, [Endpoint.objects.get(name="rake")], 2)
    attached(bare)
    judging.refresh_from_db()
    for candidate in judging.candidates.all():
        answers.answer(judging, candidate.turn, "correct")
    answers.save_version(judging)
    work()
    judging.refresh_from_db()
    assert judging.saved_as.profile.texts == 2


def test_another_users_vocabulary_cannot_be_attached(stranger, as_stranger, vocabulary):
    gold = corpus(stranger)
    as_stranger.post(f"/gold/{gold.pk}/vocabulary/", {"vocabulary": vocabulary.pk})
    assert not gold.attachments.exists()


def test_deleting_takes_only_what_the_page_listed(owner, as_owner, vocabulary, attached, work):
    first = corpus(owner, Label(entity="T1"))
    second = attached(first)
    attached(second)
    address = f"/vocabularies/{vocabulary.pk}/delete/"
    seen = as_owner.get(address).context["listed"]
    output = corpus(owner, Label(entity="T1", scores={"score": 1}), name="System", kind="output")
    launch(owner, second, "Notes", [output], Options(variants=("direct",)))
    again = as_owner.post(address, {"dependents": seen})
    assert Run.objects.exists()
    as_owner.post(address, {"dependents": again.context["listed"]})
    assert set(Corpus.objects.all()) == {first, output}
    assert not any(m.objects.exists() for m in (Run, VocabularyConcept, VocabularyPart))


def test_it_is_exported_as_it_came_and_goes_with_the_account(owner, as_owner, vocabulary, attached):
    attached(corpus(owner, Label(entity="T1")))
    archive = zipfile.ZipFile(io.BytesIO(b"".join(export_data(owner))))
    assert archive.read(f"vocabularies/{vocabulary.pk}/terms.csv") == SHEET
    assert as_owner.get(f"/vocabularies/{vocabulary.pk}/download/").getvalue() == SHEET
    delete_account(owner)
    assert not any(m.objects.exists() for m in (Vocabulary, VocabularyConcept, VocabularyPart))


def test_the_api_uploads_and_attaches(owner, work):
    client = Client(headers={"Authorization": f"Bearer {make_token(owner, 'script')}"})
    gold = corpus(owner, Label(entity="fever"), Label(entity="rash"))
    sent = client.post("/api/vocabularies", {"file": file()}).json()
    asked = {"gold": gold.pk, "vocabulary": sent["id"]}
    assert client.post("/api/attachments", asked, "application/json").status_code == 400
    work()
    [listed] = client.get("/api/vocabularies").json()
    assert (sent["active"], listed["active"], listed["concepts"]) == (True, False, 4)
    begun = client.post("/api/attachments", asked, "application/json").json()
    work()
    done = client.get(f"/api/attachments/{begun['id']}").json()
    assert Corpus.objects.get(pk=done["gold"]).vocabulary_id == sent["id"]
    assert "“rash” (30 labels) is not in" in done["problems"][0]["message"]
