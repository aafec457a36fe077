from typing import Any

from annotators.core.parameters import Parameter, Settings
from annotators.network.http import Request, Response
from annotators.services.service import Service, as_fields, threshold
from annotators.services.shape import Shape, pick


class WikipediaMiner(Service):
    """The paper tunes `weight` too, but that is the very field that `minProbability` cuts."""

    name, title = "wikipedia-miner", "Wikipedia Miner"
    parameters = (
        Parameter(
            "disambiguationPolicy",
            "One meaning for a phrase (strict) or every likely one (loose)",
            ("strict", "loose"),
            "strict",
        ),
        threshold("minProbability", "Least weight of a topic", 0.5, field="weight"),
    )
    shape = Shape(
        items="detectedTopics",
        entity="title",
        mentions="references",
        start="start",
        end="end",
        unit="utf-16",
    )
    # The server keeps the policy in one place for all requests, so they must not overlap.
    most_connections = usual_concurrency = 1
    retired = True
    note = (
        "The public service has closed, so this is for your own server. Give the whole address, "
        "such as http://HOST:8080/services/wikify."
    )

    def request(self, text: str, values: Settings) -> Request:
        fields = {
            "source": text,
            # Otherwise the server would download a text that looks like a URL.
            "sourceMode": "wiki",
            "responseFormat": "json",
            "references": "true",
            "minProbability": "0",
        }
        return Request("POST", self.address, form=fields | as_fields(values))

    def check(self, response: Response, reply: Any) -> None:
        response.check()
        error = str(pick(reply, "error") or "")
        if "usage limits" in error:
            raise response.fault("busy", "says that its usage limits have been exceeded")
        if error.startswith(("Input document is too long", "Parameters missing", "Invalid value")):
            raise response.fault("refused", "refused the request")
