import time
from datetime import timedelta

import pytest
from django.utils import timezone

from annotators.calling import sending
from annotators.calling.caller import Caller
from annotators.core.annotation import Call, Rejection, text_digest
from annotators.core.errors import Paused
from annotators.core.faults import Fault
from annotators.core.parameters import defaults, request_values
from annotators.endpoints import managing
from annotators.models import Endpoint, Lease, StoredReply
from tests.annotators.calling.calls import REQUEST, calls, mentions
from tests.services.loopback import DROP, HANG, PASSING, endpoint_for, serve


class Cancelled(Exception):
    pass


def cancel():
    raise Cancelled


def test_answers_keep_the_calls_order_over_a_few_connections(server):
    server.intercept = lambda asked: time.sleep(0.03 * ("0 today" in asked.text))
    replies = Caller(endpoint_for(server, concurrency=4)).answer(calls(40))
    assert mentions(replies) == [f"Town{number}" for number in range(40)]
    assert server.connections <= 4


def test_a_reply_is_paid_for_once(server, django_assert_num_queries):
    endpoint = endpoint_for(server)
    first, second = Caller(endpoint), Caller(endpoint)
    replies = first.answer(calls(5) + calls(5))
    respelled = [Call({"long_text": 0.0, "epsilon": 0.3}, call.text) for call in calls(5)]
    with django_assert_num_queries(2):
        assert second.answer(respelled) == replies[:5]
    assert (first.usage.calls, second.usage.calls, len(server.requests)) == (5, 0, 5)


def test_other_values_another_language_and_cleared_replies_each_need_a_call(server):
    endpoint, [call] = endpoint_for(server), calls(1)
    Caller(endpoint).answer([call, Call(REQUEST | {"epsilon": 0.1}, call.text)])
    assert managing.clear_replies(endpoint, "ada") == 2
    endpoint.refresh_from_db()
    Caller(endpoint).answer([call])
    assert len(server.requests) == 3
    german = managing.save_endpoint(endpoint, {"language": "de"}, "ada")
    assert german.annotator().version != endpoint.annotator().version


def test_replies_go_with_their_payer(server, owner):
    endpoint = endpoint_for(server)
    Caller(endpoint, owner).answer(calls(3))
    digests = {text_digest(call.text) for call in calls(3)}
    assert set(StoredReply.objects.values_list("text_digest", flat=True)) == digests
    owner.delete()
    assert not StoredReply.objects.exists()


def test_a_built_in_annotator_is_stored_too(db):
    caller = Caller(Endpoint.objects.get(name="rake"))
    parameters = caller.inner.parameters
    call = Call(request_values(parameters, defaults(parameters)), "Linear constraints are hard.")
    [reply] = caller.answer([call])
    assert reply
    assert caller.answer([call]) == [list(reply)]
    assert caller.usage.calls == 1


def test_passing_faults_change_no_answer(server):
    clean = Caller(endpoint_for(server)).answer(calls(60))
    server.failing, server.failures = 0.3, [*PASSING, HANG, (200, "<html>")]
    assert Caller(endpoint_for(server, timeout=0.2, concurrency=8)).answer(calls(60)) == clean
    assert server.failed > 10


@pytest.mark.parametrize("answer", [(400, "No"), (403, "No"), (500, "No"), (200, "{}"), DROP])
def test_a_text_that_always_fails_is_rejected_and_not_sent_again_for_a_week(server, answer):
    server.intercept = lambda asked: "Town1" in asked.text and answer
    caller = Caller(endpoint_for(server))
    answers = caller.answer(calls(3))
    assert [isinstance(one, Rejection) for one in answers] == [False, True, False]
    server.intercept = lambda asked: None
    assert caller.answer(calls(3)) == answers
    StoredReply.objects.exclude(expires=None).update(expires=timezone.now())
    assert mentions(caller.answer(calls(3))) == ["Town0", "Town1", "Town2"]


def test_a_longer_time_out_gives_rejected_texts_another_chance(server):
    server.intercept = lambda asked: "Town1" in asked.text and (504, "")
    endpoint = endpoint_for(server)
    Caller(endpoint).answer(calls(2))
    server.intercept = lambda asked: None
    caller = Caller(managing.save_endpoint(endpoint, {"timeout": 60}, "ada"))
    assert (mentions(caller.answer(calls(2))), caller.usage.calls) == (["Town0", "Town1"], 1)


def test_a_value_that_the_service_does_not_take_is_named(server):
    server.intercept = lambda asked: asked.fields["epsilon"] == "0.5" and (400, "No")
    with pytest.raises(Paused, match=r"but not with epsilon=0\.5\. Ask an admin to check which"):
        Caller(endpoint_for(server)).answer([Call({"epsilon": 0.5, "long_text": 3}, "Rome")])


@pytest.mark.parametrize("answer", [(400, "No"), (403, "No"), (500, "No"), (200, "{}")])
def test_no_value_is_blamed_while_every_value_fails(server, answer):
    server.intercept = lambda asked: answer
    with pytest.raises(Paused) as raised:
        Caller(endpoint_for(server)).answer([Call(REQUEST | {"epsilon": 0.5}, "Rome")])
    assert "epsilon" not in str(raised.value)


