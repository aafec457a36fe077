import re

import pytest
from django.template import Context, Template

from tests.app import ROOT
from tests.walk.wording import PLURALS, wrong_counts


@pytest.mark.parametrize(("number", "said"), [(1, "1 text is"), (1200, "1,200 texts are")])
def test_a_count_agrees_with_its_words(number, said):
    template = Template('{{ number|counted:"text is,texts are" }}')
    assert template.render(Context({"number": number})) == said


def test_a_count_of_one_with_a_plural_is_noticed():
    page = "On 1 test texts, 1 label are new. F1 texts, 21 texts, 0.1 calls, 1 of 4 labels."
    assert wrong_counts(page) == ["1 test texts", "1 label are"]


def test_no_template_puts_a_fixed_plural_after_a_number():
    """The walk sees only the numbers that its data happens to have."""
    fixed = re.compile(rf"\|(?:intcomma|length) }}}} (?:\w+ )?(?:{PLURALS})\b")
    templates = (ROOT / "templates").rglob("*.html")
    assert not [path.name for path in templates if fixed.search(path.read_text())]
