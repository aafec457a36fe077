"""Services report a used-up quota in many ways. Most look like another fault or an empty reply."""

import re
from collections.abc import Iterator
from typing import Any

from annotators.core.faults import Fault
from annotators.network.http import Response

STATUSES = (200, 401, 403, 429)
ALLOWANCE = (
    r"quotas?|credits?|allowance|balance|funds|units"
    r"|(?:daily|monthly|weekly|hourly|usage|plan)(?: \w+)? limits?|limits?(?: of)?(?: \S+){0,2} "
    r"(?:per|a) (?:hour|day|week|month)"
    r"|(?:api|account|calls?|requests?|transactions?) limits?"
    r"|(?:calls|requests) (?:for )?(?:today|this month)|free (?:calls|requests)"
)
GONE = (
    r"exceed\w*|exhausted|reached|depleted|spent|used (?:up|all)|run out|out of|over|insufficient"
    r"|not enough|no more|no(?= \w+ (?:left|remaining))"
)
NEAR = r"(?: \S+){0,6}? "
SPENT = re.compile(rf"\b(?:(?:{ALLOWANCE}){NEAR}(?:{GONE})|(?:{GONE}){NEAR}(?:{ALLOWANCE}))\b")
# With an error status, a mention of the quota is enough.
MENTIONED = re.compile(
    rf"\bquota|\b(?:daily|monthly) (?:\w+ )?limit|^limit exceeded$|{SPENT.pattern}"
)
TOO_FAST = re.compile(r"\b(?:per|a) (?:second|minute)\b|concurren|simultaneous")
RATE_LIMIT = re.compile(r"\brate limit\w* (?:\w+ )?(?:exceeded|reached)|too many requests")
# A limit on one text's size never passes, unlike one on the characters of a day or a month.
TOO_LONG = re.compile(r"\b(?:too (?:long|large)|length|size|characters|bytes)\b")
RENEWED = re.compile(r"\b(?:quota|credit|(?:to)?day|daily|hour|week|month)")
LONGEST_MESSAGE = 5000


def limit_fault(response: Response, text: str, sign: str = "") -> Fault | None:
    """The quota or rate that an answer without annotations reports, if it reports one.

    `sign` is the status, or some words, of the quota reply that an admin has named.
    """
    spent = response.fault("quota", "says that its quota is used up")
    if sign == str(response.status):
        return spent
    reply, own = response.json(), _words(text)
    said = [_words(part[:LONGEST_MESSAGE]) for part in _messages(reply or response.text)]

    def says(pattern: re.Pattern[str], parts: list[str] = said) -> bool:
        if pattern.search(own):
            # The user's text is about quotas, and a reply may repeat it or parts of it.
            parts = [part for part in parts if part not in own and own[:30] not in part]
        return any(map(pattern.search, parts))

    if named := _words(sign):
        whole = [] if named in own else [_words(response.text)]
        if says(re.compile(rf"(?<!\d){re.escape(named)}(?!\d)"), said + whole):
            return spent
    if response.status not in STATUSES or (says(TOO_LONG) and not says(RENEWED)):
        return None
    is_spent = says(SPENT if response.status == 200 else MENTIONED)
    if is_spent and not says(TOO_FAST):
        return spent
    if is_spent or says(RATE_LIMIT):
        return response.fault("busy", "is getting too many requests")
    return None


def _messages(value: Any) -> Iterator[str]:
    """A field's name counts only where it is true: many replies hold a count of what is left."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _messages(item)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _messages(name if item is True else item)


def _words(message: str) -> str:
    """So that "Quota exceeded!", QUOTA_EXCEEDED and quotaExceeded are the same."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", message))).lower()
