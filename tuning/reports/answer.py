"""The answer over several annotators, and what it will cost, in words."""

from collections.abc import Mapping
from typing import Any

from msgspec import to_builtins

from annotators.core.english import counted
from annotators.core.spending import dollars
from tuning.reports import wording
from tuning.scoring.measures import Scores
from tuning.search.result import Result
from tuning.workflows.best import Answer
from tuning.workflows.pace import Pace


def named(title: str, result: Result) -> str:
    """A combination is named with the annotators that it uses."""
    combination = result.learning.combination if result.learning else None
    used = [one.name for one in combination.sources if one.used] if combination else []
    return f"{title} (combined with {' and '.join(used)})" if used else title


def headline(title: str, result: Result, answer: Answer) -> str:
    if result.learned_nothing and result.decision.action == "use":
        return result.decision.headline
    if result.out_of_reach:
        return f"Your goal is out of reach. {title} comes nearest."
    if result.target and not result.target.met_by(answer.micro):
        return f"{title} comes nearest, but it missed your goal in the test."
    if result.learning and result.decision.action == "use":
        return f"Use {title}, which has learned from your labels."
    settings = {
        "use": "the tuned settings",
        "keep default": "its default settings",
        "keep current": "your current settings",
    }
    return f"Use {title}, with {settings[result.decision.action]}."


def reasons(answer: Answer, titles: Mapping[str, str], result: Result) -> list[str]:
    """`result` is the winner's."""
    title, target = titles[answer.winner], result.target
    tested = "In that test"
    if result.decision.action == "keep current":
        tested += ", with the settings found in this run"
    sentences = [
        f"{title} did best of the {len(titles)} annotators.",
        f"PTA tested this on {counted(answer.held_out_texts, 'text')}, and for each of them it "
        "chose the annotator and its settings without that text.",
    ]
    if target:
        sentences.insert(0, f"Your goal was: {wording.goal_in_words(result.goal)}.")
        sentences += [
            f"{tested}, {wording.right_and_found(answer.micro)}.",
            wording.target_outcome(target, answer.micro, result.tuning),
        ]
    else:
        sentences += [
            f"{tested}, it scores {result.gain.measure} {answer.score:.3f}.",
            f"In all, {wording.right_and_found(answer.micro)}.",
        ]
    sentences += [
        f"{titles[key]} fails on {_failing(rate)}. Its scores leave those out, "
        "but their labels counted as missed when the annotators were ranked."
        for key, rate in answer.failure_rates.items()
    ]
    if result.held_out_texts > answer.held_out_texts:
        sentences.append(_larger_test(title, result))
    if answer.folds_differ:
        sentences.append(
            "It was a close choice. When the choice was repeated on different parts of the "
            "texts, another annotator sometimes won. The score includes those cases, so it "
            f"can differ from the score of {title} alone."
        )
    return sentences


def _larger_test(title: str, result: Result) -> str:
    gain = result.gain
    own = gain.default if result.decision.action == "keep default" else gain.recommended
    score = "" if result.target else f", where it scores {gain.measure} {own:.3f}"
    return (
        f"{title} also had a larger test of its own, on {counted(result.held_out_texts, 'text')}"
        f"{score}. The other annotators were not all tested on those."
    )


def tuning_score(result: Result) -> str:
    """What the annotators are ranked by."""
    tuning = result.tuning
    if not tuning:
        return ""
    failing = f", but fails on {_failing(result.failure_rate)}" if result.failure_rate else ""
    if result.target:
        return both_shares(tuning.micro) + failing
    return f"{result.gain.measure} {tuning.score:.3f}{failing}"


def _failing(rate: float) -> str:
    return f"about {max(rate, 0.01):.0%} of the texts"


def both_shares(scores: Scores | None) -> str:
    return f"precision {scores.precision:.3f}, recall {scores.recall:.3f}" if scores else ""


def as_json(answer: Answer, names: Mapping[str, str]) -> dict[str, Any]:
    return {
        "annotator": names[answer.winner],
        "ranking": [names[key] for key in answer.ranking],
        "held_out_texts": answer.held_out_texts,
        "held_out": to_builtins(answer.macro) | {"micro": to_builtins(answer.micro)},
    }


def cost_of_a_thousand(pace: Pace) -> str:
    """Empty where nothing is known."""
    time = "" if pace.seconds is None else f"take {_duration(pace.seconds)}"
    calls = " and ".join(
        f"{counted(count, 'call')} to {title}" for title, count in pace.calls.items()
    )
    if not calls:
        return time and f"A thousand texts like these will {time}, and need no paid calls."
    cost = f", or {dollars(pace.cost)}" if pace.cost else ""
    tokens = f" (about {counted(pace.tokens, 'token')}{cost})" if pace.tokens else ""
    return f"A thousand texts like these will {time and f'{time}, and '}need {calls}{tokens}."


def _duration(seconds: float) -> str:
    if seconds < 1.5:
        return "about a second"
    return f"about {seconds:.0f} seconds" if seconds < 60 else wording.duration(seconds)
