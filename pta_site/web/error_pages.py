"""What a person or a program is told when a request cannot be answered."""

import sys

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from annotators.core import disk


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(
        request,
        400,
        "PTA could not accept that request",
        "The form may have been too large. Go back and send less. If every page shows this "
        "message, ask an admin to set PTA_URL to the address that you use to reach PTA.",
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "Your account does not have permission to open it. If you need it, ask an admin."
    return _answer(request, 403, "You cannot open this page", advice)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _answer(
        request,
        403,
        "That form has expired",
        "Nothing was changed. Go back, reload the page and send the form again. "
        "If it keeps happening, allow this site to set cookies.",
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(
        request,
        404,
        "There is nothing at this address",
        "It may have been deleted, or belong to another account. "
        "If someone sent you the link, check that it is complete, or ask them for a new one.",
    )


def server_error(request: HttpRequest) -> HttpResponse:
    if disk.caused(sys.exception()) or disk.is_full(settings.PTA_HOME):
        return _answer(request, 507, "There is no space left", disk.DISK_FULL)
    return _answer(
        request,
        500,
        "Something went wrong in PTA",
        "Your saved work is safe. Try again in a moment. If it happens again, tell an admin, who "
        "can find the cause in the server's log.",
    )


def _answer(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": f"{title}. {advice}"}, status=status)
    # The menu needs the session and the database, which may be what failed.
    for_menu = request if status in (403, 404) else None
    page = render_to_string("error.html", {"title": title, "advice": advice}, for_menu)
    return HttpResponse(page, status=status)
