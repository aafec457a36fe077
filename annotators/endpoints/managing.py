"""What admins do to endpoints. Every change is recorded, and never with a key in it."""

import json
from collections.abc import Collection, Mapping
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import F

from annotators import registry
from annotators.calling.keys import seal
from annotators.calling.store import NOTHING_FOUND
from annotators.core.annotation import text_digest
from annotators.core.errors import UserError
from annotators.endpoints.checking import BadField, check, language_clash
from annotators.endpoints.signals import endpoint_mended
from annotators.models import Change, Endpoint

if TYPE_CHECKING:
    from django.contrib.auth.models import User

RECORDED = {
    "title": "name",
    "address": "address",
    "own_server": "own server",
    "language": "language",
    "concurrency": "calls at once",
    "rate": "calls per second",
    "daily_quota": "calls per day",
    "daily_cost": "dollars per day",
    "daily_tokens": "tokens per day",
    "timeout": "time-out",
    "everyone": "open to everyone",
    "enabled": "enabled",
}
# The parts of a description whose names in the code would tell an admin nothing.
DESCRIBED = {
    "shape": "the reply's fields",
    "sends": "how the text is sent",
    "fixed": "fixed fields",
    "scheme": "how it names entities",
    "key_in": "where the key goes",
}
# What a new language model starts with.
LANGUAGE_MODEL = {"daily_cost": 10.0, "daily_tokens": 10_000_000, "timeout": 120}


class Outdated(UserError):
    """The settings have changed since the form was filled in."""


def endpoint_named(name: str) -> Endpoint:
    """For commands, which may use every enabled endpoint."""
    usable = Endpoint.objects.usable_by(None)
    if endpoint := usable.filter(name=name).first():
        return endpoint
    if name in registry.BUILT_IN and name not in registry.installed():
        raise UserError(f"{name} is not installed. Add it with: pip install {name}")
    if Endpoint.objects.filter(name=name).exists():
        raise UserError(f"{name} is switched off. Enable it with: pta endpoint {name} --enable")
    if name in registry.SERVICES:
        raise UserError(f"{name} is not set up yet. See: pta endpoint --help")
    names = ", ".join(usable.values_list("name", flat=True))
    raise UserError(f"There is no annotator named {name}. You can use these: {names}.")


def new_endpoint(adapter: str, name: str = "") -> Endpoint:
    """Not yet saved, and with what is usual for this service."""
    service = registry.service(adapter)
    taken = set(Endpoint.objects.values_list("name", flat=True))
    number = next(n for n in range(1, len(taken) + 2) if _numbered(adapter, "-", n) not in taken)
    title = _numbered(service.title, " ", number)
    return Endpoint(
        name=name or _numbered(adapter, "-", number),
        title=title if name in ("", adapter) else f"{service.title} ({name})",
        adapter=adapter,
        address=service.usual_address,
        concurrency=service.usual_concurrency,
        rate=service.usual_rate,
        daily_quota=service.usual_quota,
        **(LANGUAGE_MODEL if adapter == registry.CHAT else {}),
    )


def stamp(endpoint: Endpoint) -> str:
    """Changes whenever anything that the endpoint's form can set does."""
    users = sorted(endpoint.users.values_list("pk", flat=True))
    fields = [getattr(endpoint, field) for field in (*RECORDED, "recipe", "sealed_key")]
    # PostgreSQL gives a description's fields back in another order.
    return text_digest(json.dumps([fields, users], sort_keys=True))


def edited(endpoint: Endpoint, fields: Mapping[str, Any], key: str | None = None) -> Endpoint:
    """A checked copy, not yet saved.

    Without a new key the old one stays, unless the address changes. An empty key removes it.
    """
    draft = copy(endpoint)
    for field, value in fields.items():
        setattr(draft, field, value)
    if draft.built_in:
        return draft
    check(draft, key)
    if draft.address == endpoint.address and draft.language != endpoint.language:
        draft.address = registry.service(draft.adapter).address_for(draft.address, draft.language)
    moved = draft.address != endpoint.address
    if moved and (clash := language_clash(draft)):
        raise BadField("address", clash)
    if moved or key is not None:
        # A pause that was asked of the old key or address ends with it.
        draft.sealed_key, draft.next_call = seal(key or "", draft.address), None
    return draft


