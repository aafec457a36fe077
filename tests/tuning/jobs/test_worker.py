from datetime import timedelta
from uuid import uuid4

import pytest
import redis
from django.db import OperationalError
from django.utils import timezone

from annotators.core.errors import Paused, UserError
from tuning.jobs import worker
from tuning.models.job import Checkpoint, Job
from tuning.queueing import queue
from tuning.queueing.claim import ClaimLost


@pytest.fixture
def job(owner):
    return queue.enqueue(owner, "tuning")


@pytest.fixture
def raising(monkeypatch, job):
    """Does the job with a handler that raises, and returns the job as it is then."""

    def work(error):
        def handle(claim):
            raise error

        monkeypatch.setattr(worker, "import_string", lambda _: handle)
        worker.work()
        return now(job)

    return work


def now(job):
    return Job.objects.get(pk=job.pk)


def claim_next():
    return worker.claim_next(uuid4())


def crash(fraction=0.5, state=None):
    claim = claim_next()
    claim.checkpoint()
    claim.report(str(fraction), fraction)
    if state:
        claim.save(state)
    queue.recover(claim.job.token)


def test_every_kind_of_job_has_its_handler():
    assert all(callable(worker.import_string(path)) for path in worker.HANDLERS.values())


def test_a_job_is_claimed_once(job):
    assert claim_next().job == job
    assert claim_next() is None


def test_an_old_worker_can_write_nothing(job):
    old = claim_next()
    old.save(b"first")
    queue.recover(old.job.token)
    new = claim_next()
    for write in (
        lambda: old.save(b"late"),
        lambda: old.report("late", 0.9),
        lambda: old.writing().__enter__(),
        lambda: old.finishing().__enter__(),
    ):
        with pytest.raises(ClaimLost):
            write()
    assert new.checkpoint() == b"first"
    assert (now(job).status, now(job).phase) == ("running", "")


def test_a_finished_job_is_final(job):
    claim = claim_next()
    claim.save(b"state")
    with claim.finishing():
        pass
    queue.cancel(job)
    queue.resume(job)
    queue.recover(claim.job.token)
    assert now(job).finished
    assert not Checkpoint.objects.exists()


def test_a_cancelled_job_resumes_from_its_checkpoint(job):
    claim = claim_next()
    claim.save(b"state")
    queue.cancel(job)
    with pytest.raises(ClaimLost):
        claim.save(b"later")
    assert claim_next() is None
    queue.resume(job)
    assert claim_next().checkpoint() == b"state"


def test_a_job_stops_when_its_owner_is_deleted(job, owner):
    claim = claim_next()
    owner.delete()
    with pytest.raises(ClaimLost):
        claim.save(b"state")


def test_a_spent_quota_frees_the_worker_until_it_returns(raising):
    job = raising(Paused("The quota is spent.", timezone.now() + timedelta(hours=1)))
    assert (job.status, job.token, job.message) == ("waiting", None, "The quota is spent.")
    assert not worker.work()
    Job.objects.update(not_before=timezone.now() - timedelta(seconds=1))
    queue.end_waits()
    assert claim_next().job.message == ""


@pytest.mark.parametrize(("error", "status"), [(Paused, "paused"), (UserError, "failed")])
def test_the_user_is_told_the_cause(raising, error, status):
    job = raising(error("The key is wrong."))
    assert (job.status, job.message) == (status, "The key is wrong.")


def test_a_fault_of_its_own_goes_to_the_log_and_not_to_the_user(raising, caplog):
    job = raising(KeyError("internals"))
    assert (job.status, job.message) == ("failed", worker.OWN_FAULT)
    assert "internals" in caplog.text


@pytest.mark.parametrize("error", [OperationalError, redis.ConnectionError])
def test_a_database_or_redis_that_was_away_does_not_fail_the_job(raising, job, error):
    with pytest.raises(error):
        raising(error("It is away."))
    queue.recover(now(job).token)
    assert now(job).status == "queued"


def test_a_job_that_always_dies_at_one_point_rests_fails_and_can_be_tried_again(job):
    statuses = []
    for _ in range(queue.MOST_CRASHES):
        crash(state=b"the same")
        queue.end_waits()
        statuses.append(now(job).status)
        Job.objects.update(not_before=job.created)
        queue.end_waits()
    assert statuses == ["queued"] * 3 + ["waiting"] * 4 + ["failed"]
    assert "too little memory" in now(job).message
    queue.resume(job)
    crash(state=b"the same")
    assert now(job).status == "queued"


@pytest.mark.parametrize("by", ["checkpoint", "fraction"])
def test_a_job_that_dies_often_but_gets_further_goes_on(job, by):
    for step in range(1, 2 * queue.MOST_CRASHES):
        crash(state=bytes(step)) if by == "checkpoint" else crash(fraction=step / 100)
    assert now(job).status == "queued"


def test_the_progress_box_and_its_buttons_are_the_owners_alone(job, as_owner, as_stranger):
    page = f"/jobs/{job.pk}/"
    assert as_stranger.get(page).status_code == 404
    assert as_stranger.post(f"{page}cancel/").status_code == 404
    assert "Waiting for other work" in as_owner.get(page).text
    as_owner.post(f"{page}cancel/")
    assert as_owner.get(page)["HX-Refresh"] == "true"
    assert as_stranger.post(f"{page}resume/").status_code == 404
    as_owner.post(f"{page}resume/")
    assert now(job).status == "queued"
