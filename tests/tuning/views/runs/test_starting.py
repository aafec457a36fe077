import pytest
from django.urls import reverse
from msgspec.structs import replace

from annotators.models import Endpoint
from tests.services.loopback import endpoint_for, serve
from tests.texts import letters, name_gold, with_scores
from tuning.actions import rehearsing
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.gold.document import Document, Label, Reading
from tuning.models.corpus import StoredDocuments
from tuning.models.job import Job
from tuning.models.run import Run
from tuning.search.options import Options


def filled(client, query="", **changes):
    """The form as the page presets it."""
    page = client.get(reverse("run-new") + query).context
    values = {field.name: field.value() for field in page["form"]}
    values |= {"effort": page["effort"], "usual_effort": page["usual_effort"]}
    return {k: v for k, v in (values | changes).items() if v is not None and v is not False}


def test_the_preset_form_starts_a_full_run_of_all_variants(as_owner, gold):
    response = as_owner.post(reverse("run-new"), filled(as_owner))
    run = Run.objects.get()
    assert response.url == run.get_absolute_url()
    assert (run.gold, run.domain, run.options.budget) == (gold, "Post", None)
    assert len(run.options.variants) == 6
    assert [tuning.endpoint.name for tuning in run.tunings.all()] == ["wiki-linker", "learner"]
    assert [one.name for one in run.tunings.last().sources] == ["Wiki linker"]


def test_one_launch_takes_several_annotators_in_one_mode(as_owner, gold, output):
    form = filled(as_owner, annotators=["rake", f"output:{output.pk}"], effort="paper", seed=7)
    as_owner.post(reverse("run-new"), form | {"survivors": 12, "beta": 2})
    run = Run.objects.get()
    assert Job.objects.count() == run.tunings.count() == 2
    assert run.matching.mode == "keyword"
    options = run.options
    assert (options.preset, options.budget, options.seed, options.beta) == ("paper", None, 7, 2)
    assert options.genetics.survivors == 12


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"annotators": []}, "Choose at least one annotator"),
        ({"variants": []}, "Choose at least one variant"),
        ({"beta": -1}, "Beta is -1"),
        ({"replaced": 99}, "texts replaced is 99"),
        ({"two_class": "true"}, "no label is marked incorrect"),
        ({"annotators": ["rake"], "mode": "span"}, "RAKE gives no"),
    ],
)
def test_a_bad_choice_is_named_and_nothing_is_saved(as_owner, gold, changes, cause):
    response = as_owner.post(reverse("run-new"), filled(as_owner, **changes))
    assert cause in response.text.partition('name="gold"')[0]
    assert not Run.objects.exists()
    assert not Job.objects.exists()


def test_an_annotator_that_does_not_suit_is_named_before_the_run(as_owner, gold):
    def estimate(annotator):
        form = filled(as_owner, annotators=[annotator])
        return as_owner.post(reverse("run-estimate"), form).text

    assert "RAKE finds keywords, but" in estimate("rake")
    assert "it knows few of the names" in estimate("wiki-linker")


def test_gold_standards_of_one_name_show_when_they_were_added(as_owner, owner, gold):
    assert "texts, added" not in as_owner.get(reverse("run-new")).text
    name_gold(owner)
    assert as_owner.get(reverse("run-new")).text.count("texts, added") == 2


def test_nobody_can_run_on_anothers_texts(as_owner, stranger, gold):
    theirs = name_gold(stranger)
    response = as_owner.post(reverse("run-new"), filled(as_owner, gold=theirs.pk))
    assert "That gold standard has been deleted" in response.text
    assert not Run.objects.exists()


def test_quick_is_preselected_where_standard_exceeds_the_quota(as_owner, gold):
    with serve("tagme") as server:
        endpoint = endpoint_for(server, daily_quota=500)
    form = filled(as_owner, annotators=[endpoint.name])
    assert form["effort"] == "full"
    estimate = as_owner.post(reverse("run-estimate"), form)
    assert estimate.context["effort"] == "quick"
    assert "5 days, because of the daily quota" in estimate.text
    picked = as_owner.post(reverse("run-estimate"), form | {"effort": "thorough"})
    assert picked.context["effort"] == "thorough"


