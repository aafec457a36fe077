import re
from typing import Any

from annotators.core.parameters import Parameter, Settings, steps
from annotators.network.http import Request, Response
from annotators.services.service import Limit, Service, as_fields, threshold
from annotators.services.shape import Shape, listed

SCORES = (0, 0.01, *steps(0.05, 0.95, 0.1), 0.99, 1)
# On another host than the public one, a step such as /el/ or /api/ may mean something else.
LANGUAGE_IN_ADDRESS = re.compile(
    r"((?<=dbpedia-spotlight\.org/)[a-z-]+"
    r"|(?<=[^/]/)(ca|da|de|en|es|fi|fr|hu|it|lt|nl|no|pt|ro|ru|sv|tr))(?=/candidates/?($|\?))"
)


class Spotlight(Service):
    """Every candidate is an annotation, so a runner-up can survive a filter, as on the server."""

    name, title = "spotlight", "DBpedia Spotlight"
    parameters = (
        # Not a filter: a higher value can find phrases that a lower one does not.
        Parameter("confidence", "How sure it must be of a phrase", steps(0, 1, 0.05), 0.5),
        threshold(
            "support",
            "Links to the entity in Wikipedia must exceed",
            0,
            ">",
            field="@support",
            values=(0, 2, 5, 10, 20, 50, 100, 200, 500, 1000),
        ),
        threshold(
            "contextualScore",
            "Least fit between the entity and the text",
            field="@contextualScore",
            values=SCORES,
        ),
        threshold(
            "percentageOfSecondRank",
            "How close the second-best entity may come",
            1,
            "<=",
            field="@percentageOfSecondRank",
            values=SCORES,
        ),
        threshold("finalScore", "Least score of a link", field="@finalScore", values=SCORES),
    )
    shape = Shape(
        items="annotation.surfaceForm",
        success="annotation",
        entity="@uri",
        mention="@name",
        start="@offset",
        unit="utf-16",
    )
    jq_items = "map(del(.resource) + ([.resource // []] | flatten[]))"
    python_items = '[item | one for item in items for one in listed(item.pop("resource", None))]'
    limit = Limit(2_000_000, "URL-encoded characters")
    usual_address = "https://api.dbpedia-spotlight.org/en/candidates"
    note = (
        "Links to DBpedia. The public server's address depends on the language that you enter, "
        "but that server is unreliable. If you run your own server, its address is "
        "http://HOST:2222/rest/candidates."
    )

    @classmethod
    def address_for(cls, address: str, language: str) -> str:
        return LANGUAGE_IN_ADDRESS.sub(language, address)

    def request(self, text: str, values: Settings) -> Request:
        fields = {"text": text, "support": "0"} | as_fields(values)
        return Request("POST", self.address, form=fields, headers={"Accept": "application/json"})

    def check(self, response: Response, reply: Any) -> None:
        if response.status == 403:
            raise response.fault("busy", "is getting too many requests")
        response.check()
        if isinstance(reply, dict) and {"Resources", "@confidence"} & reply.keys():
            raise response.fault(
                "setup",
                "answered like the /annotate address. Use the address that ends in /candidates",
            )

    def items(self, reply: Any) -> list[Any]:
        found = [
            spot | one for spot in super().items(reply) for one in listed(spot.get("resource"))
        ]
        # Both mentions and candidates come in no useful order.
        return sorted(found, key=lambda one: (int(one["@offset"]), -float(one["@finalScore"])))
