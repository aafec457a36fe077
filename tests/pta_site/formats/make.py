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
COMPARE_AND_POOL = """
from tests.texts import name_gold, with_scores
from tuning.actions import comparisons
from tuning.comparison.plan import ComparisonPlan, Entrant
from tuning.actions.judging import answers

owner = User.objects.get()
gold, output = name_gold(owner, 12), with_scores(owner, 12)
plan = ComparisonPlan([Entrant("default", "mine"), Entrant("tuned", "mine", "tuned")], 12)
comparisons.launch(owner, comparisons.Proposal([gold], {"mine": [output]}, plan))
judging = answers.judge_annotators(owner, gold, [output], 12)
"""
JUDGE = """
judging.refresh_from_db()
answers.answer(judging, 0, "correct")
answers.answer(judging, 1, "incorrect")
answers.save_version(judging)
"""
ADD_VOCABULARY = """
from django.core.files.uploadedfile import SimpleUploadedFile
from tests.texts import TOWNS
from tuning.actions import runs, uploads, vocabularies
from tuning.actions.collections import annotating, keeping
from tuning.collection.texts import Choices
from tuning.search.options import Options

def sheet(header, rows):
    return SimpleUploadedFile("sheet.csv", "\\n".join([header, *rows]).encode())

rows = (f"town:{number},{name}" for number, name in enumerate(TOWNS))
towns = vocabularies.receive(owner, sheet("id,name", rows), "Towns", saved=True)
rows = (f"Parcel {n} went to {town} by rail.,{town}" for n, town in enumerate(TOWNS * 5))
parcels = uploads.import_files(owner, [sheet("text,keywords", rows)], name="Parcels", domain="Post")
"""
ATTACH = """
towns.refresh_from_db()
attached = vocabularies.attach(towns, parcels.corpus)
"""
LEARN = """
attached.refresh_from_db()
learner = Endpoint.objects.get(name="learner")
runs.launch(owner, attached.result, "Post", [learner], Options(variants=("direct",), budget=60))
letters = sheet("id,text", (f"{n},A letter went to {town}." for n, town in enumerate(TOWNS)))
letters = keeping.receive(owner, [letters], Choices())
"""
ANNOTATE = """
letters.refresh_from_db()
annotating.start(letters, Recommendation.objects.get(domain="Post"))
"""
ALL_FINISHED = "result = not Job.objects.exclude(status='finished').exists()"
REST = """
owner = User.objects.get()
owner.is_staff = True
owner.set_password(password)
owner.save()
Run.objects.last().share(with_texts=True)
"""


def fill(app):
    """One thing of each kind that users store, and a run that was left halfway."""
    with Service() as service:
        Run(app, service, budget=60).result()
        for step in (COMPARE_AND_POOL, JUDGE, ADD_VOCABULARY, ATTACH, LEARN, ANNOTATE):
            app.python(step)
            wait_for(lambda: app.python(ALL_FINISHED))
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
