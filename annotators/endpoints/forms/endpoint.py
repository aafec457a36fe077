from typing import Any

from django import forms
from django.contrib.auth.models import User

from annotators import registry
from annotators.core.spending import MOST_COST, MOST_TOKENS
from annotators.endpoints.managing import stamp
from annotators.models import Endpoint
from annotators.network.http import MOST_CONNECTIONS
from annotators.services.recipe import DescribedService

CONNECTION = ("title", "address", "language", "key", "own_server")
LIMITS = ("concurrency", "rate", "daily_quota", "daily_cost", "daily_tokens", "timeout")
ACCESS = ("enabled", "everyone", "users")
AUDIENCES = ((True, "Everyone"), (False, "Only admins and chosen users"))


class EndpointForm(forms.Form):
    seen = forms.CharField(required=False, widget=forms.HiddenInput)
    title = forms.CharField(label="Name", max_length=100, help_text="The name that users will see.")
    address = forms.CharField(
        max_length=500,
        help_text="Users' texts are sent here.",
        widget=forms.TextInput({"inputmode": "url", "spellcheck": "false"}),
    )
    language = forms.CharField(
        max_length=12, help_text="The language of the texts, as a code such as en or de."
    )
    key = forms.CharField(
        required=False,
        max_length=4000,
        help_text="It is stored encrypted, and never shown again.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    own_server = forms.BooleanField(
        label="This is our own server",
        required=False,
        help_text="If you do not tick this, users are told that their texts go to an outside "
        "service.",
    )
    concurrency = forms.IntegerField(label="Calls at once", min_value=1, max_value=MOST_CONNECTIONS)
    rate = forms.FloatField(label="Calls per second", required=False, min_value=0.01)
    daily_quota = forms.IntegerField(
        label="Calls per day", required=False, min_value=1, max_value=10**9
    )
    daily_cost = forms.FloatField(
        label="US dollars per day", required=False, min_value=0.01, max_value=MOST_COST
    )
    daily_tokens = forms.IntegerField(
        label="Tokens per day", required=False, min_value=1, max_value=MOST_TOKENS
    )
    timeout = forms.FloatField(label="Seconds to wait for a reply", min_value=0.1, max_value=600)
    enabled = forms.BooleanField(
        required=False,
        help_text="Until it is enabled, nobody can choose it and PTA does not call it.",
    )
    everyone = forms.BooleanField(
        label="Available to",
        required=False,
        widget=forms.RadioSelect(choices=AUDIENCES),
    )
    users = forms.ModelMultipleChoiceField(
        User.objects.order_by("username"),
        label="Chosen users",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, endpoint: Endpoint, data: Any = None) -> None:
        plain = self.base_fields.keys() - {"seen", "key", "users"}
        initial = {name: getattr(endpoint, name) for name in plain}
        if endpoint.pk:
            initial["seen"] = stamp(endpoint)
            initial["users"] = [] if endpoint.everyone else endpoint.users.all()
        super().__init__(data, initial=initial)
        if endpoint.built_in:
            self.fields = {name: self.fields[name] for name in ("seen", "title", *ACCESS)}
            return
        service = registry.service(endpoint.adapter)
        # A language model is told the language of each gold standard.
        for name in ["language"] if endpoint.is_language_model else ["daily_cost", "daily_tokens"]:
            del self.fields[name]
        if service.languages:
            self.fields[
                "language"
            ].help_text = f"The language of the texts. Choose from {', '.join(service.languages)}."
        if not (
            service.needs_key or endpoint.is_language_model or issubclass(service, DescribedService)
        ):
            del self.fields["key"]
        elif endpoint.sealed_key:
            self.fields["key"].help_text = "A key is stored. Leave this empty to keep it."
            self.fields["address"].help_text += " Changing the address removes the stored key."

    def clean_language(self) -> str:
        return str(self.cleaned_data["language"]).lower()

    def clean_users(self) -> Any:
        users = self.cleaned_data["users"]
        if users and self.cleaned_data["everyone"]:
            raise forms.ValidationError(
                "Choose “Only admins and chosen users” above, or untick these users."
            )
        return users

    def groups(self) -> dict[str, list[forms.BoundField]]:
        named = {"connection": CONNECTION, "limits": LIMITS, "access": ACCESS}
        return {
            group: [self[n] for n in names if n in self.fields] for group, names in named.items()
        }
