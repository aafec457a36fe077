"""How often candidates like this one were right in the tuning texts."""

from msgspec import Struct

from annotators.local.learner.arrays import Array, Numbers
from annotators.local.learner.candidates import Candidates
from annotators.local.learner.hashes import mixed
from annotators.local.learner.labels import Labels
from annotators.local.learner.lesson import Task
from annotators.local.learner.tally import Tally
from annotators.local.learner.tokens import Tokens


class Records(Struct):
    tallies: dict[str, Tally]

    @classmethod
    def of(cls, found: Candidates, labels: Labels) -> "Records":
        found = found[labels.counted(found)]
        right = labels.best(found)
        keys = _keys(labels.tokens, found, labels.task)
        return cls({name: Tally.of(key, right, found.text) for name, key in keys.items()})

    def describe(self, tokens: Tokens, found: Candidates, task: Task) -> Numbers:
        numbers: Numbers = {}
        for name, key in _keys(tokens, found, task).items():
            if name in self.tallies:
                numbers |= self.tallies[name].numbers(key, f"record.{name}")
        return numbers


def _keys(tokens: Tokens, found: Candidates, task: Task) -> dict[str, Array]:
    first, last = found.first, found.last
    lower = tokens.words.lower[tokens.word]
    keys = {
        "value": found.value,
        "spelling and value": mixed(tokens.spelling(first, last), found.value),
    }
    if task.value != "phrase":
        keys["phrase and value"] = mixed(tokens.phrase(first, last), found.value)
        keys["phrase"] = mixed(tokens.phrase(first, last))
    if task.by_place or task.value == "phrase":
        keys["first word"] = lower[first]
        keys["last word"] = lower[last]
    else:
        keys["ending"] = tokens.words.letters(-3, 3)[tokens.word[last]]
        keys["second word before"] = mixed(tokens.beside(tokens.stem, -2)[first])
    keys["word before"] = mixed(tokens.beside(lower, -1)[first])
    keys["word after"] = mixed(tokens.beside(lower, 1)[last])
    return keys
