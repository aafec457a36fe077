from pathlib import PurePath
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from msgspec import to_builtins
from ninja import File, Form, NinjaAPI, Status, Swagger, UploadedFile
from ninja.errors import HttpError
from ninja.security import HttpBearer

from annotators.core.errors import UserError
from annotators.core.version import __version__
from pta_site.accounts.tokens import user_for_token
from pta_site.api import annotating, schemas, vocabularies
from tuning.actions import recommending
from tuning.actions.best import answer_of, current_best
from tuning.actions.runs import launch, suiting_choices, usual_effort
from tuning.actions.sources import choices, learns
from tuning.actions.uploads import import_files, refusal_of
from tuning.gold.choices import CHOICES, Choices, values_of
from tuning.gold.columns import Columns
from tuning.models.corpus import Corpus
from tuning.models.recommendation import Recommendation
from tuning.models.run import Run
from tuning.models.upload import Upload
from tuning.queueing.spending import as_json as spending_json
from tuning.queueing.spending import change_cap
from tuning.reports.answer import as_json as answer_json
from tuning.reports.wording import result_json, with_caveat
from tuning.search.options import BUDGETS, Genetics, Options, own_instructions, usual_variants
from tuning.views.navigation import UserRequest

PROBLEMS_LISTED = 100
Json = dict[str, Any]


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = user_for_token(token)
        if user:
            request.user = user
        return user


class Docs(Swagger):
    template = "api_docs.html"


api = NinjaAPI(
    title="PTA",
    version=__version__,
    description="Make a token on your account page, and send it as `Authorization: Bearer TOKEN`.",
    auth=PersonalToken(),
    # Deep links put a link inside each button, which screen readers cannot reach.
    docs=Docs({"deepLinking": False}),
    docs_url="/docs/",
    urls_namespace="api",
)
api.add_router("", vocabularies.router)
api.add_router("", annotating.router)


@api.exception_handler(UserError)
def refuse(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=400)


@api.get("/annotators", response=list[schemas.Annotator])
def list_annotators(request: UserRequest) -> list[Json]:
    """Lists the annotators that you may tune, including your recorded outputs."""
    return [{"name": one.choice_key, "title": str(one)} for one in choices(request.user)]


@api.get("/gold", response=list[schemas.Gold])
def list_gold(request: UserRequest) -> list[Json]:
    return [_gold(corpus) for corpus in Corpus.objects.of(request.user)]


@api.post("/gold", response={201: schemas.CheckedGold, 202: schemas.Reading, 400: schemas.Message})
def upload_gold(
    request: UserRequest, file: File[list[UploadedFile]], about: Form[schemas.Upload]
) -> Status[Json]:
    """Saves a gold standard or a recorded output, in any format that the pages take.

    A large one is read in the background. The answer is then 202, and says where to ask for it.
    """
    upload = import_files(
        request.user,
        file,
        name=_plain(about.name) or PurePath(str(file[0].name)).stem[:200],
        domain=_plain(about.domain),
        kind=about.kind,
        choices=_choices(about),
    )
    return _upload(request, upload, saved_status=201)


@api.get(
    "/uploads/{int:upload_id}",
    response={200: schemas.CheckedGold, 202: schemas.Reading, 400: schemas.Message},
)
def read_upload(request: UserRequest, upload_id: int) -> Status[Json]:
    """Ask again while the answer is 202."""
    unseen = Upload.objects.filter(owner=request.user, previewed=False)
    upload = get_object_or_404(unseen.select_related("corpus", "job"), pk=upload_id)
    return _upload(request, upload, saved_status=200)


@api.post("/runs", response={201: schemas.Run, 400: schemas.Message})
def start_run(request: UserRequest, asked: schemas.NewRun) -> Status[Json]:
    gold = get_object_or_404(Corpus.objects.of(request.user).gold(), pk=asked.gold)
    offered = {one.choice_key: one for one in choices(request.user)}
    names = asked.annotators
    if names is None:
        names = [one.choice_key for one in suiting_choices(request.user, gold)]
    if unknown := {*names, *asked.combine} - set(offered):
        raise UserError(
            f"You have no annotator {min(unknown)!r}. Choose from {', '.join(offered)}."
        )
    chosen = [
        one for key, one in offered.items() if key in names or (asked.combine and learns(one))
    ]
    combined = [one for key, one in offered.items() if key in asked.combine]
    budget = asked.budget
    if budget is None and asked.preset == "default":
        budget = BUDGETS.get(usual_effort(chosen + combined))
    named = asked.variants
    variants = usual_variants(asked.preset) if named is None else tuple(dict.fromkeys(named))
    options = Options(
        preset=asked.preset,
        variants=variants,
        budget=budget,
        instructions=own_instructions(asked.instructions),
        genetics=Genetics(**asked.genetics.model_dump()),
        **asked.model_dump(include={"seed", "beta", "reward_weight", "two_class", "goal"}),
    )
    run = launch(
        request.user,
        gold,
        _plain(asked.domain),
        chosen,
        options,
        asked.match,
        asked.whole_words,
        asked.from_saved,
        combined,
        asked.in_full,
        cap=asked.cap,
    )
    return Status(201, _run(request, run))


