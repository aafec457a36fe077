"""What an admin typed may be a key, whatever it is called, unless it is plainly something else."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from annotators.core.parameters import Value

# No secret is as short as "en", "v1" or "0.5".
TOO_SHORT = 3
USUAL_WORDS = re.compile(
    "true|false|json|text|apikey|rest|services?|annotate|annotator|analy[sz]e|candidates|"
    "disambiguate|entities|entitylinking|extract|keywords|link|nerd|predict|projects|suggest|"
    "tagme|wikify",
    re.IGNORECASE,
)


class Secret(NamedTuple):
    """Something that an admin typed, and that users must not see."""

    name: str
    meaning: str
    # The parts of it that a service may repeat.
    parts: list[str]
    # Puts something else in its place in the service's requests.
    swap: Callable[[str], None]
    numeric: bool = False


def may_be_secret(value: Value) -> bool:
    return len(str(value)) > TOO_SHORT and not USUAL_WORDS.fullmatch(str(value))


def with_parts(secrets: list[str]) -> list[str]:
    """A service may repeat only a part, such as the token of "Bearer token" or "user:token"."""
    parts = [part for secret in secrets for part in re.split(r"[\s:+=;,]", secret)]
    return [*secrets, *filter(may_be_secret, parts)]


def secrets_in(address: str) -> list[str]:
    """Of all that follows the host, leaving out the names in the query."""
    parts = urlsplit(address)
    values = [pair.rstrip("=").split("=", 1)[-1] for pair in parts.query.split("&")]
    pieces = map(unquote, [*parts.path.split("/"), *values, parts.fragment])
    return list(filter(may_be_secret, pieces))
