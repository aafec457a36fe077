from time import monotonic
from typing import Any

from django.contrib import messages
from django.db.models import Q, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotators import registry
from annotators.calling.trial import Trial, try_once
from annotators.core.annotator import TEST_TEXT
from annotators.core.english import counted
from annotators.core.errors import UserError
from annotators.endpoints import managing
from annotators.endpoints.checking import language_clash
from annotators.endpoints.forms.settings import SettingsForms
from annotators.endpoints.views.access import admin_required
from annotators.models import Endpoint
from annotators.models.endpoint import today

RECENT_CHANGES = 10
# How long a test waits for its turn when runs keep the service busy.
TURN_SECONDS = 15


@admin_required
def endpoints(request: HttpRequest) -> HttpResponse:
    used = Sum("usage__calls", filter=Q(usage__day=today()), default=0)
    rows = Endpoint.objects.filter(adapter__in=registry.installed()).annotate(used=used)
    services = {name: registry.service(name)() for name in registry.SERVICES}
    context = {
        "endpoints": [(endpoint, _lacks_key(endpoint)) for endpoint in rows.order_by("id")],
        "services": [(name, one) for name, one in services.items() if not one.retired],
        "retired": [(name, one) for name, one in services.items() if one.retired],
    }
    return render(request, "endpoints/list.html", context)


@sensitive_post_parameters("key")
@admin_required
def add(request: HttpRequest, adapter: str) -> HttpResponse:
    if adapter not in registry.SERVICES:
        raise Http404
    return _edit(request, managing.new_endpoint(adapter))


@sensitive_post_parameters("key")
@admin_required
def endpoint(request: HttpRequest, pk: int) -> HttpResponse:
    return _edit(request, get_object_or_404(Endpoint, pk=pk))


@sensitive_post_parameters("key")
@admin_required
def test_connection(request: HttpRequest, pk: int) -> HttpResponse:
    """Tests the form's values. They are saved only if the admin also enables the annotator."""
    endpoint = get_object_or_404(Endpoint, pk=pk)
    if request.method != "POST":
        # "Save, enable and test" leaves the browser at this address, so a login can return here.
        return redirect(endpoint)
    forms = SettingsForms(endpoint, request.POST if "title" in request.POST else None)
    if "enable" in request.POST and (saved := forms.save(_who(request), enabled=True)):
        endpoint, forms = saved, SettingsForms(saved)
        messages.success(request, f"{saved} has been saved and enabled.")
    test: dict[str, Any] = {"text": request.POST.get("text", "").strip() or TEST_TEXT}
    if draft := forms.draft():
        test["unsaved"] = forms.changed
        try:
            test["trial"] = _trial(request, endpoint, draft, test["text"])
        except UserError as error:
            test["cause"] = str(error)
        else:
            if not forms.changed:
                managing.announce_mended(endpoint)
    return _page(request, forms, test)


@admin_required
@require_POST
def clear_replies(request: HttpRequest, pk: int) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint, pk=pk)
    count = managing.clear_replies(endpoint, _who(request))
    messages.success(request, f"Cleared {counted(count, 'stored reply', 'stored replies')}.")
    return redirect(endpoint)


@admin_required
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint.objects.filter(adapter__in=registry.SERVICES), pk=pk)
    managing.delete_endpoint(endpoint, _who(request))
    messages.success(request, f"{endpoint} has been deleted. Its finished results are kept.")
    return redirect("endpoints")


def _who(request: HttpRequest) -> str:
    return request.user.get_username()


def _edit(request: HttpRequest, endpoint: Endpoint) -> HttpResponse:
    forms = SettingsForms(endpoint, request.POST if request.method == "POST" else None)
    if request.method == "POST" and (saved := forms.save(_who(request))):
        messages.success(request, f"{saved} has been saved.")
        return redirect(saved)
    return _page(request, forms)


def _trial(request: HttpRequest, saved: Endpoint, draft: Endpoint, text: str) -> Trial:
    deadline = monotonic() + draft.timeout + TURN_SECONDS

    def give_up_late() -> None:
        if monotonic() > deadline:
            raise UserError("The service is busy with other work. Try again in a minute.")

    if not saved.enabled:
        raise UserError("PTA does not contact this service until you enable it.")
    if saved.sealed_key and _lacks_key(draft):
        raise UserError(
            "The stored key is only sent to the saved address. Enter a key for the new address."
        )
    return try_once(draft, text, request.user, give_up_late)  # type: ignore[arg-type]


def _page(
    request: HttpRequest, forms: SettingsForms, test: dict[str, Any] | None = None
) -> HttpResponse:
    endpoint = forms.endpoint
    context: dict[str, Any] = {
        "endpoint": endpoint,
        "note": "" if endpoint.built_in else registry.service(endpoint.adapter).note,
        "forms": forms,
        "form": forms.main,
        "recipe": forms.recipe,
    }
    if endpoint.pk:
        context |= {
            "test": test or {"text": TEST_TEXT},
            "lacks_key": _lacks_key(endpoint),
            "language_clash": language_clash(endpoint),
            "replies": endpoint.replies.count(),
            "changes": endpoint.changes.all()[:RECENT_CHANGES],
        }
    return render(request, "endpoints/endpoint.html", context)


def _lacks_key(endpoint: Endpoint) -> bool:
    if endpoint.built_in or endpoint.sealed_key:
        return False
    return registry.service(endpoint.adapter)(recipe=endpoint.recipe).needs_key
