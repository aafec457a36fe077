"""The fields with which a user caps what language models may use."""

from typing import Any

from django import forms

from annotators.core.errors import UserError
from annotators.core.spending import MOST_COST, MOST_TOKENS, USUAL_CAP, Cap, cap_of


class CapForm(forms.Form):
    """Where both fields are empty, the usual cap holds."""

    max_cost = forms.FloatField(
        label="Spend at most (US dollars)",
        required=False,
        initial=USUAL_CAP.cost,
        min_value=0.0001,
        max_value=MOST_COST,
    )
    max_tokens = forms.IntegerField(
        label="Use at most (tokens)",
        required=False,
        initial=USUAL_CAP.tokens,
        min_value=1,
        max_value=MOST_TOKENS,
    )

    @property
    def cap(self) -> Cap:
        return cap_of(self.cleaned_data.get("max_cost"), self.cleaned_data.get("max_tokens"))

    @property
    def cap_fields(self) -> list[forms.BoundField]:
        """The fields may join a form after it was first sent, and then show their usual values."""
        form = (
            self if self.data.keys() & CapForm.base_fields.keys() else CapForm(initial=self.initial)
        )
        return [form[name] for name in CapForm.base_fields]


def cap_in(data: Any) -> Cap:
    form = CapForm(data)
    if not form.is_valid():
        raise UserError("The cap has to be a number above 0. Enter it again.")
    return form.cap
