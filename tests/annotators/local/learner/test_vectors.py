import random

import numpy as np
import pytest
from scipy.sparse import csr_array

from annotators.local.learner.candidates import Candidates, stacked
from annotators.local.learner.labels import Labels
from annotators.local.learner.lesson import Task
from annotators.local.learner.model import read_batch
from annotators.local.learner.sources.ridge import Ridge
from annotators.local.learner.sources.topics import Topics
from annotators.local.learner.vectors import strongest
from tests.annotators.local.learner.lessons import FILLERS, documents, texts_of
from tuning.gold.document import Document, Label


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
    part = whole.without(left_out)
    expected = alone.shares(alone.compared(batch))
    assert part.shares(part.compared(batch)) == pytest.approx(expected, abs=1e-4)


def test_an_opening_is_the_start_of_the_first_line_that_has_words():
    texts = ["A title\nand more", "", "\r\n \nLate start\r\nmore", "word " * 80, "\n"]
    tokens = read_batch(texts, Task.of("entity", "en"), None, {}).openings.tokens
    assert tokens.sizes.tolist() == [2, 0, 2, 50, 0]
    assert [tokens.words.spellings[one] for one in tokens.word[:4]] == [
        *("A", "title", "Late", "start")
    ]


def test_a_text_is_near_the_labels_of_its_topic_even_without_a_shared_word():
    chance, task = random.Random(0), Task.of("entity", "en")
    themes = FILLERS[:12], FILLERS[12:24]
    gold = [Document(" ".join(chance.sample(themes[n % 2], 5))) for n in range(22)]
    gold += [
        Document(" ".join(own[:5]), (Label(entity=f"Q{n + 1}"),)) for n, own in enumerate(themes)
    ]
    batch = read_batch(texts_of(gold), task, None, {})
    ridge, labels = Ridge.of(batch), Labels.of(gold, batch.tokens, task)
    new = read_batch([" ".join(themes[0][5:])], task, None, {})
    both = Candidates.anywhere(np.zeros(2, int), labels.wanted.value, {})

    numbers = Topics.of(ridge, labels, stacked([])).describe(ridge.compared(new), both)

    own, other = numbers["topics.labelled"]
    assert own > 0.5 > 0 > other
