"""Fits an annotator on parts of a gold standard, so that no text is answered from memory."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from annotators.core.annotation import Answer, Call
from annotators.core.annotator import Annotator, Labelled, Wrapper
from annotators.core.errors import UserError

INNER_FOLDS = 5

# Called with the share of the work that is done. It may raise to stop the work.
OnProgress = Callable[[float], None]


class Fit(NamedTuple):
    annotator: Annotator
    # Answers each of the texts that were learned from as if it were new. Settings are tuned on it.
    out_of_fold: Annotator


class ByText(Wrapper):
    """Passes each call on to the annotator that is responsible for its text."""

    def __init__(self, like: Annotator, responsible: Callable[[str], Annotator]) -> None:
        super().__init__(like)
        self._responsible = responsible

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        rows: dict[int, tuple[Annotator, list[int]]] = {}
        for row, call in enumerate(calls):
            annotator = self._responsible(call.text)
            rows.setdefault(id(annotator), (annotator, []))[1].append(row)
        answers: dict[int, Answer] = {}
        for annotator, own in rows.values():
            answers.update(zip(own, annotator.answer([calls[row] for row in own]), strict=True))
        return [answers[row] for row in range(len(calls))]


class Course:
    """Serves any annotator that has `fit`. Texts with the same group number stay together."""

    def __init__(
        self, annotator: Annotator, texts: Sequence[Labelled], groups: Sequence[int]
    ) -> None:
        # What the search is told of the parameters.
        self.annotator = annotator
        self._texts, self._groups = texts, groups

    def learn(self, places: Sequence[int], on_progress: OnProgress) -> Fit:
        """The texts at other places do not affect the result."""
        groups = sorted({self._groups[place] for place in places})
        fold_of = {group: number % INNER_FOLDS for number, group in enumerate(groups)}
        folds = {self._texts[place].text: fold_of[self._groups[place]] for place in places}

        @cache
        def without(fold: int) -> Annotator:
            return self._fit(place for place in places if folds[self._texts[place].text] != fold)

        on_progress(0)
        return Fit(self._fit(places), ByText(self.annotator, lambda text: without(folds[text])))

    def final(self, tested: Annotator, on_progress: OnProgress) -> Annotator:
        """Fitted on all texts, so that the settings that were tuned for `tested` still suit."""
        return self.learn(range(len(self._texts)), on_progress).annotator

    def for_new_texts(self, fitted: Annotator) -> Annotator:
        """One of its fits, made ready for texts from outside the gold standard."""
        return fitted

    def gains(self, places: Sequence[int], on_progress: OnProgress) -> Mapping[str, float]:
        """How much micro F1 each of its sources adds on these texts, if it can tell."""
        return {}

    def _fit(self, places: Iterable[int]) -> Annotator:
        fitted = self.annotator.fit([self._texts[place] for place in sorted(places)])
        if fitted is self.annotator or not isinstance(fitted, Annotator):
            raise UserError(
                f"{self.annotator.title}: `fit` has to return a new annotator, and leave the old "
                "one as it is. Otherwise it would remember the texts that it is tested on."
            )
        fitted.read_in(self.annotator.language)
        # All its fits are paid for together.
        vars(fitted)["usage"] = self.annotator.usage
        return fitted
