"""A few first calls show which of a language model's values work, and what a call costs."""

from collections.abc import Callable, Sequence
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from annotators.core.annotation import Receipt, Receipted, Rejection
from annotators.core.errors import DeadEnd
from annotators.core.parameters import Parameter, Settings, Value, defaults
from annotators.core.spending import Amount
from annotators.services.chat.kind import service_of
from annotators.services.chat.language_model import SIMILAR, LanguageModel

PROBED = ("model", "instruction", "examples")
# Every value is tried on the first texts, and on more if some values fail where others answer.
FIRST_TEXTS, MOST_TEXTS = 4, 20
# With fewer texts, no value is given up.
ENOUGH_TEXTS = 3
# A value is given up if its share of failed texts exceeds another value's by this much.
FAILING_SHARE = 0.2
BUDGET_SHARE = 0.15
CHARACTERS_A_TOKEN = 2.5

# For each value of one parameter, the outcome for each text.
Outcomes = dict[Value, list[Receipt | Rejection]]


class Probed(Struct, frozen=True):
    parameters: tuple[Parameter, ...]
    calls: int
    # What a call at the most expensive settings is expected to use, and what it has to reserve.
    each: Amount
    most: Amount
    notes: list[str]


def probe(
    model: LanguageModel,
    texts: Sequence[str],
    usual_length: float,
    budget: float,
    tick: Callable[[], None],
) -> Probed:
    """A text that fails with any settings is left out of every score. A value that often fails
    would hide the hardest texts from the test, so it must not enter the search."""
    probed = [one for one in model.parameters if one.name in PROBED]
    size = int(max(BUDGET_SHARE * budget / sum(len(one.values) for one in probed), 1))
    first = texts[: min(size, FIRST_TEXTS)]
    # The answer to the longest text is the likeliest to be cut off.
    usual = list(dict.fromkeys([*first, max(texts, key=len)]))[:size]
    # Two examples show a weak model the form of the answer.
    settings = defaults(model.parameters) | {"choice": SIMILAR}
    settings |= {one.name: one.values[1] for one in probed if one.name == "examples"}
    asked: set[tuple[str, str]] = set()

    def ask(values: Settings, texts: Sequence[str]) -> list[Receipt | Rejection]:
        tick()
        asked.update((repr(values), text) for text in texts)
        answers = model.answer([model.call(text, values) for text in texts])
        found = [a.receipt if isinstance(a, Receipted) else a for a in answers]
        return [a for a in found if isinstance(a, Receipt | Rejection)]

    working: dict[str, Outcomes] = {}
    notes = []
    for one in probed:
        answers = {value: ask(settings | {one.name: value}, usual) for value in one.values}
        if len({len(_failures(own)) for own in answers.values()}) > 1:
            most_texts = max(int(BUDGET_SHARE * budget / len(one.values)), size)
            more = list(dict.fromkeys([*usual, *texts]))[:most_texts]
            answers = {value: ask(settings | {one.name: value}, more) for value in one.values}
        failing = _failing(answers, model.title)
        notes += [
            f"The setting {one.name} = {value} was not tried further, because it failed on "
            # A result may be shared, and what a server says may quote a text.
            f"{len(why)} of {len(answers[value])} texts. {why[0].partition(': “')[0].rstrip('.')}."
            for value, why in failing.items()
        ]
        working[one.name] = {
            value: own[: len(first)] for value, own in answers.items() if value not in failing
        }
        if settings[one.name] in failing:
            settings[one.name] = next(iter(working[one.name]))
    parameters = tuple(_only(one, [*working.get(one.name, one.values)]) for one in model.parameters)
    dearest = settings | {name: [*own][-1] for name, own in working.items()}
    each, most = _amounts(model, working, dearest, first, usual_length)
    return Probed(parameters, len(asked), each, most, notes)


def _failures(answers: Sequence[Receipt | Rejection]) -> list[str]:
    return [one.reason for one in answers if isinstance(one, Rejection)]


def _failing(answers: Outcomes, title: str) -> dict[Value, list[str]]:
    """The values to give up, each with the reasons for its failures."""
    failures = {value: _failures(own) for value, own in answers.items()}
    texts, fewest = max(map(len, answers.values())), min(failures.values(), key=len)
    if texts < ENOUGH_TEXTS:
        return {}
    if 2 * len(fewest) > texts:
        raise DeadEnd(
            f"{title} gave no usable answer to most of the first texts. {fewest[0]} "
            "Choose another model, or ask an admin to check it."
        )
    too_many = len(fewest) + max(FAILING_SHARE * texts, 2)
    return {value: why for value, why in failures.items() if len(why) >= too_many}


def _only(parameter: Parameter, values: Sequence[Value]) -> Parameter:
    default = parameter.default if parameter.default in values else values[0]
    return replace(parameter, values=tuple(values), default=default)


def _amounts(
    model: LanguageModel,
    working: dict[str, Outcomes],
    dearest: Settings,
    texts: Sequence[str],
    usual_length: float,
) -> tuple[Amount, Amount]:
    service, length = service_of(model.endpoint), fmean(map(len, texts))
    groups = [own for values in working.values() for own in values.values()]
    reads = [[one.read for one in own if isinstance(one, Receipt)] for own in groups]
    read = max(map(fmean, filter(None, reads)), default=length / CHARACTERS_A_TOKEN)
    read += max(usual_length - length, 0) / CHARACTERS_A_TOKEN
    longest, each, most = service.offer.longest_answer, [], []
    for name, own in working["model"].items():
        written = fmean([one.written if isinstance(one, Receipt) else longest for one in own])
        written = min(written * max(usual_length / length, 1), longest)
        each.append(service.model({"model": name}).amount(round(read), round(written)))
        call = model.prompted(model.call(max(texts, key=len), dearest | {"model": name}))
        most.append(service.most_for(call))
    return _highest(each), _highest(most)


def _highest(amounts: Sequence[Amount]) -> Amount:
    return Amount(max(one.cost for one in amounts), max(one.tokens for one in amounts))
