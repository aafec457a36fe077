import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotators.core.errors import UserError
from tests.tuning.gold.found import labels, links, notes
from tuning.gold.choices import UnclearChoice
from tuning.gold.formats.printed import printed_list


def column(*cells):
    sheet = io.StringIO()
    rows = ([f"Text {n} is on NA.", cell] for n, cell in enumerate(cells))
    csv.writer(sheet).writerows([["text", "keywords"], *rows])
    return sheet.getvalue()


def keywords(found):
    return [label.mention for label in labels(found)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["novel; satire", "Austen, Jane"], ["novel", "satire", "Austen, Jane"]),
        (["novel, satire", "verse"], ["novel", "satire", "verse"]),
        (["NA; null; K", "NA", "-"], ["NA", "null", "K", "NA"]),
        (["(2 + 1) dimensions (physics)"], ["(2 + 1) dimensions (physics)"]),
        (
            ["[1,2]-shift; Hund's rule", "c(2x2) cell"],
            ["[1,2]-shift", "Hund's rule", "c(2x2) cell"],
        ),
        (["['novel', 1984]"], ["novel", "1984"]),
        (["[18F]FDG; PET [scan]"], ["[18F]FDG", "PET [scan]"]),
        (["[novel, satire]", "[verse]", "[]"], ["novel", "satire", "verse"]),
    ],
)
def test_a_column_is_cut_in_one_way(reading, cells, expected):
    assert keywords(reading(column(*cells))) == expected


def test_a_missing_value_is_no_keyword_and_is_listed(reading):
    found = reading(column("nan", "verse"))
    assert keywords(found) == ["verse"]
    assert "“nan” was read as an empty cell" in notes(found)


def test_a_row_per_keyword_is_not_cut(reading):
    found = reading('id,keyword,score\n1,"Austen, Jane",0.9\n1,NA,0.5\n', output=True)
    assert keywords(found) == ["Austen, Jane", "NA"]


def test_numbered_columns_are_not_cut(reading):
    found = reading('text,Keyword 1,Keyword 2\nEmma,"Austen, Jane",novel\n')
    assert keywords(found) == ["Austen, Jane", "novel"]


def test_a_few_commas_are_put_to_the_user(reading):
    sheet = column("novel", "verse", "satire", "Austen, Jane")
    with pytest.raises(UnclearChoice, match="line 5: “Austen, Jane” may be one keyword"):
        reading(sheet)
    assert len(keywords(reading(sheet, list_separator="none"))) == 4
    assert len(keywords(reading(sheet, list_separator="comma"))) == 5


@pytest.mark.parametrize(
    ("cell", "scores"),
    [
        ("['a, b' 'c']", []),
        ("('a, b', 'c')", []),
        ("{'a, b', 'c'}", []),
        ('c("a, b", "c")', []),
        ("array(['a, b', 'c'], dtype='<U4')", []),
        ("[np.str_('a, b'), np.str_('c')]", []),
        ("[('a, b', 0.6), ('c', 1e-02)]", [0.6, 0.01]),
        ("[('a, b', np.float64(0.6)), ('c', np.float32(0.5))]", [0.6, 0.5]),
        ("a, b (0.6); c: 0.5", [0.6, 0.5]),
        ("[(4.0, 'a, b'), (1, 'c')]", [4, 1]),
        ("[['a, b' '0.6']\n ['c' '0.5']]", [0.6, 0.5]),
        ("{'a, b': 0.6, 'c': 0.5}", [0.6, 0.5]),
        ('[{"keyword": "a, b", "score": 0.6}, {"keyword": "c", "score": 0.5}]', [0.6, 0.5]),
    ],
)
def test_a_printed_list_gives_its_words_and_scores(reading, cell, scores):
    found = reading(column(cell), output=True)
    assert keywords(found) == ["a, b", "c"]
    assert [score for label in labels(found) for score in label.scores.values()] == scores


@given(st.lists(st.text("ab ,;'\"\\[]()é😀\n", min_size=1), max_size=5))
def test_any_words_survive_being_printed(words):
    for cell in (repr(words), json.dumps(words), str(np.array(words)), repr(tuple(words))):
        assert [item.words for item in printed_list(cell)] == words


def test_rising_scores_are_best_when_lowest(reading):
    found = reading(column("[('a', 0.1), ('b', 0.2), ('c', 0.3), ('d', 0.4)]"), output=True)
    assert max(labels(found), key=lambda label: label.scores["score"]).mention == "a"


@pytest.mark.parametrize("cell", ["['a' 'b' ... 'z']", "[('a', 0, 1)]", "['a', 'b', 'c"])
def test_a_list_that_cannot_be_understood_is_refused(reading, cell):
    with pytest.raises(UserError, match="line 2: the list"):
        reading(column(cell))


def test_printed_mentions_pair_with_printed_entities(reading):
    found = reading("text,mention,entity\nBonn or Köln,\"['Bonn', 'Köln']\",\"['Q586', 'Q365']\"")
    assert links(found) == [("Bonn", "Q586"), ("Köln", "Q365")]
