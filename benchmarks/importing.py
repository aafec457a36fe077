"""An import through the real app, at a tenth of wiki-annot30's size and whole.

python -m benchmarks.importing

The fragments are the Wikipedia sample's, repeated and numbered so that all differ.
"""

import re
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil
import requests
from msgspec.structs import replace

from pta_site.terminal import print_table
from tests.app import App
from tuning.gold.export import EXPORTS
from tuning.gold.wikipedia.sample import wikipedia_sample

# The first is read within the request, with no job.
SIZES = (200, 18_600, 186_000)


def fragments(count):
    sample = wikipedia_sample()
    documents = [
        replace(document, id=str(number), text=f"{document.text} {number}")
        for number, document in enumerate(islice(cycle(sample.documents), count))
    ]
    return "".join(EXPORTS["jsonl"].write(replace(sample, documents=documents))).encode()


class Browser(requests.Session):
    def submit(self, address, files=None, **fields):
        self.get(address)
        fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        response = self.post(address, fields, files=files)
        response.raise_for_status()
        return response

    def seconds_for(self, address, tries=1):
        times = []
        for _ in range(tries):
            start = perf_counter()
            self.get(address).raise_for_status()
            times.append(perf_counter() - start)
        return min(times)


def watch_job(app, browser, preview):
    """The CPU seconds and peak megabytes of the process that imports."""
    seconds = peak = 0
    while "<progress" in browser.get(preview).text:
        for job in app.processes("job"):
            with suppress(psutil.NoSuchProcess):
                while job.status() != psutil.STATUS_ZOMBIE:
                    seconds = max(seconds, sum(job.cpu_times()[:2]))
                    peak = max(peak, job.memory_info().rss / 1e6)
                    sleep(0.02)
    return seconds, peak


def measure(count, home):
    content, password = fragments(count), "three green herons"
    with App(home, "--workers=1") as app, Browser() as browser:
        browser.submit(app.first_admin_link, username="ada", password1=password, password2=password)
        figures = {"File (MB)": len(content) / 1e6}
        start = perf_counter()
        files = {"chosen": ("fragments.jsonl", content)}
        preview = browser.submit(f"{app.address}/gold/new/", files, domain="Wikipedia").url
        figures["Upload (s)"] = perf_counter() - start
        figures["Import, CPU (s)"], figures["Import, peak (MB)"] = watch_job(app, browser, preview)
        figures["Upload to preview (s)"] = perf_counter() - start
        figures["Preview page (s)"] = browser.seconds_for(preview, 5)
        start = perf_counter()
        saved = browser.submit(preview, name="All", domain="Wikipedia", task="SA", language="en")
        figures["Save (s)"] = perf_counter() - start
        assert re.search(r"/gold/\d+/$", saved.url)
        assert f"{count:,}" in saved.text
        figures["List (s)"] = browser.seconds_for(f"{app.address}/gold/", 5)
        figures["Last page of texts (s)"] = browser.seconds_for(f"{saved.url}?page={count}", 5)
        figures["Download (s)"] = browser.seconds_for(f"{saved.url}export/jsonl/")
        figures["Account export (s)"] = browser.seconds_for(f"{app.address}/accounts/export/")
        start = perf_counter()
        browser.submit(f"{saved.url}delete/", results="")
        figures["Delete (s)"] = perf_counter() - start
        assert browser.get(saved.url).status_code == 404
    return figures


def main():
    with TemporaryDirectory() as folder:
        small, tenth, whole = (measure(count, Path(folder) / str(count)) for count in SIZES)
    rows = [
        (name, small[name], tenth[name], whole[name], whole[name] / tenth[name]) for name in tenth
    ]
    print_table(["Fragments", *(f"{count:,}" for count in SIZES), "Whole / tenth"], rows)


if __name__ == "__main__":
    main()
