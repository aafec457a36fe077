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
MOST_TEXTS = 4
# With fewer texts, no value is given up.
ENOUGH_TEXTS = 3
BUDGET_SHARE = 0.15
CHARACTERS_A_TOKEN = 2.5


class Probed(Struct, frozen=True):
    parameters: tuple[Parameter, ...]
    calls: int
    # What a call at the dearest settings is expected to use, and what it has to reserve.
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
    """A text that fails with any settings is left out of every score, so a value that mostly
    fails must not enter the search."""
    probed = [one for one in model.parameters if one.name in PROBED]
    size = BUDGET_SHARE * budget / sum(len(one.values) for one in probed)
    texts = texts[: int(min(max(size, 1), MOST_TEXTS))]
    # Two examples show a weak model the form of the answer.
    settings = defaults(model.parameters) | {"choice": SIMILAR}
    settings |= {one.name: one.values[1] for one in probed if one.name == "examples"}
    asked: dict[str, list[Receipt | Rejection]] = {}

    def ask(values: Settings) -> list[Receipt | Rejection]:
        tick()
        answers = model.answer([model.call(text, settings | values) for text in texts])
        found = [a.receipt if isinstance(a, Receipted) else a for a in answers]
        asked[repr(settings | values)] = [a for a in found if isinstance(a, Receipt | Rejection)]
        return asked[repr(settings | values)]

    working: dict[str, dict[Value, list[Receipt | Rejection]]] = {}
    notes = []
    for one in probed:
        answers = {value: ask({one.name: value}) for value in one.values}
        failing = {value: why for value, own in answers.items() if (why := _mostly_fails(own))}
        if len(failing) == len(answers):
            raise DeadEnd(
                f"{model.title} gave no usable answer to most of the first texts. "
                f"{failing[one.default]} Choose another model, or ask an admin to check it."
            )
        notes += [
            f"The setting {one.name} = {value} was not tried further, because it failed on most "
            # A result may be shared, and what a server says may quote a text.
            f"of the first texts. {why.partition(': “')[0].rstrip('.')}."
            for value, why in failing.items()
        ]
        working[one.name] = {value: own for value, own in answers.items() if value not in failing}
        if settings[one.name] in failing:
            settings[one.name] = next(iter(working[one.name]))
    parameters = tuple(_only(one, [*working.get(one.name, one.values)]) for one in model.parameters)
    dearest = settings | {name: [*own][-1] for name, own in working.items()}
    each, most = _amounts(model, working, dearest, texts, usual_length)
    return Probed(parameters, len(asked) * len(texts), each, most, notes)


def _mostly_fails(answers: Sequence[Receipt | Rejection]) -> str:
    reasons = [one.reason for one in answers if isinstance(one, Rejection)]
    return reasons[0] if len(answers) >= ENOUGH_TEXTS and 2 * len(reasons) > len(answers) else ""


def _only(parameter: Parameter, values: Sequence[Value]) -> Parameter:
    default = parameter.default if parameter.default in values else values[0]
    return replace(parameter, values=tuple(values), default=default)


def _amounts(
    model: LanguageModel,
    working: dict[str, dict[Value, list[Receipt | Rejection]]],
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
