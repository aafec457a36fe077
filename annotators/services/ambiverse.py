from typing import Any

from annotators.core.parameters import Parameter, Settings, steps
from annotators.knowledge.entities import NIL
from annotators.network.http import Request
from annotators.services.service import Service, threshold
from annotators.services.shape import Shape, listed, pick


class Ambiverse(Service):
    name, title = "ambiverse", "Ambiverse"
    parameters = (
        Parameter(
            "coherentDocument", "Expect a text's entities to be related", (False, True), True
        ),
        Parameter("extractConcepts", "Link concepts as well as names", (False, True), False),
        threshold(
            "confidenceThreshold",
            "Least confidence of a link",
            0.073,
            field="entity.confidence",
            values=tuple(sorted((0.00833, 0.073, *steps(0, 1, 0.02)))),
        ),
    )
    shape = Shape(
        items="matches",
        success="language",
        entity="entity.id",
        mention="text",
        start="charOffset",
        length="charLength",
        unit="utf-16",
    )
    retired = True
    note = (
        "It has no public service. If you run your own server, its address is "
        "http://HOST:8080/entitylinking/analyze."
    )

    def request(self, text: str, values: Settings) -> Request:
        query = {"text": text, "language": self.language, "confidenceThreshold": 0}
        return Request("POST", self.address, json=query | values)

    def entity(self, item: Any, reply: Any) -> str:
        """Its Wikipedia address where the reply has one, else its Wikidata id."""
        if not (known := pick(item, self.shape.entity)):
            return NIL
        for entity in listed(reply.get("entities")):
            if entity.get("id") == known and "wikipedia.org/" in (entity.get("url") or ""):
                return str(entity["url"])
        return str(known)[str(known).rindex("Q") :]
