"""What reading finds out about a gold standard reaches every command that scores."""

import json

import pytest

ANIMALS = ["chevaux", "vaches", "moutons", "poules", "canards", "lapins"]
PLACES = ["prairie", "ferme", "rivière", "colline"]


def written(path, lines):
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


@pytest.fixture
def run(pta, migrated, tmp_path):
    home = migrated(tmp_path / "home")

    def result(*arguments):
        done = pta(*arguments, "--json", PTA_HOME=str(home))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return result


@pytest.fixture
def french(tmp_path):
    lines = [
        {"text": f"Les {animal} sont avec nous dans la {place}.", "keywords": [animal, place]}
        for animal in ANIMALS
        for place in PLACES
    ]
    return written(tmp_path / "french.jsonl", lines)


def typed(path, first, second):
    marks = [{"start": 0, "end": 3, "type": first}, {"start": 8, "end": 11, "type": second}]
    return written(path, [{"text": f"Ada met IBM {n}", "annotations": marks} for n in range(24)])


def test_rake_is_tuned_with_french_stop_words(run, french):
    result = run("tune", french, "--annotator", "rake", "--budget", "200")

    assert result["default"]["held_out"]["f1"] == 1


def test_tuning_an_output_counts_its_types(run, tmp_path):
    gold, output = (
        typed(tmp_path / "g.jsonl", "PER", "ORG"),
        typed(tmp_path / "o.jsonl", "PER", "PER"),
    )

    result = run("tune", gold, "--output", output)

    assert result["default"]["held_out"]["f1"] == 0.5
    assert result["types"]["ORG"] == {"tp": 0, "fp": 0, "fn": 24}


def test_the_knowledge_base_applies_to_the_output_too(run, tmp_path):
    gold = written(tmp_path / "g.jsonl", [{"text": "Acid", "entities": ["pH", "acid"]}])
    output = written(tmp_path / "o.jsonl", [{"text": "Acid", "entities": ["PH", "acid"]}])

    result = run("evaluate", gold, output, "--knowledge-base", "own")

    assert (result["tp"], result["fp"], result["fn"]) == (1, 1, 1)


def test_rake_is_compared_with_french_stop_words(run, french):
    result = run("compare", french, french, "--annotator", "rake")

    assert [one["f1"] for one in result["ranking"]] == [1, 1]


def test_a_comparison_counts_types_or_says_that_it_did_not(run, tmp_path):
    gold = typed(tmp_path / "gold.jsonl", "PER", "ORG")
    outputs = typed(tmp_path / "a.jsonl", "PER", "ORG"), typed(tmp_path / "b.jsonl", "PER", "PER")

    result = run("compare", gold, *outputs)
    untyped = run("compare", gold, *outputs, "--match", "spot")

    assert (result["match"], [one["f1"] for one in result["ranking"]]) == ("typed", [1, 0.5])
    assert "Types were not compared" in str(untyped["findings"]["golds"][0]["notes"])
