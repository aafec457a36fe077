"""How each service is asked and how it answers.

These replies are constructed from the services' documentation and source, not recorded.
"""

import json
import re
from base64 import b64decode
from typing import NamedTuple
from urllib.parse import quote

import pyoxigraph

NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
ITS = "http://www.w3.org/2005/11/its/rdf#"


class Asked(NamedTuple):
    text: str
    key: str | None
    fields: dict


class Found(NamedTuple):
    """`start` and `end` count code points; `start16` and `end16`, UTF-16 units."""

    start: int
    end: int
    start16: int
    end16: int
    words: str
    title: str
    score: float

    @property
    def page(self):
        return quote(self.title.replace(" ", "_"))


def one_or_list(items):
    return items[0] if len(items) == 1 else items


def best_first(found):
    return sorted(found, key=lambda one: -one.score)


class Dialect:
    method, text_field, key_field = "POST", "text", None
    # Fields without which the reply would not be the one that an adapter expects.
    needs = {}
    failure_with_200 = {"error": "Something went wrong"}
    spent_quota = None

    def asked(self, seen):
        assert seen.method == self.method
        assert self.needs.items() <= seen.fields.items()
        return Asked(self.text(seen), self.key(seen), seen.fields)

    def text(self, seen):
        return seen.fields[self.text_field]

    def key(self, seen):
        return self.key_field and seen.fields.get(self.key_field, "")

    def wrong_key(self, key):
        return 401, {"error": f"The key {key} is not known"}


class TagMe(Dialect):
    key_field, needs = "gcube-token", {"lang": "en"}

    def wrong_key(self, key):
        return 400, f"java.lang.RuntimeException: cannot be called in the scope of {key}\n\tat Tag"

    def reply(self, found, asked):
        assert "rho" not in asked.fields
        places = [{"spot": f.words, "start": f.start16, "end": f.end16} for f in found]
        links = [{"id": 1, "title": f.title, "rho": f.score, "link_probability": 1} for f in found]
        return {"annotations": [a | b for a, b in zip(places, links, strict=True)], "api": "tag"}


class Wat(TagMe):
    method = "GET"

    def reply(self, found, asked):
        return super().reply([f._replace(title=f.title.replace(" ", "_")) for f in found], asked)


class Spotlight(Dialect):
    def reply(self, found, asked):
        def candidate(page, score):
            scores = ("@finalScore", "@contextualScore", "@percentageOfSecondRank")
            return {"@uri": page, "@support": str(round(score * 100))} | dict.fromkeys(
                scores, f"{score:E}"
            )

        spots = [
            {
                "@name": f.words,
                "@offset": str(f.start16),
                "resource": one_or_list(
                    [candidate("Runner-up", 0.001)] * (f.start % 2) + [candidate(f.page, f.score)]
                ),
            }
            for f in reversed(found)
            if round(f.score * 100) > int(asked.fields.get("support", 0))
        ]
        forms = {"surfaceForm": one_or_list(spots)} if spots else {}
        return {"annotation": {"@text": asked.text} | forms}

    def asked(self, seen):
        assert seen.headers["Accept"] == "application/json"
        return super().asked(seen)


class WikipediaMiner(Dialect):
    text_field = "source"
    needs = {"responseFormat": "json", "references": "true", "sourceMode": "wiki"}
    failure_with_200 = {"service": "/services/wikify", "trace": "java.lang.NullPointerException"}

    def reply(self, found, asked):
        topics = [
            {
                "title": f.title,
                "weight": f.score,
                "references": [{"start": f.start16, "end": f.end16}],
            }
            for f in best_first(found)
            if f.score >= float(asked.fields.get("minProbability", 0.5))
        ]
        return {"service": "/services/wikify", "detectedTopics": topics}


class Yahoo(Dialect):
    needs = {"format": "json"}

    def asked(self, seen):
        table, _, conditions = seen.fields["q"].partition(" where ")
        assert table == "select * from contentanalysis.analyze"
        pairs = re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', conditions, re.S)
        fields = {name: re.sub(r"\\(.)", r"\1", value, flags=re.S) for name, value in pairs}
        return super().asked(seen._replace(fields=seen.fields | fields))

    def reply(self, found, asked):
        entities = [
            {
                "score": str(f.score),
                "text": {"startchar": str(f.start), "endchar": str(f.end - 1), "content": f.words},
                "wiki_url": f"http://en.wikipedia.com/wiki/{f.page}",
            }
            for f in best_first(found)[: int(asked.fields.get("max", 100))]
        ]
        results = {"entities": {"entity": one_or_list(entities)}} if entities else None
        return {"query": {"count": int(bool(entities)), "results": results}}


