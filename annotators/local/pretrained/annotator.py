"""What every kind of pretrained model shares. A kind is a subclass and a line in the registry."""

import shlex
import socket
from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from time import monotonic
from typing import Any, ClassVar, Generic, TypeVar

from annotators.core.annotation import Answer, Call, Rejection, Reply
from annotators.core.annotator import Annotator
from annotators.core.errors import Paused, UserError
from annotators.core.parameters import Settings
from annotators.core.pinned import ModelName, Pinned
from annotators.local.pretrained import files, hub
from annotators.local.pretrained.extra import install_command

# What `load` gives, and what one forward pass makes of a text.
Loaded = TypeVar("Loaded")
Pass = TypeVar("Pass")
MODELS_KEPT_LOADED = 3


class Pretrained(Annotator, Generic[Loaded, Pass]):
    """A kind writes `load`, `forward` and `reply`, and imports its library only within them.

    The constructor reads no file and loads nothing, so the web process can call it.
    Raise `version` when its replies change.
    """

    scheme = None
    one_pass = True
    batch_size = 64

    # Its key in `registry.PRETRAINED`.
    kind: ClassVar[str]
    # For the admin who chooses a kind: what its models do, and one that is known to work.
    purpose: ClassVar[str]
    example: ClassVar[str] = ""
    # The modules that have to be installed.
    libraries: ClassVar[tuple[str, ...]] = ("torch", "transformers")
    # Only these files are downloaded, and only a change to them is a change to the model.
    patterns: ClassVar[tuple[str, ...]] = (
        "*.json",
        "*.txt",
        "*.model",
        "*.safetensors",
        "README.md",
    )

    def __init__(self, model: Pinned) -> None:
        self.model = model
        self.name, self.title = f"{self.kind}:{model.source}", model.short_name
        self.version = f"{self.version}-{model.revision}"
        self.language = next(iter(model.languages), self.language)

    @classmethod
    @abstractmethod
    def load(cls, folder: Path) -> Loaded:
        """Called once in a process. It must run no code of the model's, and download nothing."""

    @abstractmethod
    def forward(self, loaded: Loaded, texts: Sequence[str]) -> Sequence[Pass]:
        """The slow part. A text's pass must not depend on the other texts."""

    @abstractmethod
    def reply(self, text: str, passed: Pass, request: Settings) -> Reply:
        """The quick part, which is done for every set of request values."""

    @classmethod
    def package_folder(cls, source: str) -> Path | None:
        """For kinds whose models are installed as packages."""
        return None

    @classmethod
    def check_names(cls, source: str, names: Collection[str]) -> None:
        """Refuses a model by the names of all its files, before any is downloaded."""
        files.check_weights(source, names)

    @classmethod
    def labels_in(cls, source: str, folder: Path) -> Sequence[str]:
        """The model's labels. Raises if the model is unsuitable. The weights may be absent."""
        return ()

    @classmethod
    def languages_in(cls, folder: Path) -> Sequence[str]:
        """As the model's card says. Empty for any language."""
        from huggingface_hub import metadata_load

        try:
            said = (metadata_load(folder / "README.md") or {}).get("language") or []
        except Exception:  # A card is optional, and is often written by hand.
            return ()
        listed = [str(one).lower() for one in (said if isinstance(said, list) else [said])]
        codes = [one.partition("-")[0] for one in listed]
        # A short list with an entry such as "multilingual" means any language.
        return codes if all(len(code) == 2 for code in codes) or len(codes) > 9 else ()

    @classmethod
    def installed(cls) -> bool:
        return all(map(find_spec, cls.libraries))

    @classmethod
    def install_command(cls) -> str:
        return install_command()

    @classmethod
    def check_installed(cls) -> None:
        if not cls.installed():
            raise UserError(
                f"The libraries for {cls.kind}:MODEL are not installed on the computer "
                f"{socket.gethostname()}. Ask an admin to add them with: {cls.install_command()}"
            )

    @property
    def model_name(self) -> ModelName:
        return ModelName(self.kind, self.model.source, self.model.revision)

    def read_in(self, language: str) -> None:
        if language in self.model.languages or not self.model.languages:
            self.language = language

    def check_ready(self) -> None:
        self._checked_folder()

    def annotate(self, text: str, request: Settings) -> Reply:
        [answer] = self.answer([Call(request, text)])
        assert not isinstance(answer, Rejection)
        return answer

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        if not calls:
            return []
        loaded = _loaded(self.load, self._checked_folder(), self.model.revision)
        began, texts = monotonic(), list(dict.fromkeys(call.text for call in calls))
        passes = dict(zip(texts, self.forward(loaded, texts), strict=True))
        answers: list[Answer] = [self.reply(c.text, passes[c.text], c.request) for c in calls]
        self.usage.calls += len(texts)
        self.usage.seconds += monotonic() - began
        return answers

    def _checked_folder(self) -> Path:
        """Never downloads. If files are missing or changed, work pauses until an admin acts."""
        self.check_installed()
        model = self.model
        command = f"pta endpoint {shlex.quote(self.name)}"
        if model.on_hub:
            folder = hub.folder_of(model.source, model.revision)
            advice = (
                "Ask an admin to download them under Admin, Models, or on that computer with: "
                f"{command}"
            )
        else:
            folder = self.package_folder(model.source) or Path(model.source)
            advice = (
                f"Ask an admin to copy them to {folder}, or to add it again from its new folder."
            )
        if not folder.is_dir() or (
            model.on_hub and not all((folder / name).is_file() for name in model.files)
        ):
            host = socket.gethostname()
            raise Paused(f"The files of {self.title} are not on the computer {host}. {advice}")
        if not model.on_hub:
            names = files.matching(files.names_in(folder), self.patterns)
            if files.digest(folder, names) != model.revision:
                raise Paused(
                    f"The files of {self.title} have changed since it was added. Ask an admin to "
                    "put the old ones back, or to accept the new ones under Admin, Models, or "
                    f"with: {command} --update"
                )
        return folder


@lru_cache(maxsize=MODELS_KEPT_LOADED)
def _loaded(load: Callable[[Path], Any], folder: Path, revision: str) -> Any:
    return load(folder)
