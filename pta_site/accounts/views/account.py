"""A user's own account."""

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from annotators.core.errors import UserError
from pta_site.accounts import own_data
from pta_site.accounts.forms import ChangePasswordForm, ConfirmForm, TokenForm
from pta_site.accounts.links import set_password
from pta_site.accounts.tokens import make_token
from pta_site.models import ApiToken
from tuning.views.navigation import UserRequest
from tuning.views.report import attachment


@never_cache
def account(request: UserRequest) -> HttpResponse:
    """A new token is in the answer to its form and nowhere else, not even in the session."""
    form, token = TokenForm(request.POST or None), None
    if form.is_valid():
        form, token = TokenForm(), make_token(request.user, form.cleaned_data["name"])
    tokens = ApiToken.objects.filter(owner=request.user)
    return render(request, "accounts/account.html", {"form": form, "new": token, "tokens": tokens})


@require_POST
def revoke_token(request: UserRequest, token_id: int) -> HttpResponse:
    get_object_or_404(ApiToken, pk=token_id, owner=request.user).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")


def change_password(request: UserRequest) -> HttpResponse:
    form = ChangePasswordForm(request.user, request.POST or None, request=request)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    set_password(request.user, form.cleaned_data["new_password1"])
    update_session_auth_hash(request, request.user)
    messages.success(
        request, "Your password has been changed, and you are logged out everywhere else."
    )
    return redirect("account")


@require_GET
@never_cache
def export_data(request: UserRequest) -> StreamingHttpResponse:
    pieces = own_data.export_data(request.user)
    return StreamingHttpResponse(pieces, "application/zip", headers=attachment("pta-data", "zip"))


def delete_account(request: UserRequest) -> HttpResponse:
    form = ConfirmForm(request.POST or None, request=request)
    if form.is_valid():
        try:
            own_data.delete_account(request.user)
        except UserError as error:
            form.add_error(None, str(error))
        else:
            logout(request)
            messages.success(request, "Your account and its data have been deleted.")
            return redirect("login")
    return render(request, "accounts/delete.html", {"form": form})
