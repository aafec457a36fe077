import gc
import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest
from django.test import Client
from hypothesis import settings as hypothesis_settings

from annotators.core.home import SQLITE_FILE
from tests.app import ROOT, App

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("quick")


def pytest_collection_finish():
    # Otherwise every full garbage collection goes through all the imported modules again.
    gc.freeze()


def need(found, what):
    """Skips where something is absent, but never in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    need(folder.is_dir(), "the reference data in ../shared")
    return folder


@pytest.fixture(scope="session")
def browser_type_launch_args():
    # The headless shell has no window of its own to draw, and takes a quarter less time.
    found = map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))
    return {"executable_path": need(next(filter(None, found), None), "Chromium")}


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """On a busy machine, a small upload would otherwise be left to a worker."""
    monkeypatch.setattr("tuning.actions.uploads.QUICK_SECONDS", 60)


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("olga", password="a long password")


@pytest.fixture
def stranger(django_user_model):
    return django_user_model.objects.create_user("sam", password="a long password")


@pytest.fixture
def as_owner(owner):
    return logged_in(owner)


@pytest.fixture
def as_stranger(stranger):
    return logged_in(stranger)


def logged_in(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def work(db):
    """Does all queued jobs in this process, as a worker would."""
    from tuning.jobs import worker

    def work_until_idle():
        while worker.work():
            pass

    return work_until_idle


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """Gives a new home a copy of a new database, because migrating one takes seconds."""
    with closing(App(tmp_path_factory.mktemp("migrated"))) as app:
        app.python("")

    def prepare(home):
        home.mkdir(exist_ok=True)
        for file in app.home.glob(f"{SQLITE_FILE}*"):
            shutil.copy(file, home)
        return home

    return prepare


@pytest.fixture(scope="session")
def pta(tmp_path_factory):
    """Runs the real command, in a home that a test session's commands share."""
    environment = {**os.environ, "PTA_HOME": str(tmp_path_factory.mktemp("home"))}
    for name in ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL"):
        environment.pop(name, None)

    def run(*arguments, **variables):
        command = [sys.executable, "-m", "pta_site", *map(str, arguments)]
        return subprocess.run(
            command, env=environment | variables, cwd=ROOT, capture_output=True, text=True
        )

    return run
