"""The pytest plugin of .ci/run: no test may skip, and the database's tests can run on their own."""

import pytest

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}
# These take long, and the queries that they make are made by quicker tests too.
ON_ONE_DATABASE = (
    "[chromium",
    "test_contract.py",
    "test_real_annif.py",
    "local/pretrained/",
    "scoring/test_published.py",
    "judging/test_round_trip.py",
    "mistakes/test_long_texts.py",
    "test_no_query_count_grows_with_the_data",
    "test_nobody_sees_or_changes_what_is_anothers",
    "workflows/test_type_mapping.py",
    "language_models/test_prompts.py",
    "test_a_correction_also_holds_where_the_learner",
    "test_the_learners_result_shows_what_its_sources",
    "test_the_time_follows_the_speed_in_the_run",
    "test_new_run_combines_a_service_within_its_budget",
    "test_a_shared_result_shows_texts_only",
    "test_only_a_fit_on_all_its_texts_replaces_the_current_one",
    "test_a_combination_with_a_recorded_output_is_explained",
    "test_a_service_that_falls_behind_is_paid_little",
    "test_a_service_that_fails_30_percent_of_its_calls",
    "test_the_learner_asks_it_once_a_text",
    "test_the_api_takes_caps",
    "test_another_process_takes_over_from_one_that_is_killed",
    "test_a_backup_of_an_earlier_format_is_brought_up_to_date",
    "test_other_files_and_newer_backups_are_refused",
    "test_nothing_is_restored_under_a_running_app",
    "test_a_backup_overwrites_no_file",
    "test_a_wrong_home_is_not_backed_up",
    "test_it_enters_a_comparison_tuned_now_and_as_saved",
    "test_a_comparison_scores_the_saved_one_only_on_new_texts",
    "test_the_result_leads_to_an_annotator_that_only_its_owner_can_try",
    "test_the_result_names_the_cheapest",
    "language_models/test_downloads.py",
    "test_a_killed_run_goes_on[keeper]",
    "test_a_killed_run_goes_on[both]",
    "test_running_and_queued_runs_outlive_an_empty_redis",
    "test_a_run_goes_on_when_the_app_starts_again[2]",
)


def pytest_addoption(parser):
    parser.addoption("--database-only", action="store_true", help="only tests that use a database")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--database-only"):
        items[:] = filter(_depends_on_the_database, items)


def _depends_on_the_database(item):
    uses_one = item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames)
    return uses_one and not any(part in item.nodeid for part in ON_ONE_DATABASE)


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
