"""A system's recorded output as an annotator."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self, cast

from annotators.core.annotation import Answer, Call, Rejection, Reply, Scheme, text_digest
from annotators.core.annotator import Annotator, Task
from annotators.core.errors import UserError
from annotators.core.parameters import Settings
from tuning.gold.dataset import Dataset
from tuning.gold.document import Document
from tuning.gold.output_filters import output_filters
from tuning.gold.outputs import absence_notes, pair_outputs
from tuning.gold.profile import Profile

MISSING = Rejection("The recorded output does not contain this text.")


class RecordedOutput(Annotator):
    """The profile alone describes it. Made `of` an output and gold texts, it answers too."""

    recorded = True

    def __init__(self, name: str, profile: Profile, language: str, task: Task) -> None:
        self.name = self.title = name
        self.language, self.task, self.version = language, task, profile.checksum
        self.parameters = output_filters(profile)
        self._namings, self.types = profile.namings, profile.types
        self.gives_offsets = profile.with_offsets > 0
        naming = max(profile.namings, key=profile.namings.__getitem__, default=None)
        self.scheme = cast(Scheme, naming.partition("|")[0]) if naming else None
        self._paired: Sequence[Document | None] = []

    @classmethod
    def of(cls, output: Dataset, gold: Sequence[Document]) -> Self:
        made = cls(output.name, output.profile, output.language, output.task)
        made._paired = pair_outputs(gold, output.documents)
        made.notes = absence_notes(made._paired)
        return made

    @property
    def namings(self) -> Mapping[str, int]:
        return self._namings

    def annotate(self, text: str, request: Settings) -> Reply:
        answer = self._recorded(text, None)
        if isinstance(answer, Rejection):
            raise UserError(
                f"{answer.reason} For new texts, choose an annotator that PTA can call."
            )
        return answer

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        return [self._recorded(call.text, call.place) for call in calls]

    def _recorded(self, text: str, place: int | None) -> Answer:
        place = self._first_places.get(text_digest(text)) if place is None else place
        found = None if place is None else self._paired[place]
        return found.labels if found else MISSING

    @cached_property
    def _first_places(self) -> dict[str, int]:
        places: dict[str, int] = {}
        for place, one in enumerate(self._paired):
            if one:
                places.setdefault(text_digest(one.text), place)
        return places
