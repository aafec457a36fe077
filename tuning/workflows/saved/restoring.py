"""Makes a working annotator of a saved file, from what this installation has."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from annotators import registry
from annotators.core.annotation import Answer, Call
from annotators.core.annotator import Annotator, Wrapper
from annotators.core.directory import Online
from annotators.core.errors import UserError
from annotators.core.parameters import (
    Parameter,
    Settings,
    carried_over,
    defaults,
    dropped,
)
from annotators.core.pinned import ModelName
from annotators.core.set_up import SetUp
from tuning.gold.batch import quoted
from tuning.gold.recorded import RecordedOutput
from tuning.gold.scores import COST
from tuning.workflows.saved.contents import Part
from tuning.workflows.saved.reading import SavedFile, parts_of

_CHANGED = "Tune it again, and save the result."


def to_be_given(saved: SavedFile) -> dict[str, Part]:
    """The functions and recorded outputs, by name. A file cannot hold these."""
    parts = parts_of(saved.contents.annotator)
    return {part.name: part for part in parts if part.kind in ("own", "recorded")}


@dataclass(frozen=True)
class Restorer:
    saved: SavedFile
    # Finds an endpoint by its name, for texts in a language.
    endpoint: Callable[[str, str], SetUp]
    # Finds a pretrained model at one revision, without downloading it.
    model: Callable[[ModelName], Annotator]
    # One for each name of `to_be_given`.
    given: Mapping[str, Annotator]
    tell: Callable[[str], None]
    online: Online

    def restore(self) -> tuple[Annotator, Settings]:
        part, settings = self.saved.contents.annotator, self.saved.contents.settings
        annotator = self._annotator(part)
        if part.kind == "recorded":
            # A cut-off at its default kept everything, and has to do so in a new output too.
            cuts = [p for p in part.parameters if p.rule and settings.get(p.name) != p.default]
            _check_scores(cuts, annotator)
            annotator.parameters = tuple(cuts)
        return annotator, _settings_now(settings, part, annotator)

    def _annotator(self, part: Part) -> Annotator:
        if part.kind in ("own", "recorded"):
            given = self.given[part.name]
            if part.kind == "recorded" and not isinstance(given, RecordedOutput):
                raise UserError(f"{quoted(part.name)} has to be an output from pta.read(...).")
            if given.learns and not given.learned_from:
                self.tell(
                    f"What {quoted(part.name)} learned is not in the file. Pass that annotator "
                    "in, after fitting it."
                )
            return given
        if part.kind == "endpoint":
            return _OnItsGrid(self._endpoint(part))
        adapter, _, model = part.name.partition(":")
        known = {"fitted": registry.FITTED, "pretrained": registry.PRETRAINED}.get(part.kind)
        if adapter not in (known or registry.BUILT_IN) or bool(model) != bool(part.revision):
            raise UserError(
                f"This version of PTA has no annotator {quoted(part.name)}. Upgrade PTA to use it."
            )
        if part.kind == "fitted":
            sources = {name: self._source(one) for name, one in part.sources.items()}
            return registry.fitted(adapter).from_bytes(
                self.saved.learned[part.learned], sources, self.online
            )
        if part.kind == "pretrained":
            made = self.model(ModelName(adapter, model, part.revision))
        else:
            made = registry.adapter(adapter)()
        made.read_in(part.language)
        self._compare_versions(part, made.version)
        return made

    def _source(self, part: Part) -> Annotator:
        source = self._annotator(part)
        if part.kind == "recorded":
            _check_scores(part.parameters, source)
        return source

    def _endpoint(self, part: Part) -> SetUp:
        try:
            found = self.endpoint(part.endpoint, self.saved.contents.origin.language)
        except UserError as error:
            needs = f"This saved annotator needs the annotator {quoted(part.endpoint)}."
            raise UserError(f"{needs} {error}") from error
        if (found.name, found.language) != (part.name, part.language):
            raise UserError(
                f"This was tuned on the adapter {quoted(part.name)} for the language "
                f"{quoted(part.language)}, but here {found.endpoint_name} is “{found.name}” for "
                f"“{found.language}”. Ask an admin to set it up in the same way."
            )
        self._compare_versions(part, found.own_version)
        return found

    def _compare_versions(self, part: Part, version: str) -> None:
        if version != part.version:
            self.tell(
                f"{quoted(part.title)} has changed its version, address or index since it was "
                "tuned, so these settings may no longer be its best."
            )


class _OnItsGrid(Wrapper):
    """Whatever a file asks for, a service gets only the values that its admin allows."""

    def answer(self, calls: Sequence[Call]) -> list[Answer]:
        allowed = {p.name: p.values for p in self.parameters if not p.rule}
        for call in calls:
            request = call.request
            if request.keys() != allowed.keys() or any(
                value not in allowed[name] for name, value in request.items()
            ):
                raise UserError(f"{self.title} does not accept the saved settings. {_CHANGED}")
        return self.inner.answer(calls)

    def cannot_take(self, text: str) -> str | None:
        return self.inner.cannot_take(text)


def _settings_now(settings: Settings, part: Part, annotator: Annotator) -> Settings:
    """A parameter may have been renamed, added or removed since."""
    for gone in dropped(part.parameters, annotator.parameters):
        if settings.get(gone.name) != gone.default:
            raise UserError(f"{annotator.title} has no parameter {quoted(gone.name)}. {_CHANGED}")
    now = defaults(annotator.parameters)
    now |= carried_over(settings, part.parameters, annotator.parameters)
    for parameter in annotator.parameters:
        value = now[parameter.name]
        offered = parameter.any_value or value in parameter.values
        if isinstance(value, str) if parameter.rule else not offered:
            refused = f"{quoted(value)} for {quoted(parameter.name)}"
            raise UserError(f"{annotator.title} does not accept {refused}. {_CHANGED}")
    return now


def _check_scores(used: Sequence[Parameter], output: Annotator) -> None:
    """A threshold keeps every annotation that lacks its score, which would look like a valid
    result."""
    fields = {p.rule.field for p in output.parameters if p.rule}
    if lacking := {p.rule.field for p in used if p.rule} - fields:
        raise UserError(
            f"This was tuned on scores where {'lower' if COST in lacking else 'higher'} is better, "
            f"and {output.title} has no such scores. Give an output in the same form."
        )
