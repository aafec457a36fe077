"""The tasks and their splits. Settings are chosen on DEVELOPMENT, and REPORTED is only measured."""

import gzip
import random
import re
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from annotators.knowledge.entities import entity_key, renamed
from annotators.knowledge.vocabulary import Concept
from tuning.gold.outputs import pair_outputs
from tuning.gold.read import read
from tuning.scoring.groups import group_ids
from tuning.scoring.modes import Matching
from tuning.scoring.namings import with_resolved_labels


class Task(Struct):
    documents: list
    matching: Matching
    # Pairs of the places of the tuning texts and of the held-out ones.
    splits: list
    # "micro" F1, F1 "per text", or F1 per text of the "top 5".
    measure: str
    concepts: list = []
    sources: dict = {}


def documents(*paths, output=False):
    return read(paths, output=output).documents


def folds(texts, count):
    """Each fold is held out once."""
    groups = group_ids(texts).tolist()
    order = sorted(set(groups))
    random.Random(0).shuffle(order)
    fold = {group: place % count for place, group in enumerate(order)}
    return [
        tuple([p for p, g in enumerate(groups) if (fold[g] == n) == held] for held in (False, True))
        for n in range(count)
    ]


def given_split(tuning, held_out, matching, measure, **more):
    places = list(range(len(tuning) + len(held_out)))
    split = places[: len(tuning)], places[len(tuning) :]
    return Task([*tuning, *held_out], matching, [split], measure, **more)


def keywords(path, data, language="en"):
    texts = documents(data / path)
    return Task(texts, Matching("keyword", language=language), folds(texts, 3), "per text")


def controlled_inspec(data):
    folder = data / "gold/inspec"
    texts = {one.id: one.text for one in documents(folder / "Hulth2003.tar.gz")}
    train, dev, test = (
        [replace(one, text=texts[one.id]) for one in documents(folder / f"references/{name}")]
        for name in ("train.contr.json", "dev.contr.json", "test.contr.json")
    )
    return given_split(train + dev, test, Matching("keyword"), "per text")


def librarian(held_out, data):
    folder = data / "domains/ask-a-librarian"
    rows = [line.split("\t") for line in (folder / "yso-fi.tsv").read_text().splitlines()]
    concepts = [Concept(entity_key(row[0]), row[1]) for row in rows]
    tuning, held = documents(folder / "train.zip"), documents(folder / held_out)
    return given_split(tuning, held, Matching("entity", language="fi"), "top 5", concepts=concepts)


def phenotypes(data):
    def ids(tag, stanza):
        return tuple(map(entity_key, re.findall(rf"^{tag}: (\S+)", stanza, re.M)))

    stanzas = gzip.decompress((data / "domains/gsc-plus/hp.obo.gz").read_bytes()).decode()
    return [
        Concept(
            ids("id", stanza)[0],
            re.search(r"^name: (.*)", stanza, re.M)[1],
            tuple(re.findall(r'^synonym: "(.*?)"', stanza, re.M)),
            ids("alt_id", stanza),
            ids("is_a", stanza),
        )
        for stanza in stanzas.split("\n\n")
        if stanza.startswith("[Term]") and "is_obsolete: true" not in stanza
    ]


def gsc(data, with_vocabulary=True):
    concepts = phenotypes(data)
    current = {old: concept.id for concept in concepts for old in concept.old_ids}
    texts = documents(data / "domains/gsc-plus/gsc-plus.pubtator")
    texts = with_resolved_labels(texts, lambda _: current, "en")
    return Task(texts, Matching("span"), folds(texts, 5), "micro", concepts * with_vocabulary)


def trained_and_tested(folder, train, test, matching, data):
    parts = (documents(data / "domains" / folder / name) for name in (train, test))
    return given_split(*parts, matching, "micro")


def hipe_folds(data):
    """Its training file alone, so that its test file has no say in the learner's design."""
    texts = documents(data / "domains/hipe2020-de/train.tsv")
    return Task(texts, Matching("span", language="de"), folds(texts, 5), "micro")


def combination(texts, paths, matching):
    sources = {}
    for path in sorted(paths):
        paired = pair_outputs(texts, documents(path, output=True))
        replies = renamed([one.labels for one in paired], lambda _: {}, matching.language)
        sources[path.name.partition(".")[0].strip("_")] = replies
    return Task(texts, matching, folds(texts, 5), "micro", sources=sources)


def linkers(name, data):
    paths = list((data / "outputs/scored").glob(f"*.{name}.linked_articles.jsonl"))
    return combination(documents(min(paths)), paths, Matching("span"))


def wnut_submissions(data):
    folder = data / "domains/wnut17"
    texts = documents(folder / "emerging.test.annotated")
    return combination(texts, (folder / "submissions").iterdir(), Matching("typed"))


DATA = Path("../shared/data")
# For each task: how to load it, and its goal. That of a combination is above the best single one.
DEVELOPMENT = {
    "kdd": (partial(keywords, "gold/keywords/kdd.zip"), "0.24"),
    "librarian-validation": (partial(librarian, "validate.zip"), ""),
    "gsc": (gsc, "0.81"),
    "hipe-training": (hipe_folds, ""),
    "wnut-submissions": (wnut_submissions, "0.47"),
    "kore50": (partial(linkers, "kore50"), "best + 0.07"),
    "reuters": (partial(linkers, "reuters-128"), "best + 0.07"),
    "gsc-without-hpo": (partial(gsc, with_vocabulary=False), ""),
    "wikinews-fr": (partial(keywords, "domains/wikinews-fr/WikiNews.zip", language="fr"), ""),
    "wnut-alone": (
        partial(
            trained_and_tested,
            "wnut17",
            "wnut17train.conll",
            "emerging.dev.conll",
            Matching("typed"),
        ),
        "",
    ),
}
REPORTED = {
    "www": (partial(keywords, "gold/keywords/www.zip"), "0.24"),
    "inspec": (partial(keywords, "gold/keywords/Inspec.zip"), "0.40"),
    "inspec-controlled": (controlled_inspec, "0.33"),
    "librarian-test": (partial(librarian, "test.zip"), "0.48"),
    "ncbi": (
        partial(
            trained_and_tested,
            "ncbi-disease",
            "NCBItrainset_corpus.txt",
            "NCBItestset_corpus.txt",
            Matching("span"),
        ),
        "0.73",
    ),
    "hipe": (
        partial(
            trained_and_tested,
            "hipe2020-de",
            "train.tsv",
            "test.tsv",
            Matching("span", language="de"),
        ),
        "0.48",
    ),
    "msnbc": (partial(linkers, "msnbc-updated"), "best + 0.07"),
    "oke": (partial(linkers, "oke-2015-eval"), "best + 0.07"),
}
TASKS = DEVELOPMENT | REPORTED
