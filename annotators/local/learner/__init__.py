"""An annotator that learns from labelled texts, a vocabulary and other annotators' replies.

    learner = Learner(Lesson(documents, "span", "en", groups, concepts, {"wat": replies}, seed))
    model, replies = learner.learn(tuning_places, on_progress)
    model.annotate(texts, {"wat": their_replies})
    from_bytes(to_bytes(model))

`Learner` does the work that needs no labels, once. Each `learn` then uses only the texts that it is
given. `refit` learns from all texts once the test is over, and `contributions` says what each other
annotator adds.

Sources propose candidates and describe each with features, which the code calls its "numbers".
Logistic regression scores every candidate (the "first look"). A small network then scores the
promising ones again, and also sees their rivals (the "second look"). Annotations are returned most
likely first, each with its probability as `score` and with a `rank`. Their entities are keys.

`learn` also returns out-of-fold replies, on which to tune a threshold and a top N. A text's
candidates and their numbers come from the labels of the other four folds only, and the networks
that judge them were fitted on those folds' candidates. The model is the mean of the five folds'
networks, so its scores are on the same scale. docs/learner.md has the method.

Importing this package loads SciPy's sparse matrices, so import it where it is used.
"""

from annotators.local.learner.answers import LOWEST_SCORE, MOST_ANSWERS, SCORE
from annotators.local.learner.choosing import Contribution
from annotators.local.learner.learning import Learned, Learner, learn
from annotators.local.learner.lesson import Lesson
from annotators.local.learner.model import Model
from annotators.local.learner.saving import from_bytes, to_bytes

__all__ = [
    "LOWEST_SCORE",
    "MOST_ANSWERS",
    "SCORE",
    "Contribution",
    "Learned",
    "Learner",
    "Lesson",
    "Model",
    "from_bytes",
    "learn",
    "to_bytes",
]