def test_a_call_that_outlasts_every_time_out_pauses_the_work(server, monkeypatch):
    monkeypatch.setattr(sending, "CONNECT_SECONDS", 0)
    monkeypatch.setattr(sending, "GRACE_SECONDS", 0)
    caller = Caller(endpoint_for(server, timeout=0.05))
    caller.inner.annotate = lambda text, request: server.stopped.wait()
    with pytest.raises(Paused, match="did not finish answering"):
        caller.answer(calls(1))


def test_blank_and_overlong_texts_cost_no_call(server):
    blank, long = Caller(endpoint_for(server)).answer(
        [Call(REQUEST, " "), Call(REQUEST, "é" * 20_000)]
    )
    assert (blank, server.requests) == ([], [])
    assert "at most 100,000" in long.reason


@pytest.mark.parametrize(
    ("answer", "cause", "goes_on"),
    [
        ((400, "Wrong scope"), "Wrong scope", False),
        ((401, ""), "refused the key", False),
        ((404, ""), "nothing at this address", False),
        ((500, ""), "internal error", True),
        ((503, ""), "unavailable", True),
        ((200, "<html>"), "not usable", True),
    ],
)
def test_a_fault_that_hits_every_text_pauses_and_rejects_none(server, answer, cause, goes_on):
    server.intercept = lambda asked: answer
    with pytest.raises(Paused, match=cause) as raised:
        Caller(endpoint_for(server, concurrency=2)).answer(calls(100))
    assert bool(raised.value.until) == goes_on
    assert not StoredReply.objects.exists()
    assert len(server.requests) <= 24


def test_a_dead_host_pauses_and_uses_no_quota(server):
    with serve() as gone:
        endpoint = endpoint_for(gone, daily_quota=50)
    with pytest.raises(Paused, match="cannot be reached"):
        Caller(endpoint).answer(calls(10))
    assert endpoint.calls_left_today() == 50


def test_what_was_paid_for_before_a_pause_is_kept(server):
    server.intercept = lambda asked: len(server.asked) > 6 and (401, "")
    caller = Caller(endpoint_for(server, concurrency=1))
    with pytest.raises(Paused):
        caller.answer(calls(10))
    assert caller.usage.calls == StoredReply.objects.count() == 6


def test_a_redirect_is_not_followed(server):
    with serve() as elsewhere:
        server.intercept = lambda asked: (307, "", {"Location": elsewhere.address})
        with pytest.raises(Paused, match=f"redirects to {elsewhere.address}"):
            Caller(endpoint_for(server)).answer(calls(1))
    assert not elsewhere.requests


def test_a_cancel_keeps_the_replies_on_their_way(server):
    server.latency = 0.3
    with pytest.raises(Cancelled):
        Caller(endpoint_for(server, concurrency=2), on_progress=cancel).answer(calls(50))
    assert StoredReply.objects.count() == len(server.requests) == 2
    assert not Lease.objects.exists()


def test_a_cancel_does_not_wait_for_a_call_that_hangs(server, monkeypatch):
    monkeypatch.setattr(sending, "GRACE_SECONDS", 0)
    server.intercept = lambda asked: HANG
    with pytest.raises(Cancelled):
        Caller(endpoint_for(server), on_progress=cancel).answer(calls(1))
    assert Lease.objects.get().connections == 1


def test_an_endpoint_that_is_off_or_not_the_users_gets_no_call(server, owner, stranger):
    endpoint = endpoint_for(server, everyone=False)
    endpoint.users.add(owner)
    assert endpoint in Endpoint.objects.usable_by(owner)
    with pytest.raises(Paused, match="no longer use it"):
        Caller(endpoint, stranger).answer(calls(1))
    caller = Caller(endpoint, owner)
    managing.save_endpoint(endpoint, {"enabled": False}, "ada")
    with pytest.raises(Paused, match="switched off"):
        caller.answer(calls(1))
    assert not server.requests


@pytest.mark.parametrize(("fields", "key"), [({}, "a-newer-key"), ({"timeout": 60}, None)])
def test_work_under_way_starts_afresh_when_the_key_or_time_out_changes(server, fields, key):
    endpoint = endpoint_for(server)
    caller = Caller(endpoint)
    managing.save_endpoint(endpoint, fields, "ada", key)
    with pytest.raises(Paused, match="just changed") as raised:
        caller.answer(calls(1))
    assert raised.value.until < timezone.now() + timedelta(seconds=1)


def test_a_text_that_a_built_in_annotator_fails_on_is_rejected(db):
    def annotate(text, request):
        if "Town1" in text:
            raise Fault("refused", "It failed on this text.")
        return []

    caller = Caller(Endpoint.objects.get(name="rake"))
    caller.inner.annotate = annotate
    assert caller.answer(calls(2)) == [[], Rejection("It failed on this text.")]


def test_a_slow_start_is_not_taken_for_the_usual_speed(db):
    caller = Caller(Endpoint.objects.get(name="rake"))
    caller.inner.annotate = lambda text, request: time.sleep(0.1 * ("First" in text)) or []
    caller.answer(calls(1, "First"))
    assert Endpoint.objects.get(name="rake").measured_seconds is None
    caller.answer(calls(60))
    assert Endpoint.objects.get(name="rake").measured_seconds < 0.1
