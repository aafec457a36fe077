"""Code that applies an annotator's settings outside PTA. It never holds a key."""

from secrets import token_hex

from annotators.models import Endpoint
from annotators.parameters import Settings, defaults, request_values
from annotators.services.nif import NifService
from annotators.services.service import Service
from annotators.snippets.curl import curl_snippet
from annotators.snippets.python import built_in_snippet, python_snippet

EXAMPLE = "Marie Curie was born in Warsaw and studied physics in Paris."


def snippets(endpoint: Endpoint, settings: Settings, text: str = EXAMPLE) -> dict[str, str]:
    """By the name of their language."""
    # Marks where the adapter puts its key. No text can hold it, and no encoding changes it.
    mark = token_hex()
    annotator = endpoint.annotator(mark)
    settings = defaults(annotator.parameters) | settings
    if not isinstance(annotator, Service):
        return {"Python": built_in_snippet(annotator, endpoint.index, settings, text)}
    request = annotator.request(text, request_values(annotator.parameters, settings))
    python = {"Python": python_snippet(annotator, request, settings, text)}
    if isinstance(annotator, NifService):
        # jq cannot read Turtle, so a curl command could not apply the filters.
        return python
    return {"curl": curl_snippet(annotator, request, settings)} | python
