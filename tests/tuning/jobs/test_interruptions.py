"""Whatever happens to its processes, a run ends with the result of an uninterrupted one."""

import signal

import pytest

from tests.app import App, alive, empty_database, wait_for
from tests.workload import Run, Service
from tuning.queueing import timing

# The app has a database of its own; the mark has these tests run on PostgreSQL too.
pytestmark = pytest.mark.django_db
HALFWAY = 45
# What a kill can cost: the replies of the last moment, which were not stored yet.
REPAID = HALFWAY
DELIVER_AGAIN = """
import django_rq
from tuning.queueing.dispatch import deliver
lane = django_rq.get_queue("quick")
deliver(lane, job)
result = any(f"-{job.pk}-" in done for done in lane.finished_job_registry.get_job_ids())
"""
NOBODY_IS_WRITING = """
import sqlite3
from django.db import connection
if connection.vendor == "sqlite":
    try:
        sqlite3.connect(connection.settings_dict["NAME"], 0.1).executescript("BEGIN IMMEDIATE; END")
        result = True
    except sqlite3.OperationalError:
        result = False
else:
    busy = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND state != 'idle'"
    result = connection.cursor().execute(busy).rowcount == 1
"""


@pytest.fixture(scope="module")
def service():
    with Service() as service:
        yield service


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    home = tmp_path_factory.mktemp("interruptions")
    with (
        empty_database() as database,
        App(home, "--workers=2", PTA_BEAT_SECONDS="0.1", **database) as app,
    ):
        yield app


@pytest.fixture(scope="module")
def uninterrupted(app, service):
    run = Run(app, service)
    run.expected = run.result()
    assert run.expected["gain"]["recommended"] > run.expected["gain"]["default"]
    return run


@pytest.fixture
def held(app, service, uninterrupted):
    """Launches runs that hang in a call halfway."""
    runs = []

    def launch(**options):
        runs.append(Run(app, service, hold_after=HALFWAY, **options))
        return runs[-1]

    wait_for(lambda: not app.processes("job"))
    yield launch
    service.holds.clear()
    for run in runs:
        run.python("job and queue.cancel(job)")


@pytest.fixture
def run(held, app):
    """A run that hangs in a call, with its `process` and first `token`."""
    run = held()
    run.wait_until_held()
    assert run.python("result = Checkpoint.objects.filter(job=job).exists()")
    run.token = run.job("token")
    run.process = wait_for(lambda: len(found := app.processes("job")) == 1 and found[0])
    return run


@pytest.fixture
def ends_well(uninterrupted):
    def check(run):
        # A killed job would keep its share of the connections for ten more seconds.
        run.python("job.tuning.endpoint.leases.all().delete()")
        run.release()
        assert run.result() == uninterrupted.expected
        assert run.calls < uninterrupted.calls + REPAID
        assert run.python("result = Recommendation.objects.filter(tuning__job=job).count()") == 1

    return check


def taken_over(run):
    wait_for(lambda: run.job("token") not in (run.token, None), 30, "another worker")


def freeze(process):
    process.suspend()
    wait_for(lambda: process.status() == "stopped")


def freeze_between_transactions(run, keeper, worker):
    """A frozen writer would hold up all of SQLite, and on PostgreSQL its rows for 20 seconds."""
    # The keeper stops first and goes on last, because it kills a worker that it sees frozen.
    freeze(keeper)
    freeze(worker)
    if run.app.python(NOBODY_IS_WRITING):
        return True
    worker.resume()
    keeper.resume()
    return False


def test_a_silent_worker_is_noticed_within_30_seconds_at_default_settings():
    assert timing.SILENCE + 3 * timing.SWEEP < 30


def leave_temporary_files(app):
    paths = [folder / "texts" for folder in (app.home / "tmp").iterdir()]
    for path in paths:
        path.touch()
    return paths


