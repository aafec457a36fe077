"""What a preview and a saved corpus both show, for templates/gold/contents.html."""

from typing import Any, NamedTuple

from django.conf.locale import LANG_INFO
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, QueryDict

from annotators.knowledge.entities import NIL, entity_name
from tuning.gold.document import Document, Label
from tuning.gold.placing import places
from tuning.models.corpus import Corpus
from tuning.views.highlighting import Mark, Piece
from tuning.views.text_parts import Part, chosen_part, parts_of, texts_a_page

PROBLEMS_A_PAGE = 20

# By Wikipedia's codes, which have no regional variants.
LANGUAGES = {code: str(info["name"]) for code, info in LANG_INFO.items() if "-" not in code} | {
    "simple": "Simple English",
    "zh": "Chinese",
}


class ShownText(NamedTuple):
    number: int
    id: str | None
    pieces: list[Piece]
    # The kind and wording of labels that have no place in the text.
    unplaced: list[tuple[str, str]]
    parts: "Page[Part]"


def contents(request: HttpRequest, corpus: Corpus) -> dict[str, Any]:
    numbers = Paginator(range(corpus.profile.texts), texts_a_page(corpus.profile, request.GET))
    page = numbers.get_page(request.GET.get("page"))
    problems = Paginator(corpus.problems.all(), PROBLEMS_A_PAGE)
    documents = corpus.documents_at(list(page))
    linked = sorted(corpus.profile.namings.values(), reverse=True)
    return {
        "corpus": corpus,
        "profile": corpus.profile,
        "language": LANGUAGES.get(corpus.language, corpus.language),
        "knowledge_bases": list(zip(corpus.profile.knowledge_bases, linked, strict=True)),
        "page": page,
        "texts": [
            shown_text(place, one, len(page), request.GET) for place, one in documents.items()
        ],
        "problems": problems.get_page(request.GET.get("problems")),
    }


def shown_text(place: int, document: Document, texts: int, asked: QueryDict) -> ShownText:
    text, spans = document.text, places(document.labels, document.text)
    parts = chosen_part(parts_of(text, spans, (0, len(text)), texts), asked)
    marks, unplaced = [], []
    for number in parts[0].marks:
        label, span = document.labels[number], spans[number]
        kind = "incorrect" if label.incorrect else "label"
        if span:
            marks.append(Mark(*span, kind, _note(label)))
        else:
            unplaced.append((kind, " → ".join(filter(None, [label.mention, _note(label)]))))
    pieces = parts[0].pieces(text, marks) if document.has_text else []
    return ShownText(place + 1, document.id, pieces, unplaced, parts)


def _note(label: Label) -> str:
    name = label.entity and (label.name or entity_name(label.entity))
    entity = "nothing to link to" if label.entity == NIL else name
    score = label.scores.get("score")
    parts = [
        entity or label.type,
        label.optional and "(optional)",
        label.incorrect and "(incorrect)",
        score is not None and f"{score:.3g}",
    ]
    return " ".join(str(part) for part in parts if part)
