"""Checks and creates the cap for work that asks language models."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from annotators.core.errors import UserError
from annotators.core.spending import Cap
from annotators.models import Endpoint
from annotators.services.chat.offer import offer_of
from tuning.models.job import SpendingCap


def language_models(among: Iterable[object]) -> list[Endpoint]:
    return [one for one in among if isinstance(one, Endpoint) and one.is_language_model]


def check_cap(cap: Cap, asked: Iterable[object]) -> None:
    for endpoint in language_models(asked) if cap.tokens is None else ():
        if unpriced := [m.name for m in offer_of(endpoint.recipe).models if m.prices is None]:
            raise UserError(
                f"PTA does not know the prices of {unpriced[0]}, so a cap in dollars alone "
                "cannot be kept. Enter a cap in tokens too."
            )


def new_cap(owner: User, cap: Cap, asked: Iterable[object]) -> SpendingCap | None:
    """None where no language model is asked. Call in the transaction that queues the jobs."""
    if not (endpoints := language_models(asked)):
        return None
    check_cap(cap, endpoints)
    return SpendingCap.objects.create(
        owner=owner, most_cost=cap.cost, most_tokens=cap.tokens, parts=len(endpoints)
    )
