"""Runs a spaCy pipeline from its data alone, and gives each entity a score."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy

from annotators.core.errors import UserError
from annotators.local.pretrained.spans import Span
from annotators.local.pretrained.windows import cuts, whole_characters

RECOGNIZERS = ("ner", "beam_ner")
RULERS = ("entity_ruler", "future_entity_ruler")
# The rest of spaCy's own components. Those of plug-ins may open pickles, or call a service.
OTHERS = (
    *("attribute_ruler", "beam_parser", "doc_cleaner", "entity_linker", "lemmatizer"),
    *("merge_entities", "merge_noun_chunks", "merge_subtokens", "morphologizer", "parser"),
    *("sentencizer", "senter", "span_finder", "span_ruler", "spancat", "spancat_singlelabel"),
    *("tagger", "textcat", "textcat_multilabel", "tok2vec", "trainable_lemmatizer"),
)
# In tokens. Scores come from a beam of `READINGS` analyses, which is too few for a longer text.
WINDOW = 128
READINGS = 8
# For an entity that none of the likeliest readings has. A threshold of 0 still keeps it.
LEAST_SCORE = 0.001


class Entities:
    def __init__(self, folder: Path) -> None:
        components = entity_components(folder)
        self._recognizers = [name for name in components if components[name] in RECOGNIZERS]
        try:
            self._pipeline = spacy.util.load_model_from_path(folder)
        except Exception as error:  # spaCy has no common class for what it cannot read.
            raise _unreadable(error) from error

    def spans(self, text: str) -> Iterator[Span]:
        """A long text goes in overlapping windows. An entity is taken from where it is central."""
        tokens = self._pipeline.tokenizer(whole_characters(text))
        reached = 0
        for cut in cuts(len(tokens), WINDOW):
            shift, begins, ends = (tokens[at].idx if at < len(tokens) else len(text) for at in cut)
            for start, end, kind, score in self._in(tokens[cut.start : cut.start + WINDOW]):
                if max(begins, reached) <= start + shift < ends:
                    reached = end + shift
                    yield Span(start + shift, reached, kind, score)

    def _in(self, window: Any) -> Iterator[Span]:
        """The entities are the pipeline's own. A score is the share of readings that have one."""
        document, chances = window.as_doc(), dict[tuple[int, int, str], float]()
        for name, component in self._pipeline.pipeline:
            if name not in self._recognizers:
                document = component(document)
                continue
            [shares] = component.scored_ents(component.beam_parse([document], beam_width=READINGS))
            document = component(document)
            for one in document.ents:
                share = shares.get((one.start, one.end, one.label_), 0)
                chances.setdefault((one.start_char, one.end_char, one.label_), share)
        for one in document.ents:
            found = one.start_char, one.end_char, one.label_
            yield Span(*found, round(min(max(chances.get(found, 1), LEAST_SCORE), 1), 5))


def entity_components(folder: Path) -> dict[str, str]:
    """The kinds of those that find entities, by name. Refuses a pipeline that would run code."""
    try:
        config = spacy.util.load_config(folder / "config.cfg", interpolate=True)
        parts = {name: config["components"][name] for name in config["nlp"]["pipeline"]}
    except Exception as error:
        raise _unreadable(error) from error
    if not {"source", "@callbacks"}.isdisjoint(_keys([config["nlp"], parts])):
        raise UserError("This pipeline loads other code, which PTA never runs. Choose another.")
    kinds = {name: str(part.get("factory")) for name, part in parts.items()}
    for kind in kinds.values():
        if kind not in (*RECOGNIZERS, *RULERS, *OTHERS):
            raise UserError(
                f"This pipeline has the component “{kind:.60}”, which is not one of spaCy's own "
                "and may run code or open a pickle. Choose another, such as en_core_web_lg."
            )
    return {name: kind for name, kind in kinds.items() if kind not in OTHERS}


def _keys(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _keys(inner)


def _unreadable(error: Exception) -> UserError:
    cause = " ".join(str(error).split())
    return UserError(f"The pipeline's files could not be read: {cause:.200}")
