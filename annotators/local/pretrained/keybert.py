"""keybert:MODEL, KeyBERT's method: keywords are the phrases nearest to the text in meaning."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from annotators.core.annotation import SCORE, Annotation, Reply
from annotators.core.errors import DeadEnd
from annotators.core.parameters import RANK, Parameter, Rule, Settings, steps
from annotators.local.keywords import MOST_KEYWORDS, KeywordFinder
from annotators.local.pretrained import files
from annotators.local.pretrained.annotator import Pretrained
from annotators.local.pretrained.pooling import recipe_in

if TYPE_CHECKING:
    from annotators.local.pretrained.embedder import Embedder
    from annotators.local.pretrained.ranking import Batch

# A text, as its number in a batch.
Pass = tuple["Batch", int]
OTHER_TASKS = re.compile("Classification|QuestionAnswering|CausalLM|LMHead")


class KeyBert(KeywordFinder, Pretrained["Embedder", Pass]):
    kind = "keybert"
    purpose = "Finds keywords (sentence embeddings)"
    example = "sentence-transformers/all-MiniLM-L6-v2"
    parameters = (
        Parameter("max_words", "Most words in a keyword", (1, 2, 3, 4), 3),
        Parameter(
            "phrases",
            "Which of the words between stop words and punctuation can form a keyword",
            ("whole", "parts"),
            "whole",
            names=("all of them together", "any part of them"),
        ),
        Parameter("diversity", "How far keywords should differ in meaning", (0.0, 0.2, 0.5), 0.0),
        Parameter(
            "top_n", "Most keywords for a text", steps(1, MOST_KEYWORDS, 1), 10, Rule(RANK, "<=")
        ),
        Parameter(
            "min_score",
            "Lowest similarity to the text",
            steps(0.0, 0.9, 0.05),
            0.0,
            Rule(SCORE, ">="),
        ),
    )
    # The learner gains from the similarity of every phrase, and little from whole runs alone.
    source_request = {"phrases": "parts"}

    @classmethod
    def labels_in(cls, source: str, folder: Path) -> Sequence[str]:
        config = files.settings_in(folder, "config.json")
        # One that lists its steps for sentence-transformers was trained to give embeddings.
        made_for = "" if (folder / "modules.json").is_file() else files.architecture_in(folder)
        if "TokenClassification" in made_for:
            raise DeadEnd(f"{source} finds names, not keywords. Add it as hf:{source}")
        if not config or config.get("is_encoder_decoder") or OTHER_TASKS.search(made_for):
            raise DeadEnd(
                f"{source} is not a transformers model that gives sentence embeddings. "
                f"Choose one such as {cls.example}."
            )
        recipe_in(folder)
        return ()

    def read_in(self, language: str) -> None:
        if language in self.model.languages or not self.model.languages:
            super().read_in(language)

    @classmethod
    def load(cls, folder: Path) -> "Embedder":
        from annotators.local.pretrained.embedder import Embedder

        return Embedder(folder)

    def forward(self, loaded: "Embedder", texts: Sequence[str]) -> list[Pass]:
        from annotators.local.pretrained.ranking import Batch

        batch = Batch(loaded, texts, self.language)
        return [(batch, number) for number in range(len(texts))]

    def reply(self, text: str, passed: Pass, request: Settings) -> Reply:
        from annotators.local.pretrained.ranking import Cut

        batch, number = passed
        cut = Cut(int(request["max_words"]), request["phrases"] == "parts")
        ranked = batch.ranked(number, cut, float(request["diversity"]))
        return [
            Annotation(
                start, end, text[start:end], scores={RANK: rank, SCORE: round(max(score, 0), 4)}
            )
            for rank, ((start, end), score) in enumerate(ranked, 1)
        ]
