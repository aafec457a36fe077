"""What keybert:MODEL adds to the learner on kdd's keywords, text by text."""

import random
from pathlib import Path

import click
import numpy as np
from msgspec.structs import replace

from annotators.core.annotation import Call
from annotators.core.pinned import ModelName
from annotators.local.learner import Learner
from annotators.local.pretrained.keybert import KeyBert
from annotators.local.pretrained.pinning import fetch
from benchmarks.learner.measuring import counts_of, lesson_of, tuned
from benchmarks.learner.tasks import DATA, DEVELOPMENT
from tuning.scoring.measures import f_score
from tuning.search.combining import request_for

# How many tuning texts, and how often they are drawn in each fold. A fold has at least 503.
DRAWS = {30: 2, 100: 2, 503: 1}


def held_out_f1(task, size, draws):
    """For each text, the mean over the draws."""
    learner, scores = Learner(lesson_of(task)), np.zeros(len(task.documents))
    for fold, (tuning, held_out) in enumerate(task.splits):
        texts = [task.documents[place].text for place in held_out]
        sources = {name: [own[p] for p in held_out] for name, own in task.sources.items()}
        for draw in range(draws):
            drawn = random.Random(10 * fold + draw).sample(tuning, size)
            model, replies = learner.learn(drawn)
            _, settings = tuned(task, drawn, replies, np.arange(0, 1, 0.02))
            [counts] = counts_of(task, held_out, model.annotate(texts, sources), [settings])
            scores[held_out] += f_score(counts) / draws
    return scores


@click.command()
@click.option("--data", type=Path, default=DATA, help="The folder of reference data.")
@click.option("--model", default=KeyBert.example)
def main(data, model):
    """Measures the learner with and without sentence embeddings."""
    task = DEVELOPMENT["kdd"][0](data)
    source = KeyBert(fetch(KeyBert, ModelName.of("keybert", model), lambda *_: None))
    replies = source.answer([Call(request_for(source), one.text) for one in task.documents])
    helped = replace(task, sources={source.name: replies})
    print("| Texts | Without | With | Gain, with its 95% interval |\n|--:|--:|--:|--:|")
    for size, draws in DRAWS.items():
        before, after = (held_out_f1(one, size, draws) for one in (task, helped))
        gains = after - before
        margin = 1.96 * gains.std() / len(gains) ** 0.5
        print(
            f"| {size} | {before.mean():.3f} | {after.mean():.3f} "
            f"| {gains.mean():+.3f} ± {margin:.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
