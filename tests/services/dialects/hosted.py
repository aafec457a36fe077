"""Constructed replies of the services that only their makers run."""

import re
from base64 import b64decode

from tests.services.dialects.dialect import Dialect, best_first, one_or_list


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
