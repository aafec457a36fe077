from typing import NamedTuple
from urllib.parse import quote


class Asked(NamedTuple):
    text: str
    key: str | None
    fields: dict


class Found(NamedTuple):
    """`start` and `end` count code points; `start16` and `end16`, UTF-16 units."""

    start: int
    end: int
    start16: int
    end16: int
    words: str
    title: str
    score: float

    @property
    def page(self):
        return quote(self.title.replace(" ", "_"))


def one_or_list(items):
    return items[0] if len(items) == 1 else items


def best_first(found):
    return sorted(found, key=lambda one: -one.score)


class Dialect:
    method, text_field, key_field = "POST", "text", None
    # Fields without which the reply would not be the one that an adapter expects.
    needs = {}
    failure_with_200 = {"error": "Something went wrong"}
    spent_quota = None

    def asked(self, seen):
        assert seen.method == self.method
        assert self.needs.items() <= seen.fields.items()
        return Asked(self.text(seen), self.key(seen), seen.fields)

    def text(self, seen):
        return seen.fields[self.text_field]

    def key(self, seen):
        return self.key_field and seen.fields.get(self.key_field, "")

    def wrong_key(self, key):
        return 401, {"error": f"The key {key} is not known"}
