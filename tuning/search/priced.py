"""What a result says of a language model. It names no label, so it may be shared."""

from msgspec import Struct

from annotators.core.parameters import Settings
from annotators.core.spending import Amount


class PricedSettings(Struct, frozen=True):
    parameters: Settings
    # The goal's F-score; for a target, the micro one.
    score: float
    thousand_texts: Amount
    # Whether a paired test cannot tell it from the best.
    close: bool
    # How many of the model's annotations were kept, and how many fitted no word, type or concept.
    placed: int
    unplaced: int


class Prices(Struct, frozen=True):
    """Settings that were all scored on the same held-out texts."""

    texts: int
    # The recommended ones come first. Empty where no text got an answer with all of them.
    settings: list[PricedSettings]
    # False where a model has no prices, or all are free. Tokens then stand for the cost.
    in_money: bool
    # The places in `settings` of the best, and of the cheapest that is close to it.
    best: int = 0
    cheapest: int | None = None
    # How many other settings are not listed, because they failed on too many of the texts.
    unreliable: int = 0
