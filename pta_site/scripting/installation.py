"""What is taken from PTA_HOME's database. Django is slow to start, so it starts only for these."""

import os
import shlex
from collections.abc import Callable
from functools import cache
from pathlib import Path

from annotators import registry
from annotators.core.annotator import Annotator
from annotators.core.directory import Directory
from annotators.core.errors import UserError
from annotators.core.home import SQLITE_FILE, home
from annotators.core.pinned import ModelName
from annotators.core.set_up import SetUp
from tuning.comparison.plan import Entrant
from tuning.gold.dataset import Dataset
from tuning.workflows.usual_sources import EMBEDDER


def endpoint(name: str, language: str, tell: Callable[[str], None]) -> SetUp:
    """`tell` hears once of each trouble that holds its calls up."""
    _start()
    from annotators.calling.caller import Caller
    from annotators.endpoints.managing import endpoint_named

    told = {""}
    if model := registry.model_name(name):
        from annotators.endpoints.pretrained import ready_for_script

        name = ready_for_script(model, _each_tenth(tell)).name

    def tell_of_trouble() -> None:
        if caller.trouble not in told:
            told.add(caller.trouble)
            tell(caller.trouble)

    caller: Caller = Caller(endpoint_named(name), on_progress=tell_of_trouble, language=language)
    return caller


def model_at_hand(name: ModelName) -> Annotator:
    """The model that a saved file names. A file never leads to a download."""
    from annotators.local.pretrained.pinning import on_this_computer

    kind = registry.pretrained(name.kind)
    kind.check_installed()
    if model := on_this_computer(kind, name):
        return kind(model)
    _start()
    from annotators.endpoints.pretrained import added

    if moved := added(name):
        made = kind(moved.pinned)
        made.check_ready()
        return made
    if not Path(name.source).is_absolute():
        advice = f"Add it with: pta endpoint {shlex.quote(str(name))}"
    elif Path(name.source).is_dir():
        advice = "The folder's files have changed. Put the old ones back, or tune it again."
    else:
        advice = f"If its folder has moved, add it with: pta endpoint {name.kind}:FOLDER"
    raise UserError(
        f"This saved annotator needs the model {name.source} at revision {name.revision[:7]}, "
        f"which is not on this computer. {advice}"
    )


def _each_tenth(tell: Callable[[str], None]) -> Callable[[str, float], None]:
    told = set()

    def report(phase: str, fraction: float) -> None:
        if (step := (phase, int(10 * fraction))) not in told:
            told.add(step)
            tell(f"{phase}: {fraction:.0%}" if 0 < fraction < 1 else phase)

    return report


def online(language: str) -> Directory | None:
    """An `Online`. Without a database, nobody can have allowed look-ups."""
    if not _has_database():
        return None
    _start()
    from annotators.calling import wikipedia_access

    return wikipedia_access.online(language)


def embedder_for(gold: Dataset) -> list[str]:
    """The name of the sentence embeddings that an admin has added, if some suit."""
    if not (_has_database() and registry.pretrained(EMBEDDER).installed()):
        return []
    _start()
    from tuning.actions.usual_sources import embedder

    return [one.name for one in embedder(None, gold.profile, gold.language)]


def saved_entrant(number: int) -> Entrant:
    _start()
    from tuning.models.recommendation import Recommendation

    entry = Recommendation.objects.filter(pk=number).first()
    if not entry or not entry.endpoint:
        raise UserError(
            f"There is no recommendation {number} for a live annotator. You can find a "
            "recommendation's number at the end of its page's address."
        )
    from tuning.actions import comparisons

    return comparisons.saved_entrant(entry.endpoint.name, entry)


def fitted_in(number: int, gold: Dataset) -> Annotator:
    """The fitted annotator that a recommendation holds."""
    _start()
    from tuning.actions.recommended import fitted_annotator
    from tuning.models.recommendation import Recommendation

    return fitted_annotator(Recommendation.objects.get(pk=number), gold, lambda: None)


def _has_database() -> bool:
    return bool(os.environ.get("DATABASE_URL")) or (home() / SQLITE_FILE).exists()


@cache
def _start() -> None:
    from pta_site.setup import set_up

    set_up()