@transaction.atomic
def save_endpoint(
    endpoint: Endpoint,
    fields: Mapping[str, Any],
    who: str,
    key: str | None = None,
    users: "Collection[User] | None" = None,
    seen: str | None = None,
) -> Endpoint:
    """`seen` is the endpoint's stamp when its form was opened."""
    new, before = endpoint.pk is None, endpoint
    if not new:
        before = Endpoint.objects.select_for_update(no_key=True).get(pk=endpoint.pk)
        if seen not in (None, stamp(before)):
            raise Outdated(f"{before} has been changed since you opened this page.")
        before.note_shelf()
    endpoint = edited(before, fields, key)
    endpoint.note_shelf()
    changes = [f"Added it, at {endpoint.address}"] if new else _differences(before, endpoint)
    changes += _key_change(before.sealed_key, endpoint.sealed_key)
    endpoint.save()
    if key or endpoint.timeout > before.timeout or endpoint.recipe != before.recipe:
        # The service may now take the texts that it rejected.
        endpoint.replies.exclude(expires=None).delete()
    if endpoint.recipe.get("quota_reply") not in (None, before.recipe.get("quota_reply")):
        # Until now, that reply may have been stored as one in which nothing was found.
        endpoint.replies.filter(body=NOTHING_FOUND).delete()
    if users is not None and set(users) != set(endpoint.users.all()):
        endpoint.users.set(users)
        names = ", ".join(sorted(user.username for user in users))
        changes.append(f"Set the chosen users to {names or 'nobody'}")
    if new and endpoint.enabled:
        changes.append("Enabled it")
    if changes:
        record(endpoint, who, ". ".join(changes) + ".")
    announce_mended(endpoint)
    return endpoint


@transaction.atomic
def clear_replies(endpoint: Endpoint, who: str) -> int:
    """A new edition, so that calls under way cannot put the old model's replies back."""
    Endpoint.objects.filter(pk=endpoint.pk).update(edition=F("edition") + 1)
    count, _ = endpoint.replies.all().delete()
    record(endpoint, who, f"Cleared the stored replies ({count:,}).")
    return count


@transaction.atomic
def delete_endpoint(endpoint: Endpoint, who: str) -> None:
    if endpoint.adapter in registry.BUILT_IN:
        raise UserError(f"{endpoint} is built in. You can switch it off instead.")
    record(endpoint, who, "Deleted it.")
    endpoint.delete()


def announce_mended(endpoint: Endpoint) -> None:
    transaction.on_commit(partial(endpoint_mended.send, Endpoint, endpoint=endpoint))


def record(endpoint: Endpoint, who: str, what: str) -> None:
    Change.objects.create(endpoint=endpoint, title=endpoint.title, who=who, what=what)


def _key_change(before: str, after: str) -> list[str]:
    if before == after:
        return []
    return ["Removed the key" if not after else "Replaced the key" if before else "Set the key"]


def _differences(before: Endpoint, after: Endpoint) -> list[str]:
    changes = [
        f"Changed “{label}” from {_shown(old)} to {_shown(new)}"
        for field, label in RECORDED.items()
        if (old := getattr(before, field)) != (new := getattr(after, field))
    ]
    described = before.recipe.keys() | after.recipe.keys()
    if parts := sorted(p for p in described if before.recipe.get(p) != after.recipe.get(p)):
        named = ", ".join(DESCRIBED.get(part, part.replace("_", " ")) for part in parts)
        changes.append(f"Changed its description ({named})")
    return changes


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "no limit" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _numbered(name: str, separator: str, number: int) -> str:
    return name if number == 1 else f"{name}{separator}{number}"