class Dandelion(Dialect):
    key_field, needs = "token", {"lang": "en"}
    spent_quota = 401, {"error": True, "status": 401, "message": "no units left"}

    def wrong_key(self, key):
        return 404, {
            "error": True,
            "message": f"no such token '{key}'",
            "data": {"parameter": "token"},
        }

    def reply(self, found, asked):
        annotations = [
            {
                "start": f.start,
                "end": f.end,
                "spot": f.words,
                "title": f.title,
                "confidence": f.score,
            }
            for f in found
            if f.score >= float(asked.fields.get("min_confidence", 0.6))
        ]
        return {"annotations": annotations, "lang": "en"}


class TextRazor(Dialect):
    needs = {"extractors": "entities", "cleanup.mode": "raw", "languageOverride": "eng"}
    failure_with_200 = {"ok": False, "error": "Something went wrong"}
    spent_quota = 401, {"ok": False, "error": "Your daily request limit has been reached"}

    def key(self, seen):
        return seen.headers["X-TextRazor-Key"]

    def reply(self, found, asked):
        entities = [
            {
                "wikiLink": f"http://en.wikipedia.org/wiki/{f.page}",
                "matchedText": f.words,
                "startingPos": f.start16,
                "endingPos": f.end16,
                "confidenceScore": f.score * 10,
                "relevanceScore": f.score,
            }
            for f in found
        ]
        return {
            "ok": True,
            "response": {"language": "eng"} | ({"entities": entities} if found else {}),
        }


class Babelfy(Dialect):
    method, key_field, needs = "GET", "key", {"lang": "EN", "cands": "TOP"}
    failure_with_200 = {"message": "Something went wrong"}
    spent_quota = 200, {"message": "Your key is not valid or the daily requests limit is reached."}

    def wrong_key(self, key):
        return self.spent_quota

    def reply(self, found, asked):
        return [
            {
                "charFragment": {"start": f.start16, "end": f.end16 - 1},
                "DBpediaURL": f"http://dbpedia.org/resource/{f.page}",
            }
            | dict.fromkeys(("score", "coherenceScore", "globalScore"), f.score)
            for f in found
        ]


class Watson(Dialect):
    needs = {"version": "2022-08-10", "language": "en"}
    failure_with_200 = {"language": "en", "warnings": ["internal error"]}
    spent_quota = 403, {"error": "The plan's limit has been reached", "code": 403}

    def key(self, seen):
        user, _, key = b64decode(seen.headers["Authorization"].split()[1]).decode().partition(":")
        assert user == "apikey"
        return key

    def reply(self, found, asked):
        [(feature, options)] = asked.fields["features"].items()
        items = []
        for f in best_first(found)[: options.get("limit", 8 if feature == "concepts" else 50)]:
            link = {"dbpedia_resource": f"http://dbpedia.org/resource/{f.page}"}
            entity = {"disambiguation": link, "confidence": f.score}
            if options.get("mentions"):
                entity["mentions"] = [{"text": f.words, "location": [f.start, f.end]}]
            more = {"concepts": link, "entities": entity, "keywords": {}}[feature]
            items.append({"text": f.words, "relevance": f.score} | more)
        return {"language": "en", feature: items}


class MeaningCloud(Dialect):
    text_field, key_field, needs = "txt", "key", {"lang": "en", "tt": "a"}
    failure_with_200 = {"status": {"code": "202", "msg": "Engine internal error"}}
    spent_quota = 200, {"status": {"code": "102", "msg": "Credits per subscription exceeded"}}

    def wrong_key(self, key):
        return 200, {"status": {"code": "100", "msg": "Operation denied"}}

    def reply(self, found, asked):
        items = [
            {
                "relevance": str(round(f.score * 100)),
                "semld_list": [
                    f"http://{code}.wikipedia.org/wiki/{f.page}" for code in ("de", "en")
                ],
                "variant_list": [{"form": f.words, "inip": str(f.start), "endp": str(f.end - 1)}],
            }
            for f in found
        ]
        lists = {"entity_list": items, "concept_list": items} if items else {}
        return {"status": {"code": "0", "msg": "OK"}} | lists


class OpenCalais(Dialect):
    spent_quota = 429, "You exceeded your quota of 5000 requests per day"

    def text(self, seen):
        assert seen.headers["Content-Type"] == "text/raw"
        assert seen.headers["outputFormat"] == "application/json"
        assert seen.headers["x-calais-language"] == "English"
        assert seen.headers["x-calais-selectiveTags"]
        return seen.body.decode()

    def key(self, seen):
        return seen.headers["x-ag-access-token"]

    def reply(self, found, asked):
        return {"doc": {"info": {}}, "http://d.example/topic": {"_typeGroup": "topics"}} | {
            f"http://d.example/{place}": {
                "_typeGroup": "entities",
                "relevance": f.score,
                "instances": [
                    {"exact": f.words, "offset": f.start16, "length": f.end16 - f.start16}
                ],
            }
            for place, f in enumerate(found)
        }


