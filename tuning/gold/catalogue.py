"""Public gold standards that can be had by name. catalogue.tsv lists their files."""

import csv
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from annotators.core.annotator import Task
from annotators.core.errors import UserError
from annotators.network.downloads import Download, fetch
from tuning.gold.document import Reading

BUILT_IN = "wikipedia"


class Entry(NamedTuple):
    title: str
    about: str
    domain: str
    task: Task
    makers: str
    terms: str
    # Where users pick how many fragments they want: the number to offer first.
    fragments: int | None = None

    @property
    def credit(self) -> str:
        return f"{self.makers}. {self.terms}."


CATALOGUE = {
    BUILT_IN: Entry(
        "Wikipedia sample",
        "About 2,000 texts of 30 words each from the English Wikipedia, made in the same way as "
        "wiki-annot30. The articles’ own links are the labels. It comes with PTA.",
        "Wikipedia",
        "SA",
        "Wikipedia’s editors",
        "CC BY-SA",
        fragments=1_000,
    ),
    "wiki-annot30": Entry(
        "wiki-annot30",
        "186,000 Wikipedia fragments, linked to page ids of 2009. The download may no longer "
        "work, and PTA cannot check that it is the original file. If you have a copy, upload it "
        "instead.",
        "Wikipedia",
        "SA",
        "Ferragina and Scaiella, A³ lab, Pisa",
        "Creative Commons",
        fragments=2_000,
    ),
    "kore50": Entry(
        "KORE50",
        "50 sentences full of ambiguous names.",
        "Ambiguous names",
        "NE",
        "Hoffart et al.; as NIF by Steinmetz et al",
        "CC BY-SA 4.0",
    ),
    "spotlight": Entry(
        "DBpedia Spotlight corpus",
        "58 sentences of news, with concepts as well as names.",
        "News",
        "SA",
        "Mendes et al",
        "CC BY-SA 4.0; the text is the New York Times’s",
    ),
    "reuters-128": Entry(
        "Reuters-128",
        "128 business news stories, with their names linked.",
        "News",
        "NE",
        "Röder, Usbeck et al",
        "CC BY-NC-SA 4.0",
    ),
    "msnbc": Entry(
        "MSNBC",
        "20 news articles, with their names linked.",
        "News",
        "NE",
        "Cucerzan",
        "All rights reserved",
    ),
    "iitb": Entry(
        "IITB",
        "104 web pages, densely labelled with concepts and names.",
        "Web pages",
        "SA",
        "Kulkarni et al",
        "Labels CC BY 4.0; the texts’ rights are reserved",
    ),
    "wiki-fair": Entry(
        "Wiki-Fair",
        "Passages of Wikipedia articles, with nested and optional labels in Wikidata ids.",
        "Wikipedia",
        "SA",
        "Bast, Hertel and Prange",
        "The texts keep Wikipedia’s terms",
    ),
    "inspec": Entry(
        "Inspec",
        "2,000 abstracts of scientific papers, with their indexers’ free keywords.",
        "Scientific abstracts",
        "KW",
        "Hulth (2003) and the IET",
        "For research only",
    ),
    "semeval-2010": Entry(
        "SemEval-2010",
        "243 whole papers in computer science, with keywords.",
        "Scientific papers",
        "KW",
        "Kim et al. (2010); packaged by LIAAD",
        "Keywords CC BY 4.0; the papers are from the ACM Digital Library",
    ),
    "ncbi-disease": Entry(
        "NCBI disease",
        "793 biomedical abstracts, with their diseases linked to MeSH and OMIM.",
        "Biomedical abstracts",
        "SA",
        "Doğan, Leaman and Lu",
        "Public domain",
    ),
    "hipe2020-de": Entry(
        "HIPE 2020, German",
        "152 articles of historical newspapers in German, with their names linked to Wikidata.",
        "Historical newspapers",
        "NE",
        "Ehrmann et al",
        "CC BY-NC-SA 4.0",
    ),
    "wnut17": Entry(
        "WNUT-17",
        "5,690 posts from social media, with rare names and their types.",
        "Social media",
        "NE",
        "Derczynski et al",
        "CC BY 4.0",
    ),
}


def downloads(name: str) -> list[Download]:
    table = (files("tuning.gold") / "catalogue.tsv").read_text(encoding="utf-8").splitlines()
    return [
        Download(row["path"], tuple(row["addresses"].split()), row["sha256"] or None)
        for row in csv.DictReader(table, delimiter="\t")
        if row["path"].startswith(f"{name}/")
    ]


def read_sample(
    name: str, fragments: int | None = None, on_progress: Callable[[float], None] = lambda _: None
) -> Reading:
    """What `sample:NAME` stands for. `fragments` draws that many of its texts."""
    name = name.lower()
    if name not in CATALOGUE:
        raise UserError(f"There is no sample named {name!r}. Choose from: {', '.join(CATALOGUE)}.")
    # Both are imported late, since the readers import this module.
    if name == BUILT_IN:
        from tuning.gold.wikipedia.sample import wikipedia_sample

        return wikipedia_sample(fragments)
    from tuning.gold.read import read

    paths = _fetch_all(downloads(name), lambda done: on_progress(done / 2))
    reading = read(paths, fragments=fragments, on_progress=lambda done: on_progress((1 + done) / 2))
    return replace(reading, credit=CATALOGUE[name].credit)


def _fetch_all(wanted: list[Download], on_progress: Callable[[float], None]) -> list[Path]:
    paths: list[Path] = []
    for download in wanted:
        paths.append(fetch(download, lambda: on_progress(len(paths) / len(wanted))))
    return paths
