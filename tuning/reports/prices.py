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
    sentences = [
        *_cheapest(prices, price_measure(result)),
        f"With the recommended settings, the model gave {counted(own.placed, 'annotation')} that "
        f"PTA kept, and {own.unplaced:,} that it could not find in the text or among your types "
        "and concepts.",
    ]
    if len(result.folds) > 1 and prices.settings[1:]:
        sentences.append(
            "These few texts also helped to choose the recommended settings, so the score of "
            "those may be a little high here."
        )
    return sentences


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
            "text": [label(_described(one)) for one in own],
            "marker": {"color": colour, "symbol": symbol, "size": 12},
        }
        for (name, colour, symbol) in _MARKERS
        if (own := kinds.get(name))
    ]
    measure = price_measure(result)
    measure, unit = measure[0].upper() + measure[1:], "US dollars" if prices.in_money else "tokens"
    return Chart(
        title=f"{measure} against the cost of a thousand texts",
        hint=f"All settings are scored on the same {counted(prices.texts, 'test text')}.",
        x_title=f"Cost of a thousand texts, in {unit}",
        y_title=measure,
        traces=traces,
        header=["Settings", measure, "A thousand texts", "Not placed", "Standing"],
        rows=[
            [
                _described(one),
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


def _cheapest(prices: Prices, measure: str) -> list[str]:
    if prices.cheapest is None:
        return ["Too few texts were scored to tell whether cheaper settings are as good."]
    best, cheapest = prices.settings[prices.best], prices.settings[prices.cheapest]
    sentences = [
        f"The cheapest settings that may be as good as the best are: {_described(cheapest)}.",
        f"On {counted(prices.texts, 'test text')} they score {measure} {cheapest.score:.3f}, and "
        f"a thousand texts cost {_price(prices, cheapest)}.",
    ]
    if cheapest is best:
        return [*sentences, "No other settings scored higher."]
    doubt = "That is a wide gap, but these texts are too few to show that it is not chance."
    return [
        *sentences,
        f"The best ({_described(best)}) score {best.score:.3f} and cost {_price(prices, best)}.",
        *[doubt] * (best.score - cheapest.score > WIDE_GAP),
    ]


def _described(one: PricedSettings) -> str:
    values = one.parameters
    count, instruction = int(values.get("examples", 0)), values.get("instruction", "none")
    examples = counted(count, f"{values['choice']} example") if count else "no examples"
    added = "" if instruction == "none" else f" and the instruction “{instruction}”"
    return f"{values['model']} with {examples}{added}"


def price_measure(result: Result) -> str:
    usual = "F1" if result.goal == MACRO else "micro F1"
    return usual if result.target or result.gain.measure == "fitness" else result.gain.measure


def _cost(prices: Prices, one: PricedSettings) -> float:
    return round(one.thousand_texts.cost, 6) if prices.in_money else one.thousand_texts.tokens


def _price(prices: Prices, one: PricedSettings) -> str:
    amount = one.thousand_texts
    return dollars(amount.cost) if prices.in_money else counted(amount.tokens, "token")
