from typing import Any

from annotators.entities import page_id_url
from annotators.http import Request
from annotators.parameters import Parameter, Settings, steps
from annotators.services.service import Service, threshold
from annotators.services.shape import Shape

# The server takes a score of 0 to mean its default.
LOWEST = 0.001


class EntityFishing(Service):
    name, title, scheme = "entity-fishing", "entity-fishing", "wikidata"
    parameters = (
        Parameter(
            "minSelectorScore",
            "How link-worthy a phrase must be",
            (LOWEST, *steps(0.05, 0.95, 0.1)),
            0.35,
        ),
        Parameter(
            "minRankerScore", "Score that a meaning needs", (LOWEST, *steps(0.2, 0.8, 0.2)), 0.2
        ),
        Parameter("maxTermFrequency", "How common a word may be", steps(2, 8, 2), 4),
        threshold("confidence_score", "Least confidence of a link"),
    )
    shape = Shape(
        items="entities",
        success="runtime",
        entity="wikidataId",
        mention="rawName",
        start="offsetStart",
        end="offsetEnd",
        unit="utf-16",
    )
    usual_address = "https://cloud.science-miner.com/nerd/service/disambiguate"
    note = "Links to Wikidata. Your own server is at http://HOST:8090/service/disambiguate."

    def request(self, text: str, values: Settings) -> Request:
        query: dict[str, Any] = {"text": text, "language": {"lang": self.language}}
        return Request("POST", self.address, json=query | values)

    def cannot_take(self, text: str) -> str | None:
        if len(text) <= 5:
            return f"{self.title} needs more than 5 characters in a text."
        return super().cannot_take(text)

    def entity(self, item: Any, reply: Any) -> str | None:
        if not item.get("wikidataId") and (page := item.get("wikipediaExternalRef")):
            return page_id_url(int(page), self.language)
        return super().entity(item, reply)
