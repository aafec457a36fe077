"""From an empty home, through the real Redis and worker, to a result that a stranger reads."""

from itertools import permutations

import pytest
from playwright.sync_api import expect

from tests.app import App, empty_database
from tests.script_errors import script_errors
from tests.services.loopback import serve
from tests.texts import letters
from tests.tuning.collection.files import sheets_of, workbook


@pytest.fixture
def app(tmp_path):
    with empty_database() as database, App(tmp_path / "home", **database) as running:
        yield running


@pytest.fixture
def page(page, app):
    """Logged in as the first admin. No script may fail, or be stopped by the security policy."""
    errors = script_errors(page)
    # Workers give way to everything else on a busy machine.
    page.set_default_timeout(300_000)
    page.goto(app.first_admin_link)
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password", exact=True).fill("a long password")
    page.get_by_label("Password again").fill("a long password")
    page.get_by_role("button", name="Create the account").click()
    yield page
    assert not errors


def test_one_click_tunes_the_linker_and_the_result_can_be_shared(page, browser, tmp_path):
    page.get_by_role("button", name="Tune the built-in linker").click()
    verdict = page.locator(".answer .lead").inner_text()
    assert verdict == "Use these settings."
    page.get_by_role("button", name="Create a link").click()
    link = page.get_by_label("Link to this result").input_value()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")

    visitor = browser.new_page()
    for address in ((tmp_path / "report.html").as_uri(), link):
        visitor.goto(address)
        expect(visitor.locator(".answer .lead")).to_have_text(verdict)
        expect(visitor.locator(".js-plotly-plot")).to_have_count(7, timeout=60_000)
    page.get_by_role("button", name="Turn the link off").click()
    page.get_by_text("The link no longer works").wait_for()
    assert visitor.reload().status == 404
    visitor.close()


def test_a_spreadsheet_is_tuned_on_live_with_a_cancel_and_a_resume(page, app, tmp_path):
    rows = [f"{one.text};{one.labels[0].mention};{one.labels[0].entity}" for one in letters(200)]
    (tmp_path / "letters.csv").write_text("\n".join(["Text;Mention;Entity", *rows]))
    with serve("tagme", latency=0.3) as server:
        app.python(
            """
            from annotators.endpoints.managing import new_endpoint, save_endpoint
            fields = {"address": address, "enabled": True, "concurrency": 8, "rate": None}
            save_endpoint(new_endpoint("tagme"), fields, "a test", key)
            """,
            address=server.address,
            key=server.key,
        )
        page.get_by_role("link", name="Upload your texts").click()
        page.get_by_label("Files", exact=True).set_input_files(tmp_path / "letters.csv")
        page.get_by_label("Domain").fill("Post")
        page.get_by_role("button", name="Preview").click()
        page.get_by_role("button", name="Save", exact=True).click()
        page.get_by_role("link", name="Tune an annotator on it").click()
        page.get_by_label("Quick").check()
        ticks = page.locator("#annotators")
        # The first estimate is never answered, so the next change has to replace its request.
        with page.expect_request("**/estimate/"):
            page.route("**/estimate/", lambda route: None, times=1)
            ticks.get_by_label("Wiki linker").uncheck()
        ticks.get_by_label("Learner").uncheck()
        ticks.get_by_label("TagMe").check()
        page.get_by_role("button", name="Start the run").click()
        page.locator(".js-plotly-plot").first.wait_for()
        page.get_by_role("button", name="Cancel").click()
        page.get_by_role("button", name="Resume").wait_for()
        server.latency = 0
        page.get_by_role("button", name="Resume").click()
        page.get_by_role("link", name="See the recommendation").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("TagMe for Post")
        page.get_by_role("link", name="Annotate my texts").click()
        page.get_by_role("button", name="Annotate", exact=True).click()
        page.locator("#sides mark", has_text="Albert Einstein").first.wait_for()


def test_a_labelled_sheet_and_an_unlabelled_one_become_an_annotated_workbook(page, tmp_path):
    """It leaves every choice as it is offered."""
    topics = ["glaciers", "wind turbines", "vaccines", "harvests", "railways", "public libraries"]
    notes = [
        (f"In week {week} the town council talked about {a} and then about {b}.", f"{a}; {b}")
        for week, (a, b) in enumerate([*permutations(topics, 2)] * 2)
    ]
    new = ["00417", "=Zoë", "In week 99 the town council talked about railways and then left."]
    (tmp_path / "labelled.xlsx").write_bytes(workbook(Notes=[("Abstract", "Keywords"), *notes]))
    (tmp_path / "minutes.xlsx").write_bytes(workbook(New=[["No.", "Clerk", "Minutes"], new]))

    page.get_by_role("link", name="Upload your texts").click()
    page.get_by_label("Files", exact=True).set_input_files(tmp_path / "labelled.xlsx")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("link", name="Tune an annotator on it").click()
    page.get_by_role("button", name="Start the run").click()
    page.get_by_role("heading", name="The best for your texts", exact=True).wait_for()
    page.locator("#answer").get_by_role("link", name="Annotate my texts").click()
    page.get_by_label("Files to annotate").set_input_files(tmp_path / "minutes.xlsx")
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("button", name="Start annotating").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the workbook").click()

    header, row = sheets_of(download.value.path().read_bytes())["Texts"]
    assert header[:4] == ["No.", "Clerk", "Minutes", "keywords"]
    assert row[:4] == [*new, "railways"]
    expect(page.locator("#texts .text mark")).to_have_text("railways")
