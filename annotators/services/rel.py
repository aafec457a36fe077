from annotators.core.parameters import Settings, steps
from annotators.network.http import Request
from annotators.services.service import Service, threshold
from annotators.services.shape import Shape

SCORES = steps(0, 1, 0.025)


class Rel(Service):
    name, title, task = "rel", "REL", "NE"
    parameters = (
        threshold("link_score", "Least confidence in the entity", field="4", values=SCORES),
        threshold("mention_score", "Least confidence in the mention", field="5", values=SCORES),
    )
    shape = Shape(start="0", length="1", mention="2", entity="3")
    languages = ("en",)
    usual_address = "https://rel.cs.ru.nl/api"
    usual_concurrency = 1
    note = (
        "The Radboud Entity Linker, for English names. If you run your own server, its address "
        "is http://HOST:5555."
    )

    def request(self, text: str, values: Settings) -> Request:
        # The server turns "&amp;" into "&", which would shift the offsets; this undoes that.
        escaped = text.replace("&amp;", "&amp;amp;")
        return Request("POST", self.address, json={"text": escaped, "spans": []})
