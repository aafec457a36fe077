"""The chart of a language model's scores against their costs."""

from annotators.core.english import capitalised, counted
from tuning.reports.charts.chart import PALETTE, Chart, label
from tuning.reports.prices import described, price_measure
from tuning.search.priced import PricedSettings, Prices
from tuning.search.result import Result

_CHEAPEST, _BEST, _CLOSE, _WORSE = "Cheapest that may be as good", "Best", "May be as good", "Worse"
_MARKERS = (
    (_CHEAPEST, PALETTE[2], "star"),
    (_BEST, PALETTE[1], "diamond"),
    (_CLOSE, PALETTE[0], "circle"),
    (_WORSE, PALETTE[-1], "x"),
)


def price_chart(result: Result) -> Chart | None:
    if not (prices := result.prices) or not prices.settings:
        return None
    points = [(one, _standing(prices, number)) for number, one in enumerate(prices.settings)]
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
        for name, colour, symbol in _MARKERS
        if (own := [one for one, standing in points if standing == name])
    ]
    measure = capitalised(price_measure(result))
    hint = (
        f"All settings are scored on the same {counted(prices.texts, 'test text')}. "
        "Whichever comes out best was probably a little lucky."
    )
    if len(result.folds) > 1:
        hint += " These texts also helped to choose the recommended ones."
    return Chart(
        title=f"{measure} against the cost of a thousand texts",
        hint=hint,
        x_title=f"Cost of a thousand texts, in {'US dollars' if prices.in_money else 'tokens'}",
        y_title=measure,
        traces=traces,
        header=["Settings", measure, "A thousand texts", "Not placed", "Standing"],
        rows=[
            [_name(prices, one), one.score, str(one.thousand_texts), one.unplaced, standing]
            for one, standing in points
        ],
        layout={"xaxis": {"rangemode": "tozero"}, "showlegend": True, "height": 340},
    )


def _standing(prices: Prices, number: int) -> str:
    if number == prices.best:
        return _BEST
    if number == prices.cheapest:
        return _CHEAPEST
    return _CLOSE if prices.settings[number].close else _WORSE


def _name(prices: Prices, one: PricedSettings) -> str:
    return f"{described(one)} (recommended)" if one is prices.settings[0] else described(one)


def _cost(prices: Prices, one: PricedSettings) -> float:
    return round(one.thousand_texts.cost, 6) if prices.in_money else one.thousand_texts.tokens
