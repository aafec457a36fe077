import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import pta
from pta_site.cli.commands import annotate
from tests.tuning.collection.files import pdf, sheets_of

pytestmark = pytest.mark.usefixtures("files")
RAKE = str(Path(__file__).parent / "format-1.pta")
TEXT = "Wind turbines are in the old town."


def run(*arguments):
    return CliRunner().invoke(annotate.command, arguments, catch_exceptions=False)


def found(result):
    texts = map(json.loads, result.stdout.splitlines())
    return [(line.get("id"), [one["mention"] for one in line["annotations"]]) for line in texts]


def test_it_prints_each_text_with_its_id_in_order_and_lists_the_others():
    Path("texts").mkdir()
    for name, content in {"a.txt": TEXT.encode(), "b.pdf": pdf(), "c.pdf": pdf("Rain")}.items():
        Path("texts", name).write_bytes(content)

    result = run(RAKE, "texts")

    assert found(result) == [("a", ["Wind turbines", "old town"]), ("c", ["Rain"])]
    assert "b.pdf: This PDF has no text" in result.stderr


def test_the_name_of_the_file_says_what_to_write():
    Path("texts.csv").write_text(f"year,text\n2020,{TEXT}\n")

    run(RAKE, "texts.csv", "--out", "out.xlsx")

    rows = sheets_of(Path("out.xlsx").read_bytes())["Texts"]
    assert rows[1][:3] == ["2020", TEXT, "Wind turbines; old town"]


def test_a_failure_harms_neither_the_input_nor_an_earlier_file():
    Path("bad.csv").write_text(f'id,text\n1,{TEXT}\n2,"Open')
    Path("out.csv").write_text("earlier")

    with pytest.raises(pta.UserError, match="quotation mark"):
        run(RAKE, "bad.csv", "--out", "out.csv")
    with pytest.raises(pta.UserError, match="one of the inputs"):
        run(RAKE, "labels.csv", "--out", "labels.csv")
    assert Path("out.csv").read_text() == "earlier"


def test_its_output_can_be_evaluated_and_it_says_when_that_is_unfair():
    result = pta.tune("labels.csv", "rake", budget=300)
    result.annotator.save("rake.pta")

    printed = run("rake.pta", "labels.csv", "--out", "found.jsonl")

    assert "not be a fair test" in printed.stderr
    assert pta.evaluate("labels.csv", "found.jsonl").tp > 0


def test_a_cut_off_is_applied_to_an_output_that_has_only_ids():
    pta.tune("labels.csv", pta.read("output.jsonl")).annotator.save("cut.pta")
    Path("new.csv").write_text("id,mention,score\nx,rain,0.95\nx,town,0.1\ny,town,0.2\n")

    assert found(run("cut.pta", "new.csv")) == [("x", ["rain"]), ("y", [])]


def test_a_combination_takes_a_new_output_of_the_system_that_it_trusts():
    # Only the system knows these labels: they are in no text, and no two texts share one.
    texts = [f"This is note {n} about our town." for n in range(60)]
    Path("gold.jsonl").write_text(lines((text, [f"code{n}x"]) for n, text in enumerate(texts)))
    Path("system.jsonl").write_text(Path("gold.jsonl").read_text())
    Path("new.jsonl").write_text(lines([(TEXT, ["secret"])]))
    Path("texts.csv").write_text(f"text\n{TEXT}\n")
    result = pta.tune("gold.jsonl", "learner", combine=[pta.read("system.jsonl")])
    result.annotator.save("both.pta")

    with pytest.raises(pta.UserError, match=r"needs a new output of “system”.*--with"):
        run("both.pta", "texts.csv")
    assert found(run("both.pta", "texts.csv", "--with", "system=new.jsonl")) == [(None, ["secret"])]


def lines(texts):
    records = ({"text": text, "annotations": [{"mention": m} for m in ms]} for text, ms in texts)
    return "\n".join(map(json.dumps, records))
