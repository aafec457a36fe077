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
    with_texts = "with_texts" in request.POST
    shared.share(with_texts=with_texts)
    seen = "with your texts and labels" if with_texts else "but not your texts or labels"
    messages.success(request, f"Saved. Anyone with the link can see the result, {seen}.")
    return redirect(f"{page}#share")
