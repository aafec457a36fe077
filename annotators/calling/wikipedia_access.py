"""The admin's permission to ask Wikipedia, and the answers that are kept."""

import re
import time
from collections.abc import Callable, Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotators.core.annotation import Scheme
from annotators.core.errors import Paused, UserError
from annotators.knowledge.wikipedia.mediawiki import BATCH, MediaWiki, is_title
from annotators.models.wikipedia import StoredTitle, WikipediaAccess

# Wikimedia allows a client that gives a contact 200 requests a minute.
SECONDS_APART = 0.31
SWITCHED_OFF = (
    "PTA is not allowed to contact Wikipedia. Ask an admin to allow it under Admin, Wikipedia, "
    "or with: pta wikipedia --enable --contact EMAIL"
)
_CONTACT = re.compile(r"[!-~]+@[!-~]+\.[!-~]+|https?://[!-~]+")
_ADDRESS = re.compile(r"https?://(?:[\w.:\[\]-]|\{language\})+/[!-~]*", re.ASCII)
_ID = re.compile(r"Q?[1-9][0-9]{0,8}")
_NAMES_A_QUERY = 900


def current() -> WikipediaAccess:
    return WikipediaAccess.objects.filter(pk=1).first() or WikipediaAccess(pk=1)


def change(who: str, **fields: object) -> WikipediaAccess:
    access = current()
    for field, value in fields.items():
        setattr(access, field, value)
    wanted = access.enabled or access.contact
    if wanted and not (_CONTACT.fullmatch(access.contact) and len(access.contact) <= 200):
        raise UserError(
            "Enter a contact, which is the e-mail address or web page of whoever runs this "
            "installation. Wikimedia asks for it with every request."
        )
    for address in (access.address, access.wikidata_address):
        if not _ADDRESS.fullmatch(address) or len(address) > 300:
            raise UserError(
                "Enter the whole address of each API, starting with http:// or https:// and "
                "ending with api.php."
            )
    access.changed_by, access.changed = who, timezone.now()
    access.save()
    return access


def forget_answers() -> int:
    return StoredTitle.objects.all().delete()[0]


def connect(language: str) -> MediaWiki:
    access = current()
    if not access.enabled:
        raise Paused(SWITCHED_OFF)
    return MediaWiki(language, access.contact, access.address, access.wikidata_address, _take_turn)


def check_connection() -> str:
    """Makes one real request, and says what came of it."""
    title = connect("en").redirects(["UK"])["UK"]
    return f"The connection to Wikipedia works: “UK” redirects to “{title}”."


def online(language: str) -> "StoredAnswers | None":
    """An `Online`: this installation's look-ups, if an admin allows them."""
    return StoredAnswers(language) if current().enabled else None


class StoredAnswers:
    """Looks names up as an index does, and asks Wikipedia about each only once."""

    def __init__(self, language: str) -> None:
        self._wiki = connect(language)

    def redirects(self, titles: Collection[str]) -> dict[str, str]:
        return self._look_up("title", list(filter(is_title, titles)), self._wiki.redirects)

    def titles_of_pages(self, page_ids: Collection[str]) -> dict[str, str]:
        possible = list(filter(_ID.fullmatch, page_ids))
        return self._look_up("pageid", possible, self._wiki.titles_of_pages)

    def titles_of_items(self, wikidata_ids: Collection[str]) -> dict[str, str]:
        possible = list(filter(_ID.fullmatch, wikidata_ids))
        return self._look_up("wikidata", possible, self._wiki.titles_of_items)

    def _look_up(
        self, scheme: Scheme, names: list[str], ask: Callable[[Sequence[str]], dict[str, str]]
    ) -> dict[str, str]:
        language = self._wiki.language
        stored = StoredTitle.objects.filter(language=language, scheme=scheme)
        titles: dict[str, str] = {}
        for some in _batches(names, _NAMES_A_QUERY):
            titles.update(stored.filter(name__in=some).values_list("name", "title"))
        for batch in _batches(sorted(set(names) - titles.keys()), BATCH):
            answers = dict.fromkeys(batch, "") | ask(batch)
            rows = (
                StoredTitle(language=language, scheme=scheme, name=name, title=answers[name])
                for name in batch
            )
            StoredTitle.objects.bulk_create(rows, ignore_conflicts=True)
            titles |= answers
        return {name: title for name, title in titles.items() if title}


def _take_turn() -> None:
    with transaction.atomic():
        access = WikipediaAccess.objects.select_for_update().get(pk=1)
        if not access.enabled:
            raise Paused(SWITCHED_OFF)
        now = timezone.now()
        turn = max(now, access.next_request or now)
        access.next_request = turn + timedelta(seconds=SECONDS_APART)
        access.save(update_fields=["next_request"])
    time.sleep((turn - now).total_seconds())


def _batches(names: list[str], size: int) -> list[list[str]]:
    return [names[first : first + size] for first in range(0, len(names), size)]
