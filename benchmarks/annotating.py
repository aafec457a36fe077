"""Annotating a collection through the real app, beside the bare annotator.

python -m benchmarks.annotating [--xlsx] [SIZE...]
python -m benchmarks.annotating --workers [SIZE]

The texts are the Wikipedia sample's, three fragments each and numbered so that all differ. The
annotator is RAKE, the quickest one, so PTA's own share is at its largest. `--workers` compares
the time of one worker and two by the clock, so it needs two idle cores.
"""

import sys
from contextlib import contextmanager
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time, sleep

from xlsxwriter import Workbook

import pta
from benchmarks.site import Browser, measured, print_markdown
from tests.app import App
from tuning.gold.csv_writer import csv_text
from tuning.gold.wikipedia.sample import wikipedia_sample

SIZES = (10_000, 100_000)
SHARED = 40_000
# The bare annotator is timed on so many texts, and its time is scaled to all.
BARE = 10_000
TUNE = """
from pta_site.accounts.tokens import make_token
from tuning.actions.library import sample_corpus
from tuning.actions.runs import launch
from tuning.search.options import Options
user, rake = User.objects.get(), Endpoint.objects.get(name="rake")
options = Options(variants=("direct",), budget=100)
run = launch(user, sample_corpus(user), "Wikipedia", [rake], options)
result = run.get_absolute_url(), make_token(user, "benchmark")
"""


def texts(count):
    fragments = cycle(document.text for document in wikipedia_sample().documents)
    return [" ".join([*islice(fragments, 3), str(number)]) for number in range(count)]


def cpu_of(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def as_file(given):
    rows = [("id", "text"), *enumerate(given)]
    if "--xlsx" in sys.argv:
        with Workbook(content := BytesIO()) as book:
            sheet = book.add_worksheet()
            for number, (name, text) in enumerate(rows):
                sheet.write(number, 0, name)
                sheet.write_string(number, 1, text)
        return {"chosen": ("texts.xlsx", content.getvalue())}
    return {"chosen": ("texts.csv", csv_text(rows).encode())}


@contextmanager
def tuned_app(workers=1):
    with (
        TemporaryDirectory() as folder,
        App(Path(folder, "home"), f"--workers={workers}") as app,
        Browser(app) as browser,
    ):
        run, token = app.python(TUNE)
        browser.wait_on(run)
        entry = app.python("result = Recommendation.objects.get(current=True).pk")
        yield app, browser, token, entry


def seconds_with(workers, file):
    with tuned_app(workers) as (_, browser, _, entry):
        browser.wait_on(browser.submit("/collections/new/", file).url)
        began = perf_counter()
        browser.submit("/collections/1/start/", entry=entry)
        while "HX-Refresh" not in browser.get("/collections/1/status/").headers:
            sleep(0.25)
        seconds = perf_counter() - began
        assert "texts are annotated." in browser.get("/collections/1/").text
        return seconds


def measure(count):
    given, figures = texts(count), {}
    file = as_file(given)
    with tuned_app() as (app, browser, token, entry):
        folder = app.home
        (folder / "rake.pta").write_bytes(browser.get(f"/recommendations/{entry}/file/").content)
        bare = pta.load(folder / "rake.pta")
        began = process_time()
        for _ in bare.answers(timed := given[:BARE]):
            pass
        figures["Bare annotator, CPU (s)"] = (process_time() - began) * count / len(timed)

        def step(name, do, part="worker"):
            processes = app.processes(part)
            before = cpu_of(processes)
            with measured(lambda: app.processes("job" if part == "worker" else part)) as used:
                do()
            figures[f"{name}, CPU (s)"] = cpu_of(processes) - before
            figures[f"{name}, peak (MB)"] = used.megabytes

        def post(address, files=None, **fields):
            browser.wait_on(browser.submit(address, files, **fields).url)

        page = "/collections/1/"
        with measured(lambda: app.processes("web")) as upload:
            step("Reading", lambda: post("/collections/new/", file))
        figures["Upload, peak (MB)"] = upload.megabytes
        step("Annotating", lambda: post(f"{page}start/", entry=entry))
        bare_cpu = figures["Bare annotator, CPU (s)"]
        figures["Annotating, times the bare annotator"] = figures["Annotating, CPU (s)"] / bare_cpu
        step("CSV", lambda: browser.get(f"{page}download/csv/").raise_for_status(), "web")
        workbook = f"{page}download/xlsx/"
        step("Making the workbook", lambda: browser.get(workbook) and browser.wait_on(page))
        step("Workbook", lambda: browser.get(workbook).raise_for_status(), "web")
        return figures | api_times(browser, token, bare, given[:200])


def api_times(browser, token, bare, some):
    def milliseconds(do):
        times = []
        for text in some:
            began = perf_counter()
            do(text)
            times.append(perf_counter() - began)
        return 1000 * median(times)

    def ask(**body):
        headers = {"Authorization": f"Bearer {token}"}
        return browser.post("/api/annotate", json={"domain": "Wikipedia"} | body, headers=headers)

    return {
        "One text, bare (ms)": milliseconds(lambda text: bare.annotate([text])),
        "An empty API request (ms)": milliseconds(lambda text: ask()),
        "One text by API (ms)": milliseconds(lambda text: ask(text=text).raise_for_status()),
    }


def main():
    sizes = [int(size) for size in sys.argv[1:] if size.isdigit()] or SIZES
    if "--workers" in sys.argv:
        size = SHARED if sizes is SIZES else sizes[0]
        file = as_file(texts(size))
        one, two = (seconds_with(workers, file) for workers in (1, 2))
        print(f"{size:,} texts: one worker {one:.1f} s, two {two:.1f} s, ratio {one / two:.2f}")
        return
    columns = list(map(measure, sizes))
    print_markdown(
        ["", *(f"{size:,} texts" for size in sizes)],
        [[name, *(f"{one[name]:.2f}" for one in columns)] for name in columns[0]],
    )


if __name__ == "__main__":
    main()
