import re
from typing import Any

from annotators.core.parameters import Parameter, Settings, steps
from annotators.network.http import Request, Response
from annotators.services.service import Limit, Service, as_fields, threshold
from annotators.services.shape import Shape

LANGUAGES = {
    "en": "eng",
    "de": "ger",
    "es": "spa",
    "fr": "fre",
    "it": "ita",
    "ja": "jpn",
    "nl": "dut",
    "pl": "pol",
    "pt": "por",
    "ru": "rus",
    "sv": "swe",
    "zh": "chi",
}


class TextRazor(Service):
    name, title, task = "textrazor", "TextRazor", "NE"
    parameters = (
        Parameter("entities.allowOverlap", "Let entities overlap", (False, True), True),
        threshold("confidenceScore", "Least confidence of a link", values=steps(0, 10, 0.25)),
        threshold("relevanceScore", "Least relevance to the text", values=steps(0, 1, 0.05)),
    )
    shape = Shape(
        items="response.entities",
        success="ok",
        entity="wikiLink",
        mention="matchedText",
        start="startingPos",
        end="endingPos",
    )
    limit = Limit(200_000, "bytes")
    needs_key = True
    languages = tuple(LANGUAGES)
    usual_address = "https://api.textrazor.com/"
    usual_concurrency, usual_quota = 2, 500
    note = (
        "A commercial linker of named entities. The limits are set to those of its free plan, "
        "and you can change them."
    )

    def request(self, text: str, values: Settings) -> Request:
        fields = {
            "text": text,
            "extractors": "entities",
            # Other modes shift the offsets.
            "cleanup.mode": "raw",
            "languageOverride": LANGUAGES[self.language],
        }
        headers = {"X-TextRazor-Key": self.key}
        return Request("POST", self.address, form=fields | as_fields(values), headers=headers)

    def check(self, response: Response, reply: Any) -> None:
        # One status serves for the key and for both limits.
        if response.status == 401 and re.search("concurren|simultaneous", response.text, re.I):
            raise response.fault("busy", "is getting too many requests")
        if response.status == 401 and re.search("quota|limit|daily", response.text, re.I):
            raise response.fault("quota", "says that the day's quota is used up")
        response.check()
