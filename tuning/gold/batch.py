"""What a format's reader is given, and what it gives back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple, NoReturn

from annotators.core.english import counted
from annotators.core.errors import UserError
from tuning.gold.choices import CHOICES, Choices, Name, ReadAs, UnclearChoice, Used
from tuning.gold.columns import Table
from tuning.gold.document import Document, ReadingProblem
from tuning.gold.files import File, printable

MAX_PROBLEMS = 1_000


class Entry(NamedTuple):
    """A text as its file has it, before the checks."""

    place: str
    document: Document
    # Where labels have places of their own, one for each.
    label_places: Sequence[str] = ()

    def place_of(self, label: int) -> str:
        return self.label_places[label] if self.label_places else self.place


class Batch:
    """The files that are read together, the user's choices, and what was noticed so far."""

    def __init__(self, files: list[File], output: bool, choices: Choices | None = None) -> None:
        self.files = files
        self.output = output
        self.choices = choices or {}
        self.columns = self.choices.get("columns")
        self.language = self.choices.get("language")
        self.read_as: ReadAs = {}
        # Whether a text is named only beside its annotations.
        self.omits_empty_answers = False
        self.credit = ""
        self.table: Table | None = None
        self.used: set[File] = set()
        self._problems: list[ReadingProblem] = []
        self._unlisted = 0
        self._noted: set[tuple[str, str]] = set()
        self._by_name = {file.name.lower(): file for file in files}
        self._by_base: dict[str, list[File]] = defaultdict(list)
        for file in files:
            self._by_base[file.base.lower()].append(file)

    def chosen(self, name: Name, options: Mapping[str, str]) -> str | None:
        """The user's choice among these values, which the preview offers by their descriptions."""
        self.read_as.setdefault(name, Used([], {})).options.update(options)
        if not (typed := self.choices.get(name)):
            return None
        alike = {value.lower(): value for value in options}
        found = typed if typed in options else alike.get(typed.lower())
        return found or self.ask(name, f"{CHOICES[name].label} cannot be {quoted(typed)}.")

    def report(self, name: Name, value: str) -> None:
        """Tells the user how a choice was settled."""
        used = self.read_as.setdefault(name, Used([], {}))
        used.options.setdefault(value, value)
        if value not in used.values:
            used.values.append(value)

    def choose(
        self, name: Name, options: Mapping[str, str], guess: str | None, question: str = ""
    ) -> str:
        """The user's choice, or else a well-founded guess. With neither, the user is asked."""
        value = self.chosen(name, options) or guess or self.ask(name, question)
        self.report(name, value)
        return value

    def ask(self, name: Name, question: str) -> NoReturn:
        self.read_as.setdefault(name, Used([], {})).values.clear()
        raise UnclearChoice(printable(question), name)

    def note(self, place: str, message: str) -> None:
        if len(self._problems) < MAX_PROBLEMS:
            self._problems.append(ReadingProblem(printable(place), message))
        else:
            self._unlisted += 1

    def note_once(self, place: str, message: str) -> None:
        if (place, message) not in self._noted:
            self._noted.add((place, message))
            self.note(place, message)

    def problems(self) -> list[ReadingProblem]:
        more = ReadingProblem(
            "elsewhere",
            f"{counted(self._unlisted, 'more problem is', 'more problems are')} not listed.",
        )
        return self._problems + [more] * bool(self._unlisted)

    def holds(self, name: str) -> bool:
        return name.lower() in self._by_name

    def nearest(self, file: File, *bases: str) -> File | None:
        """The nearest other file with one of these names."""
        for base in map(str.lower, bases):
            beside = self._by_name.get(file.name.removesuffix(file.base).lower() + base)
            others = [beside] if beside and beside is not file else self._by_base.get(base, [])
            if others := [other for other in others if other is not file]:
                return max(others, key=lambda other: _shared_folders(other, file))
        return None

    def companion(self, file: File, *bases: str) -> File | None:
        """The same, for a file that is read with this one."""
        if found := self.nearest(file, *bases):
            self.used.add(found)
        return found

    def text_for(self, file: File, *bases: str) -> str:
        """The text that the offsets in a file of labels point into."""
        if found := self.companion(file, *bases):
            return found.text()
        raise UserError(
            f"{file.name} contains labels for the text {quoted(bases[0])}, but that text is "
            "missing. Give the labels and their texts together, as several files or one archive."
        )


def _shared_folders(one: File, other: File) -> int:
    pairs = zip(one.name.split("/")[:-1], other.name.split("/")[:-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


class Format(NamedTuple):
    name: str
    recognises: Callable[[File], bool]
    read: Callable[[File, Batch], Iterable[Entry]]
    # Many unrelated files look like this format, so it is tried only if nothing else was read.
    last_resort: bool = False
    # Its texts hold their line ends on purpose, not as some editor saved them.
    exact_text: bool = False
    # Its spans were marked with a mouse, which often takes in a space.
    dragged: bool = False
    # Joins the texts of all its files, where a text may stand in several.
    join: Callable[[list[Document], Batch], list[Document]] | None = None


def refusal(place: str, cause: str, advice: str = "Correct it and try again.") -> UserError:
    return UserError(printable(f"{place}: {cause}. {advice}"))


def quoted(value: object) -> str:
    """A piece of a file, short and harmless enough for a message."""
    text = str(value)
    return f"“{printable(text[:60])}{'…' * (len(text) > 60)}”"


def whole_number(value: str, place: str) -> int:
    digits = value.strip()
    if not (digits.isdecimal() and len(digits) < 16):
        raise refusal(place, f"{quoted(value)} should be a whole number, counted from 0")
    return int(digits)
