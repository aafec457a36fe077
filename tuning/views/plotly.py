"""Plotly's script, served from its Python package so that no page needs a CDN."""

import gzip
from functools import cache
from importlib.resources import files

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.vary import vary_on_headers

SCRIPT = files("plotly") / "package_data" / "plotly.min.js"


@cache
def _compressed() -> bytes:
    return gzip.compress(SCRIPT.read_bytes(), compresslevel=6)


@login_not_required
@cache_control(public=True, max_age=7 * 24 * 3600)
@vary_on_headers("Accept-Encoding")
def script(request: HttpRequest) -> HttpResponse:
    kind = "text/javascript; charset=utf-8"
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(SCRIPT.read_bytes(), content_type=kind)
    return HttpResponse(_compressed(), content_type=kind, headers={"Content-Encoding": "gzip"})
