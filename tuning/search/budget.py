"""How a run's calls are shared out, and how many it will make."""

import math
from collections.abc import Sequence

from annotators.core.parameters import Parameter
from tuning.search.options import BUDGETS, Options
from tuning.search.paper import FINAL_SHARE, FINAL_TEXTS
from tuning.search.space import Space
from tuning.search.split import FEW_TEXTS, HELD_OUT_SHARE, MOST_HELD_OUT, MOST_IN_FULL_TEST

# The share of the budget that is kept for held-out scoring.
HELD_OUT_CALLS = 0.4
# Each further set of request values in the held-out scoring has to leave it this many texts.
TEXTS_PER_FINALIST = 300
# With folds in the default preset: the table's share of the budget, and its width.
TABLE_SHARE = 0.7
TABLE_REQUESTS = (5, 24)


def total_calls(options: Options) -> float:
    if options.budget is not None:
        return options.budget
    return math.inf if options.preset == "paper" else BUDGETS["standard"]


def full_test(options: Options, free: bool) -> bool:
    """Whether every text is tested on. Each search then gets the standard budget's share."""
    return free and options.budget is None and options.preset == "default"


def held_out_calls(space: Space, texts: int, options: Options) -> int:
    """The calls that are kept for scoring this many held-out texts."""
    requests = space.calls_for(min(space.request_count, len(options.variants) + 1))
    return int(min(requests * texts, HELD_OUT_CALLS * total_calls(options)))


def finalists(space: Space, texts: int, options: Options) -> int:
    """How many sets of request values the variants may choose from, the default's included."""
    if space.one_pass:
        return space.request_count
    affordable = held_out_calls(space, texts, options) // min(texts, TEXTS_PER_FINALIST)
    return space.request_count if affordable > len(options.variants) else max(2, affordable)


def table_shape(space: Space, texts: int, options: Options) -> tuple[int, int]:
    """How many sets of request values and texts the folds share, under a budget."""
    fewest, most = TABLE_REQUESTS
    calls = int(total_calls(options))
    if space.one_pass:
        return space.request_count, min(texts, calls, MOST_HELD_OUT)
    if options.preset == "paper":
        most = space.request_count
    elif space.request_count * texts > calls and space.request_count > fewest:
        calls = int(calls * TABLE_SHARE)
    fewest = max(1, min(fewest, space.request_count, calls // 20))
    texts = min(texts, calls // fewest, MOST_HELD_OUT)
    return min(most, space.request_count, calls // texts), texts


def paper_requests(limit: float, options: Options) -> int:
    """How many sets of request values the paper's search can afford to follow for a while."""
    genetics = options.genetics
    texts = genetics.sample + genetics.patience * genetics.replaced
    return max(1, int(limit * (1 - FINAL_SHARE) / texts))


def estimate_calls(
    parameters: Sequence[Parameter],
    texts: int,
    options: Options,
    free: bool = False,
    one_pass: bool = False,
) -> int:
    """The most that a run will call. The paper's search nearly always stops far sooner."""
    space, genetics = Space(parameters, options.start), options.genetics
    most = texts if one_pass else space.request_count * texts
    if full_test(options, free):
        held_out = min(MOST_HELD_OUT, math.ceil(texts * HELD_OUT_SHARE))
        search = BUDGETS["standard"] - held_out_calls(space, held_out, options)
        # One more for the user's current settings.
        requests = min(finalists(space, held_out, options), len(options.variants) + 1) + 1
        return min(most, 3 * search + requests * min(texts, MOST_IN_FULL_TEST))
    if options.preset == "paper" and texts >= FEW_TEXTS:
        variants = len(options.variants)
        held_out = min(MOST_HELD_OUT, math.ceil(texts * HELD_OUT_SHARE))
        final = min(space.request_count, variants + 1) * (held_out + min(texts, FINAL_TEXTS))
        bred = variants * genetics.survivors * (genetics.sample + genetics.replaced)
        sampled = genetics.sample + genetics.generations * genetics.replaced
        most = min(most, final + min(bred * genetics.generations, space.request_count * sampled))
    return int(min(most, total_calls(options)))
