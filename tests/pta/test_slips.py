"""What users get wrong in their scripts is either understood or named."""

import numpy as np
import pytest

import pta

pytestmark = pytest.mark.usefixtures("files")


def lengths(text, shortest=1):
    return {word: len(word) for word in text.strip(".").split() if len(word) >= shortest}


def tuned(function, *parameters):
    return pta.tune("labels.csv", pta.Function(function, parameters))


def test_numpy_grids_and_a_dictionary_of_scores_are_understood():
    grids = pta.option("shortest", np.arange(1, 3)), pta.threshold(values=np.linspace(1, 7, 3))
    assert tuned(lengths, *grids).decision.parameters["min_score"] == 7


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: pta.Function(lengths, pta.top_n()), "as a list"),
        (lambda: pta.Function(lengths, [pta.threshold]), "as a list"),
        (lambda: pta.Function(lengths("a")), "not a function"),
        (lambda: pta.Function(lengths, entities="wiki"), "one of: title"),
        (lambda: pta.option("shortest", 5), "list of numbers"),
        (lambda: pta.threshold([1, 2]), "name of a score"),
        (lambda: pta.top_n(5, 10), "above its maximum"),
        (lambda: tuned(lengths, pta.threshold()), "outside 0 to 1"),
        (lambda: tuned(lambda text: set(text.split())), "returned a set"),
        (lambda: pta.read(["labels.csv"]), "neither a file name"),
        (lambda: pta.read("labels.csv", columns="text,keywords"), "Columns.parse"),
        (lambda: pta.evaluate("labels.csv", pta.Function(lengths)), "neither a file name"),
        (lambda: pta.compare("labels.csv", {"a": "rake", "b": "yake"}, texts=-3), "at least 1"),
    ],
)
def test_a_slip_is_named(slip, message):
    with pytest.raises(pta.UserError, match=message):
        slip()
