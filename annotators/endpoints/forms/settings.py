"""The forms of an endpoint's page, taken together."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm

from annotators import registry
from annotators.core.errors import UserError
from annotators.endpoints import managing
from annotators.endpoints.checking import BadField
from annotators.endpoints.forms.endpoint import EndpointForm
from annotators.endpoints.forms.offer import OfferForm
from annotators.endpoints.forms.recipe import RecipeForm
from annotators.models import Endpoint
from annotators.services.recipe import DescribedService


class SettingsForms:
    """Where `save` or `draft` gives None, `outdated` or `faults` says why."""

    def __init__(self, endpoint: Endpoint, data: Any = None) -> None:
        self.endpoint, self.outdated = endpoint, ""
        self.main = EndpointForm(endpoint, data)
        described = issubclass(registry.adapter(endpoint.adapter), DescribedService)
        self.recipe = RecipeForm(endpoint, data) if described else None
        self._forms: list[BaseForm] = [self.main]
        self.offer = OfferForm(endpoint, data) if endpoint.is_language_model else None
        if self.offer is not None:
            self._forms.append(self.offer)
        if self.recipe is not None:
            self._forms += [self.recipe, *self.recipe.parameters]

    @property
    def changed(self) -> bool:
        return self.main.is_bound and any(form.has_changed() for form in self._forms)

    @property
    def faults(self) -> list[str]:
        if self._valid():
            # A parameter that is to be deleted may hold anything.
            return []
        return [
            f"{form[name].label}: {error}" if name in form.fields else str(error)
            for form in self._forms
            for name, errors in form.errors.items()
            for error in errors
        ]

    def draft(self) -> Endpoint | None:
        """The endpoint as the forms would leave it."""
        if not self.main.is_bound:
            return self.endpoint
        with self._noting_faults():
            if self._valid():
                return managing.edited(self.endpoint, self._fields(), self._key())
        return None

    def save(self, who: str, **overrides: Any) -> Endpoint | None:
        with self._noting_faults():
            if self._valid():
                users, seen = self.main.cleaned_data["users"], self.main.cleaned_data["seen"]
                fields = self._fields() | overrides
                return managing.save_endpoint(self.endpoint, fields, who, self._key(), users, seen)
        return None

    def _valid(self) -> bool:
        described = self._described is None or self._described.is_valid()
        return self.main.is_valid() and described and not self.outdated

    def _key(self) -> str | None:
        return self.main.cleaned_data.get("key") or None

    def _fields(self) -> dict[str, Any]:
        typed = self.main.cleaned_data
        fields = {name: typed[name] for name in typed.keys() - {"key", "users", "seen"}}
        return fields if self._described is None else fields | {"recipe": self._described.recipe()}

    @property
    def _described(self) -> RecipeForm | OfferForm | None:
        return self.offer if self.recipe is None else self.recipe

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except managing.Outdated as error:
            self.outdated = str(error)
        except UserError as error:
            self.main.add_error(error.field if isinstance(error, BadField) else None, str(error))
