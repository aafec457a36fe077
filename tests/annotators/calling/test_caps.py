"""No cap is passed, whatever becomes of the calls."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection

from annotators.calling.caller import Caller
from annotators.core import faults
from annotators.core.annotation import Call, Rejection
from annotators.core.errors import Paused
from annotators.core.spending import Cap, CapReached, Purse, paying_from
from annotators.endpoints.managing import save_endpoint
from annotators.models.endpoint import today
from tests.services.dialects.chat import completion
from tests.services.loopback import DROP, endpoint_for, serve
from tuning.models.job import Job, SpendingCap
from tuning.queueing.spending import JobPurse

CALLS = [Call({"model": "small"}, f"Ada met Bert{number}") for number in range(100, 140)]
EMPTY = '{"annotations": []}'


@pytest.fixture
def server(db):
    with serve("chat") as running:
        yield running


@pytest.mark.parametrize(
    ("answer", "billed"),
    [
        ((200, completion(EMPTY, usage=(900, 500))), 1_400),
        ((200, completion("", "length", usage=(900, 500))), 1_400),
        ((200, completion(EMPTY, usage=None)), None),
        ((500, "Internal error"), None),
        (DROP, None),
    ],
    ids=["answered", "cut off", "no usage", "retried", "dropped"],
)
def test_calls_at_once_stop_before_the_cap(server, monkeypatch, answer, billed):
    monkeypatch.setattr(faults, "FIRST_BACK_OFF", 0)
    server.intercept, server.latency = lambda asked: answer, 0.01
    endpoint = endpoint_for(server, concurrency=8)
    most = server.annotator().most_for(CALLS[0]).tokens
    with paying_from(Purse(Cap(tokens=10_000))) as purse, pytest.raises(CapReached):
        Caller(endpoint).answer(CALLS)
    assert 10_000 - most < purse.spent.tokens == len(server.requests) * (billed or most) <= 10_000
    assert endpoint.spent_on(today()).tokens == purse.spent.tokens


def test_a_higher_cap_goes_on_without_paying_twice(server):
    server.intercept = lambda asked: (200, completion(EMPTY, usage=(100, 20)))
    caller = Caller(endpoint_for(server))
    with paying_from(Purse(Cap(cost=0.004))) as first, pytest.raises(CapReached):
        caller.answer(CALLS)
    with paying_from(Purse(Cap(cost=1))) as second:
        assert caller.answer(CALLS) == [[]] * 40
    assert len(server.requests) == 40
    assert 0 < first.spent.cost < 0.004
    assert (first.spent + second.spent).cost == pytest.approx(40 * 140e-6)


def test_a_failed_answer_is_paid_for_once_and_a_refused_call_not_at_all(server):
    caller = Caller(endpoint_for(server))
    server.intercept = lambda asked: (200, completion("No JSON"))
    for _ in range(2):
        assert isinstance(caller.answer(CALLS[:1])[0], Rejection)
    server.intercept = lambda asked: (401, "No")
    with pytest.raises(Paused):
        caller.answer(CALLS[1:2])
    assert (len(server.requests), caller.endpoint.spent_on(today()).tokens) == (2, 120)


def test_money_alone_cannot_cap_a_model_without_prices(server):
    caller = Caller(endpoint_for(server, recipe={"models": [{"name": "small"}]}))
    with paying_from(Purse(Cap(cost=5))), pytest.raises(CapReached, match="no prices"):
        caller.answer(CALLS)
    assert not server.requests


def test_the_daily_cap_waits_for_tomorrow_and_new_prices_keep_the_replies(server):
    endpoint = endpoint_for(server, daily_tokens=4_000)
    with pytest.raises(Paused, match="4,000 tokens a day") as raised:
        Caller(endpoint).answer(CALLS)
    assert raised.value.until
    assert 0 < endpoint.spent_on(today()).tokens <= 4_000
    dearer = {"recipe": {"models": [{"name": "small", "prices": [3, 4]}]}, "daily_tokens": None}
    Caller(save_endpoint(endpoint, dearer, "a test")).answer(CALLS)
    assert len(server.requests) == 40


def test_workers_that_share_a_cap_do_not_pass_it_together(transactional_db, server, owner):
    server.intercept = lambda asked: (200, completion(EMPTY, usage=(900, 500)))
    endpoint = endpoint_for(server, concurrency=8)
    cap = SpendingCap.objects.create(owner=owner, most_tokens=20_000)
    jobs = [Job.objects.create(owner=owner, kind="tuning", cap=cap) for _ in range(2)]

    def work(job, calls):
        with paying_from(JobPurse(job)), pytest.raises(CapReached):
            Caller(endpoint, owner).answer(calls)
        connection.close()

    with ThreadPoolExecutor() as workers:
        list(workers.map(work, jobs, [CALLS[:20], CALLS[20:]]))
    cap.refresh_from_db()
    assert 14_000 <= cap.tokens == 1_400 * len(server.requests) <= 20_000


@pytest.mark.parametrize("daily", [False, True])
def test_near_a_cap_a_worker_waits_for_the_bill_of_another(transactional_db, server, owner, daily):
    arrived, waited = Event(), Event()

    def answer(asked):
        arrived.set()
        waited.wait(10)
        return 200, completion(EMPTY, usage=(100, 20))

    server.intercept = answer
    room = server.annotator().most_for(CALLS[0]).tokens + 200
    endpoint = endpoint_for(server, concurrency=2, daily_tokens=room if daily else None)
    cap = SpendingCap.objects.create(owner=owner, most_tokens=None if daily else room)
    jobs = [Job.objects.create(owner=owner, kind="tuning", cap=cap) for _ in range(2)]

    def work(job, call, on_progress):
        caller = Caller(endpoint, owner)
        caller.on_progress = on_progress
        try:
            with paying_from(JobPurse(job)):
                return caller.answer([call])
        finally:
            connection.close()

    with ThreadPoolExecutor() as workers:
        first = workers.submit(work, jobs[0], CALLS[0], lambda: None)
        arrived.wait(10)
        second = workers.submit(work, jobs[1], CALLS[1], waited.set)
    cap.refresh_from_db()
    assert (first.result(), second.result(), cap.tokens, cap.reached) == ([[]], [[]], 240, False)


def test_a_server_that_overruns_its_limit_is_not_blamed_on_the_key(server):
    server.intercept = lambda asked: (200, completion(EMPTY, usage=(100, 90_000)))
    with pytest.raises(Paused, match=r"more tokens than PTA allowed.*obeys the limit") as raised:
        Caller(endpoint_for(server)).answer(CALLS[:1])
    assert not raised.value.until
