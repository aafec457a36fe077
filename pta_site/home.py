"""PTA_HOME: the folder that holds an installation's data."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    path = Path(os.environ.get("PTA_HOME") or user_data_path("pta")).expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path
