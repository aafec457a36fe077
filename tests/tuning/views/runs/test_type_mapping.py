from io import BytesIO
from zipfile import ZipFile

import pytest
from django.urls import reverse
from django.utils.html import strip_tags
from msgspec import json

from annotators.models import Endpoint
from tests.services.loopback import KEY, endpoint_for, serve
from tests.tuning.workflows import typed
from tests.tuning.workflows.typed import MAPPING
from tuning.actions import applying, recommending
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.models.recommendation import Recommendation
from tuning.search.options import Genetics, Options

QUICK = Options(variants=("direct",), budget=60, genetics=Genetics(patience=1, generations=4))
SHAPE = {"start": "start", "end": "end", "type": "kind"}


def tagged(asked):
    return 200, [{"start": s, "end": e, "kind": kind} for s, e, _, kind in typed.spans(asked.text)]


@pytest.fixture
def server():
    with serve("json") as server:
        server.recipe = server.recipe | {"scheme": None, "parameters": [], "shape": SHAPE}
        server.intercept = tagged
        yield server


@pytest.fixture
def tuned(owner, server, work):
    """Starts a run of a JSON service that has a type field."""
    gold = save_corpus(owner, typed.gold(20), name="Letters", domain="Post")
    endpoint = endpoint_for(server)

    def run():
        launched = launch(owner, gold, "Post", [endpoint], QUICK)
        work()
        return launched.tunings.get()

    return run


def annotated_types(entry):
    [(labels, _)] = applying.annotate_now(entry, [typed.text(1)])
    return [label.type for label in labels]


def test_the_mapping_is_shown_corrected_and_kept_by_the_next_run(tuned, as_owner, as_stranger):
    tuning = tuned()
    first = Recommendation.objects.get(current=True)
    page = as_owner.get(tuning.run.get_absolute_url()).text
    assert "(15 of 20)" in page
    assert f'{first.get_absolute_url()}#types">Correct the types' in page
    assert first.type_mapping == MAPPING
    assert annotated_types(first) == ["person", "company", "town"]

    address = reverse("recommendation-types", args=[first.pk])
    form = {f"type-{n}": to or "" for n, to in enumerate(first.type_mapping.values())}
    assert as_stranger.post(address, form).status_code == 404
    assert "no longer offered" in as_owner.post(address, form | {"type-1": "x"}, follow=True).text
    page = as_owner.post(address, form | {"type-1": "band"}, follow=True).text
    entry, corrected = Recommendation.objects.get(current=True), MAPPING | {"ORG": "band"}
    assert "corrected the types since this score was measured" in page
    assert annotated_types(entry) == ["person", "band", "town"]
    assert annotated_types(first) == ["person", "company", "town"]
    saved = ZipFile(BytesIO(applying.saved_file(entry))).read("annotator.json")
    assert json.decode(saved)["type_mapping"] == corrected
    assert recommending.as_json(entry)["type_mapping"] == corrected

    assert tuned().result.types["band"].tp == 5
    newest = Recommendation.objects.get(current=True)
    assert (newest.type_mapping, newest.types_tested) == (corrected, True)


def test_the_learners_result_shows_what_its_sources_types_become(owner, as_owner, server, work):
    gold, learner = (
        save_corpus(owner, typed.gold(20), name="Letters"),
        Endpoint.objects.get(name="learner"),
    )
    run = launch(owner, gold, "", [learner], QUICK, combined=[endpoint_for(server)])
    work()
    page = as_owner.get(run.get_absolute_url()).text
    shown = strip_tags(page.partition("Their types, and yours")[2].partition("</table>")[0])
    for name, to in MAPPING.items():
        assert name + (to or "(left out)").replace(" ", "") in "".join(shown.split())


def test_a_correction_also_holds_where_the_learner_combines_the_annotator(tuned, owner, work):
    first, learner = tuned(), Endpoint.objects.get(name="learner")
    recommending.correct_types(Recommendation.objects.get(current=True), {"ORG": "band"})

    run = launch(owner, first.run.gold, "Post", [learner], QUICK, combined=[first.endpoint])
    work()

    [source] = run.tunings.get().result.learning.combination.sources
    assert source.type_mapping["ORG"] == "band"


def test_trying_a_recommendation_shows_the_users_types(tuned, as_owner):
    endpoint, entry = tuned().endpoint, Recommendation.objects.get(current=True)

    form = {"text": typed.text(1), "entry": entry.pk}
    page = as_owner.post(reverse("try-annotate", args=[endpoint.name]), form).text

    assert "company" in page
    for with_code in (page, as_owner.get(entry.get_absolute_url()).text):
        assert "This code gives the annotator's own types" in with_code


@pytest.mark.parametrize(
    ("kind", "read"), [(["City", "Place"], "City"), (3, "3"), (f"x {KEY}", "x [key]")]
)
def test_a_json_service_may_give_its_type_in_several_ways(server, kind, read):
    server.intercept = lambda asked: (200, [{"start": 0, "end": 3, "kind": kind}])

    assert [one.type for one in server.annotator().annotate("Ada", {})] == [read]
