"""Puts the columns of a table of tokens together into labels, and asks where that is in doubt."""

import re
from collections.abc import Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

from tuning.gold.batch import Batch, quoted
from tuning.gold.formats.naming import are_titles, is_link
from tuning.gold.formats.tags import BLANK, TagRun, runs
from tuning.gold.formats.token_columns import (
    Layer,
    Rows,
    cell,
    is_grammar,
    mostly,
    tag_columns,
    token_column,
    values_in,
    width,
)
from tuning.gold.names import look_like_ids

_GOLD_HEADER = re.compile(r"gold|true|truth|reference", re.I)
_OUTPUT_HEADER = re.compile(r"pred|system|output|guess", re.I)
_NIL = re.compile(r"NIL\w*|--NME--")
_COULD_BE_TITLE = re.compile(r"(?![A-Z_-]+$|[a-z_.-]+$|Q\d+$).")
_ALL = "all"


class Layout(NamedTuple):
    token: int
    layers: list[Layer]
    # A column that names each token's sentence.
    sentence: int | None = None


def lay_out(rows: Rows, header: Sequence[str], place: str, batch: Batch) -> Layout:
    """`rows` are a file's first, without comments. Where they leave a doubt, the user is asked."""
    found = tag_columns(rows)
    token, sentence = token_column(rows, header, {layer.tags for layer in found})
    named = [one for one in found if not is_grammar(one, rows, header)] or found
    spare = sorted(set(range(width(rows))) - {token, sentence} - {one.tags for one in found})
    table = _Table(rows, header, token)
    layers = [layer for one in named for layer in table.completed(one, spare)]
    picked = table.chosen(layers, place, batch) if layers else []
    table.note_unused(spare, layers, place, batch)
    return Layout(token, picked, sentence)


