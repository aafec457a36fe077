"""What an installation without the extra says and does."""

import subprocess
import sys
import tomllib
from unittest.mock import Mock

import pytest
from click.testing import CliRunner
from msgspec import to_builtins

from annotators.calling.caller import Caller
from annotators.core.errors import UserError
from annotators.core.pinned import Pinned
from annotators.local.pretrained import extra
from annotators.local.pretrained.annotator import Pretrained
from annotators.models import Endpoint
from pta_site.cli.commands import add_models
from pta_site.scripting.annotators import live_annotator
from tuning.models.job import Job


@pytest.fixture
def without_extra(monkeypatch):
    monkeypatch.setattr(Pretrained, "libraries", ("not_installed",))


def test_pages_scripts_and_workers_name_the_one_command(without_extra, admin_client, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(extra.ROOT / ".venv"))
    monkeypatch.setattr("pta_site.setup.set_up", lambda: None)
    command = f"{extra.ROOT}/run add-models"
    assert command in admin_client.get("/admin/models/").text
    assert command in admin_client.post("/admin/models/add/", {"kind": "hf", "model": "a/b"}).text
    assert not Job.objects.exists()
    with pytest.raises(UserError, match="run add-models"):
        live_annotator("hf:a/b", "en")
    pinned = to_builtins(Pinned("a/b", "1" * 40, on_hub=True, labels=("O", "PER")))
    Endpoint.objects.create(name="b", adapter="hf", enabled=True, recipe=pinned)
    restored = Endpoint.objects.get(name="b")
    with pytest.raises(UserError, match="run add-models"):
        Caller(restored).apply(["Ada"], {"joining": "first", "word_ends": "space"})


def test_on_linux_the_command_takes_a_torch_without_cuda_first(monkeypatch):
    project = tomllib.loads((extra.ROOT / "pyproject.toml").read_text())["project"]
    needed = project["optional-dependencies"]["models"]
    listed = ["django", "mypy; extra == 'lint'", *(f"{one}; extra == 'models'" for one in needed)]
    pip = Mock(return_value=Mock(returncode=0))
    monkeypatch.setattr(subprocess, "run", pip)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(extra, "metadata", Mock(requires=lambda _: listed))
    monkeypatch.setattr(extra, "_has_torch", lambda: False)
    assert CliRunner().invoke(add_models.command).exit_code == 0
    first, second = (call.args[0][4:] for call in pip.call_args_list)
    assert first[-1] == f"torch=={extra.TORCH}+cpu"
    assert second == needed
    assert f"torch>={extra.TORCH.removesuffix('.0')}," in needed[0]
