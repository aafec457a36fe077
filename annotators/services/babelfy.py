from typing import Any

from annotators.core.parameters import Parameter, Settings, steps
from annotators.network.http import Request, Response
from annotators.services.service import Limit, Service, as_fields, threshold
from annotators.services.shape import Shape, pick

# The official client's defaults. That the service has the same ones is not known.
FIXED = {"annRes": "BN", "cands": "TOP", "posTag": "STANDARD", "extAIDA": "false"}


class Babelfy(Service):
    kind: str
    parameters = (
        # Not a filter: a phrase below it may fall back to its most common meaning.
        Parameter("th", "Score that a meaning needs", steps(0, 1, 0.1), 0.7),
        Parameter(
            "MCS",
            "Fall back to a word's most common meaning",
            ("OFF", "ON", "ON_WITH_STOPWORDS"),
            "ON",
        ),
        Parameter(
            "match",
            "Match whole names only, or parts of them too",
            ("EXACT_MATCHING", "PARTIAL_MATCHING"),
            "EXACT_MATCHING",
        ),
        Parameter("dens", "Prefer meanings that are closely connected", (False, True), True),
        threshold("score", "Least score of a link", values=steps(0, 1, 0.1)),
        threshold("coherenceScore", "Least fit with the other links", values=steps(0, 1, 0.05)),
        threshold(
            "globalScore",
            "Least importance in the text",
            values=(0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
        ),
    )
    shape = Shape(
        entity="DBpediaURL",
        start="charFragment.start",
        end="charFragment.end",
        end_included=True,
        unit="utf-16",
    )
    limit = Limit(3500, "URL-encoded characters")
    needs_key = True
    usual_address = "https://babelfy.io/v1/disambiguate"
    usual_quota = 1000
    note = "It accepts only short texts. You get a free key with a BabelNet account."

    def request(self, text: str, values: Settings) -> Request:
        fields = {"text": text, "lang": self.language.upper(), "key": self.key}
        query = fields | {"annType": self.kind} | FIXED | as_fields(values)
        return Request("GET", self.address, query=query)

    def check(self, response: Response, reply: Any) -> None:
        if str(pick(reply, "message")).startswith("Your key is not valid"):
            raise response.fault(
                "quota", "says that the key is wrong or the day's quota is used up"
            )
        response.check()


class BabelfyConcepts(Babelfy):
    name, title, kind = "babelfy-concepts", "Babelfy concepts", "CONCEPTS"


class BabelfyEntities(Babelfy):
    name, title, kind, task = "babelfy-entities", "Babelfy entities", "NAMED_ENTITIES", "NE"
