"""Every page in Chromium, with all its folded parts open."""

from axe_playwright_python.base import AXE_FILE_PATH

from tests.app import wait_for
from tests.script_errors import script_errors
from tests.walk.addresses import addresses
from tests.walk.visitor import Visitor

PHONE = {"width": 360, "height": 740}
EMPTY_FOR_THE_ADMIN = {"home", "corpus-list", "recommendations", "comparison-list"}
UNFOLD = "document.querySelectorAll('details').forEach(part => part.open = true)"
DRAWN = "[...document.querySelectorAll('.plot')].every(plot => plot.querySelector('.main-svg'))"
CUT_OFF = """[...document.querySelectorAll('.scroll')]
  .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.ariaLabel)"""
IS_DARK = "matchMedia('(prefers-color-scheme: dark)').matches"
AXE = """async (only) => {
  const options = { resultTypes: ["violations"], preload: false, ...only };
  // Axe cannot judge a drawing, and takes long to find that out.
  const { violations } = await axe.run({ exclude: [".plot svg"] }, options);
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id} at ${nodes.map(({ target }) => target).slice(0, 5)}`);
}"""
# Colours are all that dark mode changes.
COLOURS = {"runOnly": ["color-contrast", "link-in-text-block"]}


def test_every_page_is_accessible_fits_a_phone_and_runs_cleanly(
    transactional_db, things, owner, admin, page, live_server
):
    faults = script_errors(page)
    page.add_init_script(path=AXE_FILE_PATH)
    page.set_viewport_size(PHONE)
    as_owner, as_admin = Visitor(owner), Visitor(admin)
    every = addresses(things)
    visits = [(one, as_admin if one.for_admins else as_owner) for one in every]
    visits += [(one, as_admin) for one in every if one.name in EMPTY_FOR_THE_ADMIN]
    visits = [(one, visitor) for one, visitor in visits if _is_page(visitor.get(one.path))]
    seen = set()
    for address, visitor in visits:
        cookies = {} if address.public else visitor.cookies
        page.context.clear_cookies()
        page.context.add_cookies(
            [{"name": name, "value": cookies[name], "url": live_server.url} for name in cookies]
        )
        page.goto(live_server.url + address.path)
        faults += [f"{address.path}: {fault}" for fault in _faults_of(page, address.name in seen)]
        seen.add(address.name)
    page.goto("about:blank")
    assert not faults, "\n".join(faults)
    assert {"run", "shared-run", "endpoint", "openapi-view"} <= {one.name for one, _ in visits}


def _is_page(response):
    whole = response.status_code == 200 and response.body.lstrip()[:9].lower() == "<!doctype"
    return whole and "Content-Disposition" not in response


def _faults_of(page, seen_before):
    """Both colour schemes are checked only for the first page of each kind, to save time."""
    page.wait_for_selector("main > :not(.swagger-ui), .opblock", state="attached")
    page.evaluate(UNFOLD)
    # Playwright's own waiting evaluates a string, which the page's policy forbids.
    wait_for(lambda: page.evaluate(DRAWN), what="the charts")
    if (width := page.evaluate("document.documentElement.scrollWidth")) > PHONE["width"]:
        yield f"it is {width} pixels wide"
    yield from (f"the table “{name}” is cut off" for name in page.evaluate(CUT_OFF))
    # Charts are drawn again at each change of colours, so a page keeps those that it found.
    schemes = ["dark", "light"] if page.evaluate(IS_DARK) else ["light", "dark"]
    for scheme, rules in zip(schemes, [{}] if seen_before else [{}, COLOURS], strict=False):
        page.emulate_media(color_scheme=scheme)
        yield from (f"{fault} ({scheme})" for fault in page.evaluate(AXE, rules))
