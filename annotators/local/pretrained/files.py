"""Which of a model's files PTA uses, and the checks on them. None of this needs the extra."""

import json
from collections.abc import Collection
from fnmatch import fnmatch
from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from annotators.core.errors import DeadEnd, UserError

PICKLES = (".bin", ".pt", ".pth", ".ckpt", ".pkl", ".pickle", ".joblib")
# Copies for other programs, and a training's earlier states.
OTHER_FOLDERS = ("onnx", "openvino", "coreml", "runs", "checkpoint-*", ".*")
LFS_PLACEHOLDER = b"version https://git-lfs"


def names_in(folder: Path) -> list[str]:
    """Looks only one level down, so that naming a home folder by mistake costs little."""
    paths = [*folder.glob("*"), *folder.glob("*/*")]
    return [path.relative_to(folder).as_posix() for path in paths if path.is_file()]


def matching(names: Collection[str], patterns: Collection[str]) -> list[str]:
    return sorted(
        name
        for name in names
        if any(fnmatch(name, pattern) for pattern in patterns)
        and not any(fnmatch(name.partition("/")[0], other) for other in OTHER_FOLDERS)
    )


def check_weights(source: str, names: Collection[str]) -> None:
    own = sorted(name for name in names if "/" not in name)
    if any(name.endswith(".safetensors") for name in own):
        return
    if pickles := [name for name in own if name.endswith(PICKLES)]:
        raise DeadEnd(
            f"The weights of {source} are a pickle ({pickles[0]}), which can run code when it is "
            "opened, so PTA refuses them. Choose a model that has a .safetensors file."
        )
    raise DeadEnd(f"{source} has no weights. Choose a model that has a .safetensors file.")


def check_no_placeholder(folder: Path, names: Collection[str]) -> None:
    """`git clone` leaves these for large files unless Git LFS is installed."""
    for name in names:
        with (folder / name).open("rb") as content:
            if content.read(len(LFS_PLACEHOLDER)) == LFS_PLACEHOLDER:
                raise UserError(
                    f"{folder / name} is only Git's placeholder for the real file. Run "
                    "`git lfs pull` in that folder, or add the model by its name."
                )


def architecture_in(folder: Path) -> str:
    """Such as BertForTokenClassification. Empty if the model does not say."""
    return " ".join(map(str, settings_in(folder, "config.json").get("architectures") or []))


def settings_in(folder: Path, name: str) -> dict[str, Any]:
    """A JSON file of the model. Empty if it has none."""
    if not (folder / name).is_file():
        return {}
    try:
        return dict(json.loads((folder / name).read_bytes()))
    except (ValueError, TypeError):
        raise UserError(f"The model's file {name} is damaged.") from None


def digest(folder: Path, names: Collection[str]) -> str:
    """The same for a copy of the files in another place."""
    parts = []
    for name in sorted(names):
        state = (folder / name).stat()
        parts.append(f"{name} {_digest(folder / name, state.st_size, state.st_ctime_ns)}")
    return sha256("\n".join(parts).encode()).hexdigest()[:40]


@lru_cache(maxsize=1024)
def _digest(path: Path, size: int, changed: int) -> str:
    """A file is read again only when it has changed."""
    with path.open("rb") as content:
        return file_digest(content, "sha256").hexdigest()
