"""The pytest plugin of .ci/run: no test may skip, and the database's tests can run on their own."""

import pytest

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}
# What can differ between databases: locks, deleting, restoring, odd values and the pages' queries.
ON_BOTH_DATABASES = (
    "tests/annotators/calling/",
    "tests/annotators/endpoints/",
    "tests/annotators/knowledge/",
    "tests/pta_site/accounts/",
    "tests/pta_site/server/test_hosts.py",
    "tests/pta_site/test_api.py",
    "tests/pta_site/test_backup.py::test_a_backup_sees_one_moment",
    "tests/pta_site/test_backup.py::test_every_row_comes_back",
    "tests/pta_site/web/",
    "tests/tuning/actions/",
    "tests/tuning/collection/test_deleting.py",
    "tests/tuning/collection/test_pages.py::test_workers_share_it",
    "tests/tuning/comparison/test_study.py",
    "tests/tuning/gold/",
    "tests/tuning/jobs/test_interruptions.py::test_a_killed_run_goes_on[worker]",
    "tests/tuning/jobs/test_interruptions.py::test_a_worker_that_was_given_up",
    "tests/tuning/jobs/test_interruptions.py::test_deleting_a_run",
    "tests/tuning/jobs/test_stopped.py",
    "tests/tuning/jobs/test_turns.py",
    "tests/tuning/jobs/test_worker.py",
    "tests/tuning/judging/test_versions.py",
    "tests/tuning/views/runs/test_one_answer.py",
    "tests/tuning/views/runs/test_recommendations.py",
    "tests/walk/test_every_url.py::test_odd_ids",
)


def pytest_addoption(parser):
    parser.addoption("--database-only", action="store_true", help="only tests of the database")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--database-only"):
        items[:] = filter(_depends_on_the_database, items)
        for start in ON_BOTH_DATABASES:
            if not any(item.nodeid.startswith(start) for item in items):
                raise pytest.UsageError(f"No test of the database starts with {start}")


def _depends_on_the_database(item):
    uses_one = item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames)
    in_a_browser = "page" in item.fixturenames
    return uses_one and not in_a_browser and item.nodeid.startswith(ON_BOTH_DATABASES)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


def _fail_if_skipped(report):
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI: {report.longrepr}"
    return report
