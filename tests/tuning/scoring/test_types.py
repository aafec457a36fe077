import json
from random import Random

import pytest
from click.testing import CliRunner
from django.template.loader import render_to_string
from msgspec import msgpack

from annotators.core.annotation import Annotation
from annotators.core.errors import UserError
from annotators.local.rake import Rake
from pta_site.cli.commands.evaluate import command
from tuning.gold.document import Document, Label
from tuning.gold.profile import profile
from tuning.reports.run_tables import types_table
from tuning.scoring.counts import count
from tuning.scoring.modes import Matching, choose_matching
from tuning.scoring.pairing import verdicts
from tuning.scoring.types import TypeCounts, by_type

TEXT = "Ada met IBM and BMW"
TYPED = Matching("typed")


def labels(types, entity=None):
    """A type for each word of the text in turn; a dash stands for none."""
    return tuple(
        Label(4 * n, 4 * n + 3, entity=entity, type=None if name == "-" else name)
        for n, name in enumerate(types.split())
    )


def having(types, entity=None):
    return profile([Document(TEXT, labels(types, entity))])


@pytest.fixture
def evaluate(tmp_path, db):
    def run(gold, output, *options):
        for name, types in {"gold": gold, "output": output}.items():
            marks = [{"start": a.start, "end": a.end, "type": a.type} for a in labels(types)]
            (tmp_path / f"{name}.jsonl").write_text(
                json.dumps({"text": TEXT, "annotations": marks})
            )
        files = [str(tmp_path / "gold.jsonl"), str(tmp_path / "output.jsonl")]
        return CliRunner().invoke(command, [*files, *options], catch_exceptions=False).stdout

    return run


def test_swapped_types_are_mistakes_by_default(evaluate):
    result = json.loads(evaluate("PER LOC ORG", "location person org", "--json"))

    assert (result["match"], result["tp"], result["fp"], result["fn"]) == ("typed", 1, 2, 2)
    assert result["types"] == {
        "LOC": {"tp": 0, "fp": 1, "fn": 1},
        "ORG": {"tp": 1, "fp": 0, "fn": 0},
        "PER": {"tp": 0, "fp": 1, "fn": 1},
    }
    assert result["notes"] == []


def test_the_command_prints_a_row_for_each_type(evaluate):
    rows = [line.split() for line in evaluate("PER PER", "PER LOC").splitlines()]

    assert ["PER", "1", "0", "1", "1.000", "0.500", "0.667"] in rows


def test_the_page_shows_a_row_for_each_type():
    types = {"items": TypeCounts(1, 0, 1), "<b>": TypeCounts(0, 2, 0)}

    page = render_to_string("parts/table.html", {"table": types_table(types)})

    assert "items</th><td>1</td><td>0</td><td>1</td><td>1.000</td><td>0.500</td>" in page
    assert "&lt;b&gt;" in page


@pytest.mark.parametrize(
    ("gold", "output", "options", "note"),
    [
        ("PER LOC", "LOC PER", ["--match=spot"], "Types were not compared. The match mode"),
        ("PER LOC", "- -", [], "not compared, because the annotations have none"),
        ("- -", "PER LOC", [], "not compared, because the gold standard has none"),
        ("PER LOC", "PERSON GPE", [], "not compared, because the gold standard and the"),
        ("PER LOC", "PERSON GPE", ["--match=typed"], "the scores may be too low"),
    ],
)
def test_it_is_said_where_types_were_not_compared_or_differ(evaluate, gold, output, options, note):
    [said] = json.loads(evaluate(gold, output, "--json", *options))["notes"]

    assert note in said


@pytest.mark.parametrize(
    ("gold", "sides", "mode"),
    [
        (having("PER"), [having("LOC")], "typed"),
        (having("Drug Gene"), [having("gene"), having("")], "typed"),
        (having("Drug"), [having("Drug Gene")], "typed"),
        (having("PER", "Ada"), [having("PER")], "typed"),
        (having("PER"), [having("PER", "Ada")], "typed"),
        (having("PER", "Ada"), [having("PER", "Ada")], "overlap"),
        (having("PER LOC ORG"), [having("PERSON GPE ORG")], "typed"),
        (having("PER"), [having("PER"), having("-")], "spot"),
        (having("PER - -"), [having("PER - -")], "spot"),
    ],
)
def test_typed_is_the_default_where_all_have_types_unless_entities_can_be_compared(
    gold, sides, mode
):
    assert choose_matching(gold, sides).mode == mode


def test_typed_is_refused_where_a_side_has_no_types():
    with pytest.raises(UserError, match="an output gives no types"):
        choose_matching(having("PER"), [having("-")], "typed")
    assert choose_matching(having("PER"), [Rake()]).mode == "keyword"


def test_another_type_is_wrong_and_other_offsets_are_a_boundary_mistake():
    found = [Annotation(0, 3, type="LOC"), Annotation(4, 11, type="ORG")]

    told = verdicts(Document(TEXT, labels("PER ORG")), found, TYPED)

    assert [verdict.kind for verdict in told] == ["wrong", "boundary"]


def test_the_counts_of_the_types_add_up_to_the_totals():
    random = Random(1)

    def label(place=0):
        start = 4 * random.randrange(4)
        return Label(
            start,
            start + random.choice([3, 7]),
            type=random.choice(["A", "a", "B", None]),
            optional=random.random() < 0.2,
            incorrect=random.random() < 0.2,
            parent=random.randrange(place) if place and random.random() < 0.3 else None,
        )

    for _ in range(300):
        text = Document(TEXT, tuple(map(label, range(5)))), [label() for _ in range(5)]
        rows = by_type([text], TYPED).values()
        totals = [sum(row.tp + row.fp for row in rows), sum(row.tp for row in rows)]
        totals.append(sum(row.tp + row.fn for row in rows))
        assert totals == count(*text, TYPED)[:3].tolist()


def test_a_reply_that_was_stored_without_a_type_still_opens():
    stored = msgpack.encode([{"start": 0, "end": 3, "scores": {"rho": 0.5}}])

    assert msgpack.decode(stored, type=list[Annotation]) == [Annotation(0, 3, scores={"rho": 0.5})]
