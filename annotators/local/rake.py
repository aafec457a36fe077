"""RAKE (Rose et al., 2010): keywords are the runs of words between stop words and punctuation."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from annotators.core.annotation import Annotation, Reply
from annotators.core.parameters import RANK, Parameter, Rule, Settings, steps
from annotators.local.keywords import MOST_KEYWORDS, KeywordFinder, word_runs


class Candidate(NamedTuple):
    # Of its first occurrence.
    start: int
    end: int
    words: tuple[str, ...]
    occurrences: int


class Rake(KeywordFinder):
    name = "rake"
    title = "RAKE keywords"
    parameters = (
        Parameter("max_words", "Most words in a keyword", (1, 2, 3, 4), 4),
        Parameter("min_characters", "Fewest characters in a keyword", (1, 5, 9), 1),
        Parameter("min_frequency", "Times that a keyword must occur", (1, 2), 1),
        Parameter(
            "metric",
            "What counts for a word: long phrases (ratio), repeats (frequency) or both (degree)",
            ("ratio", "degree", "frequency"),
            "ratio",
        ),
        Parameter(
            "top_n", "Most keywords a text", steps(1, MOST_KEYWORDS, 1), 10, Rule(RANK, "<=")
        ),
        Parameter(
            "min_score",
            "Lowest score, as a share of the best keyword's",
            steps(0.0, 0.9, 0.1),
            0.0,
            Rule("score", ">="),
        ),
    )

    def annotate(self, text: str, request: Settings) -> Reply:
        candidates = _candidates(text, self.language)
        short = [one for one in candidates if len(one.words) <= int(request["max_words"])]
        weights = _word_weights(short, str(request["metric"]))
        scored = [
            (round(sum(weights[word] for word in one.words), 9), one)
            for one in short
            if one.occurrences >= int(request["min_frequency"])
            and len(" ".join(one.words)) >= int(request["min_characters"])
        ]
        scored.sort(key=lambda pair: -pair[0])
        return [
            Annotation(
                one.start,
                one.end,
                text[one.start : one.end],
                scores={RANK: rank, "score": round(score / scored[0][0], 4)},
            )
            for rank, (score, one) in enumerate(scored[:MOST_KEYWORDS], 1)
        ]


@lru_cache(maxsize=256)
def _candidates(text: str, language: str) -> list[Candidate]:
    """In the order of their first occurrences, which breaks ties."""
    spans: dict[tuple[str, ...], list[tuple[int, int]]] = {}
    for run in word_runs(text, language):
        words = tuple(word.lower for word in run)
        spans.setdefault(words, []).append((run[0].start, run[-1].end))
    return [Candidate(*found[0], words, len(found)) for words, found in spans.items()]


def _word_weights(candidates: list[Candidate], metric: str) -> dict[str, float]:
    """A word's degree is the summed length of the phrases that it occurs in."""
    frequency: Counter[str] = Counter()
    degree: Counter[str] = Counter()
    for candidate in candidates:
        for word in candidate.words:
            frequency[word] += candidate.occurrences
            degree[word] += candidate.occurrences * len(candidate.words)
    if metric == "ratio":
        return {word: degree[word] / frequency[word] for word in degree}
    return dict(degree if metric == "degree" else frequency)
