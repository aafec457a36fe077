"""The Annotate page: one text at the default settings and at others, side by side."""

import re
from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any, NamedTuple

from django.conf import settings as site
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST
from msgspec.structs import replace

from annotators.calling.asking import ask_worker
from annotators.calling.caller import Caller
from annotators.core.annotation import Annotation, Call, Rejection, Reply
from annotators.core.annotator import Annotator
from annotators.core.errors import Paused, UserError
from annotators.core.fitted import Fitted
from annotators.core.parameters import Parameter, Settings, defaults, passes
from annotators.core.spending import Purse, paying_from
from annotators.endpoints.snippets import snippets
from annotators.knowledge.entities import NIL, entity_name
from annotators.knowledge.type_mapping import retyped
from annotators.local.learned_annotator import NAME as LEARNER
from annotators.models import Endpoint
from tuning.actions.applying import usable
from tuning.actions.best import current_best
from tuning.actions.recommended import tuned_annotator
from tuning.models.recommendation import Recommendation
from tuning.views.collections.showing import uploading
from tuning.views.highlighting import Mark, Piece, highlight
from tuning.views.navigation import UserRequest
from tuning.workflows.annotate import TunedAnnotator

LONGEST_TEXT = 20_000
PATIENCE_SECONDS = 20
# For a language model, whose answer is paid for even if nobody waits for it.
SLOW_SECONDS = 55
NUMBER = r"[0-9]{1,18}"
EXAMPLE = (
    "Albert Einstein left Germany for the United States in 1933. His general theory of relativity "
    "changed physics and astronomy, and his views on religion and philosophy are still discussed."
)


class Control(NamedTuple):
    parameter: Parameter
    values: list[str]
    chosen: int

    @property
    def slides(self) -> bool:
        return self.parameter.numeric and not self.parameter.names


class Side(NamedTuple):
    title: str
    total: int
    pieces: list[Piece]
    # Annotations without a place in the text, each with its kind of mark.
    listed: list[tuple[str, str]]


@require_GET
def page(request: UserRequest) -> HttpResponse:
    saved = _saved(request.user)
    current = usable(request.user)
    endpoints = Endpoint.objects.usable_by(request.user).exclude(adapter=LEARNER)
    kind, _, name = request.GET.get("what", "").partition(":")
    entry = endpoint = None
    if kind == "saved" and re.fullmatch(NUMBER, name):
        entry = get_object_or_404(saved, pk=name)
    elif kind == "annotator" and name.isprintable():
        endpoint = get_object_or_404(endpoints, name=name)
    elif current:
        best = current_best(request.user, current[0].domain)
        entry = best if best in current else current[0]
    endpoint = entry.endpoint if entry else endpoint or endpoints.first()
    parameters = _parameters(endpoint, entry) if endpoint else ()
    asked = entry.endpoints_used() if entry else [endpoint] if endpoint else []
    context = {
        "endpoints": endpoints,
        "endpoint": endpoint,
        "entries": current if entry in (None, *current) else [entry, *current],
        "entry": entry,
        "asked": asked,
        "built_in": all(one.built_in for one in asked),
        "hosts": [one.host for one in asked if one.outside],
        "controls": [_control(one, entry.settings_now if entry else {}) for one in parameters],
        "text": EXAMPLE,
        "language": entry.language if entry else "en",
    }
    return render(request, "trying/page.html", context | uploading(request.user))


@require_POST
def annotate(request: UserRequest, name: str) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint.objects.usable_by(request.user), name=name)
    number, saved = str(request.POST.get("entry")), _saved(request.user).filter(endpoint=endpoint)
    entry = saved.filter(pk=number).first() if re.fullmatch(NUMBER, number) else None
    context: dict[str, Any]
    try:
        text = _text(request.POST)
        settings = _settings(_parameters(endpoint, entry), request.POST)
        language = str(request.POST.get("language", "en"))
        if entry and endpoint.is_language_model:
            default, chosen = _prompted_annotations(entry, text, settings)
        elif entry and entry.learned_texts:
            default, chosen = _learned_annotations(entry, text, settings)
        else:
            default, chosen = _annotations(endpoint, request.user, text, language, settings)
        chosen = retyped(chosen, entry.type_mapping if entry else {})
        context = {
            "sides": [
                _side("Default settings", text, default, chosen, "missed"),
                _side("Your settings", text, chosen, default, "unknown"),
            ],
            "snippets": snippets(endpoint, settings),
            "entry": entry,
        }
    except UserError as error:
        context = {"problem": error}
    return render(request, "trying/sides.html", context)


