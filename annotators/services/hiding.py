"""Some services repeat the key in what they answer. It is taken out before anything sees it."""

import re
from base64 import b64encode
from collections.abc import Sequence

from msgspec.structs import replace

from annotators.core.annotation import Reply

LONGEST_MESSAGE = 300
# A key as short as this also turns up by chance, within ordinary words.
SHORT_KEY = 5


class KeyHider:
    """`others` may be secrets too. They may as well be ordinary words, so replies keep them."""

    def __init__(self, key: str, login: tuple[str, str] | None, others: Sequence[str] = ()) -> None:
        forms = [key]
        if login:
            forms.append(b64encode(":".join(login).encode()).decode().rstrip("="))
        self._key, self._spellings, self._others = key, _pattern(forms), _pattern(others)

    def in_message(self, message: str) -> str:
        """One short line, fit to show and to store."""
        start = self._others.sub("[hidden]", self._hide(message))[: 20 * LONGEST_MESSAGE]
        line = " ".join("".join(c if c.isprintable() else " " for c in start).split())
        return line if len(line) <= LONGEST_MESSAGE else line[:LONGEST_MESSAGE] + "…”"

    def in_reply(self, reply: Reply, text: str) -> Reply:
        if len(self._key) <= SHORT_KEY or self._spellings.search(text):
            return reply
        return [
            replace(
                found,
                mention=found.mention and self._hide(found.mention),
                entity=found.entity and self._hide(found.entity),
                type=found.type and self._hide(found.type),
            )
            for found in reply
        ]

    def _hide(self, words: str) -> str:
        return self._spellings.sub("[key]", words)


def _pattern(secrets: Sequence[str]) -> re.Pattern[str]:
    """The longest comes first, since one may begin with another. With none, it matches nothing."""
    patterns = []
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        spelled = "".join(map(_spellings, secret))
        patterns.append(spelled if len(secret) > SHORT_KEY else rf"(?<!\w){spelled}(?!\w)")
    return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)


def _spellings(character: str) -> str:
    """A pattern for it as URLs, JSON and HTML write it. Each escapes other characters."""
    if character.isascii() and character.isalnum():
        return character
    code, itself = ord(character), re.escape(character)
    in_url = "".join(rf"%(?:25)*{byte:02x}" for byte in character.encode())
    in_url += r"|\+" if character == " " else ""
    in_html = rf"&#x0*{code:x};|&#0*{code};|&[a-z]+;"
    in_json = rf"\\{{1,4}}u{code:04x}|\\{{0,3}}{itself}"
    return f"(?:{in_url}|{in_html}|{in_json})"
