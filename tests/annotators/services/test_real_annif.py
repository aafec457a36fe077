"""The adapter against a real Annif, whose command has to be on the PATH."""

import json
import os
import random
import re
import subprocess
from shutil import which

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotators.core.faults import Fault
from annotators.endpoints.managing import new_endpoint, save_endpoint
from annotators.network.http import Client, Request
from annotators.services.annif import Annif
from tests.app import wait_for
from tests.conftest import need
from tuning.actions.runs import launch
from tuning.actions.uploads import import_files
from tuning.search.options import Options

SUBJECTS = {
    "sailing": "boat sail wind harbour mast",
    "baking": "bread oven flour yeast dough",
    "astronomy": "star planet telescope orbit comet",
    "gardening": "seed soil flower spade weed",
    "chess": "pawn rook bishop opening checkmate",
}
PROJECTS = "".join(
    f"[{name}]\nlanguage=en\nbackend=tfidf\nanalyzer=simple\nvocab=hobbies\n"
    for name in ("trained", "untrained")
)
# One process does it all, because Annif is slow to start.
TRAIN_AND_SERVE = """
from annif.cli import cli
for command in ("load-vocab hobbies subjects.tsv -L en", "train trained texts.tsv", "run --port 0"):
    cli.main(command.split(), standalone_mode=False)
"""
# Annif would download these lists for its sentence splitter. Empty ones do.
PUNKT_FILES = ("abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt")


def uri(subject):
    return f"http://example.org/hobbies/{subject}"


def texts(count, seed):
    """Each is about one subject, and has a word of two others."""
    draw = random.Random(seed)
    for _ in range(count):
        subject, *others = draw.sample(list(SUBJECTS), 3)
        words = draw.choices(SUBJECTS[subject].split(), k=6)
        words += [draw.choice(SUBJECTS[other].split()) for other in others]
        yield " ".join(words), subject


@pytest.fixture
def address(tmp_path):
    python = os.path.realpath(need(which("annif"), "Annif")).removesuffix("annif") + "python"
    punkt = tmp_path / "tokenizers/punkt_tab/english"
    punkt.mkdir(parents=True)
    for name in PUNKT_FILES:
        (punkt / name).touch()
    (tmp_path / "projects.cfg").write_text(PROJECTS)
    (tmp_path / "subjects.tsv").write_text("".join(f"<{uri(s)}>\t{s}\n" for s in SUBJECTS))
    (tmp_path / "texts.tsv").write_text("".join(f"{t}\t<{uri(s)}>\n" for t, s in texts(50, 0)))
    log = tmp_path / "log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [python, "-I", "-c", TRAIN_AND_SERVE],
            cwd=tmp_path,
            env=os.environ | {"NLTK_DATA": str(tmp_path)},
            stdout=output,
            stderr=output,
        )
    try:
        wait_for(lambda: "running on" in log.read_text() or server.poll() is not None, 120)
        assert server.poll() is None, log.read_text()
        yield re.search(r"running on (\S+)", log.read_text())[1] + "/v1/projects/{}/suggest"
    finally:
        server.terminate()
        server.wait()


def test_annif_is_tuned_and_its_own_cut_equals_the_filters(address, owner, work):
    trained = address.format("trained")
    lines = [{"text": text, "annotations": [{"entity": uri(s)}]} for text, s in texts(60, 1)]
    file = SimpleUploadedFile("gold.jsonl", "\n".join(map(json.dumps, lines)).encode())
    gold = import_files(owner, [file], name="Hobbies", domain="Hobbies").corpus
    fields = {"address": trained, "enabled": True}
    endpoint = save_endpoint(new_endpoint("annif"), fields, "a test", "")
    run = launch(owner, gold, "Hobbies", [endpoint], Options(budget=100, variants=("direct",)))
    work()
    result = run.tunings.get().result
    assert result.default.held_out.f1 < 0.6 < 0.9 < result.recommended.held_out.f1

    annif, text = Annif(trained), lines[0]["text"] + " Straße 😀"
    reply, sizes = annif.annotate(text, {}), set()
    for limit, threshold in ((10, 0), (2, 0), (10, 0.5), (10, 1)):
        cut = {"limit": limit, "threshold": threshold}
        form = {"text": text} | {name: str(value) for name, value in cut.items()}
        own = annif.read(Client().send(Request("POST", trained, form=form)), text)
        assert annif.keep(reply, cut) == own
        sizes.add(len(own))
    assert len(sizes) == 4

    for project, cause in (("missing", "not found"), ("untrained", "HTTP 503")):
        with pytest.raises(Fault, match=cause):
            Annif(address.format(project)).annotate(text, {})
