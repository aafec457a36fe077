"""The part of a comparison that takes place on one gold standard."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from annotators.core.annotation import Answer, Call, Rejection, Reply, in_batches, text_digest
from annotators.core.annotator import Annotator
from annotators.core.directory import Online
from annotators.core.errors import DeadEnd, UserError
from annotators.core.parameters import Settings, defaults
from annotators.core.spool import ByPlace, spooled
from annotators.knowledge.entities import Resolve, renamed, resolve_nothing
from annotators.knowledge.naming import Side, common_naming
from annotators.knowledge.type_keys import type_key
from annotators.knowledge.type_mapping import corrected, retyped
from annotators.services.chat.kind import needs_brief
from tuning.comparison.analysis import analyse
from tuning.comparison.findings import GoldFindings, Showing, StepName
from tuning.comparison.plan import ComparisonPlan, Entrant, Meeting
from tuning.comparison.state import Done, TunedSettings
from tuning.comparison.steps import main_step, step_modes
from tuning.comparison.tallies import ReplyAndSettings, curve, tally
from tuning.comparison.texts import Texts
from tuning.gold.document import Document
from tuning.scoring.counts import ANNOTATIONS, Counts
from tuning.scoring.groups import bare
from tuning.scoring.measures import f_score
from tuning.scoring.modes import LINKING, Matching, Mode
from tuning.scoring.namings import Namings, with_resolved_labels
from tuning.scoring.type_learning import LEARNED_IN_PARTS, TypeChoices, TypeLearner, mapping_of
from tuning.scoring.types import by_type
from tuning.search.briefing import outlined
from tuning.search.learning import Teaching
from tuning.search.problem import TuningProblem, needs_type_mapping
from tuning.search.prompting import Prompting
from tuning.search.tune import OnStep, search_and_test

POOLED = (
    "Its labels come from judging annotators' suggestions. Anything that no annotator suggested "
    "is missing from them, so recall may look higher than it is."
)

Report = Callable[[float], None]


class Contest:
    """Making one costs no call. Then come `tune`, `choose_texts`, `ask` and `score`."""

    def __init__(self, meeting: Meeting, plan: ComparisonPlan, mode: Mode, online: Online) -> None:
        gold, self.annotators = meeting
        self.gold, self.plan, self.texts = gold, plan, Texts(gold)
        self.matching = Matching(mode, plan.whole_words, gold.language)
        caveats = (one.caveat(gold.reading.format) for one in self.annotators.values())
        self.notes = [note for note in dict.fromkeys([*caveats, POOLED * gold.pooled]) if note]
        self.resolve: Resolve = resolve_nothing
        self.linking = True
        try:
            sides: list[Side] = [gold.profile]
            sides += [outlined(one, gold, self.matching) for one in self.annotators.values()]
            self.resolve = gold.resolving(common_naming(sides, gold.language, online))
        except UserError as error:
            if mode in LINKING:
                raise DeadEnd(f"{gold.name}: {error}") from None
            self.linking = False
            self.notes.append(f"Only spotting (finding the right phrases) is compared. {error}")

        texts = self.texts
        for system, annotator in self.annotators.items():
            self.notes += [f"{system}: {note}" for note in annotator.notes]
            if annotator.recorded and not annotator.sources:
                replies = (annotator.answer([Call({}, "", place)])[0] for place in texts.places)
                texts.leave_out_rejected(texts.places, replies, f"missing from {system}")
        self._covered = texts.places
        for entrant in plan.entrants:
            texts.leave_out(
                texts.related_to(
                    self.annotators[entrant.answerer].learned_from | {*entrant.shaped_by}
                ),
                f"used to tune {entrant.name}, or from the same articles",
                "Choose “tuned now” instead of the saved settings, or another gold standard.",
            )
        self._tuned = {one.name: TunedSettings(one.saved, [], []) for one in plan.entrants}
        # For entrants that learn here: what answers each text without having learned from it.
        self._taught: dict[str, Annotator] = {}
        self._resolved: Mapping[int, Document] = {}
        self._answers: dict[str, Mapping[int, ReplyAndSettings]] = {}
        self._type_choices: dict[str, TypeChoices] = {}
        # What each entrant's filters kept of its replies, the best entrant first.
        self.kept: dict[str, Mapping[int, Reply]] = {}

    def tune(self, entrant: Entrant, checkpoint: bytes | None, on_step: OnStep) -> TunedSettings:
        """All entrants get the same texts and seed, and so the same texts are held out."""
        places, problem = self._covered, self._problem(entrant)
        if problem.annotator.learns:
            teaching = _teacher(problem.annotator)(
                problem, self.gold, self.plan.options, checkpoint, on_step
            )
            result, self._taught[entrant.name] = teaching.test(), teaching.tested
        else:
            result = search_and_test(problem, self.plan.options, checkpoint, on_step)
        folds = [replace(fold, texts=[places[t] for t in fold.texts]) for fold in result.folds]
        return TunedSettings(
            result.recommended.parameters, folds, result.shaped_by, result.type_choices
        )

    def choose_texts(self, tuned: dict[str, TunedSettings]) -> None:
        texts = self.texts
        self._tuned |= tuned
        for one in tuned.values():
            held_out = {place for fold in one.folds for place in fold.texts}
            texts.leave_out(
                texts.related_to(one.shaped_by) - held_out,
                "used for tuning, or from the same articles",
                "Choose a larger gold standard, or compare without tuning.",
            )
        texts.sample(self.plan.texts, self.plan.seed)
        chosen = spooled(texts.documents[place] for place in texts.places)
        resolved = with_resolved_labels(chosen, self.resolve, self.matching.language)
        self._resolved = ByPlace(texts.places, resolved)

    def ask(self, entrant: Entrant, report: Report) -> None:
        """A text that was held out of a fold gets that fold's settings."""
        annotator, documents = self._annotator(entrant), self.texts.documents
        places, usual = self.texts.places, self._settings(entrant)
        of_fold = {
            p: fold.recommended for fold in self._tuned[entrant.name].folds for p in fold.texts
        }
        calls = (annotator.call(documents[p].text, of_fold.get(p, usual), p) for p in places)

        def answers() -> Iterator[Answer]:
            done = 0
            for batch in in_batches(calls, lambda call: len(call.text)):
                report(done / len(places))
                yield from annotator.answer(batch)
                done += len(batch)

        replies = spooled(answers())
        self.texts.leave_out_rejected(places, replies, f"refused by {entrant.system}")
        given = spooled(reply for reply in replies if not isinstance(reply, Rejection))
        if self.matching.mode == "typed":
            given = self._retyped(entrant, given)
        resolved = renamed(given, self.resolve, annotator.language)
        answered = zip(self.texts.places, resolved, strict=True)
        self._answers[entrant.name] = ByPlace(
            self.texts.places,
            spooled(ReplyAndSettings(reply, of_fold.get(p, usual)) for p, reply in answered),
        )

    def score(self, report: Report) -> Done:
        gold, places, main = self.gold, self.texts.places, main_step(self.matching.mode)
        documents = spooled(self._resolved[place] for place in places)
        tallies: dict[StepName, dict[str, Counts]] = defaultdict(dict)
        showings, kept, modes = {}, {}, {}
        namings = Namings(self.matching)
        for number, entrant in enumerate(self.plan.entrants):
            report(number / len(self.plan.entrants))
            name, annotator = entrant.name, self._annotator(entrant)
            answers = spooled(self._answers[name][place] for place in places)
            kept[name] = spooled(annotator.keep(*answer) for answer in answers)
            namings.add((one.labels for one in documents), kept[name], name)
            for step, mode in step_modes(self.matching.mode, gold.profile, annotator).items():
                if self.linking or step == main:
                    modes[step], matching = mode, replace(self.matching, mode=mode)
                    tallies[step][name] = tally(step, documents, kept[name], matching)
            showings[name] = Showing(
                annotations=int(tallies[main][name][:, ANNOTATIONS].sum()),
                settings=self._settings(entrant),
                version=annotator.version,
                curve=curve(annotator, documents, answers, self.matching),
                types=by_type(zip(documents, kept[name], strict=True), self.matching),
                type_choices=self._type_choices.get(name, {}),
            )
        groups = self.texts.groups[places]
        crossed = [name for name, one in self._tuned.items() if len(one.folds) > 1]
        findings = GoldFindings(
            name=gold.name,
            task=gold.task,
            checksum=gold.profile.checksum,
            texts=gold.profile.texts,
            words=gold.profile.words,
            labels=gold.profile.correct,
            scored=len(places),
            independent=len(set(groups.tolist())),
            left_out=self.texts.left_out,
            notes=[*self.notes, *namings.notes()],
            showings=showings,
            steps={
                step: analyse(step, modes[step], tallies[step], groups, crossed) for step in modes
            },
        )
        for best in findings.steps[main].macro["f1"]:
            self.kept[best.name] = ByPlace(places, kept[best.name])
        spotting = tallies["spotting"]
        return Done(
            findings,
            outlines=[
                Document(text_digest(bare(one.text)), article=one.article) for one in documents
            ],
            f1=[f_score(counts).tolist() for counts in tallies[main].values()],
            spotting=[_rows(one) for one in spotting.values() if len(spotting) == len(kept)],
            crossed=bool(crossed),
        )

    def _retyped(self, entrant: Entrant, replies: Sequence[Reply]) -> Sequence[Reply]:
        """No text has a say in the type mapping that it is scored with."""
        places, tuned = self.texts.places, self._tuned[entrant.name]
        if entrant.kind == "tuned":
            self._type_choices[entrant.name] = tuned.type_choices
            of_fold = {p: fold.type_mapping for fold in tuned.folds for p in fold.texts}
            usual, pairs = mapping_of(tuned.type_choices), zip(places, replies, strict=True)
            return spooled(retyped(reply, of_fold.get(p, usual)) for p, reply in pairs)
        labelled = self.gold.profile.types
        known = {None, *map(type_key, labelled)}
        # Settings that were saved for other types know nothing of these.
        saved = {a: b for a, b in entrant.type_mapping.items() if (b and type_key(b)) in known}
        learner = TypeLearner(
            labelled,
            self.matching,
            self._annotator(entrant).parameters,
            corrected(saved, self.plan.type_corrections),
        )
        documents = spooled(self.texts.documents[place] for place in places)
        replies, choices = learner.retype_in_parts(documents, replies)
        for name in choices.keys() & saved.keys() - self.plan.type_corrections.keys():
            choices[name] = replace(choices[name], by="saved")
        self._type_choices[entrant.name] = choices
        if any(one.by == "texts" for one in choices.values()):
            self.notes.append(f"{entrant.name}: {LEARNED_IN_PARTS}")
        return replies

    def _settings(self, entrant: Entrant) -> Settings:
        parameters = self._annotator(entrant).parameters
        return defaults(parameters) | self._tuned[entrant.name].settings

    def _problem(self, entrant: Entrant) -> TuningProblem:
        documents = spooled(self.texts.documents[place] for place in self._covered)
        resolve = self.resolve if self.matching.mode in LINKING else resolve_nothing
        annotator = self.annotators[entrant.system]
        return TuningProblem(
            documents,
            annotator,
            self.matching,
            resolve,
            annotator.learned_from,
            maps_types=needs_type_mapping(annotator, self.matching),
            type_corrections=self.plan.type_corrections,
        )

    def _annotator(self, entrant: Entrant) -> Annotator:
        annotator = self.annotators[entrant.answerer]
        if entrant.kind != "tuned" or not annotator.learns:
            return annotator
        if entrant.name not in self._taught:
            # The study was resumed after this tuning. The same texts give the same fits again.
            teaching = _teacher(annotator)(self._problem(entrant), self.gold, self.plan.options)
            self._taught[entrant.name] = teaching.tested
        return self._taught[entrant.name]


def _teacher(annotator: Annotator) -> type[Prompting | Teaching]:
    return Prompting if needs_brief(annotator) else Teaching


def _rows(counts: Counts) -> list[tuple[int, ...]]:
    """Equal rows are one object, since many texts have the same few counts."""
    distinct, which = np.unique(counts, axis=0, return_inverse=True)
    rows = list(map(tuple, distinct.tolist()))
    return [rows[number] for number in which.ravel()]
