from typing import Any

from msgspec.structs import replace

from annotators.core.annotation import Annotation, Reply
from annotators.core.parameters import Settings
from annotators.knowledge.entities import NIL
from annotators.knowledge.nif import NIF_PREFIXES, nif_text, parse_nif
from annotators.network.http import Request, Response
from annotators.services.offsets import placed
from annotators.services.recipe import DescribedService
from annotators.services.service import as_fields, threshold

DOCUMENT = "http://www.aksw.org/gerbil/NifWebService/request_0"
CONFIDENCE = threshold("taConfidence", "Least confidence of a link", field="score")
HEADERS = {
    "Content-Type": "application/x-turtle;charset=UTF-8",
    "Accept": "application/x-turtle",
    "Accept-Charset": "UTF-8",
}


class NifService(DescribedService):
    name, title = "nif", "Any NIF service"
    note = "Any service that GERBIL can call, such as OpenTapioca at /api/nif."

    def __init__(self, *arguments: Any, **options: Any) -> None:
        """Confidence need not lie between 0 and 1, so an admin may give its filter other values."""
        super().__init__(*arguments, **options)
        described = {parameter.name: parameter for parameter in self.parameters}
        confidence = replace(described.pop(CONFIDENCE.name, CONFIDENCE), rule=CONFIDENCE.rule)
        self.parameters = (confidence, *described.values())

    def request(self, text: str, values: Settings) -> Request:
        query, body = as_fields(self.recipe.fixed | values), NIF_PREFIXES + nif_text(DOCUMENT, text)
        return self.with_key(Request("POST", self.address, query, body=body, headers=HEADERS))

    def read(self, response: Response, text: str) -> Reply:
        response.check()
        contexts = parse_nif(response.body)
        if not any(context.text is not None for context in contexts):
            raise ValueError("it contains no nif:Context")
        found = [
            Annotation(one.start, one.end, one.mention, one.entity or NIL, one.scores)
            for context in contexts
            for one in context.phrases
        ]
        if self.scheme is None:
            found = [replace(one, entity=None) for one in found]
        return placed(found, text, "characters")
