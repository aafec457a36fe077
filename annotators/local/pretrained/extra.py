"""The extra `models`: libraries that the plain install leaves out."""

import shlex
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from annotators.core.errors import UserError

ROOT = Path(__file__).parents[3]
# PyPI's torch for Linux brings gigabytes of CUDA. Its makers publish a build without that.
CPU_BUILDS = "https://download.pytorch.org/whl/cpu"
TORCH = "2.13.0"


def install_command() -> str:
    """The command that adds the extra to this installation. It works from any folder."""
    if Path(sys.prefix).resolve() == (ROOT / ".venv").resolve():
        return shlex.join([str(ROOT / "run"), "add-models"])
    return python_command("pta_site", "add-models")


def python_command(module: str, *arguments: str) -> str:
    """A command for an admin to type, which runs a module with this installation's Python."""
    return shlex.join([sys.executable, "-m", module, *arguments])


def install() -> None:
    if sys.platform == "linux" and not _has_torch():
        _pip("--no-deps", "--extra-index-url", CPU_BUILDS, f"torch=={TORCH}+cpu")
    # Each library is named, since "pta[models]" on PyPI could be somebody else's package.
    listed = (line.partition(";") for line in metadata.requires("pta") or [])
    _pip(*(needed for needed, _, marker in listed if "models" in marker))


def _has_torch() -> bool:
    """Any build of the right version counts, so that the user's own is not replaced."""
    series = TORCH.rpartition(".")[0]
    return any(one.version.startswith(f"{series}.") for one in metadata.distributions(name="torch"))


def _pip(*arguments: str) -> None:
    if subprocess.run([sys.executable, "-m", "pip", "install", *arguments]).returncode:
        raise UserError(
            "The installation failed, and pip says why above. Correct that and try again."
        )
