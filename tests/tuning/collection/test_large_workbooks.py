"""A worker makes a large collection's workbook, and PTA keeps it while it is up to date."""

import pytest

from pta_site.accounts.own_data import delete_account, export_data
from tests.pta_site.test_api import api_of
from tests.tuning.collection.files import TEXTS, sheet, sheets_of
from tuning.actions.collections import workbooks
from tuning.collection import workbook
from tuning.jobs import workbooks as making
from tuning.models.collection import WorkbookPart
from tuning.models.job import Job


@pytest.fixture(autouse=True)
def twelve_texts_are_many(monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_TEXTS", len(TEXTS) - 1)
    monkeypatch.setattr(making, "ROWS_AT_ONCE", 5)
    monkeypatch.setattr(workbook, "PIECE_BYTES", 2_000)


@pytest.fixture
def made(as_owner, work):
    def sheets(address):
        assert as_owner.get(f"{address}download/xlsx/").url == address
        work()
        return sheets_of(as_owner.get(f"{address}download/xlsx/").getvalue())

    return sheets


def test_the_page_and_the_api_say_that_it_is_being_made(
    owner, as_owner, rake, annotate, work, monkeypatch, caplog
):
    address, api = annotate(rake, sheet()), api_of(owner)
    in_the_api = f"/api{address}download/xlsx"

    page = as_owner.get(f"{address}download/xlsx/", follow=True).text
    early = api.get(in_the_api)

    assert "makes its workbook in the background" in page
    assert (early.status_code, early["Retry-After"]) == (429, "5")
    assert "ERROR" not in caplog.text
    Job.objects.filter(kind="workbook").update(status="failed", message="It broke.")
    assert "It broke." in as_owner.get(address).text
    assert api.get(in_the_api).json()["detail"] == "It broke."

    work()

    assert Job.objects.get(kind="workbook").finished
    assert "The workbook is ready" in as_owner.get(address).text
    content = (response := api.get(in_the_api)).getvalue()
    assert len(content) == int(response["Content-Length"])
    monkeypatch.setattr(workbooks, "MOST_TEXTS", len(TEXTS))
    assert sheets_of(content) == sheets_of(api.get(in_the_api).getvalue())


def test_it_follows_the_annotations_and_goes_with_the_collection_or_account(
    owner, as_owner, rake, upload, annotate, made, work
):
    def problems():
        return {row[-1] for row in made(address)["Texts"][1:]}

    address = upload(sheet())
    as_owner.post(f"{address}start/", {"entry": rake.pk})
    as_owner.post(f"{address}pause/")
    assert problems() == {"It has not been annotated yet."}
    as_owner.post(f"{address}resume/")
    work()
    assert problems() == {""}
    as_owner.post(f"{address}start/", {"entry": rake.pk})
    work()
    assert not WorkbookPart.objects.exists()

    made(address)
    as_owner.post(f"{address}delete/")
    assert not WorkbookPart.objects.exists()
    assert not Job.objects.filter(kind="workbook").exists()

    made(annotate(rake, sheet()))
    assert b"workbook" not in b"".join(export_data(owner))
    delete_account(owner)
    assert not WorkbookPart.objects.exists()
