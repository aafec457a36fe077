from itertools import count

import pytest

from tests.tuning.gold.samples import save
from tuning.gold.read import read


@pytest.fixture
def reading(tmp_path):
    """Reads files that are given by name and content, or the content of one `gold.csv`."""
    numbers = count()

    def read_files(files, **options):
        files = files if isinstance(files, dict) else {"gold.csv": files}
        return read([save(tmp_path / str(next(numbers)), files)], **options)

    return read_files
