from annotators.core.parameters import RANK, Settings
from annotators.network.http import Request
from annotators.services.service import Limit, Service, threshold
from annotators.services.shape import Shape

# Annif's own backends pass on no more than 100 subjects, unless their project says otherwise.
COUNTS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 75, 100)


class Annif(Service):
    name, title = "annif", "Annif"
    gives_offsets, scheme = False, "uri"
    parameters = (
        threshold("limit", "Most subjects for a text", 10, "<=", field=RANK, values=COUNTS),
        threshold("threshold", "Lowest score of a subject", field="score"),
    )
    shape = Shape(items="results", entity="uri", mention="label")
    limit = Limit(19_000_000, "URL-encoded characters")
    usual_address = "http://localhost:5000/v1/projects/PROJECT/suggest"
    usual_concurrency = 2
    note = (
        "It suggests subjects from a vocabulary, with a model that was trained on your own Annif "
        "server or on a public one. In the address, replace PROJECT with the id of its project."
    )

    def request(self, text: str, values: Settings) -> Request:
        fields = {"text": text, "limit": str(COUNTS[-1]), "threshold": "0"}
        return Request("POST", self.address, form=fields)
