"""Whole runs against services that misbehave."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotators.calling import sending
from annotators.core import faults
from annotators.core.errors import UserError
from annotators.endpoints import managing
from annotators.models import Endpoint, Usage
from tests.annotators.gold import gold_lines
from tests.services.loopback import HANG, KEY, PASSING, endpoint_for, serve
from tests.texts import letters
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.actions.uploads import import_files
from tuning.gold.document import Reading
from tuning.models.job import Job
from tuning.queueing.claim import Claim
from tuning.queueing.queue import resume
from tuning.search.options import Options


@pytest.fixture
def server(db, monkeypatch):
    monkeypatch.setattr(faults, "FIRST_BACK_OFF", 0.001)
    with serve() as running:
        yield running


@pytest.fixture
def tune(owner, work):
    file = SimpleUploadedFile("gold.jsonl", gold_lines().encode())
    gold = import_files(owner, [file], name="Names", domain="Names").corpus

    def run(*endpoints):
        launched = launch(
            owner, gold, "Names", endpoints, Options(budget=100, variants=("direct",))
        )
        work()
        return launched.tunings.all()

    return run


def test_a_service_that_fails_30_percent_of_its_calls_gives_the_same_result(server, tune):
    [clean] = tune(endpoint_for(server))
    server.failing, server.failures = 0.3, [*PASSING, HANG]
    [troubled] = tune(endpoint_for(server, timeout=0.2, concurrency=8))
    assert server.failed > 0.3 * troubled.calls_paid
    assert clean.result.default.held_out.matched > 0
    assert (troubled.result, troubled.calls_paid) == (clean.result, clean.calls_paid)


def test_a_wrong_key_stops_one_annotator_until_it_is_mended(transactional_db, server, tune, work):
    wrong = endpoint_for(server, key="some-wrong-key")
    tunings = tune(wrong, endpoint_for(server))
    stopped, other = tunings
    assert (stopped.job.status, other.job.status) == (Job.Status.PAUSED, Job.Status.FINISHED)
    assert "cannot be called in the scope" in stopped.job.message
    managing.save_endpoint(wrong, {}, "ada", KEY)
    work()
    # It makes up for the round in which services may be stopped early.
    mended = tunings.all()[0].result
    assert mended.screened.texts == 20
    assert mended == other.result


def test_a_service_that_is_tuned_and_combined_has_one_budget(server, owner, work):
    service = endpoint_for(server, concurrency=4)
    gold = save_corpus(owner, Reading("PTA", letters(150)), name="Letters")
    chosen = [service, Endpoint.objects.get(name="learner")]
    options = Options(budget=100, variants=("direct",))
    run = launch(owner, gold, "", chosen, options, combined=[service])
    work()
    assert run.tunings.last().result.learning.texts == 50
    assert 50 < len(server.requests) <= 100


def test_a_run_that_is_held_up_says_why(server, tune, monkeypatch):
    def cancel_once_told(claim, phase, fraction):
        if phase.startswith("Trying TagMe again, because") and "too many requests" in phase:
            raise UserError("It was told.")

    monkeypatch.setattr(sending, "QUIET_SECONDS", 0)
    monkeypatch.setattr(Claim, "report", cancel_once_told)
    server.intercept = lambda asked: (429, "", {"Retry-After": "1"})
    [tuning] = tune(endpoint_for(server))
    assert tuning.job.message == "It was told."


def test_a_spent_quota_waits_for_the_next_day_and_pays_for_nothing_twice(server, tune, work):
    tunings = tune(endpoint_for(server, daily_quota=70), endpoint_for(server))
    waiting, other = tunings
    assert waiting.job.status == Job.Status.WAITING
    assert waiting.job.not_before > timezone.now()
    Usage.objects.update(day=timezone.now().date() - timedelta(days=1))
    resume(waiting.job)
    work()
    assert tunings.all()[0].result == other.result
    assert len(server.requests) == 2 * other.calls_paid


def test_texts_that_are_always_rejected_are_left_out_and_counted(server, tune):
    server.intercept = lambda asked: "7 and" in asked.text and (400, "No")
    [tuning] = tune(endpoint_for(server))
    rejected = {asked.text for asked in server.asked if "7 and" in asked.text}
    assert len(tuning.result.left_out) == len(rejected) > 0


def test_a_renamed_filter_keeps_its_recommended_value_and_its_replies(tune, as_owner):
    with serve("json") as server:
        endpoint, (depth, least) = endpoint_for(server), server.recipe["parameters"]

        def page_with(*parameters):
            recipe = server.recipe | {"parameters": parameters}
            managing.save_endpoint(endpoint, {"recipe": recipe}, "ada")
            return as_owner.get(first.recommendation.get_absolute_url())

        [first] = tune(endpoint)
        assert first.recommendation.settings["least"] == 0.5
        page = page_with(depth, least | {"name": "cut", "label": "Cut-off"})
        assert all(">= 0.5" in code for code in page.context["snippets"].values())
        assert "removed or changed" not in page.text
        [second] = tune(endpoint)
        assert (second.job.finished, second.calls_paid) == (True, 0)
        assert "removed or changed “Least score”" in page_with(depth).text
