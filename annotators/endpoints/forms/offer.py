from typing import Any

from django import forms

from annotators.core.errors import UserError
from annotators.models import Endpoint
from annotators.services.chat.offer import (
    ANSWER_TOKENS,
    TEXT_CHARACTERS,
    Model,
    Offer,
    models_from,
    offer_of,
)


class OfferForm(forms.Form):
    models = forms.CharField(
        label="Models and their prices",
        help_text="One on each line: its name at this address, then the US dollars for a million "
        "tokens of input and of output. Without prices, only tokens are counted. The first model "
        "is the default.",
        widget=forms.Textarea(
            {"rows": 3, "spellcheck": "false", "placeholder": "gpt-4o-mini 0.15 0.60"}
        ),
    )
    longest_answer = forms.IntegerField(
        label="Longest answer, in tokens",
        help_text="A model's hidden reasoning counts too. A longer answer is a failure.",
        min_value=ANSWER_TOKENS[0],
        max_value=ANSWER_TOKENS[1],
    )
    longest_text = forms.IntegerField(
        label="Longest text, in characters",
        help_text="A run leaves longer texts out. Annotating sends them in pieces.",
        min_value=TEXT_CHARACTERS[0],
        max_value=TEXT_CHARACTERS[1],
    )

    def __init__(self, endpoint: Endpoint, data: Any = None) -> None:
        offer = offer_of(endpoint.recipe)
        initial = {name: getattr(offer, name) for name in self.base_fields}
        super().__init__(data, initial=initial | {"models": "\r\n".join(map(str, offer.models))})

    def clean_models(self) -> tuple[Model, ...]:
        try:
            return models_from(self.cleaned_data["models"].splitlines())
        except UserError as error:
            raise forms.ValidationError(str(error)) from None

    def recipe(self) -> dict[str, Any]:
        return Offer(**self.cleaned_data).recipe
