"""The libraries that pretrained models need are not part of the plain install."""

import shlex
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
# PyPI's torch for Linux brings gigabytes of CUDA. This is its makers' index of builds without it.
CPU_BUILDS = "https://download.pytorch.org/whl/cpu"


def install_command() -> str:
    """For this installation, from any folder."""
    if Path(sys.prefix).resolve() == (ROOT / ".venv").resolve():
        return shlex.join([str(ROOT / "run"), "add-models"])
    return shlex.join([sys.executable, "-m", "pta_site", "add-models"])
