"""YAKE (Campos et al., 2020). Its library is under the AGPL, so it is an optional extra."""

import logging
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from annotators.annotation import Annotation, Reply
from annotators.base import Annotator
from annotators.errors import UserError
from annotators.faults import Fault
from annotators.parameters import RANK, Parameter, Rule, Settings, steps

MOST_KEYWORDS = 40


def _raise_failure(record: logging.LogRecord) -> bool:
    if record.levelno >= logging.WARNING:
        raise Fault("refused", "YAKE failed on this text.")
    return True


# The library answers a failure with a warning and no keywords, which would be scored.
logging.getLogger("yake.core.yake").addFilter(_raise_failure)


class Yake(Annotator):
    name = "yake"
    title = "YAKE keywords"
    task = "KW"
    gives_offsets = False
    scheme = None
    parameters = (
        Parameter("max_words", "Most words in a keyword", (1, 2, 3), 3),
        Parameter("window_size", "Words on each side that serve as context", (1, 2, 3), 1),
        Parameter("dedup_lim", "How alike two keywords may be and both stay", (0.5, 0.7, 0.9), 0.9),
        Parameter(
            "top_n", "Most keywords a text", steps(1, MOST_KEYWORDS, 1), 20, Rule(RANK, "<=")
        ),
    )

    def __init__(self) -> None:
        with suppress(PackageNotFoundError):
            self.version = version("yake")

    def annotate(self, text: str, request: Settings) -> Reply:
        try:
            from yake import KeywordExtractor
        except ImportError:
            raise UserError(
                "YAKE is not installed. Run `pip install yake` in PTA's environment, or use RAKE."
            ) from None
        extractor = KeywordExtractor(
            lan=self.language,
            n=request["max_words"],
            window_size=request["window_size"],
            dedup_lim=request["dedup_lim"],
            top=MOST_KEYWORDS,
        )
        return [
            Annotation(mention=keyword, scores={RANK: rank})
            for rank, (keyword, _) in enumerate(extractor.extract_keywords(text), 1)
        ]
