"""Whole runs against a service with 100 ms latency and 8 connections: python -m benchmarks.latency

The clock runs from opening the form until the result page has come, or from starting `pta tune`
until it ends. Each run has an endpoint of its own, so no reply is stored. The goal is 1.3.
"""

from itertools import product
from tempfile import TemporaryDirectory

from benchmarks.site import Browser, measured, print_markdown
from tests.app import App
from tests.services.loopback import KEY, serve
from tuning.search.options import BUDGETS

LATENCY, CONNECTIONS = 0.1, 8


def in_the_browser(browser, name, effort):
    page = browser.wait_on(browser.start_run(annotators=name, effort=effort))
    assert "Download the report" in page.text, page.text


def by_the_command(browser, name, effort):
    pta(browser.app, "tune", "sample:wikipedia", "--annotator", name, "--budget", BUDGETS[effort])


def pta(app, *arguments):
    done = app.pta(*arguments)
    assert done.returncode == 0, done.stderr


def main():
    paths = {"Browser": in_the_browser, "`pta tune`": by_the_command}
    limits = [f"--concurrency={CONNECTIONS}", "--rate=0", "--daily-quota=0", "--key", "--enable"]
    rows = []
    with TemporaryDirectory() as home, App(home, PTA_ANNOTATOR_KEY=KEY) as app:
        browser = Browser(app)
        # Cuts the sample, which happens once in an installation's life.
        browser.wait_on(browser.start_run(effort="quick"))
        for number, (effort, path) in enumerate(product(["quick", "standard"], paths)):
            with serve("tagme", latency=LATENCY) as service:
                name = f"tagme-{number}"
                pta(app, "endpoint", name, "--adapter=tagme", "--address", service.address, *limits)
                with measured() as run:
                    paths[path](browser, name, effort)
            calls = len(service.requests)
            ideal = calls * LATENCY / CONNECTIONS
            figures = (f"{one:.2f}" for one in (ideal, run.seconds, run.seconds / ideal))
            rows.append([f"{path}, {effort.title()}", f"{calls:,}", *figures])
    print_markdown(["Run", "Calls", "Calls × 100 ms / 8 (s)", "Taken (s)", "Ratio"], rows)


if __name__ == "__main__":
    main()
