"""One user's things of every kind and in every state, named as awkwardly as people can."""

import csv
import io
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from msgspec import to_builtins

from annotators.core.pinned import Pinned
from annotators.models import Endpoint
from pta_site.accounts import links
from pta_site.accounts.tokens import make_token
from pta_site.models import ApiToken, Link
from tests.services.loopback import endpoint_for
from tests.texts import TOWNS
from tests.walk.markup import AWKWARD
from tuning.actions import comparisons, uploads, vocabularies
from tuning.actions.collections import annotating, keeping
from tuning.actions.judging import answers
from tuning.actions.library import save_corpus
from tuning.actions.runs import launch
from tuning.collection.texts import Choices
from tuning.comparison.plan import ComparisonPlan, Entrant
from tuning.gold.document import Document, Label, Reading, ReadingProblem
from tuning.gold.wikipedia.selection import Selection
from tuning.jobs.wikipedia import start_cutting
from tuning.models.job import Job
from tuning.models.pretrained import ModelDownload
from tuning.models.wikipedia import IndexBuild
from tuning.queueing import queue
from tuning.search.options import Options

# Each of the owner's names holds the first, and each of her texts the second.
IN_NAMES, IN_TEXTS = "Donaudampfschifffahrtskapitaensmuetzenband", "confidential"


@dataclass
class Things:
    # What each parameter of a URL can be: under its name, or under "URL name:parameter".
    arguments: dict[str, list]
    api_token: str
    # What no page has a form for: the API's queries and bodies, by URL name.
    api_fields: dict[str, dict]


def named(what):
    return f"{AWKWARD} {IN_NAMES} {what}"


def make_things(owner, admin, server, work, size=1):
    """With a greater size there are more texts, problems, annotators and gold standards."""
    number = User.objects.count()
    colleague = User.objects.create_user(f"colleague{number}")
    service = endpoint_for(server, title=f"{AWKWARD} {number}", daily_quota=1_000)
    golds = [_corpus(owner, f"gold {n}", size, first=1_000 * n) for n in range(size)]
    gold, domain = golds[0], named(number)
    outputs = [_corpus(owner, f"output {n}", size, skill=n + 2) for n in range(size + 1)]
    options = Options(variants=("direct",), budget=60)

    def run(*choices):
        return launch(owner, gold, domain, choices, options)

    def compare():
        systems = {one.name: [one] for one in outputs[1:]} | {service.title: [service]}
        plan = ComparisonPlan([Entrant(name, name) for name in systems])
        return comparisons.launch(owner, comparisons.Proposal([gold], systems, plan))

    finished, comparison = run(service, *outputs[:size]), compare()
    judging = answers.judge_annotators(owner, gold, [service, outputs[0]], 20 * size)
    concepts = _vocabulary(owner, size, saved=True)
    preview, unreadable = _vocabulary(owner, size), _vocabulary(owner, 0)
    work()
    concepts.refresh_from_db()
    attached = vocabularies.attach(concepts, _corpus(owner, "subjects", size, first=500))
    judging.refresh_from_db()
    for turn in range(10 * size):
        answers.answer(judging, turn, "correct" if turn % 3 else "incorrect")
    answers.save_version(judging)
    work()
    judging.refresh_from_db()
    attached.refresh_from_db()
    finished.share(with_texts=True)
    comparison.share(with_texts=True)
    tuning = finished.tunings.first()

    collections = _collections(owner, tuning.recommendation, size, work)

    # No work is done from here on.
    collections.append(keeping.receive(owner, [SimpleUploadedFile("a.txt", b"A")], Choices()))
    unfinished, waiting = run(service, *outputs[:size]), compare()
    active, failed = unfinished.tunings.all()[:2]
    Job.objects.filter(pk=failed.job_id).update(status="failed", message=named("failure"))
    for result in (unfinished, waiting):
        result.share(with_texts=False)
    selection = Selection(category=named("category"))
    cutting = start_cutting(owner, [], name=named("cutting"), domain=domain, selection=selection)
    job = queue.enqueue(admin, "linker-index")
    build = IndexBuild.objects.create(job=job, name=f"index{number}", dump=AWKWARD)
    pinned = to_builtins(Pinned(f"/absent/{AWKWARD}", "1" * 40, labels=("O", AWKWARD)))
    model = Endpoint.objects.create(name=f"hf{number}", title=AWKWARD, adapter="hf", recipe=pinned)
    download = ModelDownload.objects.create(
        job=queue.enqueue(admin, "model"), kind="hf", source=f"/absent/{AWKWARD}"
    )
    api_token = make_token(owner, named(""))
    invitation = links.invitation_path(admin, AWKWARD)
    output = f"output:{outputs[0].pk}"
    arguments = {
        "corpus_id": [gold, outputs[0], judging.saved_as, attached.result],
        "corpus-vocabulary:corpus_id": [gold, attached.result],
        "vocabulary_id": [concepts, preview, unreadable, _vocabulary(owner, size)],
        "attachment_id": [attached, vocabularies.attach(concepts, gold)],
        "upload_id": _uploads(owner, domain, size),
        "read_upload:upload_id": [uploads.get_sample(owner, "wikipedia", 10 * size)],
        "collection_id": collections,
        "cutting_id": [cutting],
        "run_id": [finished, unfinished],
        "tuning_id": [active],
        "job_id": [active.job, failed.job],
        "entry_id": [tuning.recommendation],
        "comparison_id": [comparison, waiting],
        "review_id": [tuning.reviews.get(), comparison.reviews.first()],
        "judging_id": [judging, answers.judge_annotators(owner, gold, [service], 5)],
        "token_id": [ApiToken.objects.first()],
        "user_id": [colleague],
        "link_id": [Link.objects.first()],
        "build_id": [build],
        "model_id": [model],
        "download_id": [download],
        "pk": [service, Endpoint.objects.get(name="rake")],
        "shared-mistakes:review_id": [tuning.reviews.get()],
    }
    return Things(
        {name: [one.pk for one in rows] for name, rows in arguments.items()}
        | {
            "adapter": ["tagme", "json"],
            "form": ["csv", "tex"],
            "key": ["ranking"],
            "run-table:key": [f"{tuning.pk}-measures"],
            "run-table:run_id": [finished.pk],
            "shared-run-table:key": [f"{tuning.pk}-measures"],
            "shared-run-table:token": [finished.share_token],
            "to": ["xlsx", "csv", "csv-annotations"],
            "corpus-export:key": ["jsonl", "csv", "nif"],
            "catalogue-get:name": ["wikipedia"],
            "try-annotate:name": [service.name],
            "join:secret": [invitation.split("/")[-2]],
            "password-reset:secret": [links.reset_path(colleague, admin).split("/")[-2]],
            "token": [comparison.share_token, waiting.share_token],
            "shared-run:token": [finished.share_token, unfinished.share_token],
            "shared-mistakes:token": [finished.share_token],
        },
        api_token,
        {
            "start_run": {"gold": gold.pk, "annotators": [output], "domain": "", "budget": 60},
            "attach_vocabulary": {"gold": gold.pk, "vocabulary": concepts.pk},
            "annotate_texts": {"domain": domain, "annotator": service.name, "text": "Oslo"},
            "annotate_collection": {"domain": domain, "annotator": service.name},
            "read_annotator_file": {"domain": domain, "annotator": output},
            "read_recommendation": {"domain": domain, "annotator": output},
        },
    )


