"""The form on which a user corrects a recommendation's type mapping."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotators.knowledge.type_mapping import TypeMapping
from tuning.actions.recommending import correct_types
from tuning.actions.type_corrections import targets
from tuning.models.recommendation import Recommendation
from tuning.reports.type_mapping import LEFT_OUT, reason
from tuning.views.navigation import UserRequest


class TypeMappingForm(forms.Form):
    def __init__(self, entry: Recommendation, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self._entry, offered = entry, targets(entry)
        for number, (name, choice) in enumerate(entry.type_choices.items()):
            choices = {one: one for one in offered}
            choices.setdefault(name, f"{name} (its own name)")
            self.fields[f"type-{number}"] = forms.ChoiceField(
                label=name,
                choices=choices | {"": LEFT_OUT},
                initial=choice.to or "",
                required=False,
                help_text=reason(choice),
            )

    def corrections(self) -> TypeMapping:
        return {
            name: self.cleaned_data[field] or None
            for field, name in zip(self.fields, self._entry.type_choices, strict=True)
            if field in self.data and field in self.changed_data
        }


@require_POST
def correct(request: UserRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(Recommendation.objects.filter(owner=request.user), pk=entry_id)
    form = TypeMappingForm(entry, request.POST)
    if not form.is_valid():
        messages.error(request, "One of these types is no longer offered. Choose again.")
    elif corrections := form.corrections():
        entry = correct_types(entry, corrections)
        messages.success(
            request,
            f"The types have been corrected. These are now your settings for {entry.domain}.",
        )
    else:
        messages.success(request, "You did not change any type.")
    return redirect(entry)
