"""Calls to built-in annotators. The web server leaves them to a worker, which keeps the model."""

from collections.abc import Sequence

from django.conf import settings

from annotators.calling.asking import ask_worker
from annotators.core.annotation import Annotation, Answer, Call, Rejection
from annotators.core.annotator import Annotator
from annotators.core.errors import UserError
from annotators.models import Endpoint


def compute(endpoint: Endpoint, annotator: Annotator, calls: list[Call]) -> Sequence[Answer]:
    if settings.IS_WEB_SERVER:
        return ask_worker(for_a_page, endpoint.pk, annotator.language, annotator.version, calls)
    return annotator.answer(calls)


def for_a_page(
    endpoint_id: int, language: str, version: str, calls: list[Call]
) -> list[list[Annotation] | Rejection]:
    endpoint = Endpoint.objects.filter(pk=endpoint_id).first()
    annotator = endpoint.annotator(language=language) if endpoint else None
    # The page stores the reply under the version that it knows.
    if annotator is None or annotator.version != version:
        raise UserError(
            "The worker has a different version of this annotator. Try again. If this keeps "
            "happening, ask an admin to check that all hosts have the same version and indexes."
        )
    return [one if isinstance(one, Rejection) else list(one) for one in annotator.answer(calls)]
