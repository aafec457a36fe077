"""Pretrained models as annotators that users can choose. Only an admin's action adds one."""

from collections.abc import Iterator
from itertools import count

from django.db import transaction
from django.utils.text import slugify
from msgspec import to_builtins

from annotators import registry
from annotators.core.errors import UserError
from annotators.core.pinned import ModelName, Pinned
from annotators.endpoints import managing
from annotators.local.pretrained import hub, pinning
from annotators.models import Endpoint


def added(name: ModelName) -> Endpoint | None:
    """A whole revision finds the model wherever its folder has moved."""
    for endpoint in Endpoint.objects.filter(adapter=name.kind):
        model = endpoint.pinned
        if model.revision == name.revision or (
            model.source == name.source and model.revision.startswith(name.revision)
        ):
            return endpoint
    return None


def fetched(name: ModelName, report: hub.Report, *, update: bool = False) -> Pinned:
    """A model that has been added stays at its revision, unless it is to be updated."""
    if not update and (endpoint := added(name)) and endpoint.pinned.source == name.source:
        if not endpoint.pinned.on_hub:
            endpoint.annotator().check_ready()
        name = name._replace(revision=endpoint.pinned.revision)
    return pinning.fetch(registry.pretrained(name.kind), name, report)


@transaction.atomic
def offer(kind: str, model: Pinned, who: str, *, update: bool, everyone: bool = True) -> Endpoint:
    endpoint = added(ModelName(kind, model.source, model.revision))
    if update and endpoint is None:
        endpoint = added(ModelName(kind, model.source))
    at = f"{model.source} at revision {model.revision[:7]}"
    if endpoint is None:
        name, title = next(_free_names(kind, model))
        endpoint = Endpoint(name=name, title=title, adapter=kind, enabled=True, everyone=everyone)
        what = f"Added {at}."
    elif (endpoint.pinned.source, endpoint.pinned.revision) != (model.source, model.revision):
        what = f"Changed it to {at}."
        if endpoint.pinned.revision != model.revision:
            endpoint.replies.all().delete()
    else:
        what = ""
    if what:
        endpoint.recipe = to_builtins(model)
        endpoint.save()
        managing.record(endpoint, who, what)
    managing.announce_mended(endpoint)
    return endpoint


def ready_for_script(name: ModelName, report: hub.Report) -> Endpoint:
    """Whoever runs a script on this computer is an admin. What it adds is for admins only."""
    registry.pretrained(name.kind).check_installed()
    endpoint = added(name)
    if endpoint is None or (endpoint.pinned.on_hub and fault_of(endpoint)):
        model = fetched(name, report)
        endpoint = offer(name.kind, model, "the command line", update=False, everyone=False)
    endpoint.annotator().check_ready()
    return endpoint


def fault_of(endpoint: Endpoint) -> str:
    """Why it cannot run on this computer, if it cannot."""
    try:
        endpoint.annotator().check_ready()
    except UserError as error:
        return str(error)
    return ""


def _free_names(kind: str, model: Pinned) -> Iterator[tuple[str, str]]:
    name = slugify(f"{kind} {model.source.rpartition('/')[2]}")[:45]
    for number in count(1):
        numbered = name if number == 1 else f"{name}-{number}"
        if numbered not in registry.ADAPTERS and not Endpoint.objects.filter(name=numbered):
            yield numbered, model.short_name[-90:] + (f" ({number})" if number > 1 else "")
