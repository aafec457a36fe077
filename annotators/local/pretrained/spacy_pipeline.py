"""spacy:PIPELINE, the named entities of a spaCy pipeline."""

from collections.abc import Collection, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from annotators.core.annotation import Reply
from annotators.core.errors import Paused, UserError
from annotators.core.parameters import Settings
from annotators.core.pinned import Pinned
from annotators.local.pretrained import files
from annotators.local.pretrained.annotator import Pretrained
from annotators.local.pretrained.extra import python_command
from annotators.local.pretrained.type_filters import type_threshold, typed_reply

if TYPE_CHECKING:
    from annotators.local.pretrained.spacy_entities import Entities
    from annotators.local.pretrained.spans import Span


class SpacyPipeline(Pretrained["Entities", list["Span"]]):
    kind = "spacy"
    task = "NE"
    purpose = "Finds names and their types (a spaCy pipeline)"
    example = "en_core_web_sm"
    libraries = ("spacy",)
    patterns = ("config.cfg", "meta.json", "tokenizer", "*/*")

    def __init__(self, model: Pinned) -> None:
        super().__init__(model)
        self.types = dict.fromkeys(model.labels, 1)
        self.parameters = tuple(map(type_threshold, self.types))

    @classmethod
    def install_command(cls) -> str:
        return python_command("pip", "install", "spacy>=3.8,<4")

    @classmethod
    def package_folder(cls, source: str) -> Path | None:
        """Finds the package's data without importing the package, which would run its code."""
        if not source.isidentifier():
            return None
        package = find_spec(source)
        for place in (package and package.submodule_search_locations) or ():
            for config in Path(place).glob(f"{source}-*/config.cfg"):
                return config.parent
        command = python_command("spacy", "download", source)
        raise Paused(
            f"The spaCy pipeline {source} is not installed. Ask an admin to run: {command}"
        )

    @classmethod
    def check_names(cls, source: str, names: Collection[str]) -> None:
        if not {"config.cfg", "meta.json"} <= set(names):
            raise UserError(f"{source} is not a spaCy pipeline: it lacks config.cfg or meta.json.")

    @classmethod
    def labels_in(cls, source: str, folder: Path) -> Sequence[str]:
        from annotators.local.pretrained.spacy_entities import entity_components

        known = files.settings_in(folder, "meta.json").get("labels", {})
        labels = {label for name in entity_components(folder) for label in known.get(name, ())}
        if not labels:
            raise UserError(f"{source} finds no named entities. Choose one such as {cls.example}.")
        return sorted(labels)

    @classmethod
    def languages_in(cls, folder: Path) -> Sequence[str]:
        language = files.settings_in(folder, "meta.json").get("lang", "xx")
        return [] if language in ("xx", "mul") else [language]

    @classmethod
    def load(cls, folder: Path) -> "Entities":
        from annotators.local.pretrained.spacy_entities import Entities

        return Entities(folder)

    def forward(self, loaded: "Entities", texts: Sequence[str]) -> list[list["Span"]]:
        return [list(loaded.spans(text)) for text in texts]

    def reply(self, text: str, passed: list["Span"], request: Settings) -> Reply:
        return typed_reply(text, passed)
