"""Applies an annotator's settings to texts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO

from annotators.core.annotation import Annotation, Rejection, Reply, in_batches
from annotators.core.annotator import Annotator
from annotators.core.errors import UserError
from annotators.core.parameters import Settings
from annotators.knowledge.type_mapping import TypeMapping, checked, corrected, retyped
from tuning.workflows.long_texts import joined, pieces_of
from tuning.workflows.replacing import replacing
from tuning.workflows.saved import writing
from tuning.workflows.saved.contents import Origin


def annotate(
    annotator: Annotator,
    texts: Iterable[str],
    settings: Settings,
    on_progress: Callable[[int], None] = lambda done: None,
) -> Iterator[list[Annotation] | Rejection]:
    """Each text's annotations in turn. Only one batch of texts is held at a time."""
    done = 0
    for batch in in_batches(texts, len):
        on_progress(done)
        yield from annotator.apply(batch, settings)
        done += len(batch)


@dataclass(frozen=True)
class TunedAnnotator:
    """An annotator with the settings to use it at."""

    annotator: Annotator
    settings: Settings
    origin: Origin = field(default_factory=Origin, repr=False)
    type_mapping: TypeMapping = field(default_factory=dict)

    def __str__(self) -> str:
        return self.annotator.name

    def with_types(self, corrections: Mapping[str, str | None]) -> "TunedAnnotator":
        """A copy with these entries in its type mapping. None leaves a type out."""
        known = (
            None if self.annotator.unlisted_types else {*self.annotator.types, *self.type_mapping}
        )
        entries = checked(corrections, None if known is None else sorted(known))
        return replace(self, type_mapping=corrected(self.type_mapping, entries))

    def keep(self, reply: Reply) -> list[Annotation]:
        """What its filters leave of a reply, with the user's types."""
        return retyped(self.annotator.keep(reply, self.settings), self.type_mapping)

    def annotate(self, texts: Iterable[str]) -> list[list[Annotation]]:
        """A list of annotations for each text. A text that is refused raises a UserError."""
        if isinstance(texts, str):
            raise UserError("Give a list of texts, such as [text].")
        texts, found = list(texts), []
        for number, answer in enumerate(self.answers(texts), 1):
            if isinstance(answer, Rejection):
                which = f"text {number}" if len(texts) > 1 else "this text"
                raise UserError(f"{self.annotator.title} cannot annotate {which}. {answer.reason}")
            found.append(answer)
        return found

    def answers(self, texts: Iterable[str]) -> Iterator[list[Annotation] | Rejection]:
        """Each text's annotations, or why it has none. A text over the limit is sent in pieces."""
        annotator, settings = self.annotator, self.settings
        for batch in in_batches(texts, len):
            split = [pieces_of(text, annotator.cannot_take) for text in batch]
            calls = [annotator.call(piece.text, settings) for pieces in split for piece in pieces]
            replies = iter(annotator.answer(calls))
            for pieces in split:
                whole = joined(pieces, list(islice(replies, len(pieces))))
                yield whole if isinstance(whole, Rejection) else self.keep(whole)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes its settings and all that it has learned, for `pta.load` and `pta annotate`."""
        with replacing(Path(path)) as target:
            self.write(target)

    def write(self, target: IO[bytes]) -> None:
        writing.write(target, self.annotator, self.settings, self.origin, self.type_mapping)
