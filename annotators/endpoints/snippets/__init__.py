"""Code that applies an annotator's settings outside PTA. It never holds a secret."""

from annotators.core.parameters import Settings, defaults, request_values
from annotators.endpoints.snippets.curl import curl_snippet
from annotators.endpoints.snippets.python import built_in_snippet, python_snippet
from annotators.endpoints.snippets.variables import mask
from annotators.models import Endpoint
from annotators.services.nif import NifService
from annotators.services.service import Service

EXAMPLE = "Marie Curie was born in Warsaw and studied physics in Paris."


def snippets(endpoint: Endpoint, settings: Settings, text: str = EXAMPLE) -> dict[str, str]:
    """By the name of their language."""
    annotator = endpoint.annotator()
    if annotator.learns or endpoint.pretrained:
        # Settings alone do not make it: what it has learned, or its model's name, goes into a file.
        return {}
    settings = defaults(annotator.parameters) | settings
    if not isinstance(annotator, Service):
        return {"Python": built_in_snippet(annotator, endpoint.index, settings, text)}
    variables = mask(annotator)
    request = annotator.request(text, request_values(annotator.parameters, settings))
    python = {"Python": python_snippet(annotator, request, settings, text, variables)}
    if isinstance(annotator, NifService):
        # jq cannot read Turtle, so a curl command could not apply the filters.
        return python
    has_query = "?" in endpoint.address
    return {"curl": curl_snippet(annotator, request, settings, variables, has_query)} | python