def _corpus(owner, name, size, skill=0, first=0):
    """A gold standard, or with `skill` an output that misses one town in so many."""
    documents = []
    for number in range(first, first + 30 * size):
        town = TOWNS[number % len(TOWNS)]
        text = f"{AWKWARD} {town} sent {IN_TEXTS} letter {number} to {IN_NAMES}."
        entities = {town: town, AWKWARD: f"javascript:{AWKWARD}"}
        if skill:
            entities = entities if number % skill else {town: AWKWARD}
            entities["letter"] = AWKWARD
        labels = tuple(
            Label(start, start + len(words), words, entity, {"score": 1 / place} if skill else {})
            for place, (words, entity) in enumerate(entities.items(), 1)
            for start in [text.index(words)]
        )
        documents.append(Document(text, labels, id=f"{AWKWARD}{number}"))
    problems = [ReadingProblem(named("place"), named("problem"))] * 3 * size
    reading = Reading("PTA JSON Lines", documents, problems, credit=named("credit"))
    kind = "output" if skill else "gold"
    return save_corpus(owner, reading, name=named(name), domain=named(""), kind=kind)


def _collections(owner, entry, size, work):
    """One that is annotated but for an empty row, one that is only read, and an unreadable one."""
    rows = [
        (f"={AWKWARD}", f"Oslo {AWKWARD} {IN_TEXTS} {n}" * bool(n), "") for n in range(12 * size)
    ]
    sheet = _sheet(("id", "text", f"={AWKWARD}"), rows)
    made = [
        keeping.receive(owner, [SimpleUploadedFile(f"{IN_NAMES}'\"><planted>.csv", one)], Choices())
        for one in (sheet, sheet, b"")
    ]
    work()
    annotating.start(made[0], entry)
    work()
    return made


def _uploads(owner, domain, size):
    """A preview, a sheet with unclear columns, an unreadable file, and one that waits."""
    rows = [(f"{AWKWARD} {IN_TEXTS} {number}", AWKWARD, AWKWARD) for number in range(5 * size)]
    contents = [_sheet(("text", "mention", "entity"), rows), _sheet("abc", rows), b"\0\1\2"]
    received = [
        uploads.receive(
            owner,
            [SimpleUploadedFile(f"{IN_NAMES}'\"><planted>.csv", content)],
            name=named("upload"),
            domain=domain,
        )
        for content in contents
    ]
    uploads.start_reading(received)
    return [*received, uploads.get_sample(owner, "wikipedia", size)]


def _vocabulary(owner, size, saved=False):
    rows = [(f"{AWKWARD}{n}", TOWNS[n % 3], named(IN_TEXTS)) for n in range(30 * size)]
    file = SimpleUploadedFile(f"{IN_NAMES}.csv", _sheet(("id", "name", "synonyms"), rows))
    return vocabularies.receive(owner, file, named("vocabulary"), saved)


def _sheet(header, rows):
    file = io.StringIO()
    csv.writer(file).writerows([header, *rows])
    return file.getvalue().encode()
