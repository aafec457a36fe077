"""50 people watch runs, with both workers busy and then idle: python -m benchmarks.load

Each person has a connection, opens a run's page and then asks for news every second, as the page
does. The two runs are the paper's search with YAKE, which keeps a core each busy. So everybody's
charts keep changing. For the idle figures the same runs are made to wait, as for a quota.
The goal is no error, and a 95th percentile at most 3 times the idle one.
"""

from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from urllib.parse import urlsplit

from benchmarks.site import Browser, polled_by, print_markdown
from tests.app import App, wait_for

PEOPLE, SECONDS = 50, 40
MAKE_THEM_WAIT = """
from datetime import timedelta
from django.utils.timezone import now
result = Job.objects.filter(status="running").update(
    status="waiting", token=None, not_before=now() + timedelta(days=1)
)
"""


def watch(page, session, delay):
    """Each request's seconds, or None for one that failed."""
    page, times = urlsplit(page), []
    connection, path = HTTPConnection(page.netloc, timeout=30), page.path
    sleep(delay)
    end = perf_counter() + SECONDS
    while (start := perf_counter()) < end:
        try:
            connection.request("GET", path, headers={"Cookie": f"sessionid={session}"})
            response = connection.getresponse()
            polled = polled_by(response.read().decode()) if response.status == 200 else None
        except (OSError, HTTPException):
            connection.close()
            polled = None
        times.append(polled and perf_counter() - start)
        path = polled or page.path
        sleep(1)
    connection.close()
    return times


def crowd(app, pages, session):
    """A row of the table, and the 95th percentile."""
    processes = [*app.processes("web"), *app.processes("job")]
    before, arrivals = list(map(cpu_seconds, processes)), Random(0)
    with ThreadPoolExecutor(PEOPLE) as people:
        watching = [
            people.submit(watch, pages[person % 2], session, arrivals.uniform(0, 5))
            for person in range(PEOPLE)
        ]
    times = [seconds for person in watching for seconds in person.result()]
    web, *jobs = [
        (cpu_seconds(process) - used) / (SECONDS + 5)
        for process, used in zip(processes, before, strict=True)
    ]
    marks = quantiles(filter(None, times), n=100)
    milliseconds = (f"{marks[percent - 1] * 1000:.1f}" for percent in (50, 95, 99))
    return [len(times), times.count(None), *milliseconds, f"{web:.2f}", f"{sum(jobs):.2f}"], marks[
        94
    ]


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def main():
    with TemporaryDirectory() as home, App(home, "--workers=2") as app:
        browser = Browser(app)
        long_run = {"annotators": "yake", "effort": "paper", "patience": 200, "generations": 200}
        pages = [browser.start_run(seed=seed, **long_run) for seed in (1, 2)]
        wait_for(lambda: all("<figure" in browser.get(page).text for page in pages))
        busy, busy_mark = crowd(app, pages, browser.cookies["sessionid"])
        assert app.python(MAKE_THEM_WAIT) == 2, "a run ended too soon"
        wait_for(lambda: not app.processes("job"))
        idle, idle_mark = crowd(app, pages, browser.cookies["sessionid"])
    header = ["Workers", "Requests", "Errors", "Median (ms)", "95th (ms)", "99th (ms)"]
    print_markdown(
        [*header, "Cores: web", "Cores: workers", "95th / idle"],
        [["Idle", *idle, 1], ["Busy", *busy, f"{busy_mark / idle_mark:.1f}"]],
    )


if __name__ == "__main__":
    main()
