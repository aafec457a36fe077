"""From a model's name to its checked files. Only an admin's own action leads to `fetch`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from annotators.core.annotator import TEST_TEXT
from annotators.core.errors import DeadEnd, UserError
from annotators.core.parameters import defaults
from annotators.core.pinned import ModelName, Pinned
from annotators.local.pretrained import files, hub
from annotators.local.pretrained.annotator import Pretrained

Kind = type[Pretrained[Any, Any]]
# Files below this size come first, so that a model of the wrong kind costs no long download.
SMALL_BYTES = 10_000_000


def fetch(kind: Kind, name: ModelName, report: hub.Report) -> Pinned:
    """Downloads what is missing, and tries the model on one text."""
    kind.check_installed()
    if not name.source:
        raise UserError(f"Name a model or its folder after “{name.kind}:”.")
    model = _in_folder(kind, name) if _is_local(kind, name) else _from_hub(kind, name, report)
    report(f"Testing {model.short_name}", 1)
    made = kind(model)
    made.apply([TEST_TEXT], defaults(made.parameters))
    return model


def on_this_computer(kind: Kind, name: ModelName) -> Pinned | None:
    """The model at exactly this revision, if its files are here already."""
    if _is_local(kind, name):
        try:
            return _in_folder(kind, name)
        except UserError:
            return None
    folder = hub.folder_of(name.source, name.revision)
    if not (name.revision.isalnum() and any(folder.glob("*.safetensors"))):
        return None
    return _pinned(kind, name.source, folder, _sizes(kind, name.source, folder), name.revision)


def _is_local(kind: Kind, name: ModelName) -> bool:
    return Path(name.source).is_absolute() or kind.package_folder(name.source) is not None


def _in_folder(kind: Kind, name: ModelName) -> Pinned:
    folder = kind.package_folder(name.source) or Path(name.source)
    try:
        if folder.is_file():
            raise DeadEnd(f"{folder} is a file. Give the folder that holds all the model's files.")
        if not folder.is_dir():
            raise UserError(f"There is no folder {folder} on the computer that runs PTA.")
        sizes = _sizes(kind, name.source, folder)
        files.check_no_placeholder(folder, sizes)
        model = _pinned(kind, name.source, folder, sizes)
    except OSError as error:
        raise UserError(f"{error.filename} cannot be read: {error.strerror}.") from None
    if not model.revision.startswith(name.revision):
        raise UserError(f"The files in {folder} are not those of revision {name.revision}.")
    return model


def _from_hub(kind: Kind, name: ModelName, report: hub.Report) -> Pinned:
    report(f"Looking for {name.source}", 0)
    commit, sizes = hub.listing(name.source, name.revision)
    kind.check_names(name.source, sizes)
    wanted = {path: sizes[path] for path in files.matching(sizes, kind.patterns)}
    small = {path: size for path, size in wanted.items() if size < SMALL_BYTES}
    hub.download(name.source, commit, small, lambda *_: report(f"Checking {name.source}", 0))
    model = _pinned(kind, name.source, hub.folder_of(name.source, commit), wanted, commit)
    hub.download(name.source, commit, wanted, report)
    return model


def _sizes(kind: Kind, source: str, folder: Path) -> dict[str, int]:
    names = files.names_in(folder)
    kind.check_names(source, names)
    return {name: (folder / name).stat().st_size for name in files.matching(names, kind.patterns)}


def _pinned(
    kind: Kind, source: str, folder: Path, sizes: Mapping[str, int], commit: str = ""
) -> Pinned:
    labels = tuple(kind.labels_in(source, folder))
    revision = commit or files.digest(folder, sizes)
    languages = tuple(kind.languages_in(folder))
    return Pinned(source, revision, bool(commit), dict(sizes), labels, languages)
