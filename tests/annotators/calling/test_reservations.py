"""Callers that want the same replies at once pay for each only once."""

import os
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

from django.db import connection

from annotators.calling import reservations
from annotators.calling.caller import Caller
from annotators.calling.reservations import Reservations, reserving_for_job
from annotators.models import Endpoint, Reservation
from tests.annotators.calling.calls import calls, mentions
from tests.app import App, wait_for
from tests.services.loopback import HANG, endpoint_for

SET_UP = """
from tests.services.loopback import KEY
from annotators.endpoints.managing import new_endpoint, save_endpoint
save_endpoint(new_endpoint("tagme"), {"address": address, "enabled": True}, "a test", KEY)
"""
PREPARE = """
import os
from datetime import timedelta
from annotators.calling import limits, reservations
from annotators.calling.caller import Caller
from tests.annotators.calling.calls import calls, mentions
limits.LEASE_LASTS = reservations.RESERVATION_LASTS = timedelta(seconds=3)
caller = Caller(Endpoint.objects.get(name="tagme"))
result = os.getpid()
"""
FETCH = "result = mentions(caller.answer(calls(10))), caller.usage.calls"


def fetch(caller, wanted):
    try:
        return mentions(caller.answer(wanted))
    finally:
        connection.close()


def test_overlapping_work_is_paid_for_once(transactional_db, server):
    server.latency = 0.02
    endpoint = endpoint_for(server)
    callers, wanted = [Caller(endpoint) for _ in range(3)], [calls(30), calls(20), calls(40)[::-1]]
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(fetch, callers, wanted))
    assert found == [[call.text.split()[2] for call in own] for own in wanted]
    assert len(server.requests) == sum(caller.usage.calls for caller in callers) == 40
    assert not Reservation.objects.exists()


def test_a_slow_call_keeps_its_reservation(transactional_db, server, monkeypatch):
    monkeypatch.setattr(reservations, "RESERVATION_LASTS", timedelta(seconds=2))
    server.latency = 3
    endpoint = endpoint_for(server)
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(fetch, [Caller(endpoint), Caller(endpoint)], [calls(1)] * 2))
    assert (found, len(server.requests)) == ([["Town0"]] * 2, 1)


def test_another_process_takes_over_from_one_that_is_killed(server, migrated, tmp_path):
    migrated(tmp_path)
    server.intercept = lambda asked: "Town7" in asked.text and HANG
    with closing(App(tmp_path)) as one, closing(App(tmp_path)) as two, ThreadPoolExecutor() as pool:
        one.python(SET_UP, address=server.address)
        payer, _ = one.python(PREPARE), two.python(PREPARE)
        try:
            pool.submit(one.python, FETCH)
            wait_for(lambda: two.python("result = StoredReply.objects.count()") == 9)
            wait_for(lambda: len(server.asked) == 10)
            waiting = pool.submit(two.python, FETCH)
        finally:
            os.kill(payer, signal.SIGKILL)
        server.intercept = lambda asked: None
        assert waiting.result() == [[f"Town{number}" for number in range(10)], 1]
    sent = Counter(asked.text for asked in server.asked)
    assert [text for text, times in sent.items() if times > 1] == ["we saw Town7 today"]


def test_only_the_job_that_was_killed_gets_its_reservations_at_once(db):
    endpoint = Endpoint.objects.create(name="mine", adapter="tagme")

    def taken_by(job):
        with reserving_for_job(job):
            return Reservations(endpoint).take(["a", "b"])

    assert [taken_by(job) for job in (1, 2, 1, 2)] == [{"a", "b"}, set(), {"a", "b"}, set()]
