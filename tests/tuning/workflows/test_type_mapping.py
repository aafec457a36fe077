import json

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import pta
from pta_site.cli.commands import annotate, compare, evaluate, tune
from tests.tuning.workflows import typed
from tests.tuning.workflows.typed import MAPPING
from tuning.gold.document import Document, Label
from tuning.scoring.modes import Matching
from tuning.scoring.type_learning import TypeLearner, mapping_of
from tuning.search.options import Options
from tuning.search.problem import TuningProblem
from tuning.search.tune import search_and_test

QUICK = {"variants": ["direct"], "genetics": pta.Genetics(patience=1, generations=4)}
TYPED = Matching("typed")


@pytest.fixture
def gold(tmp_path, db):
    return typed.written(tmp_path / "gold.jsonl", typed.gold(40))


@pytest.fixture
def output(tmp_path):
    return typed.written(tmp_path / "tagger.jsonl", typed.output(40))


def run(module, *arguments):
    return CliRunner().invoke(module.command, list(map(str, arguments)), catch_exceptions=False)


def searched(reading, free=False, budget=None, **more):
    problem = TuningProblem(reading.documents, typed.tagger(free=free), TYPED, maps_types=True)
    options = Options(variants=("direct",), genetics=QUICK["genetics"], budget=budget)
    return search_and_test(problem, options, **more)


def types_of(tuned):
    return [one.type for one in tuned.annotate([typed.text(1)])[0]]


def test_the_mapping_is_learned_saved_and_used_to_annotate(gold, tmp_path):
    result = pta.tune(gold, typed.tagger(), **QUICK)
    result.annotator.save(tmp_path / "tagger.pta")
    loaded = pta.load(tmp_path / "tagger.pta", typed.tagger())

    assert result.matching.mode == "typed"
    assert result.type_mapping == result.as_json()["type_mapping"] == MAPPING
    assert result.default.held_out.micro.f1 == pytest.approx(11 / 12)
    assert result.types["company"].fp == result.types["band"].fn == 10
    assert types_of(result.annotator) == types_of(loaded) == ["person", "company", "town"]
    assert types_of(loaded.with_types({"org": None, "DATE": "day"})) == ["person", "town", "day"]


@pytest.mark.parametrize(
    ("texts", "free", "budget"), [(160, False, 90), (160, True, None), (20, False, 60)]
)
def test_held_out_labels_change_nothing(texts, free, budget):
    def misleading(number, label, given):
        """Many labels on what was left out, and the annotator's own name for another type."""
        return {"DATE": "day", "GPE": "ORG"}.get(given) if number in fold.texts else label

    for fold in searched(typed.gold(texts), free, budget).folds[:2]:
        changed = searched(typed.gold(texts, misleading), free, budget).folds[fold.number]
        assert changed.texts == fold.texts
        assert changed.type_mapping == fold.type_mapping == MAPPING


def test_each_fold_is_scored_with_its_own_mapping():
    """Only one text labels the date, so the fold that holds it out cannot know."""
    result = searched(typed.gold(20, lambda n, label, given: label or (n == 0 and "DATE")))

    assert sorted(fold.type_mapping["DATE"] or "" for fold in result.folds) == ["", *["DATE"] * 4]
    assert (result.types["DATE"].tp, result.types["DATE"].fn) == (0, 1)
    assert sum(row[1] for row in result.counts["default"]) == 55


def test_a_run_keeps_to_its_budget_and_resumes_to_the_same_result():
    checkpoints = []
    whole = searched(typed.gold(), budget=40, on_step=lambda saved, _: checkpoints.append(saved))

    assert whole.calls.search + whole.calls.held_out <= 40
    for checkpoint in checkpoints[:3]:
        assert searched(typed.gold(), budget=40, checkpoint=checkpoint) == whole


@pytest.mark.parametrize(
    ("scores", "beta", "becomes"),
    [({}, 1, None), ({"score": 0.1}, 1, "town"), ({}, float("inf"), "town")],
)
def test_a_noisy_type_stays_if_a_threshold_can_clean_it_or_recall_is_wanted(scores, beta, becomes):
    document = Document("a b c d e f", (Label(0, 1, type="person"), Label(2, 3, type="town")))
    reply = [pta.Annotation(n, n + 1, type="MISC", scores=scores) for n in range(4, 11, 2)]
    reply += [pta.Annotation(0, 1, type="PER"), pta.Annotation(2, 3, type="MISC")]

    choices = TypeLearner(["person", "town"], TYPED, beta=beta).learn(["X"], [(document, reply)])

    assert mapping_of(choices) == {"X": "X", "MISC": becomes, "PER": "person"}


