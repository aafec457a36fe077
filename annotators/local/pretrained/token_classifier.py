"""hf:MODEL, a model that gives each word piece a label, such as B-PER."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from annotators.core.annotation import Reply
from annotators.core.errors import DeadEnd, UserError
from annotators.core.parameters import Parameter, Settings
from annotators.core.pinned import Pinned
from annotators.local.pretrained import files
from annotators.local.pretrained.annotator import Pretrained
from annotators.local.pretrained.tags import tag_of
from annotators.local.pretrained.type_filters import type_threshold, typed_reply

if TYPE_CHECKING:
    from annotators.local.pretrained.network import Network
    from annotators.local.pretrained.spans import Pieces

JOININGS = {
    "first": "its first piece",
    "average": "the average of its pieces",
    "max": "its surest piece",
    "pieces": "each piece by itself",
}
JOINING = Parameter(
    "joining",
    "What decides the type of a word that the model splits into pieces",
    tuple(JOININGS),
    "first",
    names=tuple(JOININGS.values()),
)
WORDS = Parameter(
    "word_ends",
    "Where a word ends",
    ("punctuation", "space"),
    "punctuation",
    names=("at a space or punctuation", "only at a space"),
)
# In tokens. Most of these models accept 512, but were trained on sentences and do better on fewer.
WINDOW = 128


class TokenClassifier(Pretrained["Network", "Pieces"]):
    kind = "hf"
    task = "NE"
    purpose = "Finds names and their types (token classification)"
    example = "dslim/bert-base-NER"

    def __init__(self, model: Pinned) -> None:
        super().__init__(model)
        self._tags = [tag_of(label) for label in model.labels]
        self.types = {tag.type: 1 for tag in self._tags if tag.type}
        self.parameters = (JOINING, WORDS, *map(type_threshold, self.types))

    @classmethod
    def labels_in(cls, source: str, folder: Path) -> Sequence[str]:
        config = files.settings_in(folder, "config.json")
        if not config:
            raise DeadEnd(f"{source} has no config.json, so it is not a transformers model.")
        if (folder / "modules.json").is_file():
            raise DeadEnd(f"{source} finds keywords, not names. Add it as keybert:{source}")
        made_for = files.architecture_in(folder)
        if made_for and "TokenClassification" not in made_for:
            raise DeadEnd(
                f"{source} is not a token-classification model, but a {made_for}. "
                f"Choose one that labels words, such as {cls.example}."
            )
        named = dict(config.get("id2label") or {})
        labels = [str(named.get(str(number), f"LABEL_{number}")) for number in range(len(named))]
        if all(re.fullmatch(r"LABEL_\d+", label) for label in labels):
            raise UserError(
                f"{source} does not say what its labels mean. Name them, as O, B-PER and so on, "
                "under id2label in its config.json."
            )
        return labels

    @classmethod
    def load(cls, folder: Path) -> "Network":
        from annotators.local.pretrained.network import Network

        return Network(folder, "AutoModelForTokenClassification", WINDOW)

    def forward(self, loaded: "Network", texts: Sequence[str]) -> list["Pieces"]:
        from annotators.local.pretrained.spans import pieces_of

        return [
            pieces_of(t, *tokens) for t, tokens in zip(texts, loaded.tokens(texts), strict=True)
        ]

    def reply(self, text: str, passed: "Pieces", request: Settings) -> Reply:
        from annotators.local.pretrained.spans import spans_of

        found = spans_of(passed, self._tags, str(request["joining"]), str(request["word_ends"]))
        return typed_reply(text, found)
