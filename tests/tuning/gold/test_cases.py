"""Each small file in ../shared/cases is read, or scored, as its `expected.json` says."""

import json
from pathlib import Path

import pytest
from click import ClickException
from click.testing import CliRunner

from annotators.core.errors import UserError
from pta_site.cli.main import pta
from tests.app import ROOT

CASES = sorted(path.parent.name for path in ROOT.parent.glob("shared/cases/*/expected.json"))
# Where a case allows a refusal, the words by which it names the cause.
CAUSES = {
    "bigbio-json": "BigBIO",
    "label-studio-html": "labels on HTML",
    "conll-gold-and-prediction-columns": "columns of tags",
    "notes-on-a-second-sheet": "sheet",
    "one-bad-byte-in-utf-8": "UTF-8",
}


def printed(arguments):
    output = CliRunner().invoke(pta, arguments, catch_exceptions=False, standalone_mode=False)
    if arguments[0] != "convert":
        return json.loads(output.stdout)
    lines = [json.loads(line) for line in output.stdout.splitlines()]
    return {
        "texts": [line["text"] for line in lines],
        "mentions": [mark.get("mention") for line in lines for mark in line["annotations"]],
    }


@pytest.mark.parametrize("name", CASES or ["none found"])
def test_the_case_holds(shared, db, monkeypatch, name):
    monkeypatch.chdir(shared / "cases" / name)
    case = json.loads(Path("expected.json").read_text())
    try:
        found = printed(case["command"][1:])
    except (UserError, ClickException) as error:
        if not ("or" in case and name in CAUSES and CAUSES[name] in str(error)):
            raise
    else:
        assert {key: found[key] for key in case["expected"]} == case["expected"]
