"""NIF in Turtle, as gold standards and GERBIL's web services use it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from math import isfinite
from sys import intern
from typing import IO
from urllib.parse import quote

from msgspec import Struct
from pyoxigraph import Literal, RdfFormat, parse

from annotators.annotation import Annotation
from annotators.entities import NIL, entity_key, page_id_url, split_key, title_url

NIF_PREFIXES = """\
@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
@prefix itsrdf: <http://www.w3.org/2005/11/its/rdf#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
_NOT_IN_WIKI = "http://aksw.org/notInWiki/"
# Namespaces in which N3, GERBIL, FOX and OKE make up names for what no knowledge base has.
_UNLINKABLE = re.compile(
    r"https?://(aksw\.org/(notInWiki|unknown_entity)|scms\.eu"
    r"|www\.ontologydesignpatterns\.org/data/oke-challenge)(/|$)"
)
_PROPERTIES = {
    *("isString", "broaderContext", "referenceContext", "topic", "sameAs"),
    *("anchorOf", "beginIndex", "endIndex", "taIdentRef", "taConfidence", "taClassRef"),
}
# For each property, each subject's values.
Graph = dict[str, dict[str, tuple[str, ...]]]


class Phrase(Annotation, frozen=True, omit_defaults=True, gc=False):
    uri: str = ""
    type: str | None = None
    # Further entities that the same phrase is linked to.
    others: tuple[str, ...] = ()


class NifText(Struct):
    uri: str
    # None where phrases point at a context that has no text.
    text: str | None
    phrases: list[Phrase]
    broader: str | None = None


def parse_nif(turtle: str | bytes | IO[str]) -> list[NifText]:
    """Offsets are left as they are written. Raises ValueError, which names the place."""
    graph = _graph(turtle)
    texts = {
        uri: NifText(uri, values[0], [], _first(graph, "broaderContext", uri))
        for uri, values in graph["isString"].items()
    }
    owners = {topic: uri for uri, topics in graph["topic"].items() for topic in topics}
    owners |= {uri: contexts[0] for uri, contexts in graph["referenceContext"].items()}
    for uri, context in owners.items():
        if context not in texts:
            texts[context] = NifText(context, None, [])
        if uri != context:
            texts[context].phrases.append(_phrase(graph, uri))
    for text in texts.values():
        text.phrases.sort(key=lambda phrase: (phrase.start or 0, phrase.end or 0))
    return list(texts.values())


def _graph(turtle: str | bytes | IO[str]) -> Graph:
    graph: Graph = {name: {} for name in _PROPERTIES}
    tables: dict[str, dict[str, tuple[str, ...]] | None] = {}
    many: dict[tuple[str, str], list[str]] = defaultdict(list)
    try:
        for subject, predicate, value, _ in parse(turtle, RdfFormat.TURTLE, lenient=True):
            name = predicate.value
            if name not in tables:
                tables[name] = graph.get(re.split("[#/]", name)[-1])
            if (table := tables[name]) is None or not hasattr(value, "value"):
                continue
            # Most addresses come many times, and are kept once.
            uri, said = intern(subject.value), intern(value.value)
            if uri in table:
                many[name, uri].append(said)
            else:
                table[uri] = (said,)
    except SyntaxError as error:
        cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        raise ValueError(f"line {error.lineno}: this is not valid Turtle ({cause})") from error
    for (name, uri), values in many.items():
        (tables[name] or {})[uri] += tuple(values)
    return graph


def _first(graph: Graph, name: str, uri: str) -> str | None:
    return graph[name].get(uri, (None,))[0]


def _phrase(graph: Graph, uri: str) -> Phrase:
    start, end, score = (_number(graph, p, uri) for p in ("beginIndex", "endIndex", "taConfidence"))
    named = dict.fromkeys(_entity(graph, link) for link in graph["taIdentRef"].get(uri, ()))
    entities = [entity for entity in named if entity != NIL] or list(named)
    return Phrase(
        start=None if start is None else int(start),
        end=None if end is None else int(end),
        mention=_first(graph, "anchorOf", uri),
        entity=entities[0] if entities else None,
        scores={} if score is None else {"score": score},
        uri=uri,
        type=_first(graph, "taClassRef", uri),
        others=tuple(entities[1:]),
    )


def _number(graph: Graph, name: str, uri: str) -> float | None:
    if (value := _first(graph, name, uri)) is None:
        return None
    try:
        if isfinite(number := float(value)):
            return number
    except ValueError:
        pass
    raise ValueError(f"{uri[:200]}: its {name} is not a number")


def _entity(graph: Graph, link: str) -> str:
    for name in (link, *graph["sameAs"].get(link, ())):
        if split_key(entity_key(name))[0] != "uri":
            return name
    return NIL if _UNLINKABLE.match(link) else link


def nif_text(
    uri: str, text: str, annotations: Iterable[Annotation] = (), language: str = "en"
) -> str:
    """One context with its annotations, to follow `NIF_PREFIXES`. `uri` has no fragment."""
    context = f"<{uri}#char=0,{len(text)}>"
    parts = [
        f"\n{context} a nif:Context, nif:String, nif:RFC5147String ;\n"
        f"  nif:isString {Literal(text)} ;\n  {_indexes(0, len(text))} .\n"
    ]
    taken = {context}
    for number, found in enumerate(annotations):
        facts = []
        if found.start is None or found.end is None:
            name = f"<{uri}#topic={number}>"
            parts.append(f"{context} nif:topic {name} .\n")
            facts.append("a nif:Annotation")
        else:
            name = f"<{uri}#char={found.start},{found.end}>"
            name = f"{name[:-1]};{number}>" if name in taken else name
            taken.add(name)
            facts += ["a nif:Phrase, nif:String, nif:RFC5147String"]
            facts += [f"nif:referenceContext {context}", _indexes(found.start, found.end)]
        if found.mention:
            facts.append(f"nif:anchorOf {Literal(found.mention)}")
        if found.entity:
            facts.append(f"itsrdf:taIdentRef <{_entity_uri(found.entity, language)}>")
        if "score" in found.scores:
            facts.append(f'itsrdf:taConfidence "{found.scores["score"]!r}"^^xsd:double')
        parts.append(f"{name} " + " ;\n  ".join(facts) + " .\n")
    return "".join(parts)


def _indexes(start: int, end: int) -> str:
    kind = "^^xsd:nonNegativeInteger"
    return f'nif:beginIndex "{start}"{kind} ; nif:endIndex "{end}"{kind}'


def _entity_uri(entity: str, language: str) -> str:
    if entity == NIL:
        return _NOT_IN_WIKI + "NIL"
    scheme, language, name = split_key(entity_key(entity, language))
    if scheme == "uri" or entity.startswith(("http://", "https://")):
        return re.sub(r'[\0- <>"{}|^`\\]', lambda found: quote(found[0]), entity)
    if scheme == "wikidata":
        return f"http://www.wikidata.org/entity/{quote(name)}"
    return title_url(name, language) if scheme == "title" else page_id_url(quote(name), language)
