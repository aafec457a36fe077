"""Today's code opens a data folder of every format that there has been."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.app import App
from tests.pta_site.formats.make import CREDENTIAL_KEY, PASSWORD
from tests.workload import KEY, Service

FORMATS = sorted(Path(__file__).parent.glob("*.sql"))
# How many pages each format's things have.
PAGES = {"1": 11, "2": 17}
USE_IT = """
from django.test import Client
from annotators.calling.keys import key_of, seal
from tests.texts import TOWNS
from tuning.actions.applying import annotate_now
from tuning.jobs import worker
from tuning.queueing import queue

for model in every_table:
    list(model._base_manager.all())
assert {key_of(each) for each in Endpoint.objects.filter(adapter="tagme")} == {key}
owner = User.objects.get()
assert owner.check_password(password)

client = Client(SERVER_NAME="localhost")
client.force_login(owner)
kinds = (Corpus, Run, Recommendation, Comparison, Judging, Vocabulary, Collection)
shown = [each for kind in kinds for each in kind.objects.all()]
pages = ["/", *(each.get_absolute_url() for each in shown)]
result = {page: client.get(page).status_code for page in pages}

for entry in Recommendation.objects.filter(endpoint__adapter="learner"):
    [(labels, problem)] = annotate_now(entry, [f"A card went to {TOWNS[2]}."])
    assert [label.entity for label in labels] == ["town:2"], (labels, problem)
for collection in Collection.objects.all():
    assert [len(one.labels) for one in collection.texts.annotated()] == [1] * len(TOWNS)

Endpoint.objects.filter(adapter="tagme").update(address=address, sealed_key=seal(key, address))
halfway = Job.objects.get(status="cancelled")
queue.resume(halfway)
worker.work()
halfway.refresh_from_db()
assert halfway.finished, halfway.message
"""


def data_folder(home, dump):
    with closing(sqlite3.connect(home / "pta.sqlite3")) as database:
        database.executescript(dump.read_text(encoding="utf-8"))
    return App(home, PTA_CREDENTIAL_KEYS=CREDENTIAL_KEY)


@pytest.mark.parametrize("dump", FORMATS, ids=lambda path: path.stem)
def test_its_data_is_read_shown_and_resumed(tmp_path, dump):
    with Service() as service, closing(data_folder(tmp_path, dump)) as app:
        address = f"http://127.0.0.1:{service.server_port}/"
        pages = app.python(USE_IT, key=KEY, password=PASSWORD, address=address)
    assert len(pages) == PAGES[dump.stem]
    assert set(pages.values()) == {200}, pages


def test_data_from_a_newer_version_is_refused_and_left_alone(tmp_path):
    app = data_folder(tmp_path, FORMATS[-1])
    with closing(sqlite3.connect(tmp_path / "pta.sqlite3")) as database:
        with database:
            database.execute("INSERT INTO django_migrations VALUES (999, 'tuning', '9999_x', '')")
        before = list(database.iterdump())
        assert "newer version of PTA" in app.pta("start", "--port=0").stderr
        assert list(database.iterdump()) == before
