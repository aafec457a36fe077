from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme


class UserRequest(HttpRequest):
    """A request that has passed the login middleware."""

    user: User


def go_back(request: HttpRequest) -> HttpResponse:
    """Redirects to the page that the form was on."""
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else "home")
