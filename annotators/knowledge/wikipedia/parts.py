"""A dump that may come in several files, as those of the large Wikipedias do."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from annotators.core.errors import UserError
from annotators.knowledge.wikipedia.dump import Dump, Page


class WholeDump:
    """The pages of all the parts. `on_read` is called with the share that has been read."""

    def __init__(self, paths: Sequence[Path], on_read: Callable[[float], None]) -> None:
        self._on_read = on_read
        self._total = sum(path.stat().st_size for path in paths) or 1
        self._parts = [Dump(path) for path in paths]
        first = self._parts[0]
        self.language, self.category_prefix = first.language, first.category_prefix
        beginnings: dict[Page | None, Dump] = {}
        for part in self._parts:
            if part.language != self.language:
                raise UserError(
                    f"{first.path.name} and {part.path.name} come from different Wikipedias "
                    f"({self.language} and {part.language}). Give the parts of one dump."
                )
            beginning = next(iter(part), None)
            if beginning and (twin := beginnings.setdefault(beginning, part)) is not part:
                raise UserError(
                    f"{twin.path.name} and {part.path.name} begin with the same page, which would "
                    "count twice. Give either the whole dump or each of its parts once."
                )

    def __iter__(self) -> Iterator[Page]:
        done = 0
        for part in self._parts:
            size = part.path.stat().st_size
            yield from self._pages(part.path, done, size)
            done += size

    def _pages(self, path: Path, done: int, size: int) -> Dump:
        return Dump(path, lambda share: self._on_read((done + share * size) / self._total))
