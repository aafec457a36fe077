"""Reads a model's words as annotations. They are never used in any other way."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from annotators.core.annotation import SCORE, Annotation
from annotators.core.parameters import RANK
from annotators.knowledge.type_keys import type_key
from annotators.services.chat.placing import SURE, UNSURE, place
from annotators.services.chat.prompt import LIST, Field, Prompt

Item = dict[Field, str]

LONGEST_NAME = 300
MOST_TRIES = 2_000
_THOUGHTS = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)
_FENCE = re.compile(r"\A\s*```\w*|```\s*\Z")
_START = re.compile(r'\{\s*"|\[\s*\{')
# What models call an annotation's words when they do not keep to the form.
_WORDS = ("mention", "keyword", "text", "words", "name", "entity")
_decoder = json.JSONDecoder(strict=False)


def annotations_in(answer: str, text: str, prompt: Prompt) -> tuple[list[Annotation], int]:
    """Also counts those that could not be placed. Raises ValueError for an unreadable answer."""
    items = [_item(one, prompt.fields) for one in _the_list(answer)]
    types = {type_key(name): name for name in prompt.types} | {name: name for name in prompt.types}
    usable = []
    for item in items:
        if "type" in item:
            item["type"] = types.get(item["type"]) or types.get(type_key(item["type"]), "")
        if item[prompt.fields[0]] and item.get("type") != "":
            usable.append(item)
    found, unplaced = _in_text(usable, text) if "mention" in prompt.fields else _whole(usable, text)
    return found, unplaced + len(items) - len(usable)


def _in_text(items: Sequence[Item], text: str) -> tuple[list[Annotation], int]:
    spans, unplaced = place([item["mention"] for item in items], text)
    found = [
        Annotation(a, b, text[a:b], items[n].get("entity"), {SCORE: score}, items[n].get("type"))
        for a, b, n, score in spans
    ]
    return found, unplaced


def _whole(items: Sequence[Item], text: str) -> tuple[list[Annotation], int]:
    """A keyword need not be in the text, so a filter decides about those that are not."""
    words = " ".join(text.casefold().split())
    distinct: dict[str, Item] = {}
    for item in items:
        distinct.setdefault((item.get("keyword") or item["entity"]).casefold(), item)
    found = []
    for rank, (name, item) in enumerate(distinct.items(), 1):
        scores = {SCORE: UNSURE if "keyword" in item and name not in words else SURE, RANK: rank}
        found.append(Annotation(None, None, item.get("keyword"), item.get("entity"), scores))
    return found, sum(one.scores[SCORE] == UNSURE for one in found)


def _the_list(answer: str) -> list[Any]:
    """Models put prose, code fences and their thoughts round it."""
    try:
        return _alone(_FENCE.sub("", answer))
    except (ValueError, RecursionError):
        answer = _THOUGHTS.sub("", answer)
    try:
        return _alone(_FENCE.sub("", answer))
    except (ValueError, RecursionError):
        lists = list(islice(_lists_in(answer), MOST_TRIES))
    if not lists or any(one != lists[0] for one in lists):
        raise ValueError("it holds several lists" if lists else "it holds no list of annotations")
    return lists[0]


def _alone(answer: str) -> list[Any]:
    if (found := _list_of(_decoder.decode(answer))) is None:
        raise ValueError
    return found


def _list_of(value: Any) -> list[Any] | None:
    found = value.get(LIST) if isinstance(value, dict) else value
    return found if isinstance(found, list) else None


def _lists_in(answer: str) -> Iterator[list[Any]]:
    at = 0
    for _ in range(MOST_TRIES):
        if not (start := _START.search(answer, at)):
            return
        try:
            value, at = _decoder.raw_decode(answer, start.start())
        except (ValueError, RecursionError):
            at = start.start() + 1
            continue
        if (found := _list_of(value)) is not None:
            yield found


def _item(given: Any, fields: Sequence[Field]) -> Item:
    first, *others = fields
    given = {first: given} if isinstance(given, str) else given
    names = [name for name in (first, *_WORDS) if isinstance(given, dict) and name in given]
    if not names or not isinstance(given[names[0]], str):
        raise ValueError(f"an annotation has no “{first}”")
    item = {name: _name(given.get(name)) for name in others}
    # A mention is only looked for in the text, so it may hold whatever the text does.
    return item | {first: given[names[0]].strip() if first == "mention" else _name(given[names[0]])}


def _name(value: Any) -> str:
    if not isinstance(value, str) or len(value) > LONGEST_NAME:
        return ""
    return " ".join(re.sub("[\0-\x1f\ud800-\udfff]", " ", value).split())
