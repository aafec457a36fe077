"""One parameter of a service that an admin describes."""

import re
from itertools import pairwise
from typing import Any

from django import forms

from annotators.core.parameters import RANK, Parameter, Rule, Value, steps

MOST_VALUES = 201
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d{1,2})?"
RANGE = re.compile(rf"({NUMBER}) +to +({NUMBER}),? +(?:in +)?steps? +(?:of +)?({NUMBER})", re.I)
LIST_ITEM = re.compile(r'\s*"[^"]*"\s*(?=,|$)|[^,]+')
QUOTED = re.compile(r'"[^"]*"')
# As in 1.000 or 2.500, which nobody writes for a decimal.
POINT_FOR_THOUSANDS = re.compile(r"(^|[\s,])-?[1-9]\d{0,2}\.\d00\b")
STRAY_MARK = re.compile(r"(^|,)\s*[\[({'‘“„]")
HOW_TO_WRITE_NUMBERS = (
    "Write decimals with a point and thousands without a separator, as in “0.5, 1000, 2000”. Put "
    "a space after each comma. Write a range like this: “0 to 1 step 0.05”."
)
KINDS = {
    "request": "Send it with the request",
    ">=": "Keep scores of at least this",
    ">": "Keep scores above this",
    "<=": "Keep scores of at most this",
    RANK: "Keep this many, from the top of the reply",
}


class ParameterForm(forms.Form):
    name = forms.RegexField(
        r"^\w[\w.-]*$", max_length=60, strip=True, help_text="Spell it exactly as the service does."
    )
    label = forms.CharField(
        label="Meaning",
        max_length=100,
        required=False,
        help_text="A short description that users will see.",
    )
    kind = forms.ChoiceField(label="What it does", choices=KINDS, initial="request")
    score = forms.CharField(
        label="Field with the score",
        required=False,
        help_text="Fill this in only if the field's name differs from the parameter's.",
    )
    values = forms.CharField(
        help_text="A range such as “0 to 1 step 0.05”, or a list such as “strict, loose”."
    )
    default = forms.CharField(help_text="The value that the service uses by default.")

    def __init__(self, *arguments: Any, filters: bool, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if not filters:
            del self.fields["kind"], self.fields["score"]

    def clean_values(self) -> tuple[Value, ...]:
        written = self.cleaned_data["values"]
        bare = QUOTED.sub("", written)
        if STRAY_MARK.search(bare):
            raise forms.ValidationError(
                "Leave out the brackets or quotation marks. If they are part of a value, "
                'write it like this: "[value]".'
            )
        if POINT_FOR_THOUSANDS.search(bare):
            raise forms.ValidationError(HOW_TO_WRITE_NUMBERS)
        if span := RANGE.fullmatch(written):
            low, high, step = (_number(number) for number in span.groups())
            if step <= 0 or not 0 < (high - low) / step < MOST_VALUES:
                raise forms.ValidationError(
                    f"Enter a range from a lower to a higher number, with up to {MOST_VALUES} "
                    "values."
                )
            return tuple(value for value in steps(low, high, step) if value <= high)
        values = [read_value(part) for part in LIST_ITEM.findall(written) if part.strip()]
        if _may_be_misread(bare, values):
            raise forms.ValidationError(HOW_TO_WRITE_NUMBERS)
        values = list(dict.fromkeys(values))
        if not 2 <= len(values) <= MOST_VALUES:
            raise forms.ValidationError(
                f"Enter from 2 to {MOST_VALUES} values, separated by commas."
            )
        return tuple(sorted(values) if all(map(_is_number, values)) else values)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        values, default, kind = data["values"], read_value(data["default"]), data.get("kind")
        numeric = all(map(_is_number, values))
        if _is_number(default) and numeric:
            values = tuple(sorted({*values, default}))
        elif _is_number(default):
            raise forms.ValidationError(
                "The values and the default must either all be numbers or all be words."
            )
        if default not in values:
            raise forms.ValidationError("The default must be one of the values.")
        rule = None
        if kind in (">=", ">", "<=", RANK):
            if not numeric:
                raise forms.ValidationError("To filter a reply, the values must be numbers.")
            rule = Rule(RANK, "<=") if kind == RANK else Rule(data["score"] or data["name"], kind)
        label = data["label"] or data["name"]
        return {"parameter": Parameter(data["name"], label, values, default, rule)}


def _may_be_misread(bare: str, values: list[Value]) -> bool:
    """A comma between digits may be a decimal comma. It or a space may also separate thousands."""
    if re.search(r"\d +to +-?\d|(^|[\s,])-?\d{1,3}[\s'’_]\d{3}\b|(^|[\s,])-?0,\d", bare):
        return True
    if not re.search(r"(^|[\s,;])-?[\d.]+,\d", bare):
        return False
    numbers = [float(value) for value in values if _is_number(value)]
    plain_list = len(numbers) == len(values) and numbers == sorted(set(numbers))
    return not plain_list or " " in bare


def as_initial(parameter: Parameter) -> dict[str, str]:
    rule, values = parameter.rule, parameter.values
    written = ", ".join(map(write_value, values))
    if parameter.numeric and len(values) > 3:
        gaps = {round(float(b) - float(a), 10) for a, b in pairwise(values)}
        if len(gaps) == 1:
            written = f"{values[0]} to {values[-1]} step {gaps.pop():.10g}"
    return {
        "name": parameter.name,
        "label": parameter.label,
        "kind": "request" if not rule else RANK if rule.field == RANK else rule.comparison,
        "score": rule.field if rule and rule.field not in (RANK, parameter.name) else "",
        "values": written,
        "default": write_value(parameter.default),
    }


def read_value(written: str) -> Value:
    """Numbers, true and false are sent as such; quotation marks make them words."""
    written = written.strip()
    if written.lower() in ("true", "false"):
        return written.lower() == "true"
    # A code such as 007 would lose its zeros.
    is_number = re.fullmatch(NUMBER, written) and not re.match(r"0\d", written)
    return _number(written) if is_number else written.strip('"')


def write_value(value: Value) -> str:
    if isinstance(value, str):
        plain = read_value(value) == value and not re.search(r",|^\W|(^|\s)-?\d", value)
        return value if plain else f'"{value}"'
    return str(value).lower()


def _number(written: str) -> float:
    return int(written) if written.lstrip("-").isdecimal() else float(written)


def _is_number(value: Value) -> bool:
    return not isinstance(value, bool | str)
