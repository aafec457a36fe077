"""The learner on the pages: from New run to Try it, comparisons and the user's own data."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotators.core.parameters import defaults
from annotators.models import Endpoint
from pta_site.accounts.own_data import delete_account, export_data
from tests.annotators.local.learner.lessons import documents
from tests.pta_site.test_api import api_of
from tests.services.loopback import endpoint_for, serve
from tuning.actions.library import save_corpus
from tuning.actions.recommending import make_current
from tuning.actions.runs import launch
from tuning.gold.document import Document, Label, Reading
from tuning.models.comparison import Comparison
from tuning.models.learned import FittedModel
from tuning.models.recommendation import Recommendation
from tuning.search.options import Options

QUICK = Options(variants=("direct",))
[NEW] = documents(1, "keyword", seed=5)


def gold_of(owner, texts, name="Illnesses"):
    return save_corpus(owner, Reading("pta", texts), name=name)


@pytest.fixture
def learner(db):
    return Endpoint.objects.get(name="learner")


@pytest.fixture
def entry(owner, learner, rake, work):
    launch(owner, gold_of(owner, documents(150, "keyword")), "", [learner], QUICK, combined=[rake])
    work()
    return Recommendation.objects.get(current=True)


def test_a_combination_with_a_recorded_output_is_explained_and_leaves_her_an_annotator(
    as_owner, owner, learner, work
):
    def learned(*combined):
        launch(owner, gold, "Flu", [learner], QUICK, combined=combined)
        work()
        return Recommendation.objects.get(current=True)

    def annotated():
        asked = {"domain": "Flu", "text": NEW.text}
        return api_of(owner).post("/api/annotate", asked, content_type="application/json")

    texts = [
        Document(one.text, (Label(mention=one.text.split()[number % 4]),))
        for number, one in enumerate(documents(10, "keyword"))
    ]
    gold = gold_of(owner, texts)
    output = save_corpus(owner, Reading("pta", texts), name="Old system", kind="output")
    combined = learned(output)
    assert '--with "Old system=OUTPUT"' in as_owner.get(combined.get_absolute_url()).text
    assert "Start a run without recorded outputs" in annotated().text
    address = as_owner.post(
        reverse("collection-new"), {"chosen": SimpleUploadedFile("a.txt", b"Flu")}
    ).url
    work()
    for page in (as_owner.get(one).text for one in (address, reverse("try"))):
        assert "relies on recorded outputs" in page
        assert "no tuned annotator" not in page

    plain = learned()
    assert plain.gain.recommended < combined.gain.recommended
    make_current(combined)
    assert f'name="entry" value="{plain.pk}"' in as_owner.get(address).text
    assert annotated().status_code == 200


def try_it(client, entry):
    values = {f"value-{p.name}": p.values.index(entry.settings[p.name]) for p in entry.parameters}
    asked = values | {"text": NEW.text, "entry": entry.pk}
    return client.post(reverse("try-annotate", args=["learner"]), asked)


def test_the_result_leads_to_an_annotator_that_only_its_owner_can_try(entry, as_owner, as_stranger):
    page = as_owner.get(entry.tuning.run.get_absolute_url()).text
    for words in ("Use this annotator", "RAKE alone", "against the number of labelled texts"):
        assert words in page
    home = as_owner.get("/").text
    assert "learned from your labels" in home
    Recommendation.objects.update(settings=defaults(entry.parameters))
    for page in ("/recommendations/", entry.get_absolute_url()):
        assert "<td>Learned from your labels</td>" in as_owner.get(page).text
    assert "→" not in home
    assert "learned from 150 texts" in as_owner.get(entry.get_absolute_url()).text
    assert f'name="entry" value="{entry.pk}"' in as_owner.get(reverse("try")).text
    for label in NEW.labels:
        assert f"{label.mention}</mark>" in try_it(as_owner, entry).text
    assert "has to learn first" in try_it(as_stranger, entry).text


def test_only_a_fit_on_all_its_texts_replaces_the_current_one(entry, owner, as_owner, work):
    def learn(texts, name):
        run = launch(owner, gold_of(owner, texts, name), entry.domain, [entry.endpoint], QUICK)
        work()
        return as_owner.get(run.get_absolute_url()).text

    page = learn(documents(8, "keyword", seed=2), "Few")
    assert "Keep your current annotator" in page
    assert "Use this annotator" not in page
    assert Recommendation.objects.get(current=True) == entry

    page = learn(documents(150, "keyword") + documents(8, "keyword", seed=2), "More")
    assert "Use this annotator" in page
    assert Recommendation.objects.get(current=True).learned_texts == 158
    assert try_it(as_owner, entry).context["sides"][1].total == 3


def test_what_it_learned_is_exported_and_deleted_with_the_account(entry, owner):
    archive = ZipFile(BytesIO(b"".join(export_data(owner))))
    assert archive.read(f"learned/{entry.pk}.model") == bytes(FittedModel.objects.get().data)
    delete_account(owner)
    assert not FittedModel.objects.exists()


def test_a_comparison_scores_the_saved_one_only_on_new_texts(entry, owner, as_owner, work):
    more = gold_of(owner, documents(150, "keyword") + documents(10, "keyword", seed=2), "More")
    enter = [f"saved:{entry.pk}", "tuned:learner", "default:rake"]
    asked = {"gold": more.pk, "enter": enter, "texts": 500, "budget": 500, "seed": 0}
    assert as_owner.post(reverse("comparison-new"), asked).status_code == 302
    work()
    findings = Comparison.objects.get().findings
    saved, tuned_now = findings.golds[0].left_out
    assert (saved.count, tuned_now.count + findings.scored) == (150, 10)
    assert [place.value > 0.8 for place in findings.overall] == [True, True, False]


def test_new_run_combines_a_service_within_its_budget(owner, as_owner, learner, work):
    gold = gold_of(owner, documents(150, "keyword"))
    with serve("tagme") as server:
        endpoint = endpoint_for(server, concurrency=4)
        form = as_owner.get(reverse("run-new")).context["form"]
        asked = {field.name: field.value() for field in form if field.value() is not None}
        asked |= {"gold": gold.pk, "annotators": [], "combined": [endpoint.name], "effort": "quick"}
        assert as_owner.post(reverse("run-new"), asked).status_code == 302
        work()
    tuning = Recommendation.objects.get(current=True, endpoint=learner).tuning
    assert tuning.calls_paid == len(server.requests) == 150
