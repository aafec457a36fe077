import shutil
from threading import Thread

import pytest

from tests.annotators.local.pretrained import tiny
from tests.annotators.local.pretrained.hub import Hub


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return tiny.token_classifier(tmp_path_factory.mktemp("models") / "tiny-ner")


@pytest.fixture
def folder(tiny_folder, tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(tiny_folder, tmp_path / "tiny-ner")


@pytest.fixture
def hub(tiny_folder, tmp_path, monkeypatch):
    """It has the model acme/ner, and downloads go into the test's own cache."""
    from huggingface_hub import constants

    with Hub() as server:
        template = server.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        server.publish("acme/ner", tiny_folder)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
