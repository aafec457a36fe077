"""How each service is asked and how it answers.

These replies are constructed from the services' documentation and source, not recorded.
"""

from tests.services.dialects import chat, hosted, self_hosted

DEPTH = {"name": "depth", "label": "Depth", "values": [0, 1, 2], "default": 1}
LEAST = {"name": "least", "label": "Least score", "values": [0, 0.5, 1], "default": 0}
RECIPES = {
    "chat": {
        "models": [{"name": "small", "prices": [1, 2]}, {"name": "large", "prices": [10, 20]}],
        "longest_answer": 500,
    },
    "nif": {"key_in": "bearer", "parameters": [DEPTH], "longest_text": 10_000},
    "json": {
        "key_in": "header",
        "key_name": "X-Key",
        "text_field": "input.text",
        "longest_text": 10_000,
        "parameters": [DEPTH, LEAST | {"rule": {"field": "score", "comparison": ">="}}],
        "shape": {"items": "result.found", "entity": "page", "mention": "words"}
        | {"start": "span.0", "end": "span.1"},
    },
}
DIALECTS = {
    "chat": chat.Chat(),
    "tagme": hosted.TagMe(),
    "spotlight": self_hosted.Spotlight(),
    "wikipedia-miner": self_hosted.WikipediaMiner(),
    "yahoo": hosted.Yahoo(),
    "dandelion": hosted.Dandelion(),
    "textrazor": hosted.TextRazor(),
    **dict.fromkeys(("babelfy-concepts", "babelfy-entities"), hosted.Babelfy()),
    **dict.fromkeys(("watson-concepts", "watson-entities", "watson-keywords"), hosted.Watson()),
    **dict.fromkeys(("meaningcloud-entities", "meaningcloud-keywords"), hosted.MeaningCloud()),
    "open-calais": hosted.OpenCalais(),
    "ambiverse": self_hosted.Ambiverse(),
    "wat": hosted.Wat(),
    "rel": self_hosted.Rel(),
    "entity-fishing": self_hosted.EntityFishing(),
    "annif": self_hosted.Annif(),
    "bioportal": self_hosted.BioPortal(),
    "nif": self_hosted.Nif(),
    "json": self_hosted.AnyJson(),
}
