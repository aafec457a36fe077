"""What a person sees when a request cannot be answered."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(
        400,
        "PTA could not accept that request",
        "A form may have been too large: go back and send less. If every page says this, PTA is "
        "being reached under a name it does not know, and its admin has to set PTA_URL.",
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "Your account may not open it. If you need it, ask an admin."
    return _page(403, "This page is not open to you", advice, request)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _page(
        403,
        "That form has expired",
        "Nothing was changed. Go back, reload the page and send the form again. "
        "If it keeps happening, allow this site to set cookies.",
        request,
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(
        404,
        "There is nothing at this address",
        "It may have been deleted, or belong to another account. "
        "If someone sent you the link, check that it is complete, or ask them for a new one.",
        request,
    )


def server_error(request: HttpRequest) -> HttpResponse:
    return _page(
        500,
        "Something went wrong in PTA",
        "Your saved work is safe. Try again in a moment. "
        "If it happens again, tell the admin: the server's log has the cause.",
    )


def _page(status: int, title: str, advice: str, request: HttpRequest | None = None) -> HttpResponse:
    """Without the request, the page needs no database, which may be what failed."""
    page = render_to_string("error.html", {"title": title, "advice": advice}, request)
    return HttpResponse(page, status=status)
