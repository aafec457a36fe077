"""The options of every command that may ask a language model."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from annotators.core.spending import USUAL_CAP
from pta_site.cli.terminal import print_note
from pta_site.scripting.spending import spending


def cap_options(command: Callable[..., None]) -> Any:
    """Goes directly above the function."""

    @click.option(
        "--max-cost",
        type=float,
        metavar="DOLLARS",
        help=f"The most to spend on language models. Without either cap it is {USUAL_CAP}.",
    )
    @click.option("--max-tokens", type=int, help="The most tokens that language models may use.")
    @wraps(command)
    def capped(max_cost: float | None, max_tokens: int | None, **options: Any) -> None:
        with spending(max_cost, max_tokens, print_note) as purse:
            try:
                command(**options)
            finally:
                if purse.spent.tokens:
                    print_note(f"Language models used {purse.spent}.")

    return capped