def test_the_learner_maps_its_sources_types(gold, tmp_path):
    result = pta.tune(
        gold, "learner", combine=[typed.tagger()], type_mapping={"PER": None}, **QUICK
    )
    result.annotator.save(tmp_path / "learner.pta")

    loaded = pta.load(tmp_path / "learner.pta", typed.tagger())
    assert loaded.annotator.conventions.source_types == {"tag": MAPPING | {"PER": None}}
    assert result.learning.combination.sources[0].type_mapping == MAPPING | {"PER": None}
    assert sorted(types_of(loaded)) == ["company", "person", "town"]


def test_a_correction_is_kept_and_tested(gold):
    result = pta.tune(gold, typed.tagger(), type_mapping={"org": "Band"}, **QUICK)

    assert result.type_mapping == MAPPING | {"ORG": "band"}
    assert (result.types["band"].tp, result.type_choices["ORG"].by) == (10, "user")


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"type_mapping": {"LOC": "town"}}, "no type “LOC”. Its types are: PER, GPE"),
        ({"type_mapping": {"ORG": "firm"}}, "gold standard has no type “firm”"),
        ({"type_mapping": {"ORG": "band", "org": None}}, "mapped twice"),
        ({"type_mapping": ["ORG=band"]}, "Give the type mapping like this"),
        ({"type_mapping": {"ORG": "band"}, "match": "spot"}, "does not compare types"),
    ],
)
def test_a_mapping_that_cannot_work_is_refused(gold, options, error):
    with pytest.raises(pta.UserError, match=error):
        pta.tune(gold, typed.tagger(), **options)


def test_the_commands_map_a_recorded_output(gold, output, tmp_path):
    saved = tmp_path / "cut.pta"
    options = ["--variants=direct", "--generations=4", "--save", saved, "--map-type=GPE="]
    printed = run(tune, gold, "--output", output, *options).stdout
    lines = run(annotate, saved, output, "--map-type", "DATE=day").stdout.splitlines()

    rows = [" ".join(line.split()) for line in printed.splitlines()]
    assert "ORG company Its annotations most often marked labels of this type (30 of 40)." in rows
    assert "GPE (left out) You chose this." in rows
    assert {a["type"] for a in json.loads(lines[0])["annotations"]} == {"person", "company", "day"}


def test_evaluate_maps_types_only_on_request(gold, output):
    def scored(*options):
        result = json.loads(run(evaluate, gold, output, "--json", *options).stdout)
        return result["match"], result["tp"], result["fp"]

    assert scored() == ("spot", 120, 40)
    assert scored("--match=typed") == ("typed", 40, 120)
    assert scored("--map-type=GPE=town", "--map-type=DATE=") == ("typed", 80, 40)
    assert scored("--learn-types") == ("typed", 110, 10)
    assert "ORG=company" in run(evaluate, gold, output, "--map-type=ORG").stderr


def test_without_tuning_texts_no_text_has_a_say_in_its_own_mapping():
    """Each label is the only one of its kind, so nothing can be learned about it."""
    documents = [Document(f"{n} is text {n}", (Label(0, 1, type=f"own {n}"),)) for n in range(10)]
    replies = [[replace(one.labels[0], type=f"given {n}")] for n, one in enumerate(documents)]
    learner = TypeLearner([f"own {n}" for n in range(10)], TYPED)

    scored, shown = learner.retype_in_parts(documents, replies)

    assert list(scored) == replies
    assert shown["given 3"].to == "own 3"


def test_a_comparison_maps_default_tuned_and_saved_entrants(gold, output, tmp_path):
    others = replace(typed.gold(60), documents=typed.gold(60).documents[40:])
    saved = pta.tune(typed.written(tmp_path / "others.jsonl", others), typed.tagger(), **QUICK)
    systems = {"output": pta.read(output), "saved": saved.annotator.with_types({"GPE": None})}

    result = pta.compare(gold, systems, tuned=["output"])
    printed = run(compare, gold, output, "--tuned", output, "--map-type=ORG=band").stdout

    showings = result.findings.golds[0].showings
    assert result.match == "typed"
    assert {name: one.types["town"].tp for name, one in showings.items()} == {
        "output": 40,
        "saved": 0,
        "output (tuned)": 40,
    }
    assert showings["saved"].type_choices["GPE"].by == "saved"
    assert " ".join(printed.split()).count("ORG band You chose this.") == 2
