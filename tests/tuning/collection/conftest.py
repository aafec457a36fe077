import re

import pytest

from annotators.models import Endpoint
from tests.services.loopback import endpoint_for, serve
from tests.texts import name_gold
from tuning.actions.runs import launch
from tuning.models.recommendation import Recommendation
from tuning.search.options import Options


@pytest.fixture
def recommend(owner, work):
    """Tunes an endpoint on forty letters, and gives the current recommendation."""

    def tuned(endpoint):
        launch(
            owner,
            name_gold(owner, 40),
            "Post",
            [endpoint],
            Options(variants=("direct",), budget=80),
        )
        work()
        return Recommendation.objects.get(endpoint=endpoint, current=True)

    return tuned


@pytest.fixture
def rake(recommend):
    return recommend(Endpoint.objects.get(name="rake"))


@pytest.fixture
def server(db):
    """A service that links names, and takes up to 300 characters."""

    def names(text, fields):
        return [(*found.span(), found[0], 0.9) for found in re.finditer(r"\b(?!Mon)[A-Z]\w+", text)]

    with serve("json", find=names) as running:
        running.endpoint = endpoint_for(running, recipe=running.recipe | {"longest_text": 300})
        yield running


@pytest.fixture
def service(recommend, server):
    entry = recommend(server.endpoint)
    server.asked.clear()
    return entry


@pytest.fixture
def upload(as_owner, work):
    def uploaded(file):
        address = as_owner.post("/collections/new/", {"chosen": file}).url
        work()
        return address

    return uploaded


@pytest.fixture
def annotate(as_owner, upload, work):
    def annotated(entry, file):
        address = upload(file)
        as_owner.post(f"{address}start/", {"entry": entry.pk})
        work()
        return address

    return annotated
