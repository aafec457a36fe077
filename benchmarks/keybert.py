"""keybert:MODEL beside the KeyBERT library, on Inspec: python -m benchmarks.keybert

Both tune on the same texts and are scored on others. Times are CPU seconds on one thread, with the
model already loaded and no phrase embedded yet.
"""

import os
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import optuna
import torch
from keybert import KeyBERT
from msgspec.structs import replace

import pta
from annotators.core.annotation import Annotation
from annotators.core.parameters import defaults
from annotators.local.pretrained import annotator, hub
from pta_site.cli.terminal import print_table
from pta_site.scripting.annotators import live_annotator
from tuning.gold.dataset import Dataset
from tuning.gold.profile import profile
from tuning.scoring.counts import count
from tuning.scoring.measures import macro

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
INSPEC = Path(__file__).parents[2] / "shared" / "data" / "gold" / "keywords" / "Inspec.zip"
TUNING, TEST, TRIALS = 60, 100, 50
LENGTHS = {"1": (1, 1), "1-2": (1, 2), "2": (2, 2), "1-3": (1, 3)}
# KeyBERT's own defaults, in PTA's terms.
AS_KEYBERT = {"max_words": 1, "phrases": "parts", "top_n": 5}


def timed(work, *arguments, **options):
    start = process_time()
    return work(*arguments, **options), process_time() - start


def options_of(chosen):
    return {
        "keyphrase_ngram_range": LENGTHS[chosen["lengths"]],
        "top_n": chosen["top_n"],
        "use_mmr": chosen["use_mmr"],
        "diversity": chosen["diversity"],
    }


def main():
    torch.set_num_threads(1)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    whole = pta.read(INSPEC)
    drawn = Random(0).sample(list(whole.documents), TUNING + TEST)
    tuning, test = drawn[:TUNING], drawn[TUNING:]
    gold = Dataset("Inspec", replace(whole.reading, documents=tuning), profile(tuning), "KW")
    model = live_annotator(f"keybert:{MODEL}", "en").inner

    def load_afresh():
        annotator._loaded.cache_clear()
        model.annotate("A word.", defaults(model.parameters))

    load_afresh()
    result, own_tuning = timed(pta.tune, gold, model.name)

    def f1(documents, replies):
        pairs = zip(documents, replies, strict=True)
        return macro(np.array([count(*pair, result.matching) for pair in pairs])).f1

    def own(settings):
        load_afresh()
        texts = [one.text for one in test]
        replies, seconds = timed(model.apply, texts, defaults(model.parameters) | settings)
        return f1(test, replies), seconds

    library = KeyBERT(str(hub.folder_of(MODEL, model.model.revision)))
    library.extract_keywords("A word.")

    def peer(documents, **options):
        found, seconds = timed(library.extract_keywords, [d.text for d in documents], **options)
        replies = [[Annotation(mention=phrase) for phrase, _ in one] for one in found]
        return f1(documents, replies), seconds

    @cache
    def embedded(lengths):
        texts = [one.text for one in tuning]
        return timed(library.extract_embeddings, texts, keyphrase_ngram_range=LENGTHS[lengths])

    def objective(trial):
        (texts, phrases), _ = embedded(trial.suggest_categorical("lengths", list(LENGTHS)))
        trial.suggest_int("top_n", 1, 40)
        trial.suggest_categorical("use_mmr", [False, True])
        trial.suggest_float("diversity", 0, 1)
        options = options_of(trial.params)
        return peer(tuning, doc_embeddings=texts, word_embeddings=phrases, **options)[0]

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    _, kept = timed(study.optimize, objective, n_trials=TRIALS)
    tried = [trial.params["lengths"] for trial in study.trials]
    unkept = kept + sum(embedded(one)[1] * (tried.count(one) - 1) for one in set(tried))

    annotating = {
        "KeyBERT, by default": peer(test),
        "PTA, set like that": own(AS_KEYBERT),
        "PTA, by default": own({}),
        "KeyBERT, tuned": peer(test, **options_of(study.best_params)),
        "PTA, tuned": own(result.annotator.settings),
    }
    print(f"PTA chose {result.annotator.settings}.\nOptuna chose {study.best_params}.")
    own_f1, peer_f1 = (annotating[f"{name}, tuned"][0] for name in ("PTA", "KeyBERT"))
    rows = [
        ["PTA", own_tuning, own_f1],
        ["Optuna, keeping the embeddings", kept, peer_f1],
        ["Optuna, embedding in each trial (summed)", unkept, peer_f1],
    ]
    print_table(["Tuning", "CPU s", "Test F1"], [[n, f"{s:.0f}", f"{f:.4f}"] for n, s, f in rows])
    rows = [[name, f"{TEST / s:.1f}", f"{f:.4f}"] for name, (f, s) in annotating.items()]
    print_table(["Annotating", "Texts a second", "Test F1"], rows)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["PTA_HOME"] = folder
        main()
