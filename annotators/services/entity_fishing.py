from typing import Any

from annotators.core.annotation import text_digest
from annotators.core.parameters import Parameter, Settings, steps
from annotators.knowledge.entities import page_id_url
from annotators.network.http import Request
from annotators.services.service import Service, threshold
from annotators.services.shape import Shape

# The server takes a score of 0 to mean its default.
LOWEST = 0.001
# The server's own minSelectorScore, minRankerScore and maxTermFrequency for each language.
DEFAULTS: dict[str, tuple[float, float, float]] = {
    "en": (0.35, 0.2, 4),
    "de": (0.3, 0.1, 5),
    "fr": (0.25, 0.05, 5),
    "ru": (0.25, 0.2, 5),
    "sv": (0.2, 0.2, 5),
    "uk": (0.25, 0.2, 6),
    **dict.fromkeys(("es", "it", "pt"), (0.35, 0.2, 5)),
    **dict.fromkeys(("ar", "bn", "fa", "hi", "ja", "nl", "zh"), (0.25, 0.2, 8)),
}
GRIDS = (
    ("minSelectorScore", "How link-worthy a phrase must be", (LOWEST, *steps(0.05, 0.95, 0.1))),
    ("minRankerScore", "Score that a meaning needs", (LOWEST, *steps(0.2, 0.8, 0.2))),
    ("maxTermFrequency", "How common a word may be", steps(2, 8, 2)),
)


class EntityFishing(Service):
    name, title, scheme = "entity-fishing", "entity-fishing", "wikidata"
    shape = Shape(
        items="entities",
        success="runtime",
        entity="wikidataId",
        mention="rawName",
        start="offsetStart",
        end="offsetEnd",
        unit="utf-16",
    )
    usual_address = "https://nerd.science-miner.com/service/disambiguate"
    note = (
        "Links to Wikidata. If you run your own server, its address is "
        "http://HOST:8090/service/disambiguate."
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        usual = DEFAULTS.get(self.language, DEFAULTS["en"])
        asked = [
            Parameter(name, label, tuple(sorted({*grid, default})), default)
            for (name, label, grid), default in zip(GRIDS, usual, strict=True)
        ]
        self.parameters = (*asked, threshold("confidence_score", "Least confidence of a link"))
        # A search that began with other defaults cannot go on, though its replies hold.
        self.version = text_digest(f"{self.version}{usual}")[:12]

    def request(self, text: str, values: Settings) -> Request:
        query: dict[str, Any] = {"text": text, "language": {"lang": self.language}}
        return Request("POST", self.address, json=query | values)

    def cannot_take(self, text: str) -> str | None:
        if len(text) <= 5:
            return f"{self.title} needs more than 5 characters in a text."
        return super().cannot_take(text)

    def entity(self, item: Any, reply: Any) -> str | None:
        if not item.get("wikidataId") and (page := item.get("wikipediaExternalRef")):
            return page_id_url(int(page), self.language)
        return super().entity(item, reply)
