from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tuning.models.sharing import Shareable


def change_sharing(request: HttpRequest, shared: Shareable, page: str) -> HttpResponse:
    """Answers the form in parts/share.html."""
    if "revoke" in request.POST:
        shared.revoke()
        messages.success(request, "The link no longer works.")
        return redirect(page)
    shared.share(with_texts="with_texts" in request.POST)
    return redirect(f"{page}#share")
