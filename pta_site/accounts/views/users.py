"""The admins' page of users."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotators.core.errors import UserError
from annotators.endpoints.views.access import admin_required
from pta_site.accounts import access, links
from pta_site.accounts.forms import InvitationForm
from pta_site.models import Link
from tuning.queueing import queue
from tuning.views.navigation import UserRequest

CHANGES = {
    "promote": ({"is_staff": True}, "{} is now an admin."),
    "demote": ({"is_staff": False}, "{} is no longer an admin."),
    "activate": ({"is_active": True}, "{} can log in again."),
    "deactivate": (
        {"is_active": False},
        "{} can no longer log in. Their runs are cancelled, and their data is kept.",
    ),
}


@admin_required
@never_cache
def users(request: UserRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        return _show_link(request, links.invitation_path(request.user, form.cleaned_data["note"]))
    context = {
        "form": form,
        "page": Paginator(User.objects.order_by("username"), 50).get_page(request.GET.get("page")),
        "invitations": links.working_links().filter(purpose=Link.Purpose.INVITATION),
        "sign_up_is_open": access.sign_up_is_open(),
    }
    return render(request, "accounts/users.html", context)


@admin_required
@require_POST
def set_sign_up(request: UserRequest) -> HttpResponse:
    is_open = "open" in request.POST
    access.set_sign_up(is_open)
    messages.success(request, f"Sign-up is now {'open' if is_open else 'closed'}.")
    return redirect("users")


@admin_required
@require_POST
def withdraw_invitation(request: UserRequest, link_id: int) -> HttpResponse:
    Link.objects.filter(pk=link_id, purpose=Link.Purpose.INVITATION).delete()
    messages.success(request, "The invitation no longer works.")
    return redirect("users")


@admin_required
@require_POST
@never_cache
def make_reset_link(request: UserRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id, is_active=True)
    return _show_link(request, links.reset_path(user, request.user), user)


@admin_required
@require_POST
def change_user(request: UserRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    if request.POST.get("change") not in CHANGES:
        raise Http404
    rights, done = CHANGES[request.POST["change"]]
    try:
        access.change_rights(user, **rights)
    except UserError as error:
        messages.error(request, str(error))
        return redirect("users")
    if request.POST["change"] == "deactivate":
        queue.cancel_all(user)
    messages.success(request, done.format(user.username))
    return redirect("users")


def _show_link(request: UserRequest, path: str, resets: User | None = None) -> HttpResponse:
    return render(request, "accounts/link.html", {"path": path, "resets": resets})
