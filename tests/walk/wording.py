"""Faults of wording that a program can find."""

import re

PLURALS = (
    "texts|labels|annotations|annotators|calls|concepts|problems|mistakes|results|articles"
    "|standards|outputs|replies|rows|files|jobs|generations|types"
)
_ONE = r"(?<![\w,.-])1 "


def wrong_counts(page):
    """Such as "1 texts" and "1 text are"."""
    return re.findall(rf"{_ONE}(?:(?:\w+ )?(?:{PLURALS})|\w+ (?:are|have|were))\b", page)