def _saved(user: User) -> QuerySet[Recommendation]:
    saved = Recommendation.objects.filter(owner=user, endpoint__in=Endpoint.objects.usable_by(user))
    return saved.select_related("endpoint").defer("shaped_by")


def _parameters(endpoint: Endpoint, entry: Recommendation | None) -> Sequence[Parameter]:
    own = entry and (entry.learned_texts or any(one.any_value for one in entry.parameters))
    return entry.parameters if entry and own else endpoint.annotator().parameters


def _control(parameter: Parameter, settings: Settings) -> Control:
    value = settings.get(parameter.name)
    chosen = parameter.values.index(value if value in parameter.values else parameter.default)
    return Control(parameter, list(map(parameter.shown, parameter.values)), chosen)


def _text(form: QueryDict) -> str:
    text = str(form.get("text", "")).replace("\r\n", "\n").replace("\0", " ")
    if not text.strip():
        raise UserError("Type or paste a text first.")
    if len(text) > LONGEST_TEXT:
        raise UserError(
            f"This text has {len(text):,} characters, and this page takes up to "
            f"{LONGEST_TEXT:,}. Try a shorter text."
        )
    return text


def _settings(parameters: Sequence[Parameter], form: QueryDict) -> Settings:
    """Each control sends the place of its value on the parameter's grid."""
    try:
        return {p.name: p.values[int(str(form[f"value-{p.name}"]))] for p in parameters}
    except (LookupError, ValueError):
        raise UserError("This annotator's parameters have changed. Reload the page.") from None


def _annotations(
    endpoint: Endpoint, user: User, text: str, language: str, settings: Settings
) -> list[list[Annotation]]:
    caller = Caller(endpoint, user, _clock(endpoint.title, endpoint.is_language_model), language)
    both = [defaults(caller.parameters), settings]
    return [TunedAnnotator(caller, one).annotate([text])[0] for one in both]


def _prompted_annotations(
    entry: Recommendation, text: str, settings: Settings
) -> list[list[Annotation]]:
    model = tuned_annotator(entry, _clock(entry.title, slow=True)).annotator
    both = [defaults(entry.parameters), settings]
    return [_by_name(model, TunedAnnotator(model, one).annotate([text])[0]) for one in both]


def _learned_annotations(
    entry: Recommendation, text: str, settings: Settings
) -> list[list[Annotation]]:
    asked = entry.pk, text
    reply = ask_worker(learned_reply, *asked) if site.IS_WEB_SERVER else learned_reply(*asked)
    both = [defaults(entry.parameters), settings]
    return [[a for a in reply if passes(a.scores, entry.parameters, one)] for one in both]


def learned_reply(entry_id: int, text: str) -> list[Annotation]:
    """A worker runs this. The reply is unfiltered, and has its entities by name."""
    entry = Recommendation.objects.defer("shaped_by").filter(pk=entry_id).first()
    if not entry:
        raise UserError("This recommendation has been deleted. Reload the page.")
    fitted = tuned_annotator(entry, _clock("One of the combined annotators")).annotator
    with paying_from(Purse()):
        [reply] = fitted.answer([Call({}, text)])
    if isinstance(reply, Rejection):
        raise UserError(f"{entry.title} does not take this text. {reply.reason}")
    return _by_name(fitted, reply)


def _by_name(fitted: Annotator, reply: Reply) -> list[Annotation]:
    assert isinstance(fitted, Fitted)
    names = fitted.entity_names({one.entity for one in reply if one.entity})
    return [
        replace(a, entity=names[a.entity]) if a.entity and a.entity in names else a for a in reply
    ]


def _clock(who: str, slow: bool = False) -> Callable[[], None]:
    deadline = monotonic() + (SLOW_SECONDS if slow else PATIENCE_SECONDS)

    def watch() -> None:
        if monotonic() > deadline:
            raise Paused(f"{who} is busy or does not answer. Try again in a while.")

    return watch


def _side(
    title: str, text: str, own: list[Annotation], other: list[Annotation], only_here: str
) -> Side:
    common = {_identity(found) for found in other}
    marks, listed = [], []
    for found in own:
        kind = "label" if _identity(found) in common else only_here
        entity = entity_name(found.entity) if found.entity and found.entity != NIL else ""
        if found.start is None or found.end is None:
            listed.append((entity or found.mention or "", kind))
        else:
            marks.append(Mark(found.start, found.end, kind, entity or found.type or ""))
    return Side(title, len(own), highlight(text, marks) if marks or not listed else [], listed)


def _identity(found: Annotation) -> tuple[object, ...]:
    return found.start, found.end, found.mention, found.entity
