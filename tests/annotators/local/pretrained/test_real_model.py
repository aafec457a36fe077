"""dslim/bert-base-NER (430 MB) is downloaded once, into the usual cache."""

from pathlib import Path
from time import sleep

import requests

from tests.annotators.local.pretrained.tiny import needs_extra
from tests.app import App, wait_for

# With 250 tweets, the gain is clear for only two seeds of three.
TEXTS = 300
ADD = """
from annotators.core.pinned import ModelName
from tuning.jobs.pretrained import start
admin = User.objects.create_user("ada", password="a long password", is_staff=True)
start(admin, ModelName("hf", "dslim/bert-base-NER"))
"""
LAUNCH = """
from msgspec import to_builtins
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.gold.document import Reading
from tuning.gold.read import read_source
from tuning.search.options import Options
gold = save_corpus(admin, Reading("CoNLL", list(read_source(path).documents)[:texts]), name="WNUT")
model = Endpoint.objects.get(adapter="hf")
launch(admin, gold, "Tweets", [model], Options(variants=("direct",), goal=None))
"""


def finish(app):
    # It asks seldom, so as to leave the processor to the worker.
    wait_for(lambda: sleep(0.5) or not app.python("result = Job.objects.latest('pk').active"), 600)
    assert app.python("result = Job.objects.latest('pk').finished"), app.log


@needs_extra
def test_a_real_worker_tunes_a_real_model_to_a_clear_gain(shared, migrated, tmp_path):
    with App(migrated(tmp_path / "home"), "--workers=1", OMP_NUM_THREADS="1") as app:
        app.python(ADD)
        finish(app)
        app.python(LAUNCH, path=str(shared / "data/domains/wnut17/wnut17train.conll"), texts=TEXTS)
        finish(app)
        assert app.python("result = Run.objects.get().matching.mode") == "typed"
        gain = app.python("result = to_builtins(Tuning.objects.get().result.gain)")
        assert (gain["measure"], gain["verdict"]) == ("micro F1", "better")
        assert gain["recommended"] > gain["default"] + 0.05

        with requests.Session() as browser:
            token = browser.get(f"{app.address}/accounts/login/").cookies["csrftoken"]
            login = {"username": "ada", "password": "a long password", "csrfmiddlewaretoken": token}
            browser.post(f"{app.address}/accounts/login/", login)
            for page in ("admin/models/", "runs/new/", "runs/1/"):
                assert "bert-base-NER" in browser.get(f"{app.address}/{page}").text
        [web], workers = app.processes("web"), app.processes("worker")
        assert not has_torch(web)
        assert any(map(has_torch, workers))


def has_torch(process):
    return "libtorch" in Path(f"/proc/{process.pid}/maps").read_text()
