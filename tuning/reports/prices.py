"""What a result says of a language model's costs, the same on pages and in the terminal."""

from annotators.core.english import counted
from annotators.core.spending import dollars
from tuning.search.goal import MACRO
from tuning.search.priced import PricedSettings, Prices
from tuning.search.result import Result

WIDE_GAP = 0.05


def price_sentences(result: Result) -> list[str]:
    prices = result.prices
    if not prices or not prices.settings:
        return ["Too few calls were left to compare what settings cost."] if prices else []
    own = prices.settings[0]
    unreliable = (
        f"{counted(prices.unreliable, 'set of settings is', 'sets of settings are')} not shown, "
        "because too many answers were cut off, withheld or unreadable."
    )
    return [
        *_cheapest(prices),
        *([unreliable] if prices.unreliable else []),
        f"With the recommended settings, PTA kept {counted(own.placed, 'annotation')}. It could "
        f"not find {own.unplaced:,} more in the text, or among your types and concepts."
        if own.unplaced
        else "With the recommended settings, PTA could place every annotation that the model gave.",
    ]


def _cheapest(prices: Prices) -> list[str]:
    """The test texts pick these settings, so their scores would flatter and are not quoted."""
    if prices.cheapest is None:
        return ["Too few texts were scored to tell whether cheaper settings are as good."]
    own, best, cheapest = (prices.settings[n] for n in (0, prices.best, prices.cheapest))
    sentences = [
        f"The cheapest settings that may be as good as the best are: {described(cheapest)}."
    ]
    if cheapest is own:
        sentences.append(
            f"They are the recommended ones, and a thousand texts cost {_price(prices, own)}."
        )
    else:
        sentences += [
            "They were picked on the test texts, so they have no tested score of their own.",
            f"A thousand texts cost {_price(prices, cheapest)} with them, and "
            f"{_price(prices, own)} with the recommended settings.",
        ]
    if (gap := best.score - cheapest.score) > WIDE_GAP:
        sentences.append(
            f"On the test texts they were {gap:.3f} behind the best. That is a wide gap, but "
            f"{counted(prices.texts, 'text')} are too few to show that it is not chance."
        )
    return sentences


def described(one: PricedSettings) -> str:
    values = one.parameters
    count, instruction = int(values.get("examples", 0)), str(values.get("instruction", "none"))
    examples = counted(count, f"{values['choice']} example") if count else "no examples"
    added = "" if instruction == "none" else f" and instruction {instruction.split(', ')[-1]}"
    return f"{values['model']} with {examples}{added}"


def price_measure(result: Result) -> str:
    usual = "F1" if result.goal == MACRO else "micro F1"
    return usual if result.target or result.gain.measure == "fitness" else result.gain.measure


def _price(prices: Prices, one: PricedSettings) -> str:
    amount = one.thousand_texts
    return dollars(amount.cost) if prices.in_money else counted(amount.tokens, "token")
