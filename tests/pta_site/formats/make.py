"""Saves a small data folder in today's format, for all later versions to open.

    python -m tests.pta_site.formats.make NUMBER

Do this for each release that has a new migration, and never change a released format's file.
"""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.app import App, wait_for
from tests.workload import Run, Service

# Public, like everything else in these folders.
CREDENTIAL_KEY = "Zm9yIHRoZSB0ZXN0cycgZGF0YSBmb2xkZXJzIG9ubHk="
PASSWORD = "a long password"
REST = """
owner = User.objects.get()
owner.is_staff = True
owner.set_password(password)
owner.save()
Run.objects.last().share(with_texts=True)
"""


def fill(app):
    """A finished, shared run with its recommendation, and a run that was cancelled halfway."""
    with Service() as service:
        Run(app, service, budget=60).result()
        halfway = Run(app, service, budget=60, hold_after=30)
        halfway.wait_until_held()
        halfway.python("queue.cancel(job)")
        halfway.release()
        wait_for(lambda: not app.processes("job"))
    app.python(REST, password=PASSWORD)


def main(number):
    with TemporaryDirectory() as home:
        with App(home, PTA_CREDENTIAL_KEYS=CREDENTIAL_KEY) as app:
            fill(app)
        with closing(sqlite3.connect(app.home / "pta.sqlite3")) as database:
            dump = "\n".join(database.iterdump())
    Path(__file__).with_name(f"{number}.sql").write_text(dump + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(int(sys.argv[1]))
