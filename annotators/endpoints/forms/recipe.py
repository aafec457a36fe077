"""How to call a service that PTA has no adapter of its own for, and how to read its reply."""

import json
import re
from itertools import permutations
from typing import Any

import msgspec
from django import forms

from annotators.core.annotator import TASKS
from annotators.core.parameters import Settings
from annotators.endpoints.checking import SECRET_NAME
from annotators.endpoints.forms.parameter import ParameterForm, as_initial, read_value, write_value
from annotators.models import Endpoint
from annotators.services.nif import CONFIDENCE
from annotators.services.recipe import Recipe
from annotators.services.shape import Shape

KEY_PLACES = {
    "": "It needs no key",
    "bearer": "As a bearer token",
    "header": "In a header",
    "query": "In the URL",
    "form": "In a form field",
    "basic": "As the password of HTTP Basic",
}
SENDS = {
    "json": "POST, as JSON",
    "form": "POST, as a form",
    "query": "GET, in the URL",
    "text": "POST, the text alone, with parameters in the URL",
}
SCHEMES = {
    "title": "Wikipedia titles or links",
    "wikidata": "Wikidata ids",
    "pageid": "Wikipedia page ids",
    "uri": "Links to another knowledge base",
    "": "It names no entities",
}
UNITS = {"characters": "Characters", "utf-16": "UTF-16 units (Java, JavaScript)", "utf-8": "Bytes"}
REQUEST = ("sends", "text_field", "key_in", "key_name", "fixed", "longest_text")
PATHS = ("items", "mention", "entity", "type", "start", "end", "length", "mentions")
REPLY = (
    "task",
    "scheme",
    *PATHS,
    "unit",
    "end_included",
    "success",
    "success_value",
    "quota_reply",
)
ANY_VALUE = "*"
SPARE_PARAMETERS = 3

ParameterForms = forms.formset_factory(
    ParameterForm, extra=SPARE_PARAMETERS, max_num=30, can_delete=True, can_delete_extra=False
)


def path_field(label: str, help_text: str) -> forms.Field:
    errors = {"invalid": "Join the names with dots, as in result.entities or span.0."}
    path = r"^[^.\[\]\s]+(\.[^.\[\]\s]+)*$"
    return forms.RegexField(
        path, label=label, help_text=help_text, required=False, strip=True, error_messages=errors
    )