def test_the_page_names_outside_services_that_would_get_the_texts(as_owner, gold):
    with serve("tagme") as server:
        endpoint = endpoint_for(server, address="https://tagme.invalid/tag")
    assert "No outside service" in as_owner.get(reverse("run-new")).text
    page = as_owner.get(reverse("run-new"), {"annotator": endpoint.name})
    assert "Your texts will be sent to TagMe (tagme.invalid)" in page.text


@pytest.mark.parametrize(("added", "count"), [({}, 5), ({"paper_direct": "on"}, 6)])
def test_the_papers_search_runs_direct_only_on_request(as_owner, gold, added, count):
    as_owner.post(reverse("run-new"), filled(as_owner, effort="paper") | added)
    assert len(Run.objects.get().options.variants) == count


def unrelated(owner):
    documents = [Document(f"Cats purr {n}.", (Label(0, 4, "Cats", "Cat"),)) for n in range(9)]
    return save_corpus(owner, Reading("PTA", documents), name="Pets")


def test_a_run_from_a_recommendation_presets_its_own_gold_standard(as_owner, run, output):
    unrelated(run.owner)
    query = f"?annotator=output:{output.pk}&domain=Letters&from_saved=1"
    as_owner.post(reverse("run-delete", args=[run.pk]))
    assert filled(as_owner, query)["gold"] == str(run.gold_id)
    run.gold.delete()
    assert (
        "Choose the gold standard"
        in as_owner.post(reverse("run-new"), filled(as_owner, query)).text
    )


def test_an_outputs_cut_off_is_tuned_on_the_gold_standard_of_its_texts(as_owner, gold, output):
    unrelated(gold.owner)
    assert filled(as_owner, f"?output={output.pk}")["gold"] == str(gold.pk)
    gold.delete()
    assert not filled(as_owner, f"?output={output.pk}")["gold"]


def test_a_recommendation_that_used_every_text_is_refused_with_the_way_out(as_owner, owner, work):
    gold, output = name_gold(owner, 30), with_scores(owner, 30)
    launch(owner, gold, "", [output], Options(variants=("direct",)))
    work()
    query = f"?annotator=output:{output.pk}&domain=Post&from_saved=1"
    assert "start from the defaults" in as_owner.get(reverse("run-new") + query).text
    assert (
        "start from the defaults" in as_owner.post(reverse("run-new"), filled(as_owner, query)).text
    )
    assert Run.objects.count() == 1


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ([replace(one, article="One") for one in letters(9)], "parts of one article"),
        ([replace(one, id=None, text=f"{one.text}!") for one in letters(9)], "contains none of"),
    ],
)
def test_what_is_bound_to_fail_is_refused_on_the_form(as_owner, owner, output, documents, cause):
    gold = save_corpus(owner, Reading("PTA", documents), name="Odd")
    form = filled(as_owner, gold=gold.pk, annotators=[f"output:{output.pk}"])
    assert cause in as_owner.post(reverse("run-new"), form).text
    assert not Run.objects.exists()


def test_a_linker_whose_index_is_gone_is_refused_on_the_form(as_owner, gold):
    Endpoint.objects.filter(name="wiki-linker").update(index="gone")
    assert filled(as_owner)["annotators"] == ["learner"]
    form = filled(as_owner, annotators=["wiki-linker"])
    assert "Wiki linker cannot be tuned" in as_owner.post(reverse("run-new"), form).text
    assert not Run.objects.exists()


def test_a_sample_of_many_texts_lets_a_run_start_but_never_refuses_one(owner, monkeypatch):
    texts = letters(60)
    gold = save_corpus(owner, Reading("PTA", texts), name="Many")
    whole, late = (
        save_corpus(owner, Reading("PTA", own), name="Output", kind="output")
        for own in (texts[::-1], texts[-12:])
    )
    monkeypatch.setattr(rehearsing, "SAMPLE", 2)
    launch(owner, gold, "", [late], Options())
    monkeypatch.setattr(rehearsing, "SAMPLE", 20)
    monkeypatch.setattr(StoredDocuments, "__iter__", lambda _: pytest.fail("read every text"))
    launch(owner, gold, "", [whole], Options())
    assert Run.objects.count() == 2
