import pytest
from django.db import connection
from django.db.models import RESTRICT
from django.test.utils import CaptureQueriesContext

from annotators.core.annotation import text_digest
from annotators.models import Endpoint, StoredReply
from tests.tuning.actions.conftest import upload
from tuning.actions.library import save_corpus
from tuning.gold.document import Document, Label, Reading, ReadingProblem
from tuning.models.comparison import ComparedGold
from tuning.models.corpus import Corpus
from tuning.models.job import Job
from tuning.models.judgement import Judging
from tuning.models.run import Run
from tuning.scoring.modes import choose_matching
from tuning.search.options import Options


def gold(owner, *texts, **fields):
    labels = (Label(0, 1, entity="Berlin"),)
    reading = Reading("CSV", [Document(text, labels) for text in texts])
    return save_corpus(owner, reading, **{"name": "News", "domain": "News"} | fields)


def store_replies(*texts, payer=None):
    for text in texts:
        StoredReply.objects.create(
            key=text,
            text_digest=text_digest(text),
            endpoint=Endpoint.objects.get(name="rake"),
            payer=payer,
            body=b"\x90",
        )


def run_on(corpus):
    matching = choose_matching(corpus.profile, [])
    run = Run.objects.create(owner=corpus.owner, gold=corpus, matching=matching, options=Options())
    job = Job.objects.create(owner=corpus.owner, kind="tuning")
    run.tunings.create(job=job, parameters=())
    return run


def delete(client, corpus):
    path = f"/gold/{corpus.pk}/delete/"
    return client.post(path, {"results": client.get(path).context["listed"]})


def test_texts_are_paged_and_a_long_one_can_be_seen_whole(owner, as_owner):
    corpus = gold(owner, *(f"Short {n}." for n in range(10)), "Long " * 10_000 + "ending")
    second = as_owner.get(corpus.get_absolute_url(), {"page": 2}).text
    assert "Next part" in second
    assert "ending" not in second
    last = {"page": 11, "whole": 1, "part": 2}
    assert "ending" in as_owner.get(corpus.get_absolute_url(), last).text


def test_labels_without_a_position_are_shown_too(owner, as_owner):
    labels = (Label(mention="new york"), Label(mention="absent"), Label(entity="Topic"))
    corpus = save_corpus(owner, Reading("CSV", [Document("In New-York.", labels)]), name="A")
    page = as_owner.get(corpus.get_absolute_url()).text
    assert all(f">{words}</mark>" in page for words in ("New-York", "absent", "Topic"))


def test_queries_do_not_grow_with_the_data(owner, as_owner):
    def queries(size):
        for _ in range(size):
            upload(as_owner, text="[[Berlin]] is large.")
            reading = Reading(
                "CSV", [Document("a")] * size, [ReadingProblem("line 1", "Odd.")] * size
            )
            corpus = save_corpus(owner, reading, name="A", earlier=Corpus.objects.of(owner).first())
        with CaptureQueriesContext(connection) as made:
            for path in ("/gold/", corpus.get_absolute_url(), f"/gold/{corpus.pk}/delete/"):
                assert as_owner.get(path).status_code == 200
        return len(made)

    assert queries(1) == queries(5)


def test_renaming_needs_a_name(owner, as_owner):
    corpus = gold(owner, "a")
    form = {"domain": "Sport", "task": "NE"}
    assert "required" in as_owner.post(corpus.get_absolute_url(), form | {"name": " "}).text
    as_owner.post(corpus.get_absolute_url(), form | {"name": "Mine"})
    assert Corpus.objects.values_list("name", "domain").get() == ("Mine", "Sport")


@pytest.mark.parametrize("key", ["jsonl", "csv", "nif"])
def test_a_download_can_be_uploaded_again(owner, as_owner, key):
    corpus = gold(owner, "Berlin 😀", "Bonn", name='Zürich "x"\r\n/..')
    response = as_owner.get(f"/gold/{corpus.pk}/export/{key}/")
    again = upload(as_owner, response.getvalue(), names=["again"]).context["corpus"]
    assert [one.text for one in again.documents()] == ["Berlin 😀", "Bonn"]
    assert again.profile.namings == {"title|en": 2}
    assert "z%C3%BCrich-x." in response["Content-Disposition"]


def test_exports_say_what_they_leave_out(owner, as_owner):
    labels = (Label(0, 3, entity="A"), Label(0, 1, entity="B", parent=0, optional=True))
    corpus = save_corpus(owner, Reading("ELEVANT", [Document("a b", labels)]), name="A")
    page = as_owner.get(corpus.get_absolute_url()).text
    assert page.count("This format keeps everything.") == 1


def test_deleting_takes_only_the_replies_that_nobody_else_needs(owner, stranger, as_owner):
    corpus = gold(owner, "private", "shared", "in my other set")
    gold(owner, "in my other set")
    gold(stranger, "shared")
    store_replies("private", "shared", "in my other set", "unrelated")
    delete(as_owner, corpus)
    kept = set(StoredReply.objects.values_list("key", flat=True))
    assert kept == {"shared", "in my other set", "unrelated"}


def test_results_are_deleted_only_once_the_user_has_seen_them_listed(owner, as_owner):
    corpus = gold(owner, "a")
    run = run_on(corpus)
    asked_again = as_owner.post(f"/gold/{corpus.pk}/delete/", {"results": ""})
    assert run.get_absolute_url() in asked_again.text
    assert Run.objects.exists()
    delete(as_owner, corpus)
    assert not any(model.objects.exists() for model in (Corpus, Run, Job))


def test_the_delete_page_knows_every_kind_of_result():
    relations = Corpus._meta.get_fields(include_hidden=True)
    held_by = {r.related_model for r in relations if getattr(r, "on_delete", None) is RESTRICT}
    assert held_by == {Run, ComparedGold, Judging}


def test_versions_stay_linked_when_one_between_is_deleted(owner, as_owner):
    first = gold(owner, "a")
    second = gold(owner, "a", version=2, earlier=first)
    third = gold(owner, "a", version=3, earlier=second)
    gold(owner, "unrelated")
    delete(as_owner, second)
    assert as_owner.get(first.get_absolute_url()).context["versions"] == [first, third]


def test_a_stranger_sees_nothing(owner, as_stranger):
    corpus = gold(owner, "a", name="Secret")
    for tail in ("", "export/csv/", "delete/"):
        assert as_stranger.get(f"/gold/{corpus.pk}/{tail}").status_code == 404
    assert "Secret" not in as_stranger.get("/gold/").text
