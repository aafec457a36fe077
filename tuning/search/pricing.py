"""Scores a language model's recommended settings beside cheaper and more expensive ones."""

from collections.abc import Iterator, Sequence

from annotators.core.annotation import Answer, Receipted, Rejection
from annotators.core.parameters import Settings
from annotators.core.spending import Amount
from annotators.services.chat.kind import service_of
from annotators.services.chat.language_model import FIXED, LanguageModel
from tuning.search.fitness import Fitness, tally
from tuning.search.goal import MACRO, MICRO
from tuning.search.paired import FEWEST_GROUPS, significant
from tuning.search.pool import Pool
from tuning.search.priced import PricedSettings, Prices
from tuning.search.result import Result
from tuning.search.space import Config, Space
from tuning.search.tune import Tuner

MOST_SETTINGS = 8
# The one-sided level at which settings are worse than the best.
LEVEL = 0.05
# Settings that fail on a larger share of the texts would be scored only on the easy ones.
MOST_FAILING = 0.1
THOUSAND = 1_000


def prices(model: LanguageModel, tuner: Tuner, result: Result, calls: int) -> Prices:
    """Scores the settings on as many of the held-out texts as `calls` allows."""
    pool, space, beta = tuner.pool, tuner.pool.space, tuner.options.beta
    configs = _distinct(space, _relatives(space, result.recommended.parameters))[:MOST_SETTINGS]
    held_out, texts = {place for fold in result.folds for place in fold.texts}, []
    for place in pool.usable(p for p in tuner.plan.split.order.tolist() if p in held_out):
        if (missing := len(pool.missing((one.request, place) for one in configs))) <= calls:
            calls -= missing
            texts.append(place)
    pool.buy((one.request, place) for place in texts for one in configs)
    answers = [_answers(model, pool, one, texts) for one in configs]
    failed = [{p for p in texts if isinstance(own[p], Rejection)} for own in answers]
    kept = [n for n, own in enumerate(failed) if not n or len(own) <= MOST_FAILING * len(texts)]
    unreliable = len(configs) - len(kept)
    configs, answers = [configs[n] for n in kept], [answers[n] for n in kept]
    offered = [service_of(model.endpoint).model(space.settings(one)).prices for one in configs]
    in_money = all(offered) and any(any(own or ()) for own in offered)
    if not (texts := [place for place in texts if not any(place in failed[n] for n in kept)]):
        return Prices(0, [], in_money)
    judge = Fitness("direct", beta, goal=MACRO if result.goal == MACRO else MICRO)
    scores = [judge.per_text(tally(counts, beta)) for counts in pool.score(configs, texts)]
    best = max(range(len(configs)), key=lambda number: round(scores[number].mean(), 9))
    groups = tuner.plan.split.groups[texts]
    found = [
        _priced(
            model,
            space.settings(config),
            [answered[place] for place in texts],
            round(float(own.mean()), 9),
            not significant(scores[best] - own, groups, LEVEL),
        )
        for config, own, answered in zip(configs, scores, answers, strict=True)
    ]

    def cost(number: int) -> tuple[float, int]:
        amount = found[number].thousand_texts
        return amount.cost * in_money, amount.tokens

    cheapest = min((number for number, one in enumerate(found) if one.close), key=cost)
    enough = len(set(groups.tolist())) >= FEWEST_GROUPS
    return Prices(len(texts), found, in_money, best, cheapest if enough else None, unreliable)


def _answers(
    model: LanguageModel, pool: Pool, config: Config, places: Sequence[int]
) -> dict[int, Answer]:
    """Reads the stored answers again, since the pool's replies lack their token counts."""
    settings, documents = pool.space.settings(config), pool.problem.documents
    calls = [model.call(documents[place].text, settings) for place in places]
    return dict(zip(places, model.answer(calls), strict=True))


def _relatives(space: Space, found: Settings) -> Iterator[Settings]:
    """Settings to compare, the most useful first: each model with these examples and with none."""
    values = {one.name: one.values for one in space.parameters}
    counts = values.get("examples", (0,))
    yield found
    yield space.settings(space.default)
    for count in (found.get("examples", 0), counts[0]):
        yield from (found | {"model": name, "examples": count} for name in values["model"])
    yield from (found | {"examples": count} for count in counts)


def _distinct(space: Space, candidates: Iterator[Settings]) -> list[Config]:
    """Without examples, it makes no difference how they would be chosen."""
    configs: dict[object, Config] = {}
    for one in candidates:
        plain = one if one.get("examples") else one | {"choice": FIXED}
        configs.setdefault(space.config(plain).request, space.config(one))
    return list(configs.values())


def _priced(
    model: LanguageModel, settings: Settings, answers: Sequence[Answer], score: float, close: bool
) -> PricedSettings:
    replies = [one for one in answers if isinstance(one, Receipted)]
    read, written = (
        THOUSAND * sum(getattr(one.receipt, name) for one in replies) // len(answers)
        for name in ("read", "written")
    )
    amount: Amount = service_of(model.endpoint).model(settings).amount(read, written)
    placed = sum(len(model.keep(one, settings)) for one in replies)
    unplaced = sum(one.receipt.unplaced for one in replies)
    return PricedSettings(settings, score, amount, close, placed, unplaced)
