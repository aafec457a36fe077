"""Services' keys at rest: encrypted, each together with the one address that it may go to."""

import json
from collections.abc import Sequence

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.db import transaction

from annotators.core.errors import Paused, UserError
from annotators.models import Endpoint


def seal(key: str, address: str) -> str:
    return _cipher().encrypt(json.dumps([address, key]).encode()).decode() if key else ""


def key_of(endpoint: Endpoint) -> str:
    """Empty where there is none for the endpoint's present address."""
    if not endpoint.sealed_key:
        return ""
    try:
        address, key = json.loads(_cipher().decrypt(endpoint.sealed_key))
    except InvalidToken:
        raise Paused(
            f"The key of {endpoint} cannot be decrypted, because the encryption key has changed. "
            "Ask an admin to enter the key again, or to put the old encryption key back."
        ) from None
    return str(key) if address == endpoint.address else ""


@transaction.atomic
def seal_again(encryption_keys: Sequence[str]) -> int:
    """Encrypts every key with the first of these, and counts them. All change, or none."""
    endpoints = Endpoint.objects.select_for_update().exclude(sealed_key="")
    for endpoint in endpoints:
        key_of(endpoint)
        endpoint.sealed_key = _cipher(encryption_keys).rotate(endpoint.sealed_key).decode()
        endpoint.save(update_fields=["sealed_key"])
    return len(endpoints)


def _cipher(encryption_keys: Sequence[str] = ()) -> MultiFernet:
    try:
        return MultiFernet([Fernet(k.strip()) for k in encryption_keys or settings.CREDENTIAL_KEYS])
    except ValueError:
        raise UserError(
            "An encryption key is not valid. PTA_CREDENTIAL_KEYS must contain keys made by "
            "`openssl rand -base64 32`, with commas between them."
        ) from None
