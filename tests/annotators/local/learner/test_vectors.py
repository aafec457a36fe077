import numpy as np
import pytest
from scipy.sparse import csr_array

from annotators.local.learner.lesson import Task
from annotators.local.learner.model import read_batch
from annotators.local.learner.sources.ridge import Ridge
from annotators.local.learner.vectors import strongest
from tests.annotators.local.learner.lessons import documents, texts_of


@pytest.mark.parametrize("most", [1, 3, 40])
def test_strongest_keeps_the_highest_entries_of_long_short_and_empty_rows(most):
    random = np.random.default_rng(most)
    filled = np.array([0, 1, 0.01, 0.5, 0.004, 1, 0])[:, None]
    dense = (random.integers(1, 300, (7, 1000)) * (random.random((7, 1000)) < filled)).astype("f4")
    found = np.sort(strongest(csr_array(dense), most).toarray())
    assert (found[:, -most:] == np.sort(dense)[:, -most:]).all()
    assert not found[:, :-most].any()


def test_a_part_of_a_ridge_regression_is_as_if_fitted_on_its_own():
    batch = read_batch(texts_of(documents(20)), Task.of("entity", "en"), None, {})
    whole, left_out = Ridge.of(batch), np.arange(20) % 4 == 0
    alone = Ridge(whole.spaces, whole.vectors[~left_out])
    assert whole.without(left_out).shares(batch) == pytest.approx(alone.shares(batch), abs=1e-4)
