"""gliner:MODEL, which finds whatever types it is asked for."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from annotators.core.annotation import SCORE, Annotation, Reply
from annotators.core.errors import UserError
from annotators.core.parameters import Parameter, Settings, steps, threshold
from annotators.core.pinned import Pinned
from annotators.knowledge.type_keys import in_words
from annotators.local.pretrained import files
from annotators.local.pretrained.annotator import Pretrained
from annotators.local.pretrained.extra import python_command

if TYPE_CHECKING:
    from annotators.local.pretrained.gliner_spans import SpanFinder

# Later versions do not accept the transformers that the other models need.
REQUIREMENT = "gliner==0.2.24"
USUAL_TYPES = ("person", "organization", "location")
LOWEST_SCORE = 0.05
THRESHOLD = replace(threshold(SCORE, steps(LOWEST_SCORE, 0.99, 0.01)), default=0.5)
SPLITTERS = (None, "whitespace")
SAVE_AGAIN = (
    "Open it with the GLiNER library, save it with save_pretrained(FOLDER, "
    "safe_serialization=True), and add that folder."
)


class Gliner(Pretrained["SpanFinder", "SpanFinder"]):
    kind = "gliner"
    task = "NE"
    purpose = "Finds names of the gold standard's own types (GLiNER)"
    libraries = ("torch", "transformers", "gliner")
    # The model reads the types together with the text.
    one_pass = False
    unlisted_types = True

    def __init__(self, model: Pinned) -> None:
        super().__init__(model)
        self.look_for(USUAL_TYPES)

    def look_for(self, types: Collection[str]) -> None:
        self.types = dict.fromkeys([name.replace(";", ",") for name in types] or USUAL_TYPES, 1)
        listed = "; ".join(self.types)
        wanted = Parameter("types", "The types to look for", (listed,), listed, any_value=True)
        self.parameters = (wanted, THRESHOLD)

    @classmethod
    def install_command(cls) -> str:
        own = python_command("pip", "install", REQUIREMENT)
        return f"{super().install_command()} && {own}"

    @classmethod
    def labels_in(cls, source: str, folder: Path) -> Sequence[str]:
        config = files.settings_in(folder, "gliner_config.json")
        if not config:
            raise UserError(f"{source} has no gliner_config.json, so it is not a GLiNER model.")
        if not (config.get("encoder_config") and (folder / "tokenizer_config.json").is_file()):
            raise UserError(f"{source} would download parts of another model. {SAVE_AGAIN}")
        others = ("labels_encoder", "labels_decoder", "relations_layer")
        if any(map(config.get, others)) or config.get("words_splitter_type") not in SPLITTERS:
            raise UserError(
                f"{source} needs a second model or a word splitter of its own, which PTA does not "
                "load. Choose a plain GLiNER model, with one encoder."
            )
        if "auto_map" in config["encoder_config"]:
            raise UserError("This model needs code of its own, which PTA never runs.")
        return ()

    @classmethod
    def load(cls, folder: Path) -> "SpanFinder":
        from annotators.local.pretrained.gliner_spans import SpanFinder

        cls.labels_in(folder.name, folder)
        return SpanFinder(folder)

    def forward(self, loaded: "SpanFinder", texts: Sequence[str]) -> list["SpanFinder"]:
        """The model cannot run until the types are known, so `reply` does the work."""
        return [loaded] * len(texts)

    def reply(self, text: str, passed: "SpanFinder", request: Settings) -> Reply:
        names = {in_words(name): name.strip() for name in str(request["types"]).split(";")}
        return [
            Annotation(start, end, text[start:end], scores={SCORE: score}, type=names[label])
            for start, end, label, score in passed.spans(text, list(names), LOWEST_SCORE)
        ]
