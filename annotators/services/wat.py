from annotators.http import Request
from annotators.parameters import Parameter, Settings
from annotators.services.service import Limit, Service, as_fields, threshold
from annotators.services.shape import Shape


class Wat(Service):
    name, title = "wat", "WAT"
    parameters = (
        Parameter("tokenizer", "How the text is cut into words", ("opennlp", "nlp4j"), "opennlp"),
        threshold("rho", "Least confidence of a link"),
    )
    shape = Shape(
        items="annotations", entity="title", mention="spot", start="start", end="end", unit="utf-16"
    )
    # The text goes in the URL, and web servers commonly stop at 8 KB.
    limit = Limit(7500, "URL-encoded characters")
    needs_key = True
    languages = ("en",)
    usual_address = "https://wat.d4science.org/wat/tag/tag"
    note = "TagMe's successor, for English. It takes the same key as TagMe."

    def request(self, text: str, values: Settings) -> Request:
        fields = {"text": text, "lang": self.language, "gcube-token": self.key}
        return Request("GET", self.address, query=fields | as_fields(values))
