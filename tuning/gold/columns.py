"""What the columns of a spreadsheet hold, and how that is guessed from its header."""

import re
from collections.abc import Sequence
from typing import Self

from msgspec import Struct

ROLES = {
    "": "Not used",
    "text": "The text",
    "id": "The text's name or number",
    "mention": "Mention: the words to mark in the text",
    "entity": "Entity: a Wikipedia title, a link or a Wikidata id",
    "page_id": "Entity, as a Wikipedia page id",
    "entities": "Several entities, with semicolons between them",
    "entities_by_comma": "Several entities, with commas between them",
    "keywords": "Keywords: one or several",
    "start": "Where the mention starts",
    "end": "Where the mention ends",
    "length": "The mention's length",
    "label": "Whether the label is correct",
    "wrong": "Whether the label is a mistake",
    "score": "The annotator's score, where higher is better",
    "cost": "The annotator's score, where lower is better",
    "type": "The entity's type",
    "article": "The article that the text comes from",
}
# Only these roles may be given to several columns.
LISTS = frozenset({"entities", "entities_by_comma", "keywords"})
LABELLING = LISTS | {"mention", "entity", "page_id", "start"}

# Header words, without case, spaces or punctuation. Those after "/" count only as a second choice.
_NAMES = {
    "text": "text texts sentence fragment snippet passage fulltext documenttext texte texto"
    " / abstract content body paragraph context document description tweet",
    "id": "id docid documentid textid sentenceid fragmentid / doc file filename",
    "mention": "mention mentiontext entitymention surfaceform surface anchor anchortext spot"
    " erwähnung mención / phrase span mentions words",
    "entity": "entity entityid entityurl entityuri wikipedia wikipediatitle wikipediaurl"
    " wikipediapage wikipedialink wikititle wikidata wikidataid qid dbpedia dbpediauri kbid"
    " entität entité entidad / concept link uri",
    "page_id": "pageid wikipediaid wikipediapageid curid",
    "entities": "entities subjecturis entitäten entités entidades / concepts links",
    "keywords": "keywords keyword keyphrases keyphrase keyterms authorkeywords indexkeywords"
    " schlagwörter schlagworte schlüsselwörter motsclés palabrasclave / tags terms subjects",
    "start": "start begin startoffset beginindex startindex startchar startpos / offset from",
    "end": "end endoffset endindex endchar endpos / stop to",
    "length": "length / len",
    "label": "label correct iscorrect verdict judgement judgment",
    "wrong": "wrong incorrect mistake",
    "score": "score confidence / rho probability relevance",
    "cost": "cost / distance",
    "type": "type entitytype / class",
    "article": "article articleid",
}
_KNOWN = {
    name: (role, choice)
    for role, names in _NAMES.items()
    for choice, group in enumerate(names.split("/"))
    for name in group.split()
}


class Columns(Struct, frozen=True):
    """One role for each column, and whether the first row names the columns."""

    roles: tuple[str, ...]
    header: bool = True

    @property
    def scored(self) -> bool:
        return "score" in self.roles or "cost" in self.roles

    @classmethod
    def parse(cls, typed: str, header: bool = True) -> Self:
        """From roles between commas, such as "text,-,entity"."""
        return cls(tuple(role.strip(" -").lower() for role in typed.split(",")), header)


class Table(Struct, frozen=True):
    """A spreadsheet's first rows, from its header on, and how its columns are understood."""

    rows: list[list[str]]
    columns: Columns


def guess_roles(header: Sequence[str]) -> tuple[str, ...]:
    guesses = [_KNOWN.get(_bare(name), ("", 0)) for name in header]
    first_choices = {role for role, choice in guesses if not choice}
    roles = ["" if choice and role in first_choices else role for role, choice in guesses]
    # A page id beside a title is the same entity again. A "cost" beside a score means money.
    spare = {"page_id": "entity", "cost": "score"}
    return tuple("" if spare.get(role) in roles else role for role in roles)


def _bare(name: str) -> str:
    return re.sub(r"\([^()]*\)|[\W\d_]", "", name.lower()) if len(name) < 60 else ""


def fault(roles: Sequence[str]) -> str | None:
    """Why a spreadsheet cannot be read with these roles."""
    for role in roles:
        if role not in ROLES:
            return f"“{role}” is not a kind of column"
        if role and role not in LISTS and roles.count(role) > 1:
            return f"more than one column could be the {role}"
    if "text" not in roles and not ("id" in roles and LABELLING & set(roles)):
        return "no column was recognised as the text"
    if "score" in roles and "cost" in roles:
        return "more than one column could be the score"
    if "start" in roles and not {"end", "length", "mention"} & set(roles):
        return "there is a column for where mentions start, but none for where they end"
    if "start" not in roles and {"end", "length"} & set(roles):
        return "there is a column for where mentions end, but none for where they start"
    return None
