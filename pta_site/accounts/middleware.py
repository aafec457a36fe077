from collections.abc import Callable
from urllib.parse import urlsplit

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect

from tuning.views.navigation import go_back


class LoginRequired(LoginRequiredMiddleware):
    """A form's address may not accept GET, so after a login the user returns to the form's page."""

    def handle_no_permission(
        self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]
    ) -> HttpResponseRedirect:
        if request.method != "POST":
            return redirect_to_login(request.get_full_path())
        page = urlsplit(go_back(request)["Location"])
        return redirect_to_login(page._replace(scheme="", netloc="").geturl())
