import math

import pytest

from annotators.core.errors import UserError
from tests.tuning.search import toy
from tuning.gold.document import Document, Label
from tuning.gold.profile import profile
from tuning.search.checks import check
from tuning.search.options import Genetics, Options

MISTAKES = [Document(text, (Label(entity="Wrong", incorrect=True),)) for text in "ab"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (Options(preset="fast"), "no preset"),
        (Options(variants=()), "No variant"),
        (Options(variants=("direct", "gloomy")), '"gloomy"'),
        (Options(budget=19), "from 20"),
        (Options(seed=-1), "seed"),
        (Options(beta=0), "Beta"),
        (Options(beta=math.nan), "Beta"),
        (Options(reward_weight=1.1), "weight"),
        (Options(two_class=True), "no label is marked incorrect"),
        (Options(genetics=Genetics(population=1)), "population"),
        (Options(genetics=Genetics(survivors=10**6)), "survivors"),
        (Options(genetics=Genetics(mutation_rate=2)), "mutation"),
        (Options(genetics=Genetics(sample=0)), "sample"),
        (Options(genetics=Genetics(replaced=16)), "from 0 to 15"),
        (Options(genetics=Genetics(patience=0)), "patience"),
        (Options(genetics=Genetics(generations=0)), "generations"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(UserError, match=cause):
        check(options, profile(toy.documents(2)))


@pytest.mark.parametrize(
    ("gold", "options", "cause"),
    [
        ([Document("a"), Document("b")], Options(), "no labels"),
        (toy.documents(1), Options(), "only one"),
        (MISTAKES, Options(variants=("direct",)), "only the optimistic"),
        (MISTAKES, Options(two_class=False), "two-class"),
    ],
)
def test_gold_that_does_not_fit_is_refused(gold, options, cause):
    with pytest.raises(UserError, match=cause):
        check(options, profile(gold))
