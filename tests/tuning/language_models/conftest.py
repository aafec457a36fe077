"""A model that tells names from other capitalised words only when it is shown examples."""

import re

import pytest

from annotators.core.spending import USUAL_CAP
from tests.services.loopback import endpoint_for, serve
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.gold.document import Document, Label, Reading
from tuning.search.options import Options


def names_in(text):
    return [
        (*m.span(), "PER" if m[1] == "Ann" else "LOC", 1) for m in re.finditer(r"(Ann|Ur)\d+", text)
    ]


def find(text, fields):
    shown = len(fields["messages"]) > 2
    return names_in(text) + ([] if shown else [(0, 5, "PER", 1)])


def documents(count):
    texts = (f"Today Ann{n} went to Ur{n} about topic{n % 7}" for n in range(100, 100 + count))
    return [
        Document(
            text,
            tuple(Label(a, b, text[a:b], type=kind) for a, b, kind, _ in names_in(text)),
            article=f"article {number // 2}",
        )
        for number, text in enumerate(texts)
    ]


@pytest.fixture
def server(db):
    with serve("chat", find=find) as running:
        yield running


@pytest.fixture
def model(server):
    return endpoint_for(server)


@pytest.fixture
def gold(owner):
    return save_corpus(owner, Reading("pta", documents(40)), name="Trips")


@pytest.fixture
def run(owner, gold, model, work):
    launched = launch(
        owner, gold, "", [model], Options(variants=("direct",), budget=130), cap=USUAL_CAP
    )
    work()
    return launched
