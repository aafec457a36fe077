"""What a saved file needs of an annotator that has learned from labelled texts."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Self

from annotators.core.annotation import Answer, Call, Rejection, Reply
from annotators.core.annotator import Annotator
from annotators.core.directory import Online, offline
from annotators.core.faults import Fault
from annotators.core.parameters import Settings


class Fitted(Annotator):
    """Its `name` is the key of its class in `registry.FITTED`."""

    def annotate(self, text: str, request: Settings) -> Reply:
        [answer] = self.answer([Call(request, text)])
        if isinstance(answer, Rejection):
            raise Fault("refused", answer.reason)
        return answer

    @abstractmethod
    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        """Asks its sources about all the texts at once."""

    def entity_names(self, entities: Collection[str]) -> Mapping[str, str]:
        """What its vocabulary or its labels call these entities, where it knows."""
        return {}

    @abstractmethod
    def to_bytes(self) -> bytes:
        """All that it has learned, as data. Its sources are saved apart from this."""

    @classmethod
    @abstractmethod
    def from_bytes(
        cls, data: bytes, sources: Mapping[str, Annotator], online: Online = offline
    ) -> Self:
        """Raises a UserError if the data is damaged or comes from a newer version.

        `online` looks up the entities that its sources name in other ways than its labels did.
        """
