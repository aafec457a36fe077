"""Built indexes as annotators that users can choose."""

import re
from typing import NamedTuple

from django.db import transaction

from annotators import registry
from annotators.core.errors import UserError
from annotators.endpoints import managing
from annotators.knowledge.wikipedia import folder
from annotators.knowledge.wikipedia.index import Summary, open_index
from annotators.models import Endpoint


class BuiltIndex(NamedTuple):
    name: str
    size: int
    # Or why it cannot be read.
    summary: Summary | str


def built_indexes() -> list[BuiltIndex]:
    found = []
    for path in folder.index_paths():
        try:
            summary: Summary | str = open_index(path).summary
        except UserError as error:
            summary = str(error)
        found.append(BuiltIndex(path.stem, path.stat().st_size, summary))
    return found


def check_new_name(name: str) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", name):
        raise UserError(
            "A name may have up to 40 lower-case letters, digits and hyphens, such as enwiki."
        )
    if folder.index_path(name).exists():
        raise UserError(f"There is an index named {name}. Remove it first, or choose another name.")
    if name in registry.ADAPTERS or Endpoint.objects.filter(name=name).exclude(index=name).exists():
        raise UserError(f"Another annotator is named {name}. Choose another name.")


@transaction.atomic
def offer_index(name: str, who: str) -> Endpoint:
    """An index that is built again under its old name takes the old one's place."""
    language = open_index(folder.index_path(name)).summary.language
    endpoint, _ = Endpoint.objects.update_or_create(
        index=name,
        defaults={"enabled": True, "language": language},
        create_defaults={
            "name": name,
            "title": f"Wiki linker ({name})",
            "adapter": "wiki-linker",
            "enabled": True,
            "language": language,
        },
    )
    managing.record(endpoint, who, "Built its index.")
    managing.announce_mended(endpoint)
    return endpoint


def remove_index(name: str, who: str) -> None:
    """Its annotator is only switched off, since results and recommendations point at it."""
    if name not in (path.stem for path in folder.index_paths()):
        raise UserError(f"There is no index named {name}.")
    for endpoint in Endpoint.objects.filter(index=name):
        managing.save_endpoint(endpoint, {"enabled": False}, who)
        managing.record(endpoint, who, "Removed its index.")
    folder.index_path(name).unlink()