class Ambiverse(Dialect):
    needs = {"language": "en"}

    def reply(self, found, asked):
        matches, entities = [], []
        for place, f in enumerate(found):
            item = f"http://www.wikidata.org/entity/Q{place + 1}"
            linked = f.score >= asked.fields.get("confidenceThreshold", 0.073)
            matches.append(
                {"charOffset": f.start16, "charLength": f.end16 - f.start16, "text": f.words}
                | {"entity": {"id": item, "confidence": f.score} if linked else {}}
            )
            entities.append({"id": item, "url": f"http://en.wikipedia.org/wiki/{f.page}"})
        return {"language": "en"} | ({"matches": matches, "entities": entities} if found else {})


class Rel(Dialect):
    needs = {"spans": []}
    failure_with_200 = "HTTP/1.0 400 Bad Request\r\n\r\n[]"

    def text(self, seen):
        return seen.fields["text"].replace("&amp;", "&")

    def reply(self, found, asked):
        return [
            [f.start, f.end - f.start, f.words, f.title.replace(" ", "_"), f.score, f.score, "LOC"]
            for f in found
        ]


class EntityFishing(Dialect):
    needs = {"language": {"lang": "en"}}

    def reply(self, found, asked):
        # 0 would silently mean the default.
        assert asked.fields["minSelectorScore"] > 0 < asked.fields["minRankerScore"]
        entities = [
            {"rawName": f.words, "offsetStart": f.start16, "offsetEnd": f.end16}
            | {"confidence_score": str(f.score), "wikidataId": f"Q{len(f.title)}"}
            for f in found
        ]
        return {"runtime": 0, "text": asked.text} | ({"entities": entities} if found else {})


class Nif(Dialect):
    failure_with_200 = ""

    def text(self, seen):
        assert seen.headers["Content-Type"] == "application/x-turtle;charset=UTF-8"
        assert seen.headers["Accept"] == "application/x-turtle"
        triples = pyoxigraph.parse(seen.body, pyoxigraph.RdfFormat.TURTLE)
        facts = {triple.predicate.value: triple.object.value for triple in triples}
        assert facts[f"{NIF}endIndex"] == str(len(facts[f"{NIF}isString"]))
        return facts[f"{NIF}isString"]

    def key(self, seen):
        return seen.headers["Authorization"].removeprefix("Bearer ")

    def reply(self, found, asked):
        def string(text):
            return json.dumps(text, ensure_ascii=False)

        lines = [
            f"@prefix nif: <{NIF}> . @prefix its: <{ITS}> .",
            f"<urn:text> a nif:Context ; nif:isString {string(asked.text)} .",
        ]
        lines += [
            f"<urn:text#offset_{place}> nif:referenceContext <urn:text> ;"
            f" nif:beginIndex {f.start} ; nif:endIndex {f.end} ;"
            f" nif:anchorOf {string(f.words)} ; its:taConfidence {f.score} ;"
            f" its:taIdentRef <http://dbpedia.org/resource/{f.page}> ."
            for place, f in enumerate(found)
        ]
        return "\n".join(lines)


class AnyJson(Dialect):
    """A made-up service, which `RECIPES` describes."""

    def text(self, seen):
        return seen.fields["input"]["text"]

    def key(self, seen):
        return seen.headers["X-Key"]

    def reply(self, found, asked):
        items = [
            {"words": f.words, "span": [f.start16, f.end16], "page": f.title, "score": f.score}
            for f in best_first(found)
        ]
        return {"result": {"found": items}}


DEPTH = {"name": "depth", "label": "Depth", "values": [0, 1, 2], "default": 1}
LEAST = {"name": "least", "label": "Least score", "values": [0, 0.5, 1], "default": 0}
RECIPES = {
    "nif": {"key_in": "bearer", "parameters": [DEPTH], "longest_text": 10_000},
    "json": {
        "key_in": "header",
        "key_name": "X-Key",
        "text_field": "input.text",
        "longest_text": 10_000,
        "parameters": [DEPTH, LEAST | {"rule": {"field": "score", "comparison": ">="}}],
        "shape": {"items": "result.found", "entity": "page", "mention": "words"}
        | {"start": "span.0", "end": "span.1"},
    },
}
DIALECTS = {
    "tagme": TagMe(),
    "spotlight": Spotlight(),
    "wikipedia-miner": WikipediaMiner(),
    "yahoo": Yahoo(),
    "dandelion": Dandelion(),
    "textrazor": TextRazor(),
    **dict.fromkeys(("babelfy-concepts", "babelfy-entities"), Babelfy()),
    **dict.fromkeys(("watson-concepts", "watson-entities", "watson-keywords"), Watson()),
    **dict.fromkeys(("meaningcloud-entities", "meaningcloud-keywords"), MeaningCloud()),
    "open-calais": OpenCalais(),
    "ambiverse": Ambiverse(),
    "wat": Wat(),
    "rel": Rel(),
    "entity-fishing": EntityFishing(),
    "nif": Nif(),
    "json": AnyJson(),
}
