"""What a result says of a language model's costs, the same on pages and in the terminal."""

from annotators.core.english import counted
from annotators.core.spending import dollars
from tuning.reports.charts.chart import PALETTE, Chart, label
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
        *[unreliable] * bool(prices.unreliable),
        f"With the recommended settings, PTA kept {counted(own.placed, 'annotation')}. It could "
        f"not find {own.unplaced:,} others in the text, or among your types and concepts."
        if own.unplaced
        else "With the recommended settings, PTA could place every annotation that the model gave.",
    ]


def price_chart(result: Result) -> Chart | None:
    if not (prices := result.prices) or not prices.settings:
        return None
    kinds: dict[str, list[PricedSettings]] = {}
    for number, one in enumerate(prices.settings):
        kinds.setdefault(_standing(prices, number), []).append(one)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": [_cost(prices, one) for one in own],
            "y": [round(one.score, 4) for one in own],
            "text": [label(_name(prices, one)) for one in own],
            "marker": {"color": colour, "symbol": symbol, "size": 12},
        }
        for (name, colour, symbol) in _MARKERS
        if (own := kinds.get(name))
    ]
    measure = price_measure(result)
    measure, unit = measure[0].upper() + measure[1:], "US dollars" if prices.in_money else "tokens"
    helped = " These texts also helped to choose the recommended ones." * (len(result.folds) > 1)
    return Chart(
        title=f"{measure} against the cost of a thousand texts",
        hint=f"All settings are scored on the same {counted(prices.texts, 'test text')}. "
        f"Whichever comes out best was probably a little lucky.{helped}",
        x_title=f"Cost of a thousand texts, in {unit}",
        y_title=measure,
        traces=traces,
        header=["Settings", measure, "A thousand texts", "Not placed", "Standing"],
        rows=[
            [
                _name(prices, one),
                one.score,
                str(one.thousand_texts),
                one.unplaced,
                _standing(prices, n),
            ]
            for n, one in enumerate(prices.settings)
        ],
        layout={"xaxis": {"rangemode": "tozero"}, "showlegend": True, "height": 340},
    )


_CHEAPEST, _BEST, _CLOSE, _WORSE = "Cheapest that may be as good", "Best", "May be as good", "Worse"
_MARKERS = (
    (_CHEAPEST, PALETTE[2], "star"),
    (_BEST, PALETTE[1], "diamond"),
    (_CLOSE, PALETTE[0], "circle"),
    (_WORSE, PALETTE[-1], "x"),
)


def _standing(prices: Prices, number: int) -> str:
    if number == prices.best:
        return _BEST
    if number == prices.cheapest:
        return _CHEAPEST
    return _CLOSE if prices.settings[number].close else _WORSE


def _cheapest(prices: Prices) -> list[str]:
    """The test texts pick these settings, so their scores would flatter and are not quoted."""
    if prices.cheapest is None:
        return ["Too few texts were scored to tell whether cheaper settings are as good."]
    own, best, cheapest = (prices.settings[n] for n in (0, prices.best, prices.cheapest))
    sentences = [
        f"The cheapest settings that may be as good as the best are: {_described(cheapest)}."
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


def _described(one: PricedSettings) -> str:
    values = one.parameters
    count, instruction = int(values.get("examples", 0)), str(values.get("instruction", "none"))
    examples = counted(count, f"{values['choice']} example") if count else "no examples"
    added = "" if instruction == "none" else f" and instruction {instruction.split(', ')[-1]}"
    return f"{values['model']} with {examples}{added}"


def _name(prices: Prices, one: PricedSettings) -> str:
    return _described(one) + " (recommended)" * (one is prices.settings[0])


def price_measure(result: Result) -> str:
    usual = "F1" if result.goal == MACRO else "micro F1"
    return usual if result.target or result.gain.measure == "fitness" else result.gain.measure


def _cost(prices: Prices, one: PricedSettings) -> float:
    return round(one.thousand_texts.cost, 6) if prices.in_money else one.thousand_texts.tokens


def _price(prices: Prices, one: PricedSettings) -> str:
    amount = one.thousand_texts
    return dollars(amount.cost) if prices.in_money else counted(amount.tokens, "token")
