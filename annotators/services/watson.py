import re
from typing import Any

from annotators.core.parameters import RANK, Parameter, Settings, steps
from annotators.network.http import Request, Response
from annotators.services.service import Limit, Service, threshold
from annotators.services.shape import Shape

COUNTS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 250)


def filters(usual: int, most: int) -> tuple[Parameter, ...]:
    counts = tuple(count for count in COUNTS if count <= most)
    return (
        threshold("limit", "Most results in a text", usual, "<=", field=RANK, values=counts),
        threshold("relevance", "Least relevance to the text", values=steps(0, 1, 0.02)),
    )


class Watson(Service):
    options: dict[str, Any]
    # The service would silently ignore the rest.
    limit = Limit(50_000, "characters")
    needs_key = True
    usual_rate = 5
    retired = True
    note = (
        "IBM creates no new instances and removes the service on 31 January 2028. The address is "
        "your instance's URL followed by /v1/analyze."
    )

    def request(self, text: str, values: Settings) -> Request:
        features = {self.shape.items: self.options}
        return Request(
            "POST",
            self.address,
            query={"version": "2022-08-10"},
            json={"text": text, "language": self.language, "features": features},
            login=("apikey", self.key),
        )

    def check(self, response: Response, reply: Any) -> None:
        if response.status == 403 and re.search(r"\b(quota|limit|plan)s?\b", response.text, re.I):
            raise response.fault("quota", "says that the plan's quota is used up")
        response.check()


class WatsonConcepts(Watson):
    name, title, gives_offsets = "watson-concepts", "Watson NLU concepts", False
    parameters, options = filters(8, 50), {"limit": 50}
    shape = Shape(items="concepts", entity="dbpedia_resource", mention="text")


class WatsonEntities(Watson):
    name, title, task = "watson-entities", "Watson NLU entities", "NE"
    parameters = (
        *filters(50, 250),
        threshold("confidence", "Least confidence in an entity", values=steps(0, 1, 0.1)),
    )
    options = {"limit": 250, "mentions": True}
    shape = Shape(
        items="entities",
        entity="disambiguation.dbpedia_resource",
        mentions="mentions",
        mention="text",
        start="location.0",
        end="location.1",
    )


class WatsonKeywords(Watson):
    name, title, task = "watson-keywords", "Watson NLU keywords", "KW"
    gives_offsets, scheme = False, None
    parameters, options = filters(50, 250), {"limit": 250}
    shape = Shape(items="keywords", mention="text")
