"""The models that an admin offers at one address, with their prices."""

from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any

from msgspec import Struct, convert, json

from annotators.core.errors import UserError
from annotators.core.spending import Amount

MOST_MODELS = 12
ANSWER_TOKENS, TEXT_CHARACTERS = (16, 200_000), (100, 2_000_000)
MILLION = 1_000_000


class Model(Struct, frozen=True):
    name: str
    # Dollars for a million tokens of the prompt, and of the answer. None where they are not known.
    prices: tuple[float, float] | None = None

    def __str__(self) -> str:
        return " ".join([self.name, *(f"{price:.12g}" for price in self.prices or ())])

    def amount(self, tokens_in: int, tokens_out: int) -> Amount:
        price_in, price_out = self.prices or (0, 0)
        cost = (tokens_in * price_in + tokens_out * price_out) / MILLION
        return Amount(cost, tokens_in + tokens_out)


class Offer(Struct, frozen=True):
    """An endpoint keeps this as its recipe."""

    models: tuple[Model, ...] = ()
    # In tokens, a model's hidden reasoning included.
    longest_answer: int = 4_000
    # In characters.
    longest_text: int = 20_000

    @property
    def recipe(self) -> dict[str, Any]:
        """As the database gives it back."""
        return json.decode(json.encode(self), type=dict[str, Any])


def offer_of(recipe: Mapping[str, Any] | None) -> Offer:
    return convert(recipe or {}, Offer)


def models_from(lines: Iterable[str]) -> tuple[Model, ...]:
    """Each line is a name, which its two prices may follow."""
    models = [_model(*line.split()) for line in lines if line.strip()]
    if not 1 <= len(models) <= MOST_MODELS:
        raise UserError(f"Name from 1 to {MOST_MODELS} models.")
    if len({model.name for model in models}) < len(models):
        raise UserError("Name each model only once.")
    return tuple(models)


def _model(name: str, *words: str) -> Model:
    if len(name) > 200 or not name.isprintable():
        raise UserError("A model's name has up to 200 plain characters.")
    if not words:
        return Model(name)
    try:
        price_in, price_out = (float(word.removeprefix("$")) for word in words)
    except ValueError:
        price_in = price_out = -1
    if not all(isfinite(price) and price >= 0 for price in (price_in, price_out)):
        raise UserError(
            f"After “{name}”, give two prices or none: the dollars for a million tokens of input, "
            f"and of output. For example: {name} 0.15 0.60"
        )
    return Model(name, (price_in, price_out))
