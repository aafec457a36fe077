import logging

import pytest

from pta_site.log import DiscreetFormatter

TOKEN = "oEvIqVAQZEH1MRpi3VZeg-k6FVYBya_M"


def logged(message):
    return DiscreetFormatter().format(logging.makeLogRecord({"msg": message}))


@pytest.mark.parametrize(
    "message",
    [
        f"Internal Server Error: /accounts/join/{TOKEN}/",
        f"Forbidden (CSRF cookie not set.): /shared/{TOKEN}",
        f"Max retries exceeded with url: /tag?lang=en&gcube-token={TOKEN} (Caused by ...)",
        f"cannot reach redis://pta:{TOKEN}@queue.example.org:6379/0",
    ],
)
def test_links_keys_and_passwords_are_hidden(message):
    assert TOKEN[:8] not in logged(message)
    assert "[hidden]" in logged(message)


def test_a_traceback_stays_readable():
    line = 'File "/opt/pta/tuning/migrations/0002_tuning_annotator_version.py", line 3. Why?'
    assert logged(line).endswith(line)
