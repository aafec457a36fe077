from time import monotonic
from typing import Any

from django.contrib import messages
from django.db.models import Q, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotators import managing, registry
from annotators.calling.caller import Caller
from annotators.calling.sending import TEST_TEXT
from annotators.errors import UserError
from annotators.forms.endpoint import EndpointForm
from annotators.forms.recipe import RecipeForm
from annotators.models import Endpoint
from annotators.models.endpoint import today
from annotators.services.recipe import DescribedService
from pta_site.accounts.access import admin_required

RECENT_CHANGES = 10
# How long a test waits for its turn when runs keep the service busy.
TURN_SECONDS = 15


@admin_required
def endpoints(request: HttpRequest) -> HttpResponse:
    used = Sum("usage__calls", filter=Q(usage__day=today()), default=0)
    rows = Endpoint.objects.filter(adapter__in=registry.installed()).annotate(used=used)
    context = {
        "endpoints": [(endpoint, _lacks_key(endpoint)) for endpoint in rows.order_by("id")],
        "services": [
            {"name": name, "title": service.title, "note": service.note}
            for name in registry.SERVICES
            for service in [managing.service_class(name)]
        ],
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


@admin_required
@require_POST
def test_connection(request: HttpRequest, pk: int) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint, pk=pk)
    if "enable" in request.POST:
        endpoint = managing.save_endpoint(endpoint, {"enabled": True}, request.user.get_username())
    text, began = request.POST.get("text", "").strip() or TEST_TEXT, monotonic()

    def give_up_late() -> None:
        if monotonic() - began > endpoint.timeout + TURN_SECONDS:
            raise UserError("Other work keeps the service busy. Try again in a minute.")

    test: dict[str, Any] = {"text": text}
    try:
        if not endpoint.enabled:
            raise UserError("Nothing is contacted until you enable it.")
        test["reply"] = Caller(endpoint, request.user, give_up_late).call_once(text)  # type: ignore[arg-type]
        test["seconds"] = monotonic() - began
        managing.announce_mended(endpoint)
    except UserError as error:
        test["cause"] = str(error)
    return _page(request, endpoint, *_forms(endpoint), test)


@admin_required
@require_POST
def clear_replies(request: HttpRequest, pk: int) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint, pk=pk)
    count = managing.clear_replies(endpoint, request.user.get_username())
    messages.success(request, f"Stored replies cleared: {count:,}.")
    return redirect(endpoint)


@admin_required
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint.objects.filter(adapter__in=registry.SERVICES), pk=pk)
    managing.delete_endpoint(endpoint, request.user.get_username())
    messages.success(request, f"{endpoint} is deleted. Its finished results stay.")
    return redirect("endpoints")


def _edit(request: HttpRequest, endpoint: Endpoint) -> HttpResponse:
    form, recipe = _forms(endpoint, request.POST if request.method == "POST" else None)
    if all([form.is_valid(), recipe is None or recipe.is_valid()]):
        fields = dict(form.cleaned_data)
        if recipe:
            fields["recipe"] = recipe.recipe()
        key, users = fields.pop("key", "") or None, fields.pop("users")
        try:
            saved = managing.save_endpoint(
                endpoint, fields, request.user.get_username(), key, users
            )
        except UserError as error:
            form.add_error(
                error.field if isinstance(error, managing.BadField) else None, str(error)
            )
        else:
            messages.success(request, f"{saved} is saved.")
            return redirect(saved)
    return _page(request, endpoint, form, recipe)


def _forms(endpoint: Endpoint, data: Any = None) -> tuple[EndpointForm, RecipeForm | None]:
    described = not endpoint.built_in and issubclass(
        managing.service_class(endpoint.adapter), DescribedService
    )
    return EndpointForm(endpoint, data), RecipeForm(endpoint, data) if described else None


def _page(
    request: HttpRequest,
    endpoint: Endpoint,
    form: EndpointForm,
    recipe: RecipeForm | None,
    test: dict[str, Any] | None = None,
) -> HttpResponse:
    context: dict[str, Any] = {
        "endpoint": endpoint,
        "note": "" if endpoint.built_in else managing.service_class(endpoint.adapter).note,
        "form": form,
        "recipe": recipe,
    }
    if endpoint.pk:
        context |= {
            "test": test or {"text": TEST_TEXT},
            "lacks_key": _lacks_key(endpoint),
            "replies": endpoint.replies.count(),
            "changes": endpoint.changes.all()[:RECENT_CHANGES],
        }
    return render(request, "endpoints/endpoint.html", context)


def _lacks_key(endpoint: Endpoint) -> bool:
    if endpoint.built_in or endpoint.sealed_key:
        return False
    return managing.service_class(endpoint.adapter)(recipe=endpoint.recipe).needs_key