class _Table:
    def __init__(self, rows: Rows, header: Sequence[str], token: int) -> None:
        self.rows, self.header, self.token = rows, header, token
        self._runs_by_column: dict[int, list[TagRun]] = {}

    def completed(self, layer: Layer, spare: list[int]) -> list[Layer]:
        """The layer with each column that could hold its links."""
        if (title := self._heading(layer.tags)).startswith("NE-"):
            # HIPE links the literal and the figurative sense each in a column of its own.
            link = f"NEL-{title.rpartition('-')[2]}"
            column = self.header.index(link) if link in self.header else None
            return [layer._replace(link=column, strict=True)]
        found = self._runs(layer)
        bare = not any(run.name for run in found)
        beside = [column for column in spare if self._goes_with(column, layer)]
        if bare and beside[:2] == [2, 3] and self._repeats_mentions(2, found):
            # AIDA has the mention, the title, and then that entity in other spellings.
            return [layer._replace(link=3, titles=True)]
        links = [column for column in beside if self._holds_links(column, found)]
        titles = [c for c in beside if c not in links and are_titles(self._named(c, found))]
        if bare:
            layer = layer._replace(type=next((c for c in beside if c not in links + titles), None))
        if links or titles:
            return [layer._replace(link=c, titles=c in titles) for c in links or titles]
        names = [(run.name, self._mention(run)) for run in found if not is_link(run.name)]
        return [layer._replace(titles=are_titles(names))]

    def chosen(self, layers: list[Layer], place: str, batch: Batch) -> list[Layer]:
        if len(layers) == 2 and self._is_numbered(layers[0]) and not self._is_numbered(layers[1]):
            # ZELDA gives each entity's page id, and then its title.
            layers = [layers[1]._replace(titles=True)]
        keys = {self._key(layer): layer for layer in layers}
        guess = self._guess(keys, batch.output)
        options = {key: [layer] for key, layer in keys.items()}
        for layer in layers:
            names = (run.name for run in self._runs(layer))
            if layer.link is None and (layer.titles or any(map(_COULD_BE_TITLE.match, names))):
                other = layer._replace(titles=not layer.titles)
                options[self._key(other)] = [other]
        if len({layer.tags for layer in layers}) == len(layers) > 1:
            options[_ALL] = layers
        several = "columns of tags" if layers[0].tags != layers[-1].tags else "columns of links"
        question = (
            f"{place} has several {several}, as a file with gold labels and predictions does. "
            "Choose the one that contains the "
            f"{'annotator’s output' if batch.output else 'gold labels'}."
        )
        described = {key: self._describe(some) for key, some in options.items()}
        picked = options[batch.choose("layer", described, guess, question)]
        read = {layer.tags for layer in picked}
        left = [self._name(one.tags) for one in layers if one.tags not in read and self._runs(one)]
        if left and not batch.choices.get("layer"):
            batch.note_once(place, f"These columns of tags were not read: {', '.join(left)}.")
        return picked

    def note_unused(self, spare: list[int], layers: list[Layer], place: str, batch: Batch) -> None:
        """Names columns that say something about labels, where the labels got no links."""
        if any(layer.link is not None for layer in layers):
            return
        for column in set(spare) - {layer.type for layer in layers}:
            values = [value for value in values_in(self.rows, column) if value not in BLANK]
            if any(self._goes_with(column, one) for one in layers) or mostly(is_link, values):
                unused = f"Column {self._name(column)}, which contains {quoted(values[0])},"
                batch.note(place, f"{unused} was not read.")

    def _guess(self, layers: dict[str, Layer], output: bool) -> str | None:
        if len(layers) == 1:
            return next(iter(layers))
        headings = {key: self._heading(layer.tags) for key, layer in layers.items()}
        gold, predicted, literal = (
            [key for key, heading in headings.items() if re.search(pattern, heading)]
            for pattern in (_GOLD_HEADER, _OUTPUT_HEADER, "^NE-COARSE-LIT$")
        )
        if len(named := literal or (predicted if output else gold)) == 1:
            return named[0]
        if predicted and not output and len(layers) == len(predicted) + 1:
            return next(key for key in layers if key not in predicted)
        return _ALL if all(self._nests(a, b) for a, b in pairwise(layers.values())) else None

    def _nests(self, outer: Layer, inner: Layer) -> bool:
        """A prediction would repeat many of the labels beside it, and stray outside them."""
        around = {(run.first, run.last, run.name) for run in self._runs(outer)}
        within = self._runs(inner)
        inside = all(
            cell(self.rows[number], outer.tags) not in BLANK
            for run in within
            for number in (run.first, run.last)
        )
        repeated = sum((run.first, run.last, run.name) in around for run in within)
        return inside and repeated * 10 < len(within) and len(within) * 2 <= len(around)

    def _runs(self, layer: Layer) -> list[TagRun]:
        if layer.tags not in self._runs_by_column:
            tags = values_in(self.rows, layer.tags)
            self._runs_by_column[layer.tags] = list(runs(zip(tags, repeat(""))))
        return self._runs_by_column[layer.tags]

    def _mention(self, run: TagRun) -> str:
        return " ".join(cell(row, self.token) for row in self.rows[run.first : run.last + 1])

    def _named(self, column: int, found: list[TagRun]) -> list[tuple[str, str]]:
        """A column's value for each label that has one, with the label's words."""
        named = ((cell(self.rows[run.first], column), self._mention(run)) for run in found)
        return [one for one in named if one[0] not in BLANK and not _NIL.fullmatch(one[0])]

    def _goes_with(self, column: int, layer: Layer) -> bool:
        """Whether a column is filled only where tokens are tagged, apart from a few mistakes."""
        filled = [row for row in self.rows if cell(row, column) not in BLANK]
        return sum(cell(row, layer.tags) in BLANK for row in filled) * 10 < len(filled)

    def _holds_links(self, column: int, found: list[TagRun]) -> bool:
        names = [name.partition("|")[0] for name, _ in self._named(column, found)]
        # A code is an id that lacks its prefix. A fraction is a tagger's confidence.
        codes = look_like_ids(names) and not any("." in name for name in names)
        return not names or codes or mostly(is_link, names)

    def _repeats_mentions(self, column: int, found: list[TagRun]) -> bool:
        named = self._named(column, found)
        return sum(name[:1] == mention[:1] for name, mention in named) * 2 > len(named)

    def _is_numbered(self, layer: Layer) -> bool:
        return mostly(str.isdecimal, [run.name for run in self._runs(layer)])

    def _heading(self, column: int) -> str:
        return cell(self.header, column)

    def _name(self, column: int) -> str:
        return self._heading(column) or str(column + 1)

    def _key(self, layer: Layer) -> str:
        if layer.link is None or self._heading(layer.tags).startswith("NE-"):
            return self._name(layer.tags) + "-titles" * layer.titles
        return f"{self._name(layer.tags)}+{self._name(layer.link)}"

    def _describe(self, layers: list[Layer]) -> str:
        if len(layers) > 1:
            return "All columns of tags together"
        [layer] = layers
        values = (cell(row, layer.tags) for row in self.rows)
        example = next((f", such as {quoted(v)}" for v in values if v not in BLANK), "")
        described = f"Column {self._name(layer.tags)}{example}"
        if layer.link is not None:
            return f"{described}, with the links in column {self._name(layer.link)}"
        return described + ", as Wikipedia titles" * layer.titles
