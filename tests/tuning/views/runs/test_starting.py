import pytest
from django.urls import reverse

from tests.services.loopback import endpoint_for, serve
from tests.texts import name_gold
from tuning.models.job import Job
from tuning.models.run import Run


def filled(client, query="", **changes):
    """The form as the page presets it."""
    page = client.get(reverse("run-new") + query).context
    values = {field.name: field.value() for field in page["form"]}
    values |= {"effort": page["effort"], "usual_effort": page["usual_effort"]}
    return {k: v for k, v in (values | changes).items() if v is not None and v is not False}


def test_the_preset_form_starts_a_standard_run_of_all_variants(as_owner, gold):
    response = as_owner.post(reverse("run-new"), filled(as_owner))
    run = Run.objects.get()
    assert response.url == run.get_absolute_url()
    assert (run.gold, run.domain, run.options.budget) == (gold, "Post", 2500)
    assert len(run.options.variants) == 6
    assert [tuning.endpoint.name for tuning in run.tunings.all()] == ["wiki-linker"]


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
        ({"two_class": "true"}, "no label here is marked incorrect"),
        ({"annotators": ["rake"], "mode": "span"}, "RAKE gives no"),
    ],
)
def test_a_bad_choice_is_named_and_nothing_is_saved(as_owner, gold, changes, cause):
    response = as_owner.post(reverse("run-new"), filled(as_owner, **changes))
    assert cause in response.text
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
    assert "That gold standard is gone" in response.text
    assert not Run.objects.exists()


def test_quick_is_preselected_where_standard_exceeds_the_quota(as_owner, gold):
    with serve("tagme") as server:
        endpoint = endpoint_for(server, daily_quota=500)
    form = filled(as_owner, annotators=[endpoint.name])
    assert form["effort"] == "standard"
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
