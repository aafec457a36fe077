"""The ./run script's decisions, with a Python whose venv and pip only take notes."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.app import ROOT

PYTHON = f"""#!/bin/sh
for last; do :; done
case "$1 $2" in
    "-m venv") echo venv >>"$NOTES"; rm -rf "$last"
        mkdir -p "$last/bin" "$last/lib/python/site-packages"; cp "$0" "$last/bin/python" ;;
    "-m pip") echo "pip $last" >>"$NOTES"; echo chatter
        [ -z "$OFFLINE" ] || exit 1
        touch ".venv/lib/python/site-packages/$$"
        printf '#!/bin/sh\\necho "$PWD" "$@"' >.venv/bin/pta; chmod +x .venv/bin/pta
        exit "${{PIP_STATUS:-0}}" ;;
    "-m pytest") echo "$@" ;;
    *) exec '{sys.executable}' -S "$@" ;;
esac
"""


class Checkout:
    def __init__(self, folder):
        self.folder, self.root = folder, folder / "my checkout"
        self.root.mkdir()
        for name in ("run", "requirements.txt", "pyproject.toml"):
            shutil.copy(ROOT / name, self.root)
        (folder / "python3").write_text(PYTHON)
        (folder / "python3").chmod(0o700)

    def run(self, *arguments, **variables):
        """Its result has the `notes` of what it installed."""
        notes = self.folder / "notes"
        notes.write_text("")
        variables |= {"PATH": f"{self.folder}:{os.environ['PATH']}", "NOTES": notes}
        command = [self.root / "run", *arguments]
        result = subprocess.run(
            command, cwd=self.folder, env=variables, capture_output=True, text=True
        )
        result.notes = notes.read_text().splitlines()
        return result


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_it_installs_once_and_keeps_the_callers_folder_and_output(checkout):
    first, second = checkout.run("inspect", "my gold.csv"), checkout.run("inspect", "my gold.csv")
    assert first.stdout == second.stdout == f"{checkout.folder} inspect my gold.csv\n"
    assert (first.notes, second.notes) == (["venv", "pip ."], [])
    assert second.stderr == ""


def test_it_installs_again_when_the_requirements_change(checkout):
    checkout.run()
    (checkout.root / "requirements.txt").write_text("django\n")
    assert checkout.run().notes == ["pip ."]


def test_it_starts_afresh_after_an_install_that_did_not_finish(checkout):
    checkout.run()
    failed = checkout.run("test", PIP_STATUS="1")
    assert failed.returncode == 1
    assert "The installation failed" in failed.stderr
    assert checkout.run().notes == ["venv", "pip ."]


def test_it_keeps_what_worked_when_an_install_could_not_begin(checkout):
    checkout.run()
    assert checkout.run("test", OFFLINE="1").returncode == 1
    assert checkout.run().notes == []


def test_it_starts_afresh_when_the_checkout_has_moved(checkout):
    checkout.run()
    checkout.root = checkout.root.rename(checkout.folder / "elsewhere")
    assert checkout.run().notes == ["venv", "pip ."]


def test_extras_are_installed_when_they_are_needed(checkout):
    tests = checkout.run("test", "-k", "scoring")
    assert tests.notes == ["venv", "pip .[test]"]
    assert tests.stdout.startswith("-m pytest --numprocesses=auto")
    assert tests.stdout.endswith(" -k scoring\n")
    assert checkout.run().notes == []
    assert checkout.run(DATABASE_URL="postgres://db/pta").notes == ["pip .[postgres]"]
