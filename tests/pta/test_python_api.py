import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec import to_builtins

import pta
from pta_site.cli.commands import compare, evaluate, tune
from tests.app import ROOT

pytestmark = pytest.mark.usefixtures("files")


def printed(module, *arguments):
    result = CliRunner().invoke(module.command, [*arguments, "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


def as_json(value):
    return json.loads(json.dumps(to_builtins(value)))


def test_the_manuals_examples_run_without_django(files):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    script = "\n".join([*examples, "import sys; assert 'django' not in sys.modules"])
    environment = os.environ | {"PYTHONPATH": str(ROOT), "DATABASE_URL": ""}

    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("0.5 40 40 40\n")
    assert "{'min_length': 6," in done.stdout


def test_results_equal_those_of_the_commands():
    gold, output = pta.read("labels.csv"), pta.read("output.jsonl")

    assert as_json(pta.evaluate(gold, output)) == printed(evaluate, "labels.csv", "output.jsonl")
    tuned = printed(tune, "labels.csv", "--output", "output.jsonl", "--seed", "3")
    result = pta.tune(gold, output, seed=3)
    assert as_json(result.as_json()) == tuned
    assert [key for key in tuned if not hasattr(result, key)] == []
    compared = printed(compare, "labels.csv", "output.jsonl", "--tuned", "output.jsonl")
    assert as_json(pta.compare(gold, {"output": output}, tuned=["output"])) == compared


def test_the_scores_of_each_text_belong_to_that_text_and_add_up():
    texts = [json.loads(line) for line in Path("output.jsonl").read_text().splitlines()]
    texts[7]["annotations"] = []
    Path("gaps.jsonl").write_text("\n".join(map(json.dumps, texts)))
    arguments = "labels.csv", "--output", "gaps.jsonl"
    assert "per_text" not in printed(tune, *arguments)
    rows = printed(tune, *arguments, "--per-text")["per_text"]
    result = pta.tune("labels.csv", pta.read("gaps.jsonl"))
    assert as_json(result.per_text) == rows
    assert [row["place"] for row in rows] == list(range(40))
    assert [row["place"] for row in rows if not row["default"]["f1"]] == [7]
    assert rows[0]["labels"] == 2
    assert rows[0]["recommended"] == pytest.approx(
        {"annotations": 1, "matched": 1, "precision": 1, "recall": 0.5, "f1": 2 / 3}
    )
    mean = sum(row["recommended"]["f1"] for row in rows) / 40
    assert mean == pytest.approx(result.recommended.held_out.f1)


def test_a_function_is_called_once_for_each_text_and_value_within_the_budget():
    calls = []

    def words(text, shortest):
        calls.append((text, shortest))
        return [word for word in text.split() if len(word) >= shortest]

    options = [pta.option("shortest", {"any": 1, "long": 7}), pta.top_n(5)]
    result = pta.tune("labels.csv", pta.Function(words, options, free=False), budget=70)

    assert len(set(calls)) == result.usage.calls <= 70
    assert result.decision.parameters["shortest"] == 7
    assert [one.mention for one in result.annotator.annotate(["Two lighthouses"])[0]] == [
        "lighthouses"
    ]


@pytest.mark.parametrize(
    ("found", "declared", "message"),
    [
        ("solar", {}, "has to return a list"),
        (None, {}, "has to return a list"),
        ([3], {}, "Each item has to be"),
        (["solar"], {"parameters": [pta.threshold()]}, "lacks the score “score”"),
        ([("solar", float("nan"))], {}, "not a number"),
        ([pta.Annotation(entity="Sun")], {}, "Say how entities are named"),
        ([pta.Annotation(0, 4, type="PER")], {}, "not listed in types"),
        ([pta.Annotation(0, 400)], {}, "not a span of its text"),
        (["solar"], {"offsets": True}, "has no start and end"),
    ],
)
def test_a_reply_that_would_be_scored_wrongly_is_refused(found, declared, message):
    with pytest.raises(pta.UserError, match=message):
        pta.tune("labels.csv", pta.Function(lambda text: found, **declared))


def test_a_functions_own_error_is_not_an_empty_answer():
    with pytest.raises(ZeroDivisionError):
        pta.tune("labels.csv", pta.Function(lambda text: [1 / 0]))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: pta.tune("labels.csv", len), "pta.Function"),
        (lambda: pta.tune("labels.csv", "rake", match="exact"), "no match mode"),
        (lambda: pta.tune("labels.csv", "rake", preset="fast"), "no preset"),
        (lambda: pta.read("labels.csv", langauge="de"), "langauge"),
        (lambda: pta.option("size", [1, "big"]), "numbers, or of strings"),
        (
            lambda: pta.compare("labels.csv", {"a": "rake"}, tuned=["b"]),
            "not one of the annotators",
        ),
        (lambda: pta.tune("labels.csv", "rake", budget=50).annotator.annotate("One"), "list"),
    ],
)
def test_a_slip_is_named(mistake, message):
    with pytest.raises(pta.UserError, match=message):
        mistake()
