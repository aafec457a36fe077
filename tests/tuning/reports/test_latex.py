"""Downloaded tables, compiled with the engine and the preamble that their comments name."""

import shutil
import subprocess

import pypdfium2
import pytest

from tests.conftest import need
from tuning.comparison.findings import Place
from tuning.reports.latex import latex
from tuning.reports.table import Table

SPECIAL = ["[1] \\input{secret}", "*50% & #1 $x^2$", "a<b>|c", "--top-n"]
PACKAGES = "texlive-luatex, texlive-latex-recommended, fonts-dejavu-core and fonts-wqy-microhei"


@pytest.fixture
def compiled(tmp_path):
    def pages(engine, table, with_preamble=True):
        need(shutil.which(engine), f"{engine}, from Debian's {PACKAGES}")
        text = latex(table)
        preamble = [line[4:] for line in text.splitlines() if line.startswith("%   ")]
        document = [r"\documentclass{article}", *(preamble if with_preamble else [])]
        document += [r"\begin{document}", text, r"\end{document}"]
        (tmp_path / "paper.tex").write_text("\n".join(document), "utf-8")
        command = [engine, "-halt-on-error", "-interaction=batchmode", "-no-shell-escape", "paper"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
        log = (tmp_path / "paper.log").read_text("utf-8", "replace")
        assert not done.returncode, log[-1500:]
        for fault in ("Missing character", "Overfull", "Float too large"):
            assert fault not in log
        with pypdfium2.PdfDocument(tmp_path / "paper.pdf") as pdf:
            return "\n".join(page.get_textpage().get_text_range() for page in pdf)

    return pages


def test_names_in_cyrillic_and_chinese_and_special_characters_are_printed_as_they_are(compiled):
    names = ["Новости Їжак", "中文新闻", "Łódź Ελλάδα", "snake_case ~`x`", "a,,b", *SPECIAL]
    rows = [[name, Place(name, 0.5, 0.25, 0.75, [0, 1])] for name in names]
    table = Table("key", "Оценки 结果 a}b", "Two\n\nlines.", ["Name", "Worst (−)"], rows)
    assert "Compile it with LuaLaTeX" in latex(table)
    text = compiled("lualatex", table)
    for name in [*names, "Оценки", "结果", "a}b. Two lines.", "(0.25–0.75)"]:
        assert name in text


def test_a_table_in_english_needs_no_package(compiled):
    table = Table("key", "“Scores”", "", ["Name", "Worst (−)"], [[n, None] for n in SPECIAL])
    assert "pdfLaTeX" in latex(table)
    text = compiled("pdflatex", table, with_preamble=False)
    assert "input{secret}" in text
    assert "--top-n" in text


def test_a_wide_and_long_table_stays_on_the_paper(compiled):
    rows = [[f"row{number}x", *[0.123] * 12] for number in range(100)]
    rows[0][0] += " and a name that goes on" * 3
    text = compiled("pdflatex", Table("key", "Many", "", ["Name", *["Pessimistic"] * 12], rows))
    assert all(f"row{number}x" in text for number in range(100))
