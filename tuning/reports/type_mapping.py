"""The type mapping as a table."""

from tuning.reports.table import Table
from tuning.scoring.type_learning import TypeChoice, TypeChoices

HEADER = ["The annotator's type", "Becomes", "Why"]
LEFT_OUT = "(left out)"
IN_COMPARISON = (
    "Each text was scored with a mapping that was learned from other texts. To correct a "
    "mapping, tune that annotator, correct the types of its recommendation, and compare the "
    "saved settings."
)


def table(choices: TypeChoices, repeated: bool) -> Table:
    hint = (
        "PTA matched them on the tuning texts. All scores here use this mapping, including those "
        "of the default settings."
    )
    if repeated:
        hint += (
            " Each repeat of the search learned its own mapping, which may differ from this one."
        )
    return Table("mapping", "The annotator's types, and yours", hint, HEADER, rows(choices), "")


def rows(choices: TypeChoices) -> list[list[str]]:
    """Empty where every type simply keeps its name."""
    if all(one.to == name and one.by != "user" for name, one in choices.items()):
        return []
    return [[name, one.to or LEFT_OUT, reason(one)] for name, one in choices.items()]


def reason(choice: TypeChoice) -> str:
    match choice.by:
        case "user":
            return "You chose this."
        case "saved":
            return "It was saved with the settings."
        case "name":
            return "The names mean the same."
        case "unseen":
            return "The texts did not show which of your types it means, so it keeps its name."
    if not choice.nearest:
        return (
            "None of its annotations marked the same words as a label (0 of "
            f"{choice.annotations:,})."
        )
    met = f"{choice.matched:,} of {choice.annotations:,}"
    if choice.to:
        return f"Its annotations most often marked labels of this type ({met})."
    return (
        f"Its annotations most often marked labels of the type “{choice.nearest}”, but too rarely "
        f"to help ({met})."
    )
