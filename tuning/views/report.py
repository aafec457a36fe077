"""A page as one HTML file that needs no server."""

from pathlib import Path
from typing import Any

from django.contrib.staticfiles.finders import find
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from tuning.views.plotly import SCRIPT


def download_report(
    request: HttpRequest, template: str, context: dict[str, Any], name: str
) -> HttpResponse:
    """The template sees `report`, and no user: it should then show no form and no link."""
    assets = {
        "style": _static("pta.css"),
        "scripts": [SCRIPT.read_text("utf-8"), _static("charts.js")],
    }
    page = render_to_string(template, context | {"report": assets})
    return HttpResponse(page, headers=attachment(name, "html"))


def attachment(name: str, extension: str) -> dict[str, str]:
    file_name = f"{slugify(name, allow_unicode=True)[:80] or 'pta'}.{extension}"
    return {"Content-Disposition": content_disposition_header(True, file_name) or ""}


def _static(name: str) -> str:
    return Path(str(find(name))).read_text("utf-8")
