"""A user's own entries in a recommendation's type mapping. Later runs keep to them."""

from annotators.knowledge.type_mapping import TypeMapping
from tuning.models.corpus import Corpus
from tuning.models.recommendation import Recommendation
from tuning.scoring.type_learning import TypeChoice, TypeChoices


def corrections_for(gold: Corpus, entry: Recommendation | None) -> TypeMapping:
    """Without those that name a type which this gold standard lacks."""
    choices = entry.type_choices if entry else {}
    return {
        name: one.to
        for name, one in choices.items()
        if one.by == "user" and one.to in (None, name, *gold.profile.types)
    }


def with_corrections(choices: TypeChoices, corrections: TypeMapping) -> TypeChoices:
    own = {name: TypeChoice(to, "user") for name, to in corrections.items() if name in choices}
    return choices | own


def targets(entry: Recommendation) -> list[str]:
    """The types that can be chosen. The gold standard may have been deleted."""
    mapped = [one.to or one.nearest for name, one in entry.type_choices.items() if one.to != name]
    labelled = entry.gold.profile.types if entry.gold else {}
    return list(dict.fromkeys([*labelled, *filter(None, mapped)]))
