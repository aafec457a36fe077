import json

import pytest

from tests.texts import letters
from tuning.gold.document import Reading
from tuning.gold.export import EXPORTS


@pytest.fixture
def files(tmp_path):
    for name, scored in (("gold", False), ("output", True)):
        lines = EXPORTS["jsonl"].write(Reading("", letters(40, scored)))
        (tmp_path / f"{name}.jsonl").write_text("".join(lines))
    return [tmp_path / "gold.jsonl", "--output", tmp_path / "output.jsonl"]


def test_the_linker_beats_its_default_on_held_out_wikipedia_text(pta):
    result = json.loads(pta("tune", "sample:wikipedia", "--annotator=wiki-linker", "--json").stdout)
    assert result["recommended"]["held_out"]["f1"] > result["default"]["held_out"]["f1"]
    assert result["held_out_texts"] > 2000
    assert result["decision"]["action"] == "use"
    assert result["decision"]["parameters"] == result["recommended"]["parameters"]
    assert set(result["recommended"]["parameters"]) == {"epsilon", "long_text", "rho"}
    assert (len(result["variants"]), len(result["summary"])) == (6, 7)
    assert "same Wikipedia articles" in result["notes"][0]


def test_a_recorded_output_is_tuned_and_printed_as_tables(pta, files):
    printed = pta("tune", *files, "--variants", "Delta, direct", "--preset", "paper").stdout
    assert printed.startswith("Use these settings. With these settings, output scores F1 1.000, ")
    assert printed.splitlines()[2].split() == ["default", "recommended", "delta", "direct"]


@pytest.mark.parametrize(
    ("more", "cause"),
    [(["--variants=greedy"], 'no variant "greedy"'), (["--goal=best"], 'no goal "best"')],
)
def test_bad_input_exits_with_its_cause(pta, files, more, cause):
    done = pta("tune", *files, *more)
    assert (done.returncode != 0, done.stdout) == (True, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_without_an_annotator_it_answers_with_the_best_that_suits(pta, tmp_path):
    gold, saved = tmp_path / "gold.csv", tmp_path / "best.pta"
    rows = (f"The old harbour opened at {n} and big ships came in.,opened\n" for n in range(20))
    gold.write_text("text,keywords\n" + "".join(rows))
    done = pta("tune", gold, "--variants=direct", "--generations=2", "--save", saved, "--json")
    result = json.loads(done.stdout)
    assert result["annotator"] == "learner"
    assert result["verdict"].startswith("Use Learner")
    assert result["answer"]["held_out"]["micro"]["f1"] == 1
    assert result["annotators"]["RAKE"]["recommended"]["held_out"]["f1"] < 1
    assert "A thousand texts like these will take" in done.stderr
    assert saved.exists()
