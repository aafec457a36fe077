"""Some services repeat the key in what they answer. It is taken out before anything sees it."""

import html
import json
import re
from base64 import b64encode
from urllib.parse import quote, quote_plus

from msgspec.structs import replace

from annotators.annotation import Reply

LONGEST_MESSAGE = 300
# A key as short as this also turns up by chance, within ordinary words.
SHORT_KEY = 5


class KeyHider:
    def __init__(self, key: str, login: tuple[str, str] | None) -> None:
        spellings = {key, quote(key), quote_plus(key), html.escape(key), json.dumps(key)[1:-1]}
        spellings |= {spelling.replace("/", "\\/") for spelling in spellings}
        if login:
            spellings.add(b64encode(":".join(login).encode()).decode())
        pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        if len(key) <= SHORT_KEY:
            pattern = rf"(?<!\w)(?:{pattern})(?!\w)"
        self._key, self._spellings = key, re.compile(pattern, re.IGNORECASE)

    def in_message(self, message: str) -> str:
        """One short line, fit to show and to store."""
        start = self._hide(message)[: 20 * LONGEST_MESSAGE]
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
            )
            for found in reply
        ]

    def _hide(self, words: str) -> str:
        return self._spellings.sub("[key]", words) if self._key else words
