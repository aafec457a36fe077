"""What the page of a job that cannot go on says, and offers."""

import pytest

from annotators.endpoints.managing import delete_endpoint, save_endpoint
from tests.conftest import logged_in
from tests.services.loopback import endpoint_for, serve
from tests.texts import name_gold
from tuning.actions.runs import launch
from tuning.models.job import Job
from tuning.models.run import Run
from tuning.queueing import queue
from tuning.search.options import Options


@pytest.fixture
def server():
    with serve("tagme") as server:
        yield server


@pytest.fixture
def endpoint(db, server):
    return endpoint_for(server, daily_quota=5)


@pytest.fixture
def run(owner, endpoint):
    return launch(owner, name_gold(owner), "", [endpoint], Options(budget=100))


def test_a_paused_page_reloads_once_its_job_goes_on(run, as_owner):
    Job.objects.update(status="paused")
    box = f"/jobs/{Job.objects.get().pk}/?shown=paused"
    assert box in as_owner.get(run.get_absolute_url()).text
    assert as_owner.get(box).status_code == 204
    queue.resume(Job.objects.get())
    assert as_owner.get(box)["HX-Refresh"] == "true"


@pytest.mark.parametrize("status", ["waiting", "paused", "cancelled"])
def test_deleting_its_annotator_ends_a_run_for_good(run, endpoint, as_owner, status):
    Job.objects.update(status=status)
    delete_endpoint(endpoint, "a test")
    queue.resume(Job.objects.get())
    page = as_owner.get(run.get_absolute_url()).text
    assert "TagMe has been deleted" in page
    assert "continue automatically" not in page
    assert "Resume" not in page


def test_a_run_that_would_fail_the_same_way_again_offers_no_resume(run, as_owner, work):
    Run.objects.update(options=Options(variants=("unknown",)))
    work()
    page = as_owner.get(run.get_absolute_url()).text
    assert "Choose from" in page
    assert "Resume" not in page


def test_resume_is_not_offered_while_the_annotator_is_switched_off(run, endpoint, as_owner):
    queue.cancel(Job.objects.get())
    for enabled in (False, True):
        save_endpoint(endpoint, {"enabled": enabled}, "a test")
        assert ("Resume" in as_owner.get(run.get_absolute_url()).text) == enabled


def test_a_deactivated_users_run_makes_no_call(run, owner, server, work, django_user_model):
    admin = logged_in(django_user_model.objects.create_user("ada", is_staff=True))
    admin.post(f"/admin/users/{owner.pk}/", {"change": "deactivate"})
    work()
    assert (Job.objects.get().status, server.requests) == ("cancelled", [])


def test_a_user_cancels_all_her_jobs_and_nobody_elses(owner, stranger, as_owner):
    for status in ("queued", "running", "waiting", "paused", "finished"):
        for user in (owner, stranger):
            Job.objects.create(owner=user, kind="tuning", status=status)
    as_owner.post("/jobs/cancel/")
    assert list(Job.objects.filter(status="cancelled").values_list("owner")) == [(owner.pk,)] * 4


@pytest.mark.parametrize("status", ["queued", "waiting", "running"])
def test_only_a_running_job_says_how_much_time_is_left(run, as_owner, status):
    Job.objects.update(status=status)
    page = as_owner.get(run.get_absolute_url()).text
    assert ("Time left" in page) == (status == "running")
    assert page.count("It will continue") == (status == "waiting")
