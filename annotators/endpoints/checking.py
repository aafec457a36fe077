"""What a service's settings must meet before they are saved or tested."""

import re
from urllib.parse import parse_qsl, urlsplit

from annotators import registry
from annotators.core.english import counted
from annotators.core.errors import UserError
from annotators.models import Endpoint
from annotators.services.chat.offer import offer_of
from annotators.services.hiding import SHORT_KEY

SECRET_NAME = re.compile(r"(^|[_-]|api|user|access)(key|token|secret|password)$", re.I)


class BadField(UserError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def language_clash(endpoint: Endpoint) -> str:
    """Empty unless the address asks for another language than the endpoint's."""
    if endpoint.built_in:
        return ""
    right = registry.service(endpoint.adapter).address_for(endpoint.address, endpoint.language)
    if right == endpoint.address:
        return ""
    return (
        f"The address is for a language other than “{endpoint.language}”. Change the language, or "
        f"change the address to {right}."
    )


def check(endpoint: Endpoint, key: str | None) -> None:
    service = registry.service(endpoint.adapter)
    _check_address(endpoint.address, key)
    if endpoint.is_language_model:
        _check_offer(endpoint)
    if key and not (endpoint.is_language_model or service(recipe=endpoint.recipe).needs_key):
        raise BadField(
            "key", "This service does not use a key, or you have not chosen where the key is sent."
        )
    if key and not (key.isascii() and key.isprintable()):
        raise BadField(
            "key", "The key contains a line break or an unusual character. Copy it again."
        )
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*|simple", endpoint.language):
        raise BadField(
            "language", "Enter the language as the code that Wikipedia uses, such as en or de."
        )
    if service.languages and endpoint.language not in service.languages:
        raise BadField(
            "language",
            f"{service.title} supports only these languages: {', '.join(service.languages)}.",
        )
    if not (endpoint.timeout > 0 and (endpoint.rate is None or endpoint.rate >= 0.01)):
        raise BadField(
            "rate", "Enter at least 0.01 calls per second, and more than 0 seconds to wait."
        )
    if endpoint.concurrency > service.most_connections:
        most = service.most_connections
        raise BadField(
            "concurrency", f"{service.title} allows no more than {counted(most, 'call')} at once."
        )


def _check_offer(endpoint: Endpoint) -> None:
    if not (models := offer_of(endpoint.recipe).models):
        raise UserError("Name at least one model, as in --model gpt-4o-mini.")
    unpriced = [model.name for model in models if model.prices is None]
    if unpriced and endpoint.daily_cost and not endpoint.daily_tokens:
        raise BadField(
            "daily_tokens",
            f"A cap in dollars cannot hold for {unpriced[0]}, which has no prices. Enter its "
            "prices, or a cap in tokens too.",
        )


def _check_address(address: str, key: str | None) -> None:
    try:
        parts = urlsplit(address)
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        whole = False
    if not whole or re.search(r"\s", address) or len(address) > 500:
        raise BadField(
            "address", "Enter the service's whole address, starting with http:// or https://."
        )
    named = any(SECRET_NAME.search(name) for name, _ in parse_qsl(parts.query))
    if named or "@" in parts.netloc or (key and len(key) > SHORT_KEY and key in address):
        raise BadField("address", "Remove the key from the address and enter it in the Key field.")
