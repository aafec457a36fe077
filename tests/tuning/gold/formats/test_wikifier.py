import pytest

from annotators.core.errors import UserError
from annotators.knowledge.entities import NIL
from tests.tuning.gold.found import links

PROBLEM = """<ReferenceProblem><ReferenceFileName>
story
</ReferenceFileName><ReferenceInstance><SurfaceForm>
A &amp; B
</SurfaceForm><Offset>0</Offset><Length>5</Length><ChosenAnnotation>
*null*
</ChosenAnnotation></ReferenceInstance></ReferenceProblem>"""


def test_values_are_wrapped_in_newlines_and_the_text_is_named(reading):
    assert links(reading({"labels.xml": PROBLEM, "texts/story": "A & B"})) == [("A & B", NIL)]


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (PROBLEM, "the text “story”, but that text is missing"),
        (PROBLEM.replace("&amp;", "&"), "line 4: this is not valid XML"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + PROBLEM, "declares XML entities"),
    ],
)
def test_refusals(reading, xml, message):
    with pytest.raises(UserError, match=message):
        reading({"labels.xml": xml})
