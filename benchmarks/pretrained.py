"""hf:MODEL beside the transformers pipeline, on WNUT-17: python -m benchmarks.pretrained [N M]

Both tune on its first N tweets and are scored on the next M, with the same type mapping.
Times are CPU seconds on one thread, with the model already loaded.
"""

import os
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import optuna
import torch
import transformers

import pta
from annotators.core.annotation import Annotation
from annotators.core.home import home
from annotators.knowledge.type_mapping import retyped
from annotators.local.pretrained import hub
from pta_site.cli.terminal import print_table
from pta_site.scripting.annotators import live_annotator
from tuning.scoring.counts import count
from tuning.scoring.measures import micro

MODEL = "dslim/bert-base-NER"
WNUT = Path(__file__).parents[2] / "shared" / "data" / "domains" / "wnut17"
STRATEGIES = {"first": "first", "average": "average", "max": "max", "pieces": "simple"}
TRIALS = 100
BATCH = 16


def timed(work, *arguments, **options):
    start = process_time()
    return work(*arguments, **options), process_time() - start


def piped(pipeline, gold, strategy, batched):
    """Batches of texts of about one length are the pipeline's quickest way on a CPU."""
    texts = [document.text for document in gold.documents]
    order = sorted(texts, key=len) if batched else texts
    found = pipeline(order, aggregation_strategy=strategy, batch_size=BATCH if batched else None)
    by_text = dict(zip(order, found, strict=True))
    return [[_annotation(text, one) for one in by_text[text]] for text in texts]


def _annotation(text, one):
    start, end, scores = one["start"], one["end"], {"score": float(one["score"])}
    return Annotation(start, end, text[start:end], None, scores, one["entity_group"])


def above(replies, limits):
    return [[a for a in one if a.scores["score"] > limits[f"min_{a.type}"]] for one in replies]


def gold_of(tweets):
    path = home() / "tweets.conll"
    path.write_text("\n\n".join(tweets))
    return pta.read(path)


def main(to_tune_on=300, to_test_on=400):
    torch.set_num_threads(1)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    tweets = (WNUT / "wnut17train.conll").read_text().replace("\n\t\n", "\n\n").split("\n\n")
    tuning, test = gold_of(tweets[:to_tune_on]), gold_of(tweets[to_tune_on:][:to_test_on])
    model = live_annotator(f"hf:{MODEL}", "en").inner
    result, own_tuning = timed(pta.tune, tuning, model.name)
    settings = result.annotator.settings
    print(f"PTA chose {settings}, and maps {result.type_mapping}.", flush=True)

    def f1(gold, replies):
        pairs = zip(gold.documents, replies, strict=True)
        counts = [count(d, retyped(r, result.type_mapping), result.matching) for d, r in pairs]
        return micro(np.array(counts)).f1

    pipeline = transformers.pipeline("ner", str(hub.folder_of(MODEL, model.model.revision)))
    kept = cache(lambda strategy: timed(piped, pipeline, tuning, strategy, batched=True))

    def objective(trial):
        replies, _ = kept(trial.suggest_categorical("strategy", [*STRATEGIES.values()]))
        limits = {f"min_{t}": trial.suggest_float(f"min_{t}", 0, 1) for t in model.types}
        return f1(tuning, above(replies, limits))

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    _, peer_tuning = timed(study.optimize, objective, n_trials=TRIALS)
    best = study.best_params
    print(f"Optuna chose {best}.", flush=True)
    unkept = sum(kept(trial.params["strategy"])[1] for trial in study.trials)

    texts = [document.text for document in test.documents]
    # The pipeline's words always end at punctuation. One pass serves both settings.
    both = (settings, settings | {"word_ends": "punctuation"})
    answers, own = timed(model.answer, [model.call(text, one) for one in both for text in texts])
    tuned, replies = answers[: len(texts)], answers[len(texts) :]
    own_f1, alike = (f1(test, above(one, settings)) for one in (tuned, replies))
    strategy = STRATEGIES[settings["joining"]]
    plain, usual = timed(piped, pipeline, test, strategy, batched=False)
    peers, batched = timed(piped, pipeline, test, best["strategy"], batched=True)
    peer_f1 = f1(test, above(peers, best))

    print(f"PTA's own test: {result.default.held_out.micro} to {result.recommended.held_out.micro}")
    rows = [
        ["PTA", own_tuning, own_f1],
        ["Optuna, keeping each strategy's replies", peer_tuning, peer_f1],
        ["Optuna, running the pipeline in each trial (summed)", unkept, peer_f1],
    ]
    print_table(["Tuning", "CPU s", "Test F1"], [[n, f"{s:.0f}", f"{f:.4f}"] for n, s, f in rows])
    rows = [
        ["PTA", own, f"{f1(test, replies):.4f}", f"{alike:.4f}"],
        ["Pipeline", usual, f"{f1(test, plain):.4f}", f"{f1(test, above(plain, settings)):.4f}"],
        ["Pipeline, sorted batches", batched, "", ""],
    ]
    header = ["Annotating", "Texts a second", "F1 unfiltered", "F1 at PTA's settings"]
    print_table(header, [[name, f"{len(texts) / s:.1f}", *rest] for name, s, *rest in rows])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["PTA_HOME"] = folder
        main(*map(int, sys.argv[1:]))
