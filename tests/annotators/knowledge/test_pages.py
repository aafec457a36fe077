import bz2

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotators.calling import wikipedia_access
from annotators.knowledge.wikipedia.folder import index_paths
from annotators.models import Endpoint
from tuning.models.corpus import Corpus
from tuning.models.job import Job
from tuning.models.wikipedia import Cutting, CuttingPart, IndexBuild

NEW = "/gold/wikipedia/"
ADMIN = "/admin/wikipedia/"
FORM = {"language": "en", "depth": 0, "fragments": 100, "domain": "Science"}


def test_a_category_becomes_a_gold_standard(as_owner, as_stranger, live_wiki, work):
    progress = as_owner.post(NEW, FORM | {"category": "Science"}).url
    assert "Waiting for other work" in as_owner.get(progress).text
    assert as_stranger.get(progress).status_code == 404
    assert as_stranger.post(f"{progress}discard/").status_code == 404
    work()
    gold = Corpus.objects.get()
    assert (gold.name, gold.domain, gold.profile.texts) == ("Wikipedia: Science", "Science", 3)
    assert as_owner.get(progress).url == gold.get_absolute_url()


def test_an_uploaded_dump_needs_no_permission_and_is_not_kept(as_owner, known_wiki, dump, work):
    as_owner.post(
        NEW, FORM | {"file": SimpleUploadedFile("a.bz2", bz2.compress(dump.read_bytes()))}
    )
    work()
    assert Corpus.objects.get().profile.texts == 6
    assert not CuttingPart.objects.exists()
    assert not known_wiki.requests


def test_only_dumps_of_the_folder_can_be_chosen(as_owner, dump, work):
    assert "Select a valid choice" in as_owner.post(NEW, FORM | {"dump": "../tiny.xml"}).text
    as_owner.post(NEW, FORM | {"dump": dump.name, "category": "space"})
    work()
    assert Corpus.objects.get().profile.texts == 2


def test_without_permission_a_category_is_refused_at_once(as_owner, known_wiki):
    assert "not allowed to contact" in as_owner.post(NEW, FORM | {"category": "Science"}).text
    assert not Job.objects.exists()


def test_a_failure_says_why_saves_nothing_and_can_be_discarded(as_owner, live_wiki, work):
    progress = as_owner.post(NEW, FORM | {"category": "Nothing"}).url
    work()
    assert "has no articles in" in as_owner.get(progress).text
    assert not Corpus.objects.exists()
    as_owner.post(f"{progress}discard/")
    assert not Cutting.objects.exists()


def test_a_misspelt_category_can_be_corrected(as_owner, as_stranger, live_wiki, work):
    change = as_owner.post(NEW, FORM | {"category": "Sceince"}).url + "change/"
    work()
    assert as_stranger.get(change).status_code == 404
    assert 'value="Sceince"' in as_owner.get(change).text
    as_owner.post(change, FORM | {"category": "Science"})
    work()
    assert Cutting.objects.get().corpus.profile.texts == 3


def test_an_admin_must_give_a_contact_before_anything_is_sent(admin_client, wiki):
    form = {"enabled": "on", "address": wiki.address, "wikidata_address": wiki.wikidata_address}
    assert "Enter a contact" in admin_client.post(f"{ADMIN}access/", form).text
    assert not wikipedia_access.current().enabled
    assert not wiki.requests
    saved = admin_client.post(f"{ADMIN}access/", form | {"contact": "a@example.org"}, follow=True)
    assert "Wikipedia works" in saved.text
    assert (wikipedia_access.current().enabled, wikipedia_access.current().changed_by) == (
        True,
        "admin",
    )


@pytest.mark.parametrize("path", ["access/", "forget/", "indexes/build/", "indexes/remove/"])
def test_other_users_change_nothing(as_owner, path):
    assert as_owner.post(ADMIN + path).status_code == 403


def test_a_built_index_is_an_annotator_until_it_is_removed(
    admin_client, owner, dump, page_props, work
):
    form = {"name": "tiny", "dump": dump.name, "page_props": page_props.name}
    admin_client.post(f"{ADMIN}indexes/build/", form)
    assert "is being built" in admin_client.post(f"{ADMIN}indexes/build/", form).text
    work()
    assert "6 articles of en.wikipedia.org" in admin_client.get(ADMIN).text
    usable = Endpoint.objects.usable_by(owner).filter(name="tiny")
    (found,) = usable.get().annotator().annotate("A metal", {"epsilon": 0.3, "long_text": 0})
    assert found.mention == "metal"

    admin_client.post(f"{ADMIN}indexes/remove/", {"name": "tiny"})
    assert not index_paths()
    assert not usable.exists()
    admin_client.post(f"{ADMIN}indexes/build/", form)
    work()
    assert usable.exists()


def test_a_build_from_a_bad_dump_says_why_and_can_be_discarded(admin_client, dump, work):
    dump.write_text("<html/>")
    form = {"name": "rake", "dump": dump.name}
    assert "Another annotator is named" in admin_client.post(f"{ADMIN}indexes/build/", form).text
    admin_client.post(f"{ADMIN}indexes/build/", form | {"name": "tiny"})
    work()
    assert "not a MediaWiki dump" in admin_client.get(ADMIN).text
    admin_client.post(f"{ADMIN}builds/{IndexBuild.objects.get().pk}/discard/")
    assert not IndexBuild.objects.exists()
    assert not Endpoint.objects.filter(name="tiny").exists()
