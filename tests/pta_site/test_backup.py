import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from zipfile import ZipFile

import pytest
import requests
from django.db import connection

from pta_site.backup.tables import snapshot
from tests.app import App, empty_database
from tests.workload import KEY, Run, Service

# The apps have databases of their own; the mark has these tests run on PostgreSQL too.
pytestmark = pytest.mark.django_db
ROWS = """
result = {
    model._meta.label: sorted(map(repr, model._base_manager.values_list()))
    for model in every_table
}
"""


@contextmanager
def place(home, **variables):
    """An app that is not started."""
    with (
        empty_database() as database,
        closing(App(home, "--workers=1", **variables, **database)) as app,
    ):
        yield app


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A running app with a finished run and one under way, and the `backup` made of it then."""
    folder = tmp_path_factory.mktemp("backup")
    with Service() as service, place(folder / "home") as app:
        app.start()
        app.finished = Run(app, service, budget=60)
        app.expected = app.finished.result()
        app.running = Run(app, service, budget=60, hold_after=30)
        app.running.wait_until_held()
        (app.home / "indexes/dumps").mkdir(parents=True, exist_ok=True)
        (app.home / "indexes/dumps/dewiki.xml").write_text("not worth keeping")
        (app.home / "indexes/dewiki.index").write_bytes(bytes(range(256)))
        app.backup = folder / "backup.zip"
        assert app.pta("backup", app.backup).stdout == f"{app.backup}\n"
        yield app


@pytest.fixture
def new(tmp_path):
    with place(tmp_path / "home", PTA_BEAT_SECONDS="0.1") as app:
        yield app


def changed(backup, folder, change):
    """A copy of the backup, each of whose files has been through `change`."""
    with ZipFile(backup) as old, ZipFile(folder / "changed.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return new.filename


def test_a_restored_app_has_the_keys_and_indexes_and_finishes_its_runs(original, new):
    assert original.backup.stat().st_mode & 0o077 == 0
    assert new.pta("restore", original.backup).returncode == 0
    assert [path.name for path in (new.home / "indexes").iterdir()] == ["dewiki.index"]
    for name in ("indexes/dewiki.index", "secret.key"):
        assert (new.home / name).read_bytes() == (original.home / name).read_bytes()
    key = "from annotators.calling.keys import key_of; result = key_of(Endpoint.objects.last())"
    assert new.python(key) == KEY

    original.running.python("queue.cancel(job)")
    original.running.release()
    new.python("Lease.objects.all().delete()")
    new.start()
    assert requests.get(f"{new.address}/healthz").status_code == 200
    assert original.running.on(new).result() == original.expected
    # New rows get new ids.
    assert Run(new, original.running.service, budget=60).result() == original.expected


def test_every_row_comes_back_also_from_sqlite_into_the_tests_database(original, new, tmp_path):
    with closing(App(tmp_path / "sqlite")) as sqlite:
        assert sqlite.pta("restore", original.backup).returncode == 0
        backup = sqlite.pta("backup", tmp_path).stdout.strip()
        new.python("User.objects.create(username='replaced')")
        assert new.pta("restore", backup, "--replace").returncode == 0
        rows = new.python(ROWS)
        assert rows == sqlite.python(ROWS)
    # A new row gets an id that no restored row has.
    assert new.python("result = User.objects.create(username='sam').pk") > 1
    at_the_start = original.python(ROWS)
    for model in ("auth.User", "tuning.Corpus", "tuning.CorpusText", "tuning.Run"):
        assert rows[model] == at_the_start[model] != []


def test_data_is_replaced_only_when_asked_and_can_be_brought_back(original, new, tmp_path):
    users = "result = [user.username for user in User.objects.all()]"
    new.python("User.objects.create(username='sam')")
    assert "--replace" in new.pta("restore", original.backup).stderr
    cut_short = changed(
        original.backup, tmp_path, lambda name, data: data[:-9] if "tuning_run." in name else data
    )
    assert "is damaged" in new.pta("restore", cut_short, "--replace").stderr
    assert new.python(users) == ["sam"]
    assert not list(new.home.glob("replaced-*"))

    kept = new.pta("restore", original.backup, "--replace").stderr.split()[-1]
    assert new.python(users) == ["olga"]
    new.pta("restore", kept, "--replace")
    assert new.python(users) == ["sam"]


def test_a_backup_of_an_earlier_format_is_brought_up_to_date(original, new, tmp_path):
    """As if from before django-axes was added, whose tables nothing else depends on."""

    def earlier(name, data):
        if name != "pta-backup.json":
            return data
        manifest = json.loads(data)
        manifest["migrations"] = [step for step in manifest["migrations"] if step[0] != "axes"]
        return json.dumps(manifest)

    assert new.pta("restore", changed(original.backup, tmp_path, earlier)).returncode == 0
    assert new.python("result = [User.objects.count(), AccessAttempt.objects.count()]") == [1, 0]


def test_a_backup_overwrites_no_file(original):
    before = original.backup.read_bytes()
    assert "exists already" in original.pta("backup", original.backup).stderr
    assert original.backup.read_bytes() == before


def test_a_wrong_home_is_not_backed_up_as_if_it_were_the_data(new, tmp_path):
    assert "no data to back up" in new.pta("backup", tmp_path).stderr


def test_nothing_is_restored_under_a_running_app(original):
    assert "Stop it" in original.pta("restore", original.backup, "--replace").stderr


def test_other_files_and_newer_backups_are_refused(original, new, tmp_path):
    assert "not a backup of PTA" in new.pta("restore", __file__).stderr
    newer = json.dumps({"version": "99", "migrations": [["tuning", "9999_future"]]})
    backup = changed(original.backup, tmp_path, lambda n, data: newer if "backup" in n else data)
    assert "newer version of PTA" in new.pta("restore", backup).stderr


@pytest.mark.django_db(transaction=True)
def test_a_backup_sees_one_moment_and_holds_up_no_writer(django_user_model):
    users = django_user_model.objects

    def write():
        users.create(username="late")
        connection.close()

    with snapshot(), ThreadPoolExecutor() as other:
        assert users.count() == 0
        other.submit(write).result(timeout=10)
        assert users.count() == 0
    assert users.count() == 1
