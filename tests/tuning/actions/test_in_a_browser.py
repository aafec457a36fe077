from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tuning.gold.limits import MAX_BYTES
from tuning.models.corpus import Corpus


def test_a_librarian_maps_a_spreadsheet_on_a_phone(page, live_server, as_owner, tmp_path):
    session = {"name": "sessionid", "value": as_owner.cookies["sessionid"].value}
    page.context.add_cookies([session | {"url": live_server.url}])
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{live_server.url}/gold/new/")
    chooser = page.get_by_label("Files", exact=True)

    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(MAX_BYTES + 1)
    chooser.set_input_files(huge.name)
    assert "The upload is larger than" in chooser.evaluate("input => input.validationMessage")

    sheet = tmp_path / "sheet.csv"
    sheet.write_text("Zeile,Wort,Artikel\nMerkel besuchte Bonn.,Merkel,Angela Merkel\n")
    chooser.set_input_files(sheet)
    page.get_by_label("Domain").fill("News")
    page.get_by_role("button", name="Preview").click()
    for column, role in enumerate(["text", "mention", "entity"], 1):
        page.get_by_label(f"What column {column} contains").select_option(role)
    page.get_by_label("The first row names the columns").check()
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".text mark")).to_have_text("Merkel")
    assert not Axe().run(page).violations_count
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name="Tune an annotator on it")).to_be_visible()
    assert Corpus.objects.get(ready=True).profile.labels == 1
