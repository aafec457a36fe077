"""The page on which a user says which recorded outputs are those of one annotator."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from tuning.actions.belonging import golds_by_output, recorded_systems
from tuning.models.comparison import OutputSystem
from tuning.models.corpus import Corpus
from tuning.views.navigation import UserRequest


class GroupingForm(forms.Form):
    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        own = Corpus.objects.of(user)
        golds = golds_by_output(list(own.outputs()), list(own.gold()))
        for system, outputs in recorded_systems(user).items():
            for output in outputs:
                held = ", ".join(map(str, golds.get(output, ()))) or "none of your gold standards"
                self.fields[str(output.pk)] = forms.CharField(
                    label=f"Annotator of “{output}”",
                    help_text=f"Added {output.created:%d %b %H:%M} UTC. It contains texts of "
                    f"{held}.",
                    initial=system,
                    required=False,
                    max_length=OutputSystem.LONGEST_NAME,
                )

    @transaction.atomic
    def save(self) -> None:
        OutputSystem.objects.filter(output__in=[int(pk) for pk in self.fields]).delete()
        OutputSystem.objects.bulk_create(
            OutputSystem(output_id=pk, name=name) for pk, name in self.cleaned_data.items() if name
        )


@require_http_methods(["GET", "POST"])
def grouping(request: UserRequest) -> HttpResponse:
    form = GroupingForm(request.user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save()
        messages.success(request, "The grouping of your outputs has been saved.")
        return redirect(reverse("comparison-new", query=request.GET))
    return render(request, "comparisons/grouping.html", {"form": form})
