"""The tasks. The search was developed on one half, and the other half only reports on it.

The newer tasks had no say in it either, and are reported apart.
"""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from platformdirs import user_cache_path

from annotators.knowledge.entities import entity_name
from annotators.knowledge.wikipedia.dump import Page
from annotators.knowledge.wikipedia.excerpt import split_articles
from annotators.knowledge.wikipedia.folder import made_once
from annotators.knowledge.wikipedia.index import FORMAT
from annotators.knowledge.wikipedia.indexing import Article, write_index
from annotators.knowledge.wikipedia.wikitext import Link, Paragraph
from annotators.local.learned_annotator import Conventions
from annotators.local.learning_annotator import LearnerCourse, LearningAnnotator
from annotators.local.rake import Rake
from annotators.local.wiki_linker import WikiLinker
from annotators.local.yake import Yake
from pta_site.scripting.annotators import live_annotator
from tuning.gold.read import read
from tuning.gold.wikipedia.sample import wikipedia_sample
from tuning.scoring.groups import group_ids
from tuning.scoring.modes import Matching

GOLD = Path(__file__).parents[3] / "shared/data/gold"
CACHE = Path(os.environ.get("PTA_BENCHMARK_CACHE") or user_cache_path("pta-benchmarks"))
WNED_PARTS = 10
WNUT_TYPES = {"person": "PER", "location": "LOC", "corporation": "ORG", "group": "ORG"}
WNUT_TYPES |= {"product": "MISC", "creative-work": "MISC"}
THRESHOLDS = (0.0, 0.5, 0.7, 0.9, 0.97, 0.995, 1.0)


class Task(NamedTuple):
    name: str
    half: str
    annotator: Callable
    documents: Callable
    matching: Matching
    # The annotator for each text, where it is not the same for all.
    annotators: Callable | None = None


def keywords(name):
    return read([GOLD / f"keywords/{name}.zip"]).documents


def sample():
    return wikipedia_sample().documents


def wned():
    return read([GOLD / "wned-wiki/test_wned-wiki.jsonl"]).documents


def wned_linkers(documents):
    """The excerpt alone knows few of WNED's names, so each text is linked with an index of the
    excerpt and of the nine tenths of WNED that it is not in."""
    excerpt = [Article(one.page, one.for_index + one.for_sample) for one in split_articles()]
    articles = [_article(number, document) for number, document in enumerate(documents)]
    linkers = []
    for part in range(WNED_PARTS):
        others = [article for i, article in enumerate(articles) if i % WNED_PARTS != part]
        write = partial(write_index, articles=excerpt + others)
        linkers.append(WikiLinker(made_once(CACHE / f"wned-index-{FORMAT}-{part}", write)))
    return [linkers[i % WNED_PARTS] for i in range(len(documents))]


def _article(number, document):
    links = [Link(label.start, label.end, entity_name(label.entity)) for label in document.labels]
    return Article(Page(10**9 + number, f"WNED {number}", ""), [Paragraph(document.text, links)])


def wnut():
    """The sentences with labels, since silence scores 1 on the others, in the model's types."""
    documents = read([GOLD.parent / "domains/wnut17/emerging.dev.conll"]).documents
    return [
        replace(one, labels=tuple(replace(a, type=WNUT_TYPES[a.type]) for a in one.labels))
        for one in documents
        if one.labels
    ]


def bert():
    """With fewer thresholds, so that every combination of them can be recorded."""
    annotator = live_annotator("hf:dslim/bert-base-NER", "en")
    annotator.parameters = [
        replace(one, values=THRESHOLDS) if one.rule else one for one in annotator.parameters
    ]
    return annotator


def learners(documents):
    """Each text is answered by a fit that has not learned from it."""
    learner = LearningAnnotator()
    groups = group_ids(documents).tolist()
    course = LearnerCourse(learner, documents, Conventions("keyword"), groups)
    return [course.learn(range(len(documents)), lambda done: None).out_of_fold] * len(documents)


LINKS, KEYWORDS = Matching("overlap"), Matching("keyword")
TASKS = [
    Task("Linker, sample", "development", WikiLinker, sample, LINKS),
    Task("RAKE, www", "development", Rake, partial(keywords, "www"), KEYWORDS),
    Task("RAKE, Inspec", "development", Rake, partial(keywords, "Inspec"), KEYWORDS),
    Task("YAKE, kdd", "development", Yake, partial(keywords, "kdd"), KEYWORDS),
    Task("Linker, WNED-wiki", "reported", WikiLinker, wned, LINKS, wned_linkers),
    Task("RAKE, kdd", "reported", Rake, partial(keywords, "kdd"), KEYWORDS),
    Task("YAKE, www", "reported", Yake, partial(keywords, "www"), KEYWORDS),
    Task("YAKE, Inspec", "reported", Yake, partial(keywords, "Inspec"), KEYWORDS),
    Task("Learner, kdd", "new", LearningAnnotator, partial(keywords, "kdd"), KEYWORDS, learners),
    Task("BERT, WNUT-17", "new", bert, wnut, Matching("typed")),
]
