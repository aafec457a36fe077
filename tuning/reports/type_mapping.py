"""The type mapping as a table."""

from tuning.reports.table import Table
from tuning.scoring.type_learning import TypeChoice, TypeChoices

HEADER = ["The annotator's type", "Becomes", "Why"]
LEFT_OUT = "(left out)"
IN_COMPARISON = (
    "No text had a say in the mapping that it was scored with. To correct one, tune that "
    "annotator, correct the types of its recommendation, and compare the saved settings."
)


def table(choices: TypeChoices, repeated: bool) -> Table:
    hint = (
        "PTA matched them on the tuning texts. All scores here use this mapping, also those of "
        "the default settings."
    ) + " Each repeat of the search learned its own, which may differ from this one." * repeated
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
            return "Nothing showed what it stands for, so it keeps its name."
    if not choice.nearest:
        return f"It never met a label (0 of {choice.annotations:,})."
    met = f"{choice.matched:,} of {choice.annotations:,}"
    if choice.to:
        return f"It met such labels most often ({met})."
    return f"It met “{choice.nearest}” most often, but too seldom to help ({met})."