class RecipeForm(forms.Form):
    sends = forms.ChoiceField(label="How the text is sent", choices=SENDS)
    text_field = forms.RegexField(r"^\w[\w.-]*$", label="Name of the text's field", strip=True)
    key_in = forms.ChoiceField(label="Where the key goes", choices=KEY_PLACES, required=False)
    key_name = forms.RegexField(
        r"^[A-Za-z0-9_.@-]+$",
        label="Name of the key's header, field or user",
        required=False,
        strip=True,
    )
    fixed = forms.CharField(
        label="Fixed fields",
        required=False,
        help_text="These are sent with every call. Write one on each line, such as lang=en.",
        widget=forms.Textarea({"rows": 2}),
    )
    longest_text = forms.IntegerField(
        required=False,
        min_value=100,
        help_text="The number of characters. Enter it if the service would ignore the rest of a "
        "longer text.",
    )
    task = forms.ChoiceField(label="What it finds", choices=TASKS)
    scheme = forms.ChoiceField(label="How it names entities", choices=SCHEMES, required=False)
    items = path_field("List of annotations", "Leave this empty if the whole reply is the list.")
    success = path_field(
        "Sign of success (optional)", "A field that shows that the reply is not an error."
    )
    success_value = forms.CharField(
        label="Its value on success",
        required=False,
        help_text=f"Such as ok, true or 200. If errors never have that field, enter {ANY_VALUE} "
        "to accept any value.",
    )
    quota_reply = forms.CharField(
        label="Sign of a used-up quota (optional)",
        required=False,
        empty_value=None,
        max_length=200,
        help_text="The HTTP status that the service sends when the quota is used up, or some "
        "words from that reply.",
    )
    mention = path_field("Mention", "The words that were annotated.")
    entity = path_field("Entity", "What they are linked to.")
    type = path_field("Type (optional)", "Such as PER. A run maps it to your own types.")
    start = path_field(
        "Start", "The position, counted from 0. Leave this empty if the service gives no positions."
    )
    end = path_field("End", "You can enter the length instead.")
    length = path_field("Length", "Fill this in if the service gives no end position.")
    mentions = path_field(
        "List of mentions", "Fill this in if one annotation can have several mentions."
    )
    unit = forms.ChoiceField(label="Positions are counted in", choices=UNITS)
    end_included = forms.BooleanField(
        label="The end position is that of the last character, not the one after it", required=False
    )

    def __init__(self, endpoint: Endpoint, data: Any = None) -> None:
        recipe = msgspec.convert(endpoint.recipe, Recipe)
        fixed = "\n".join(f"{name}={write_value(value)}" for name, value in recipe.fixed.items())
        initial = msgspec.structs.asdict(recipe) | msgspec.structs.asdict(recipe.shape)
        if recipe.shape.success:
            value = recipe.shape.success_value
            initial["success_value"] = ANY_VALUE if value is None else write_value(value)
        super().__init__(data, initial=initial | {"fixed": fixed}, prefix="recipe")
        self.reads_json = endpoint.adapter == "json"
        if not self.reads_json:
            kept = ("key_in", "key_name", "fixed", "longest_text", "task", "scheme", "quota_reply")
            self.fields = {name: self.fields[name] for name in kept}
        self.parameters = ParameterForms(
            data,
            prefix="parameter",
            initial=[as_initial(parameter) for parameter in recipe.parameters],
            form_kwargs={"filters": self.reads_json},
        )

    def groups(self) -> dict[str, list[forms.BoundField]]:
        named = {"request": REQUEST, "reply": REPLY}
        return {
            group: [self[n] for n in names if n in self.fields] for group, names in named.items()
        }

    def clean_fixed(self) -> Settings:
        fixed = {}
        for line in filter(str.strip, self.cleaned_data["fixed"].splitlines()):
            if not (pair := re.fullmatch(r"\s*(\w[\w.-]*)\s*=(.*)", line)):
                raise forms.ValidationError("Write each line as name=value.")
            if SECRET_NAME.search(pair[1]):
                raise forms.ValidationError(
                    "Enter the key in its own field, where it is encrypted."
                )
            fixed[pair[1]] = read_value(pair[2])
        return fixed

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.parameters.is_valid():
            raise forms.ValidationError("Correct the parameters to tune.")
        if self.errors:
            return data
        rows = [row.cleaned_data for row in self.parameters]
        data["parameters"] = [row["parameter"] for row in rows if row and not row.get("DELETE")]
        for field, message in self._faults(data):
            self.add_error(field, message)
        return data

    def recipe(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        data["scheme"] = data["scheme"] or None
        value = data.pop("success_value", "")
        if value not in ("", ANY_VALUE):
            data["success_value"] = read_value(value)
        shape = Shape(**{name: data[name] for name in Shape.__struct_fields__ if name in data})
        fields = {name: data[name] for name in Recipe.__struct_fields__ if name in data}
        stored: dict[str, Any] = json.loads(msgspec.json.encode(Recipe(shape=shape, **fields)))
        return stored

    def _faults(self, data: dict[str, Any]) -> list[tuple[str | None, str]]:
        names = [*data["fixed"], *(p.name for p in data["parameters"])]
        names += [data["text_field"]] if self.reads_json else []
        clash = any(f"{a}.".startswith(f"{b}.") for a, b in permutations(names, 2))
        nameless = data["key_in"] not in ("", "bearer") and not data["key_name"]
        formless = data["key_in"] == "form" and data.get("sends") != "form"
        wordy = any(p.name == CONFIDENCE.name and not p.numeric for p in data["parameters"])
        checks = [
            (wordy, None, f"The values of {CONFIDENCE.name} must be numbers."),
            (
                clash,
                None,
                "The text, each fixed field and each parameter need a name of their own.",
            ),
            (
                data["quota_reply"] == "200",
                "quota_reply",
                "Enter some words from that reply instead.",
            ),
            (nameless, "key_name", "Enter the name that the service uses for it."),
            (
                formless,
                "key_in",
                "This request is not sent as a form. Choose another place for the key.",
            ),
        ]
        if self.reads_json:
            start, extent = data["start"], data["end"] or data["length"]
            checks += [
                (
                    data["scheme"] and not data["entity"],
                    "entity",
                    "Enter the field that contains the entity.",
                ),
                (
                    not (data["scheme"] or data["mention"] or start),
                    "mention",
                    "Enter the name of this field in the reply.",
                ),
                (
                    start and not (extent or data["mention"]),
                    "end",
                    "Enter the field for the end or for the length.",
                ),
                (
                    extent and not start,
                    "start",
                    "If you enter an end or a length, enter the start too.",
                ),
                # An error with the same field, such as "status": "error", would look like an empty
                # reply.
                (
                    data["success"] and not data["success_value"],
                    "success_value",
                    "Enter the value that this field has on success.",
                ),
                (
                    data["success_value"] and not data["success"],
                    "success",
                    "Enter the name of this field in the reply.",
                ),
            ]
        return [(field, message) for failed, field, message in checks if failed]