@pytest.mark.parametrize("killed", ["worker", "keeper", "both"])
def test_a_killed_run_goes_on(app, run, killed, ends_well):
    temporary = leave_temporary_files(app)
    worker, keeper = run.process, run.process.parent()
    victims = {"worker": [worker], "keeper": [keeper], "both": [keeper, worker]}[killed]
    for number in (signal.SIGSTOP, signal.SIGKILL) if killed == "both" else [signal.SIGKILL]:
        for process in victims:
            process.send_signal(number)
    taken_over(run)
    wait_for(lambda: not alive(worker))
    wait_for(lambda: not all(path.exists() for path in temporary))
    ends_well(run)


def test_a_frozen_job_is_replaced(run, ends_well):
    run.process.suspend()
    taken_over(run)
    ends_well(run)


def test_running_and_queued_runs_outlive_an_empty_redis(app, run, held, ends_well):
    second, queued = held(), held()
    second.wait_until_held()
    assert queued.job("status") == "queued"
    app.processes("redis")[0].kill()
    for each in (run, second, queued):
        ends_well(each)


def test_a_job_delivered_twice_runs_once(run, uninterrupted, ends_well):
    # It takes more than one try if the sweeper removes a delivery, or its worker is replaced.
    wait_for(lambda: run.python(DELIVER_AGAIN), what="a worker to be done with a second delivery")
    assert run.job("token") == run.token
    ends_well(run)
    assert run.calls == uninterrupted.calls


def test_a_worker_that_was_given_up_changes_nothing_when_it_wakes(run, uninterrupted, ends_well):
    worker, keeper = run.process, run.process.parent()
    wait_for(lambda: freeze_between_transactions(run, keeper, worker))
    taken_over(run)
    ends_well(run)
    finished = run.job("heartbeat")
    worker.resume()
    wait_for(lambda: worker not in run.app.processes("job"))
    keeper.resume()
    assert run.job("heartbeat") == finished
    assert run.result() == uninterrupted.expected


def test_a_run_cancelled_during_a_call_frees_its_worker_and_resumes(run, ends_well):
    run.python("queue.cancel(job)")
    wait_for(lambda: not run.app.processes("job"), 30)
    assert run.job("status") == "cancelled"
    run.python("queue.resume(job)")
    ends_well(run)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_run_goes_on_when_the_app_starts_again(app, run, number, ends_well):
    processes, temporary = app.processes(), leave_temporary_files(app)
    app.stop(number)
    wait_for(lambda: not any(map(alive, processes)), 10 if number == signal.SIGKILL else 0)
    assert run.job("status") == "queued"
    app.start()
    assert not any(path.exists() for path in temporary)
    ends_well(run)


def test_a_run_that_waits_for_its_quota_holds_no_worker_and_goes_on(app, run, ends_well):
    run.python("Endpoint.objects.filter(pk=job.tuning.endpoint_id).update(daily_quota=1)")
    run.process.kill()
    wait_for(lambda: run.job("status") == "waiting")
    wait_for(lambda: not app.processes("job"))
    run.python("Endpoint.objects.filter(pk=job.tuning.endpoint_id).update(daily_quota=None)")
    run.python("Job.objects.filter(pk=job.pk).update(not_before=job.created)")
    ends_well(run)


def test_one_users_endless_runs_do_not_starve_anothers(
    app, service, held, uninterrupted, ends_well
):
    endless = [held(), held()]
    for each in endless:
        each.wait_until_held()
    assert Run(app, service, user="sam").result() == uninterrupted.expected
    for each in endless:
        ends_well(each)


@pytest.mark.parametrize(
    "deletion",
    [
        "job.tuning.run.delete()",
        "from pta_site.accounts.own_data import delete_account as d; d(job.owner)",
    ],
    ids=["run", "owner"],
)
def test_deleting_a_run_or_its_owner_stops_the_work(app, run, deletion):
    logged = len(app.log)
    run.python(deletion)
    wait_for(lambda: not app.processes("job") and run.job("status") is None, 30)
    assert "Traceback" not in app.log[logged:]
