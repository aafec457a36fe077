"""Constructed replies of the services that anyone can run."""

import json

import pyoxigraph

from tests.services.dialects.dialect import Dialect, best_first, one_or_list

NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
ITS = "http://www.w3.org/2005/11/its/rdf#"


class Spotlight(Dialect):
    def reply(self, found, asked):
        def candidate(page, score):
            scores = ("@finalScore", "@contextualScore", "@percentageOfSecondRank")
            return {"@uri": page, "@support": str(round(score * 100))} | dict.fromkeys(
                scores, f"{score:E}"
            )

        mentions = {}
        for one in reversed(found):
            if round(one.score * 100) > int(asked.fields.get("support", 0)):
                mentions.setdefault((one.start16, one.words), []).append(one)
        spots = [
            {
                "@name": words,
                "@offset": str(start),
                "resource": one_or_list([candidate(one.page, one.score) for one in rivals]),
            }
            for (start, words), rivals in mentions.items()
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


class Annif(Dialect):
    failure_with_200 = {"status": 503, "title": "Service unavailable"}

    def reply(self, found, asked):
        results = [
            {"uri": f"http://example.org/{f.page}", "label": f.words, "score": f.score}
            for f in best_first(found)
            if f.score >= float(asked.fields.get("threshold", 0))
        ]
        return {"results": results[: int(asked.fields.get("limit", 10))]}


class BioPortal(Dialect):
    failure_with_200 = {"errors": ["Something went wrong"], "status": 500}

    def key(self, seen):
        return seen.headers["Authorization"].removeprefix("apikey token=")

    def reply(self, found, asked):
        def place(offset):
            return len(asked.text[:offset].upper())

        classes = {}
        for f in found:
            if len(f.words) >= int(asked.fields.get("minimum_match_length", 0)):
                match = {"from": place(f.start) + 1, "to": place(f.end), "text": f.words.upper()}
                classes.setdefault(f.page, []).append(match | {"matchType": "PREF"})
        return [
            {"annotatedClass": {"@id": f"http://example.org/{page}"}, "annotations": matches}
            for page, matches in classes.items()
        ]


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
