"""One real call that tests an endpoint's settings, whether they are saved or not."""

from collections.abc import Callable
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from annotators.calling.built_in import compute
from annotators.calling.keys import key_of
from annotators.calling.sending import Sending
from annotators.core.annotation import Rejection, Reply
from annotators.core.annotator import Annotator
from annotators.core.faults import Fault
from annotators.core.parameters import defaults
from annotators.core.spending import USUAL_CAP, Cap, Purse
from annotators.knowledge.entities import NIL
from annotators.models import Endpoint
from annotators.services.json_service import JsonService

if TYPE_CHECKING:
    from django.contrib.auth.models import User


class Trial(NamedTuple):
    reply: Reply
    seconds: float
    # Why the reply does not show that it works; empty if it does.
    doubt: str


def try_once(
    endpoint: Endpoint,
    text: str,
    user: "User | None" = None,
    on_progress: Callable[[], None] = lambda: None,
) -> Trial:
    """At the default settings and within the limits. The call is neither retried nor kept."""
    annotator, began = endpoint.annotator(key=key_of(endpoint)), monotonic()
    call = annotator.call(text, defaults(annotator.parameters))
    if endpoint.built_in:
        [reply] = compute(endpoint, annotator, [call])
    else:
        # However dear a language model is, an admin can test it within its cap for the day.
        purse = Purse(Cap(tokens=USUAL_CAP.tokens))
        sending = Sending(endpoint, annotator, user, purse, patient=False)
        sending.run({"": call}, on_progress)
        _, reply = sending.answers.pop()
    if isinstance(reply, Rejection):
        raise Fault("refused", reply.reason)
    return Trial(reply, monotonic() - began, _doubt(annotator, reply))


def _doubt(annotator: Annotator, reply: Reply) -> str:
    shape = annotator.shape if isinstance(annotator, JsonService) else None
    if not reply:
        fault, path = "It found nothing in this text.", shape and (shape.mentions or shape.items)
    elif annotator.scheme and all(found.entity == NIL for found in reply):
        fault, path = "None of its annotations has an entity.", shape and shape.entity
    elif shape and shape.mention and not any(found.mention for found in reply):
        fault, path = "None of its annotations has a mention.", shape.mention
    else:
        return ""
    advice = f"Check the path “{path}”, or try" if path else "Try"
    return f"{fault} {advice} a text with well-known names in the annotator's language."
