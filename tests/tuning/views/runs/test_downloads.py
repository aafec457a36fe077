"""A run's tables and charts as files."""

import csv
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from django.test import Client
from django.urls import reverse
from PIL import Image

from tests.texts import name_gold, with_scores
from tuning.actions.runs import launch
from tuning.search.options import Options

NAME = "=Новости <b>&"


@pytest.fixture
def shared_run(owner, as_owner, work):
    outputs = [with_scores(owner, 30, name) for name in (NAME, "other")]
    options = Options(variants=("delta", "direct"))
    run = launch(owner, name_gold(owner, 30, "Letters"), "Post", outputs, options)
    work()
    as_owner.post(reverse("run-share", args=[run.pk]))
    run.refresh_from_db()
    return run


def rows_of(response):
    return list(csv.reader(io.StringIO(response.text.removeprefix("\ufeff"))))


def test_every_table_downloads_with_the_rows_of_the_page(shared_run, as_owner, as_stranger):
    link, visitor = reverse("shared-run", args=[shared_run.share_token]), Client()
    page = visitor.get(link).text
    tables = re.findall(r"<table.*?</table>", page, re.S)
    files = re.findall(r'href="([^"]+)\.csv"', page)
    assert len(tables) == len(set(files)) > 20
    for table, file in zip(tables, files, strict=True):
        assert len(rows_of(visitor.get(f"{file}.csv"))) == table.count("<tr>")
    assert f"'{NAME}" in [row[0] for row in rows_of(visitor.get(files[0] + ".csv"))]

    tuning = shared_run.tunings.get(title="other")
    own = f"{shared_run.get_absolute_url()}tables/{tuning.pk}-measures"
    response = as_owner.get(f"{own}.csv")
    assert "scores-of-each-variant-other-on-letters" in response["Content-Disposition"]
    [f1] = [row for row in rows_of(response) if row[0] == "F1"]
    assert float(f1[1]) == tuning.result.default.held_out.f1
    assert rf"F1 & {float(f1[1]):.3f} & " in as_owner.get(f"{own}.tex").text
    assert as_stranger.get(f"{own}.csv").status_code == 404
    assert as_owner.get(f"{own}.pdf").status_code == 404
    as_owner.post(reverse("run-share", args=[shared_run.pk]), {"revoke": ""})
    assert visitor.get(files[0] + ".csv").status_code == 404


def test_a_chart_of_a_dark_shared_page_downloads_ready_for_paper(shared_run, page, live_server):
    page.emulate_media(color_scheme="dark")
    page.goto(live_server.url + reverse("shared-run", args=[shared_run.share_token]))
    result = page.locator("article", has=page.get_by_role("heading", name=NAME))
    result.get_by_text("Settings and scores of each variant").click()
    files = {}
    for form in ("SVG", "PNG"):
        with page.expect_download() as started:
            result.get_by_role("button", name=f"Download {form}: F1 of each text").click()
        name = started.value.suggested_filename
        assert name == f"f1-of-each-text-новости-b-on-letters.{form.lower()}"
        files[form] = Path(started.value.path())

    words = {text.strip() for text in ElementTree.parse(files["SVG"]).getroot().itertext()}
    assert {f"F1 of each text: {NAME} on Letters", "default", "delta", "direct"} <= words
    with Image.open(files["PNG"]) as picture:
        assert picture.width == 2400
        colours = [colour for _, colour in sorted(picture.convert("RGBA").getcolors(10**6))]
    assert colours[-1] == (255, 255, 255, 255)
    assert (0, 0, 0, 255) in colours
