from typing import Any

from msgspec.structs import replace

from annotators.core.annotation import Reply
from annotators.core.parameters import Parameter, Settings, steps
from annotators.network.http import Request, Response
from annotators.services.service import Service, as_fields, threshold
from annotators.services.shape import Shape

NO_OR_YES = (False, True)


class BioPortal(Service):
    name, title, scheme = "bioportal", "BioPortal", "uri"
    parameters = (
        Parameter("longest_only", "Leave out a term inside a longer one", NO_OR_YES, False),
        Parameter("whole_word_only", "Match whole words only", NO_OR_YES, True),
        # Not filters: with longest_only, leaving a term out can bring back one inside it.
        Parameter("exclude_synonyms", "Match preferred names only", NO_OR_YES, False),
        Parameter("exclude_numbers", "Leave out numbers", NO_OR_YES, False),
        threshold(
            "minimum_match_length",
            "Fewest characters in a term",
            field="length",
            values=steps(0, 12, 1),
        ),
    )
    shape = Shape(entity="annotatedClass.@id", mention="text", start="start", length="length")
    jq_items = "map({annotatedClass} + (.annotations[] | .length = .to - .from + 1))"
    python_items = (
        '[{"annotatedClass": item["annotatedClass"], **one, "length": one["to"] - one["from"] + 1}'
        ' for item in items for one in item["annotations"]]'
    )
    needs_key = True
    usual_address = "https://data.bioontology.org/annotator"
    usual_concurrency, usual_rate = 2, 3
    note = (
        "Finds the terms of biomedical ontologies. The key is on your BioPortal account's page. "
        "Name your ontologies at the end of the address, as in ?ontologies=HP,MESH. Otherwise it "
        "answers with the terms of every ontology that it has."
    )

    def request(self, text: str, values: Settings) -> Request:
        fields = {"text": text, "display_context": "false", "display_links": "false"}
        headers = {"Authorization": f"apikey token={self.key}"}
        return Request("POST", self.address, form=fields | as_fields(values), headers=headers)

    def items(self, reply: Any) -> list[Any]:
        """One for each match. Several ontologies that share a class each report its matches."""
        matches = {
            (one["from"] - 1, one["to"], item["annotatedClass"]["@id"]): item | one
            for item in super().items(reply)
            for one in item["annotations"]
        }
        return [
            match | {"start": start, "length": end - start}
            for (start, end, _), match in sorted(matches.items())
        ]

    def read(self, response: Response, text: str) -> Reply:
        """Its offsets are into the text in capitals, where some letters are longer: ß is SS."""
        sources = [place for place, letter in enumerate(text) for _ in letter.upper()]
        found = []
        for one in super().read(response, text.upper()):
            start, end = sources[one.start or 0], sources[(one.end or 0) - 1] + 1
            found.append(replace(one, start=start, end=end, mention=text[start:end]))
        return found
