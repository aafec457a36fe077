"""What the new-run page starts with."""

from typing import Any

from django.contrib.auth.models import User

from annotators.core.errors import UserError
from tuning.actions import recommending
from tuning.actions.belonging import golds_of
from tuning.actions.rehearsing import check_texts_left
from tuning.actions.runs import domain_for, suiting_choices
from tuning.actions.sources import Choice, learns, outputs_among
from tuning.models.corpus import Corpus
from tuning.search.options import VARIANTS
from tuning.views.navigation import UserRequest
from tuning.views.runs.forms import RunForm


def preset(form: RunForm, request: UserRequest) -> dict[str, Any]:
    """What a link has chosen, and else the newest gold standard and the annotators that suit it."""
    asked = request.GET
    keys = asked.getlist("annotator") + [f"output:{pk}" for pk in asked.getlist("output")]
    chosen = [one for key, one in form.offered.items() if key in keys]
    domain = asked.get("domain", "")
    if "gold" in asked:
        key = asked["gold"] if asked["gold"] in form.golds else ""
    elif domain or outputs_among(chosen):
        own = [gold for gold in form.golds.values() if gold]
        gold = _belonging(request.user, own, chosen, domain)
        key = str(gold.pk) if gold else ""
    else:
        key = next(iter(form.golds))
    return {
        "gold": key,
        "domain": domain,
        "annotators": keys or _suiting(request.user, form, str(key)),
        "variants": asked.getlist("variants") or list(VARIANTS),
        "from_saved": "from_saved" in asked,
    }


def reticked(form: RunForm, request: UserRequest) -> RunForm | None:
    """The ticks follow the gold standard, unless the user has changed them."""
    before, now = (request.POST.get(name, "") for name in ("ticked_for", "gold"))
    if "ticked_for" not in request.POST or before == now:
        return None
    if set(request.POST.getlist("annotators")) != set(_suiting(request.user, form, before)):
        return None
    data = request.POST.copy()
    data.setlist("annotators", _suiting(request.user, form, now))
    return RunForm(request.user, data)


def _suiting(user: User, form: RunForm, gold_key: str) -> list[str]:
    if gold := form.golds.get(gold_key):
        return [one.choice_key for one in suiting_choices(user, gold)]
    # The built-in sample is cut only when a run starts.
    return ["wiki-linker", "learner"] if gold_key else []


def _belonging(user: User, golds: list[Corpus], chosen: list[Choice], domain: str) -> Corpus | None:
    """It never guesses, because a run on unrelated texts would change the domain's settings."""
    for choice in chosen:
        entry = recommending.current(user, domain, choice) if domain.isprintable() else None
        if entry and entry.gold and entry.gold in golds:
            newest = Corpus.objects.of(user).versions_of(entry.gold)[-1]
            return newest if newest in golds else entry.gold
    if outputs := outputs_among(chosen):
        return next(iter(golds_of(outputs[0], golds)), None)
    named = (one for one in golds if (one.domain or one.name).casefold() == domain.casefold())
    return next(named, None)


def used_up(user: User, form: RunForm) -> list[str]:
    """A warning if every text was already used to choose the starting recommendation."""
    gold, asked = form.gold_standard, form["domain"].value() or ""
    if not (gold and form["from_saved"].value() and asked.isprintable()):
        return []
    domain = domain_for(user, gold, asked)
    try:
        for choice in form.chosen:
            if not learns(choice) and (entry := recommending.current(user, domain, choice)):
                check_texts_left(gold, entry)
    except UserError as error:
        return [str(error)]
    return []
