"""Downloads a page's table as a CSV or LaTeX file."""

from collections.abc import Iterable
from dataclasses import replace

from django.http import Http404, HttpResponse

from tuning.reports.latex import latex
from tuning.reports.table import Table
from tuning.views.report import attachment

FORMS = {"csv": (Table.csv, "text/csv"), "tex": (latex, "text/x-tex")}


def download_table(tables: Iterable[Table], key: str, form: str, about: str = "") -> HttpResponse:
    """`about` names the run or comparison, for the file's name and the caption."""
    table = next((one for one in tables if one.key == key), None)
    if not table or form not in FORMS:
        raise Http404
    table = replace(table, title=f"{table.title}: {about}" if about else table.title)
    write, kind = FORMS[form]
    return HttpResponse(
        write(table), f"{kind}; charset=utf-8", headers=attachment(table.title, form)
    )
