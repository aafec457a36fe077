from typing import Any, Literal

from msgspec.structs import asdict
from ninja import Field, Schema
from pydantic import ConfigDict, create_model

from annotators.core.parameters import Value
from annotators.core.spending import USUAL_CAP, Cap, cap_of
from tuning.gold.choices import CHOICES
from tuning.reports.wording import GENETICS
from tuning.scoring.modes import Mode
from tuning.search.options import Options, Preset

USUAL = Options()


class Message(Schema):
    detail: str


_CHOICES: dict[str, Any] = {
    name: (str, Field("", max_length=200, description=wording.described))
    for name, wording in CHOICES.items()
}
_Choices: Any = create_model("Choices", __base__=Schema, **_CHOICES)


class Upload(_Choices):  # type: ignore[misc]
    name: str = Field("", max_length=200, description="By default, the first file's name.")
    domain: str = Field("", max_length=100)
    kind: Literal["gold", "output"] = "gold"
    columns: str = Field(
        "", description="What each column of a spreadsheet contains, such as text,-,entity."
    )
    no_header: bool = Field(
        False, description="Use it with `columns` if the first row is data, not column names."
    )


class Gold(Schema):
    id: int
    name: str
    domain: str
    kind: str
    format: str
    documents: int
    annotations: int
    checksum: str


class Problem(Schema):
    place: str
    message: str


class CheckedGold(Gold):
    read_as: dict[str, list[str]] = Field(description="The value of each choice that was used.")
    problem_count: int
    problems: list[Problem] = Field(description="The first hundred problems.")


class Reading(Schema):
    ask_at: str = Field(description="The address that gives the gold standard once it is saved.")
    fraction: float


class Annotator(Schema):
    name: str
    title: str


class _Strict(Schema):
    model_config = ConfigDict(extra="forbid")


_GENETICS: dict[str, Any] = {
    name: (type(usual), Field(usual, description=GENETICS[name][1]))
    for name, usual in asdict(USUAL.genetics).items()
}
Genetics: Any = create_model("Genetics", __base__=_Strict, **_GENETICS)


class Capped(Schema):
    max_cost: float | None = Field(
        None, description=f"US dollars for language models. Without either cap it is {USUAL_CAP}."
    )
    max_tokens: int | None = Field(None, description="The most tokens for language models.")

    @property
    def cap(self) -> Cap:
        return cap_of(self.max_cost, self.max_tokens)


class NewRun(Capped, _Strict):
    gold: int
    annotators: list[str] | None = Field(
        None,
        examples=[["wiki-linker"]],
        description="By default, the free annotators that suit the gold standard.",
    )
    combine: list[str] = Field(
        [],
        description="For the learner to combine, which adds it to the run. "
        "By default, it combines the run's other free annotators.",
    )
    in_full: bool = Field(
        False, description="Tune every annotator in full, even one that falls behind."
    )
    domain: str = Field("", max_length=100, description="By default, the gold standard's domain.")
    preset: Preset = USUAL.preset
    budget: int | None = Field(None, description="The most calls for each annotator.")
    variants: list[str] | None = Field(
        None, description="By default all six variants. The preset `paper` uses the paper's five."
    )
    seed: int = USUAL.seed
    beta: float = USUAL.beta
    reward_weight: float = Field(USUAL.reward_weight, description="The penalty weighs the rest.")
    two_class: bool | None = Field(
        None, description="Penalise only known mistakes. By default, when enough are known."
    )
    genetics: Genetics = Genetics()
    goal: str | None = Field(
        None,
        description="f1, micro-f1, or a minimum such as precision:0.9 or recall:0.9. By default, "
        "the F1 that suits the gold standard.",
    )
    match: Mode | None = None
    whole_words: bool = False
    instructions: list[str] = Field([], description="Your own, for a language model to try.")
    from_saved: bool = Field(False, description="Start from the current recommendations.")


class Tuning(Schema):
    annotator: str
    status: str
    message: str
    fraction: float
    calls_paid: int
    result: dict[str, Any] | None = Field(description="As `pta tune --json` prints it.")
    thousand_texts: dict[str, Any] | None = Field(description="Their calls, seconds and tokens.")


class Run(Schema):
    id: int
    domain: str
    page: str
    active: bool = Field(description="True while any of its work is running or waiting to run.")
    answer: dict[str, Any] | None = Field(
        description="The best of the annotators that have finished."
    )
    tunings: list[Tuning]
    spending: dict[str, Any] | None = Field(
        description="The `cap` for language models, and what is `spent`."
    )


class Filter(Schema):
    field: str
    keep: str
    value: Value


class Recommendation(Schema):
    domain: str
    annotator: str | None
    title: str
    parameters: dict[str, Value]
    request: dict[str, Value] = Field(description="What to send to the annotator.")
    filters: list[Filter] = Field(description="What to apply to its reply.")
    type_mapping: dict[str, str | None] = Field(
        description="What its types become. With null, a type is left out."
    )
    evidence: dict[str, Any]
    created: str
