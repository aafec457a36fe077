"""The Hugging Face hub. Files go into its usual cache, which HF_HOME moves."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import Any

from annotators.core import disk
from annotators.core.errors import DeadEnd, UserError

# Is given the phase of the work, and the share of it that is done. It may raise to cancel.
Report = Callable[[str, float], None]
REPORT_SECONDS = 0.5


def folder_of(source: str, revision: str) -> Path:
    """Where the files are, if they have been downloaded."""
    from huggingface_hub import constants

    return Path(
        constants.HF_HUB_CACHE, f"models--{source}".replace("/", "--"), "snapshots", revision
    )


def listing(source: str, revision: str) -> tuple[str, dict[str, int]]:
    """The commit that a revision stands for now, and the bytes of each of its files."""
    from huggingface_hub import HfApi, RepoFile

    with _explained(source):
        hub = HfApi()
        commit = str(hub.model_info(source, revision=revision or None, timeout=30).sha)
        entries = hub.list_repo_tree(source, revision=commit, recursive=True)
        return commit, {one.path: one.size for one in entries if isinstance(one, RepoFile)}


def download(source: str, commit: str, files: Mapping[str, int], report: Report) -> None:
    folder = folder_of(source, commit)
    folder.mkdir(parents=True, exist_ok=True)
    missing = {name: size for name, size in files.items() if not (folder / name).is_file()}
    total, done = sum(missing.values()), 0
    if total > shutil.disk_usage(folder).free:
        raise UserError(
            f"{source} needs {total / 2**20:,.0f} MB, which the disk does not have free."
        )
    for name, size in missing.items():
        for arrived in _arriving(source, commit, name):
            phase = f"Downloading {source} ({total / 2**20:,.0f} MB)"
            report(phase, min((done + arrived) / max(total, 1), 1))
        done += size


def _arriving(source: str, commit: str, name: str) -> Iterator[int]:
    """Downloads a file, and gives the bytes so far. The library counts them in other threads."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    arrived, wanted = 0, True

    class Counter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal arrived
            arrived += int(n or 0)
            if not wanted:
                raise InterruptedError

    ended: Future[object] = Future()

    def fetch() -> None:
        try:
            ended.set_result(hf_hub_download(source, name, revision=commit, tqdm_class=Counter))
        except Exception as error:
            ended.set_exception(error)

    # A daemon, so that a stalled download cannot keep its process from ending.
    Thread(target=fetch, daemon=True).start()
    try:
        while not ended.done():
            yield arrived
            wait([ended], REPORT_SECONDS)
    finally:
        wanted = False
    with _explained(source):
        ended.result()


@contextmanager
def _explained(source: str) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError:
        raise UserError(
            f"{source} is only for those who have accepted its terms. Accept them on its page at "
            "huggingface.co, and start PTA with your token in HF_TOKEN."
        ) from None
    except errors.RevisionNotFoundError:
        raise DeadEnd(f"{source} has no such revision. Check what follows the @.") from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise DeadEnd(
            f"“{source}” is neither a folder on this computer nor a public model on the Hugging "
            "Face hub. Check the spelling: a name looks like dslim/bert-base-NER."
        ) from None
    except Exception as error:
        if disk.caused(error):
            raise
        # The library's errors have no common class, and may quote signed addresses.
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"answered with status {status}" if status else "could not be reached"
        raise UserError(
            f"{source} could not be downloaded: the Hugging Face hub {cause}. Check the name and "
            "try again, or copy the model's files into a folder and give that folder."
        ) from error
