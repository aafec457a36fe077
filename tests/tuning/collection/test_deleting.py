"""Nothing of a deleted collection's texts stays, and judging it leaves nothing behind."""

import pytest

from annotators.calling.caller import Caller
from annotators.models import StoredReply
from pta_site.accounts.own_data import delete_account
from tests.texts import name_gold
from tests.tuning.collection.files import TEXTS, sheet
from tuning.actions import applying
from tuning.actions.deleting import delete_corpus, results_on
from tuning.actions.judging import answers
from tuning.models.corpus import Corpus
from tuning.models.judgement import Judging

LONG = " ".join(f"Oslo got parcel {number} by rail." for number in range(40))


def test_replies_to_the_pieces_of_a_long_text_go_with_it(as_owner, service, annotate):
    before = set(StoredReply.objects.all())
    applying.annotate_now(service, TEXTS[:1])
    address = annotate(service, sheet([LONG, *TEXTS, service.gold.documents()[0].text]))
    assert StoredReply.objects.count() > len(before) + len(TEXTS) + 1

    as_owner.post(f"{address}delete/")

    assert set(StoredReply.objects.all()) == before


def test_they_go_with_the_account_unless_another_user_needs_them(
    owner, django_user_model, service, annotate
):
    other = name_gold(django_user_model.objects.create(username="other"), 41)
    annotate(service, sheet([LONG, other.documents()[-1].text]))

    delete_account(owner)

    kept = set(StoredReply.objects.values_list("text_digest", flat=True))
    assert kept <= set(other.texts.values_list("digest", flat=True))
    assert other.texts.get(place=40).digest in kept


@pytest.mark.django_db(transaction=True)
def test_a_reply_that_arrives_after_the_deletion_is_not_stored(
    as_owner, service, upload, work, monkeypatch
):
    before, address, send = StoredReply.objects.count(), upload(sheet()), Caller._send

    def delete_and_send(*arguments):
        as_owner.post(f"{address}delete/")
        send(*arguments)

    monkeypatch.setattr(Caller, "_send", delete_and_send)
    as_owner.post(f"{address}start/", {"entry": service.pk})
    work()

    assert StoredReply.objects.count() == before


@pytest.mark.parametrize("deleted", ["collection", "judging"])
def test_the_judged_texts_are_no_gold_standard(as_owner, owner, service, annotate, deleted):
    address = annotate(service, sheet())

    judging = as_owner.post(f"{address}judge/").url

    assert list(Corpus.objects.of(owner)) == [service.gold]
    assert judging in as_owner.get(address).text
    assert address in as_owner.get(judging).text
    as_owner.post(f"{address if deleted == 'collection' else judging}delete/")
    assert list(Corpus.objects.all()) == [service.gold]


def test_without_a_gold_standard_to_join_they_start_a_new_one(as_owner, service, annotate, work):
    address = annotate(service, sheet())
    as_owner.post(f"{address}judge/")
    delete_corpus(service.gold, results_on(service.gold))
    judging = Judging.objects.get()
    answers.answer(judging, judging.candidates.get(place=0).turn, "correct")
    answers.save_version(judging)
    work()
    saved = Judging.objects.get().saved_as

    as_owner.post(f"{address}delete/")

    assert saved.profile.texts == 1
    assert as_owner.get(saved.get_absolute_url()).status_code == 200
