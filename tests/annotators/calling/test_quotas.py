"""However a service reports a spent quota, the work waits for it and nothing is stored."""

import pytest

from annotators.calling.caller import Caller
from annotators.core import faults
from annotators.core.annotation import Call, Rejection
from annotators.core.errors import Paused
from annotators.core.faults import Fault
from annotators.endpoints.managing import save_endpoint
from annotators.models import StoredReply
from tests.services.loopback import endpoint_for, serve

NOTHING = {"result": {"found": []}}
CALL = Call({"depth": 2}, "Ada went to Rome.")


@pytest.fixture
def server(db, monkeypatch):
    monkeypatch.setattr(faults, "FIRST_BACK_OFF", 0.001)
    with serve("json") as running:
        yield running


@pytest.mark.parametrize(
    ("answer", "sign"),
    [
        ((402, ""), None),
        ((403, {"error": "Daily Limit Exceeded"}), None),
        ((403, {"errors": [{"reason": "quotaExceeded"}]}), None),
        ((403, "<html><title>Out of call volume quota</title></html>"), None),
        ((429, {"error": {"code": "insufficient_quota"}}), None),
        ((429, "You have exceeded the limit of 1000 requests per day"), None),
        ((200, {"error": "You have run out of credits."}), None),
        ((200, "Monthly request limit reached"), None),
        ((200, NOTHING | {"status": "OVER_DAILY_LIMIT"}), None),
        ((200, NOTHING | {"quota_exceeded": True}), None),
        ((429, {"message": "Limit Exceeded"}), None),
        ((403, "This API key has reached its request limit"), None),
        ((200, NOTHING | {"note": "API limit reached"}), None),
        ((200, NOTHING | {"note": "You have used all your free requests for today"}), None),
        ((403, "You have reached the monthly limit of 500,000 characters"), None),
        ((509, ""), "509"),
        ((400, {"fehler": "Kontingent erschöpft"}), "kontingent erschöpft"),
        ((200, NOTHING | {"code": 17}), '"code": 17'),
    ],
)
def test_a_spent_quota_is_waited_for(server, answer, sign):
    server.intercept = lambda asked: answer
    endpoint = endpoint_for(server, recipe=server.recipe | {"quota_reply": sign})
    with pytest.raises(Paused, match=r"is used up.*Most quotas are reset") as raised:
        Caller(endpoint).answer([CALL])
    assert raised.value.until
    assert (len(server.requests), StoredReply.objects.count()) == (1, 0)


@pytest.mark.parametrize("status", [403, 429])
def test_a_bare_refusal_of_every_text_may_be_a_quota_and_is_tried_again(server, status):
    server.intercept = lambda asked: (status, "")
    with pytest.raises(Paused, match="quota may be used up") as raised:
        Caller(endpoint_for(server)).answer([CALL])
    assert raised.value.until


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ((429, "Quota exceeded for requests per minute"), "busy"),
        ((200, NOTHING | {"error": "Rate limit exceeded"}), "busy"),
        ((403, "API rate limit exceeded"), "busy"),
        ((403, "Request size limit exceeded"), "refused"),
        ((200, NOTHING | {"error": "Kontingent erschöpft"}), "failed"),
        ((200, NOTHING | {"errors": [{"code": 17}]}), "failed"),
        ((403, "The text exceeds your plan limit of 5,000 characters"), "refused"),
        ((200, {"error": "Text too long: API limit exceeded"}), "failed"),
        ((401, "Unknown key"), "setup"),
        ((500, "Disk quota exceeded"), "failed"),
    ],
)
def test_other_faults_are_not_taken_for_one(server, answer, kind):
    server.intercept = lambda asked: answer
    with pytest.raises(Fault) as raised:
        server.annotator().annotate(CALL.text, CALL.request)
    assert raised.value.kind == kind


def test_neither_a_text_about_quotas_nor_a_count_of_credits_is_one(server):
    caller = Caller(endpoint_for(server, recipe=server.recipe | {"quota_reply": "quota"}))
    left = {"credits": {"remaining": 5, "exceeded": False}, "errors": []}
    server.intercept = lambda asked: (200, NOTHING | left | {"parts": asked.text.split(",")})
    assert caller.answer([Call(CALL.request, "sadly, the quota was exceeded")]) == [[]]
    server.intercept = lambda asked: "milk" in asked.text and (403, f"Blocked: {asked.text}")
    [answer] = caller.answer([Call(CALL.request, "the milk quota was exceeded")])
    assert isinstance(answer, Rejection)


def test_naming_the_quota_reply_drops_only_the_replies_that_it_may_have_passed_for(server):
    server.intercept = lambda asked: "Rome" in asked.text and (200, NOTHING | {"code": "E17"})
    endpoint, both = endpoint_for(server), [CALL, Call(CALL.request, "Oslo")]
    Caller(endpoint).answer(both)
    server.intercept = lambda asked: None
    named = save_endpoint(endpoint, {"recipe": server.recipe | {"quota_reply": "E17"}}, "ada")
    caller = Caller(named)
    assert all(caller.answer(both))
    assert caller.usage.calls == 1
