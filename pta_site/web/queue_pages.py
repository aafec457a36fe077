"""django-rq's pages, for admins to read. Jobs are changed through the database, not here."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import include, path
from django.views.generic import RedirectView
from django_rq.stats_views import stats_json
from django_rq.urls import get_admin_urlpatterns
from redis import RedisError

from annotators.endpoints.views.access import admin_required

READ_ONLY = "These pages only show the queues. To cancel or resume a job, open its own page."


def _for_reading(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @admin_required
    def read(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if request.method == "POST":
            messages.warning(request, READ_ONLY)
            return redirect("django_rq:home")
        try:
            return view(request, **arguments)
        except IndexError:
            raise Http404 from None
        except RedisError:
            messages.error(request, "Redis cannot be reached, so the queues cannot be shown.")
            return redirect("endpoints")

    return read


_pages = [
    path("stats.json", _for_reading(stats_json), name="home_json"),
    *get_admin_urlpatterns(view_wrapper=_for_reading),
]
# Their templates link to the start of Django's admin site, which PTA does not have.
_start = [path("", admin_required(RedirectView.as_view(pattern_name="endpoints")), name="index")]
urlpatterns = [
    path("admin/queues/", include((_pages, "django_rq"))),
    path("admin/", include((_start, "admin"))),
]
