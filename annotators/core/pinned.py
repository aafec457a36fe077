"""A pretrained model at one revision, and the name KIND:MODEL[@REVISION] that leads to it."""

import re
from os.path import expanduser, isdir, realpath
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

# Any of a model's pages on the hub, such as its list of files.
_HUB_PAGE = re.compile(
    r"(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/(?P<model>[^?#]+?)"
    r"(?:/(?:tree|blob|resolve|commit)/(?:main|(?P<revision>[^/?#]+))(?:/[^?#]*)?)?(?:[?#].*)?"
)


class Pinned(Struct, frozen=True):
    """Enough to describe the annotator without the model's files. This is stored."""

    # A name on the hub, an installed package or the whole path of a folder.
    source: str
    # The hub's commit, or else a digest of the files.
    revision: str
    on_hub: bool = False
    # Paths within the model's folder, and their bytes.
    files: dict[str, int] = {}
    labels: tuple[str, ...] = ()
    # Empty where the model does not say.
    languages: tuple[str, ...] = ()

    @property
    def short_name(self) -> str:
        return self.source if self.on_hub else Path(self.source).name

    @property
    def size(self) -> int:
        return sum(self.files.values())


class ModelName(NamedTuple):
    kind: str
    source: str
    revision: str = ""

    @classmethod
    def of(cls, kind: str, model: str) -> "ModelName":
        """`model` is as people type it: a folder, a name, or the address of its page."""
        model = model.strip().strip("\"'")
        if page := _HUB_PAGE.fullmatch(model):
            model = "@".join(filter(None, page.groups()))
        source, _, revision = model.rpartition("@")
        if not source or "/" in revision or _is_folder(model):
            source, revision = model, ""
        if _is_folder(source) or source.startswith(("/", ".", "~")):
            return cls(kind, realpath(expanduser(source)), revision)  # noqa: PTH111
        return cls(kind, source.rstrip("/"), revision)

    def __str__(self) -> str:
        return f"{self.kind}:{self.source}{self.revision and '@'}{self.revision}"


def _is_folder(typed: str) -> bool:
    # Unlike Path's methods, these raise no error for a long name or an unknown user.
    return isdir(expanduser(typed))  # noqa: PTH111, PTH112
