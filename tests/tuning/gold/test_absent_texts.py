import pytest

from annotators.core.errors import UserError
from tuning.gold.document import Document
from tuning.gold.outputs import absence_notes, pair_outputs

GOLD = [Document(f"Text {n}", id=str(n)) for n in (1, 2, 3)]


@pytest.fixture
def answers(reading):
    def pair(sheet, **choices):
        paired = pair_outputs(GOLD, reading(sheet, output=True, **choices).documents)
        return [one and len(one.labels) for one in paired], absence_notes(paired)

    return pair


def test_a_text_without_a_row_is_an_empty_answer(answers):
    counts, [note] = answers("id,entity\n1.0,Bonn\n1,Rome\n2.0,Linz\n")
    assert counts == [2, 1, 0]
    assert "no row for 1 of the 3 texts" in note


@pytest.mark.parametrize("sheet", ["id,entity\n1,Bonn\n2,\n", "id,keywords\n1,a; b\n2,c\n"])
def test_a_sheet_that_can_list_an_empty_answer_has_left_the_text_unanswered(answers, sheet):
    counts, said = answers(sheet)
    assert (counts[2], said) == (None, [])


def test_where_most_texts_are_absent_the_user_is_asked(answers):
    sheet = "id,entity\n1,Bonn\n"
    with pytest.raises(UserError, match="no row for 2 of the 3 texts"):
        answers(sheet)
    assert answers(sheet, absent_texts="empty")[0] == [1, 0, 0]
    assert answers(sheet, absent_texts="unanswered")[0] == [1, None, None]


def test_ids_that_do_not_pair_are_shown(answers):
    with pytest.raises(UserError, match="the id “d1”, and your texts begin with the id “1”"):
        answers("id,entity\nd1,Bonn\n")
