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
    """For this installation, from any folder."""
    if Path(sys.prefix).resolve() == (ROOT / ".venv").resolve():
        return shlex.join([str(ROOT / "run"), "add-models"])
    return shlex.join([sys.executable, "-m", "pta_site", "add-models"])


def install() -> None:
    if sys.platform == "linux" and not _has_torch():
        _pip("--no-deps", "--extra-index-url", CPU_BUILDS, f"torch=={TORCH}+cpu")
    # By their own names: PTA is not on PyPI, where "pta[models]" could be somebody else's.
    listed = (line.partition(";") for line in metadata.requires("pta") or [])
    _pip(*(needed for needed, _, marker in listed if "models" in marker))


def _has_torch() -> bool:
    """A build that the user chose herself stays."""
    series = TORCH.rpartition(".")[0]
    return any(one.version.startswith(f"{series}.") for one in metadata.distributions(name="torch"))


def _pip(*arguments: str) -> None:
    if subprocess.run([sys.executable, "-m", "pip", "install", *arguments]).returncode:
        raise UserError(
            "The installation failed, and pip says why above. Correct that and try again."
        )
