"""RQ does the dispatching, in the real app with one worker for long jobs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.site import Browser
from tests.app import App, wait_for
from tests.walk.markup import Markup
from tests.workload import Run, Service

TEXT = "Albert Einstein kept a private diary in Berlin."
LISTED = "import django_rq; result = django_rq.get_queue('long').job_ids"


@pytest.fixture(scope="module")
def app(migrated, tmp_path_factory):
    with App(migrated(tmp_path_factory.mktemp("queues")), "--workers=1") as app:
        yield app


@pytest.fixture(scope="module")
def admin(app):
    with Browser(app) as admin:
        yield admin


@pytest.fixture(scope="module")
def service():
    with Service() as service:
        yield service


@pytest.fixture
def held(app, admin, service):
    """A run that holds the worker."""
    run = Run(app, service, hold_after=5)
    run.wait_until_held()
    yield run
    run.python("for user in User.objects.all(): queue.cancel_all(user)")
    service.holds.clear()
    wait_for(lambda: not app.processes("job"))


def rq_info(app):
    address = app.python("from django.conf import settings; result = settings.REDIS_URL")
    command = [sys.executable, "-m", "rq.cli", "info", "--raw", "--url", address]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def listed(app):
    return [int(rq_id.split("-")[1]) for rq_id in app.python(LISTED)]


def try_out(app, admin):
    pk = app.python("result = Endpoint.objects.get(name='wiki-linker').pk")
    page = f"/admin/annotators/{pk}/"
    fields, _ = Markup(admin.get(page).text, page).forms[page]
    return admin.submit(f"{page}test/", **fields | {"text": TEXT})


def test_rq_lists_each_job_with_another_users_first_and_drops_cancelled_ones(app, service, held):
    own = [Run(app, service).job_id for _ in range(3)]
    others = Run(app, service, user="sam")
    wait_for(lambda: listed(app) == [others.job_id, *own])
    assert "queue long 4, 1 executing" in rq_info(app)
    held.python("queue.cancel_all(job.owner)")
    held.release()
    others.result()
    assert listed(app) == []


def test_one_process_does_job_after_job(app, service, held):
    (worker,) = app.processes("job")
    following = Run(app, service, hold_after=5)
    held.release()
    following.wait_until_held()
    assert app.processes("job") == [worker]


def test_quick_work_does_not_wait_for_long_work(app, admin, held):
    token = held.job("token")
    app.python("""
        from tuning.queueing.queue import enqueue
        from django.db import transaction
        with transaction.atomic():
            quick = enqueue(job.owner, "import")
            Upload.objects.create(owner=job.owner, job=quick, name="empty")
        """)
    wait_for(lambda: app.python("quick.refresh_from_db(); result = not quick.active"))
    assert held.job("token") == token


def test_a_worker_answers_a_page_and_the_web_server_loads_no_model(app, admin, held):
    assert "It found" in try_out(app, admin).text
    settings = {f"value-{name}": 0 for name in ("epsilon", "long_text", "rho")}
    assert "<mark" in admin.submit("/try/wiki-linker/", text=TEXT, **settings).text
    (web,) = app.processes("web")
    assert not [file for file in web.open_files() if Path(file.path).parent.name == "cache"]


def test_a_workers_error_reaches_the_page(app):
    with pytest.raises(AssertionError, match="UserError: The worker has a different version"):
        app.python("""
            from annotators.calling.asking import ask_worker
            from annotators.calling.built_in import for_a_page
            ask_worker(for_a_page, 0, "en", "", [({}, "a text")])
            """)


def test_the_queue_pages_show_jobs_and_change_nothing(app, admin, service, held):
    queued = Run(app, service)
    seen, to_visit = {}, {"/admin/queues/"}
    while to_visit:
        path = to_visit.pop()
        page = admin.get(path)
        assert page.status_code == 200, path
        seen[path] = page.text
        to_visit |= set(re.findall(r'href="(/admin/queues/[^"]*)"', page.text)) - set(seen)
    assert f"tuning-{queued.job_id}-" in seen["/admin/queues/queues/0/"]
    assert f"tuning-{held.job_id}-" in seen["/admin/queues/queues/0/started/"]
    assert "only show the queues" in admin.submit("/admin/queues/queues/0/empty/").text
    assert listed(app) == [queued.job_id]


def test_the_queue_pages_are_for_admins_only(as_owner):
    for page in ("", "stats.json", "queues/0/", "workers/0/"):
        assert as_owner.get(f"/admin/queues/{page}").status_code == 403


def test_rq_forgets_a_killed_worker_and_knows_the_workers_after_redis_restarts(app):
    def known():
        return set(re.findall(r"^worker (\w+)", rq_info(app), re.MULTILINE))

    for part in ("worker", "redis"):
        wait_for(lambda: len(known()) == 2)
        before = known()
        app.processes(part)[0].kill()
        wait_for(lambda: app.processes("redis") and len(now := known()) == 2 and now != before)  # noqa: B023
