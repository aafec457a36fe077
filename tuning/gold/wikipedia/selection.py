"""Which articles a user wants a gold standard from, in whatever way they typed them."""

from collections.abc import Iterable

from msgspec import Struct

from annotators.core.english import counted
from annotators.core.errors import UserError
from annotators.knowledge.entities import entity_key, split_key
from annotators.knowledge.wikipedia.dump import LANGUAGE
from annotators.knowledge.wikipedia.wikitext import page_title

MAX_ARTICLES = 1_000
MAX_FRAGMENTS = 10_000
MAX_DEPTH = 3
FRAGMENTS = 1_000


class Selection(Struct, frozen=True):
    """With neither a category nor titles, it means every article of a dump."""

    language: str = "en"
    category: str = ""
    titles: tuple[str, ...] = ()
    # Levels of subcategories.
    depth: int = 0
    fragments: int = FRAGMENTS


def select(
    language: str, category: str, articles: Iterable[str], depth: int, fragments: int
) -> Selection:
    """Names may be addresses of pages. Their language then overrides the given one."""
    languages: set[str] = set()

    def title(typed: str) -> str:
        scheme, found, name = split_key(
            entity_key(typed if "/w/" in typed else typed.partition("?")[0], "")
        )
        if scheme == "title" and found:
            languages.add(found)
            return name
        if "://" in typed:
            raise UserError(f"{typed[:200]} is not the address of a Wikipedia page with its title.")
        return typed.strip("[] ")

    category = title(category)
    names = list(map(title, articles))
    if len(languages) > 1:
        named = " and ".join(sorted(languages))
        raise UserError(
            f"The addresses come from several Wikipedias ({named}). Use addresses from only one "
            "of them."
        )
    language = languages.pop() if languages else language.strip().lower()
    if not LANGUAGE.fullmatch(language):
        raise UserError(
            "Enter the language code that comes before wikipedia.org, such as en or de."
        )
    titles = tuple(filter(None, dict.fromkeys(page_title(name, language) for name in names)))
    if len(titles) > MAX_ARTICLES:
        raise UserError(
            f"You listed {counted(len(titles), 'article')}. List at most {MAX_ARTICLES:,}."
        )
    return Selection(language, page_title(category, language), titles, depth, fragments)