@api.get("/runs/{int:run_id}", response=schemas.Run)
def read_run(request: UserRequest, run_id: int) -> Json:
    """Ask again until `active` is false."""
    return _run(request, get_object_or_404(Run, pk=run_id, owner=request.user))


@api.post("/runs/{int:run_id}/cap", response={200: schemas.Run, 400: schemas.Message})
def change_cap_of_run(request: UserRequest, run_id: int, asked: schemas.Capped) -> Json:
    """Replaces its cap for language models. A run that has paused at its cap goes on."""
    run = get_object_or_404(Run, pk=run_id, owner=request.user)
    if cap := run.cap:
        change_cap(cap, asked.cap)
    return _run(request, run)


@api.get("/recommendations", response=list[schemas.Recommendation])
def list_recommendations(request: UserRequest, domain: str = "") -> list[Json]:
    """Lists the current recommendation for each annotator, in one domain or in all."""
    current = Recommendation.objects.filter(owner=request.user, current=True)
    if domain:
        current = current.filter(domain=recommending.usual_spelling(request.user, _plain(domain)))
    entries = current.select_related("endpoint", "output").defer("shaped_by")
    return [recommending.as_json(entry) for entry in entries]


@api.get("/recommendation", response={200: schemas.Recommendation, 404: schemas.Message})
def read_recommendation(request: UserRequest, domain: str, annotator: str = "") -> Json:
    """A domain's current settings for one annotator. By default that is the domain's best."""
    if not annotator:
        spelled = recommending.usual_spelling(request.user, _plain(domain))
        if best := current_best(request.user, spelled):
            return recommending.as_json(best)
        raise HttpError(404, "That domain has no current recommendation.")
    for entry in list_recommendations(request, domain) if domain else []:
        if entry["annotator"] == annotator:
            return entry
    raise HttpError(404, "That annotator has no current recommendation for that domain.")


def _choices(about: schemas.Upload) -> Choices:
    chosen = Choices()
    for name in CHOICES:
        if value := _plain(getattr(about, name)):
            chosen[name] = value
    if about.columns:
        chosen["columns"] = Columns.parse(about.columns, header=not about.no_header)
    elif about.no_header:
        raise UserError("You can use no_header only together with columns.")
    return chosen


def _gold(corpus: Corpus) -> Json:
    return {
        "id": corpus.pk,
        "name": str(corpus),
        "domain": corpus.domain,
        "kind": corpus.kind,
        "format": corpus.format,
        "documents": corpus.profile.texts,
        "annotations": corpus.profile.labels,
        "checksum": corpus.profile.checksum,
    }


def _upload(request: HttpRequest, upload: Upload, saved_status: int) -> Status[Json]:
    job, corpus = upload.job, upload.preview
    if corpus:
        problems = [row.problem for row in corpus.problems.all()[:PROBLEMS_LISTED]]
        checks: Json = {"problem_count": corpus.problems.count(), "problems": problems}
        checks["read_as"] = values_of(upload.read_as)
        return Status(saved_status, _gold(corpus) | checks)
    if not (job and job.active):
        raise UserError(
            refusal_of(upload) or (job and job.message) or "It was cancelled. Send it again."
        )
    address = request.build_absolute_uri(reverse("api:read_upload", args=[upload.pk]))
    return Status(202, {"ask_at": address, "fraction": job.fraction})


def _run(request: HttpRequest, run: Run) -> Json:
    tunings = run.tunings.select_related("job", "endpoint", "output").defer("inherited", "progress")
    keys = {
        str(one.pk): one.annotator.choice_key if one.annotator else one.title for one in tunings
    }
    answer = answer_of(run, tunings)
    return {
        "id": run.pk,
        "domain": run.domain,
        "page": request.build_absolute_uri(run.get_absolute_url()),
        "active": any(tuning.job.active for tuning in tunings),
        "answer": answer and answer_json(answer, keys),
        "spending": spending_json(run.cap),
        "tunings": [
            {
                "annotator": keys[str(tuning.pk)],
                "status": tuning.job.status,
                "message": tuning.job.message,
                "fraction": tuning.job.fraction,
                "calls_paid": tuning.calls_paid,
                "thousand_texts": to_builtins(tuning.pace),
                "result": tuning.result
                and result_json(tuning.title, with_caveat(tuning.result, tuning.caveat)),
            }
            for tuning in tunings
        ],
    }


def _plain(name: str) -> str:
    """A name on one line, without characters that a database would refuse."""
    return " ".join("".join(c if c.isprintable() else " " for c in name).split())


urls = api.urls
# A token stands in for the login here.
for pattern in urls[0]:
    assert pattern.callback
    login_not_required(pattern.callback)
