"""A user's own entries in a recommendation's type mapping. Later runs keep to them."""

from annotators.knowledge.type_mapping import TypeMapping
from tuning.models.corpus import Corpus
from tuning.models.recommendation import Recommendation
from tuning.models.run import Tuning
from tuning.scoring.type_learning import TypeChoice, TypeChoices


def corrections_for(gold: Corpus, entry: Recommendation | None) -> TypeMapping:
    """Without those that name a type which this gold standard lacks."""
    choices = entry.type_choices if entry else {}
    return {
        name: one.to
        for name, one in choices.items()
        if one.by == "user" and one.to in (None, name, *gold.profile.types)
    }


def source_corrections(tuning: Tuning) -> dict[str, TypeMapping]:
    """The user's corrections for an annotator also apply when the learner combines it."""
    run = tuning.run
    current = Recommendation.objects.filter(owner=run.owner, domain=run.domain, current=True)
    return {
        one.name: corrections_for(
            run.gold, current.filter(endpoint=one.endpoint, output=one.output).first()
        )
        for one in tuning.sources
    }


def with_corrections(choices: TypeChoices, corrections: TypeMapping) -> TypeChoices:
    own = {name: TypeChoice(to, "user") for name, to in corrections.items() if name in choices}
    return choices | own


def targets(entry: Recommendation) -> list[str]:
    """The types that can be chosen. The gold standard may have been deleted."""
    mapped = [one.to or one.nearest for name, one in entry.type_choices.items() if one.to != name]
    labelled = entry.gold.profile.types if entry.gold else {}
    return list(dict.fromkeys([*labelled, *filter(None, mapped)]))
