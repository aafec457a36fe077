"""A gold standard without labelling, from articles of the live Wikipedia or of a dump."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from annotators.core.english import counted
from annotators.core.errors import UserError
from annotators.knowledge.wikipedia.dump import Page
from annotators.knowledge.wikipedia.mediawiki import ARTICLE, MediaWiki, is_title
from annotators.knowledge.wikipedia.parts import WholeDump
from annotators.knowledge.wikipedia.wikitext import page_title, paragraphs
from tuning.gold.document import Document, Reading, ReadingProblem
from tuning.gold.wikipedia.fragments import credit, cut, pick
from tuning.gold.wikipedia.selection import MAX_ARTICLES, Selection

FORMAT = "Wikipedia fragments"
MAX_CATEGORIES = 200
_ARTICLES_A_REQUEST = 20

Report = Callable[[str, float], None]


def from_wikipedia(wiki: MediaWiki, selection: Selection, report: Report) -> Reading:
    problems: list[ReadingProblem] = []
    titles = list(selection.titles)
    if selection.category:
        titles += _category_articles(wiki, selection, problems, report)

    def pages() -> Iterator[Page]:
        seen: set[int] = set()
        for first in range(0, len(titles), _ARTICLES_A_REQUEST):
            report(f"Getting {counted(len(titles), 'article')}", first / len(titles))
            batch = titles[first : first + _ARTICLES_A_REQUEST]
            possible = list(filter(is_title, batch))
            found = wiki.articles(possible) if possible else {}
            absent = f"{wiki.language}.wikipedia.org has no such article."
            problems.extend(ReadingProblem(title, absent) for title in batch if title not in found)
            for page in found.values():
                if page.id not in seen:
                    seen.add(page.id)
                    yield page

    return _reading(pages(), wiki.language, selection.fragments, problems)


def from_dump(parts: Sequence[Path], selection: Selection, report: Report) -> Reading:
    dump = WholeDump(parts, lambda share: report("Reading the dump", share))
    problems: list[ReadingProblem] = []
    return _reading(
        _selected(dump, selection, problems), dump.language, selection.fragments, problems
    )


def _category_articles(
    wiki: MediaWiki, selection: Selection, problems: list[ReadingProblem], report: Report
) -> list[str]:
    """The category's own articles first, then those of each level below it."""
    if not is_title(selection.category):
        raise UserError(f"“{selection.category[:200]}” cannot be the name of a category.")
    top = wiki.category_title(selection.category)
    levels = {top: 0}
    waiting = [top]
    titles: dict[str, None] = {}
    for done, category in enumerate(waiting):
        report("Listing the category's articles", 0)
        for namespace, title in wiki.members(category):
            if namespace == ARTICLE:
                titles[title] = None
            elif levels[category] < selection.depth and title not in levels:
                levels[title] = levels[category] + 1
                waiting.append(title)
            if len(titles) > MAX_ARTICLES or done == MAX_CATEGORIES:
                kept = list(titles)[:MAX_ARTICLES]
                note = (
                    "It is very large, so only its first "
                    f"{counted(len(kept), 'article was', 'articles were')} used."
                )
                problems.append(ReadingProblem(top, note))
                return kept
    if not titles:
        raise UserError(
            f"{wiki.language}.wikipedia.org has no articles in “{top}”. Check its spelling and "
            "capitals and the language, or include more levels of subcategories."
        )
    return list(titles)


def _selected(
    dump: WholeDump, selection: Selection, problems: list[ReadingProblem]
) -> Iterator[Page]:
    prefix = rf"(?i:category|{re.escape(dump.category_prefix)}) *:"
    title = partial(page_title, language=dump.language)
    category = title(re.sub(f"^{prefix}", "", selection.category))
    category_link = re.compile(rf"\[\[ *{prefix}([^|\[\]]+)")
    unseen = dict.fromkeys(selection.titles)
    members = 0
    for page in dump:
        listed = page.title in unseen
        unseen.pop(page.title, None)
        if page.redirect:
            if listed:
                note = f"It is a redirect. List “{page.redirect}” instead."
                problems.append(ReadingProblem(page.title, note))
        elif category and category in map(title, category_link.findall(page.wikitext)):
            members += 1
            yield page
        elif listed or not (category or selection.titles):
            yield page
    if category and not members:
        raise UserError(f"No article of the dump is in “{category}”. Check the category's name.")
    problems.extend(ReadingProblem(name, "The dump has no such article.") for name in unseen)


def _reading(
    pages: Iterable[Page], language: str, count: int, problems: list[ReadingProblem]
) -> Reading:
    """`problems` grows while the pages are read."""
    documents = pick(_fragments(pages, language), count)
    if not documents:
        cause = f"{problems[0].place}: {problems[0].message} " if problems else ""
        raise UserError(
            f"No sentences with links were found. {cause}Check the titles and the language, and "
            "choose articles with running text rather than lists."
        )
    if len(documents) < count:
        note = (
            f"They gave only {len(documents):,} of the {counted(count, 'text')} that you asked for."
        )
        problems.append(ReadingProblem("The articles", note))
    return Reading(FORMAT, documents, problems, language, credit(language))


def _fragments(pages: Iterable[Page], language: str) -> Iterator[Document]:
    for page in pages:
        prose = paragraphs(page.wikitext, language)
        yield from cut(page.title, prose, prose, language)
