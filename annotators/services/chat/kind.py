"""Tells a language model from other annotators, without loading the HTTP client."""

from typing import TYPE_CHECKING, cast

from annotators.core.annotator import Annotator, Wrapper

if TYPE_CHECKING:
    from annotators.services.chat.service import ChatService

NAME = "chat"


def needs_brief(annotator: Annotator) -> bool:
    """Whether it is a language model that has not been told of a gold standard."""
    return annotator.name == NAME and annotator.imitates


def service_of(annotator: Annotator) -> "ChatService":
    while isinstance(annotator, Wrapper):
        annotator = annotator.inner
    return cast("ChatService", annotator)
