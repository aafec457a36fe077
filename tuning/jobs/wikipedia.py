"""The two jobs that read Wikipedia: cutting a gold standard, and building a linker index."""

from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from annotators.calling import wikipedia_access
from annotators.core.errors import UserError
from annotators.endpoints import linkers
from annotators.knowledge.wikipedia import folder
from tuning.actions import library
from tuning.gold.document import Reading
from tuning.gold.wikipedia.articles import from_dump, from_wikipedia
from tuning.models.wikipedia import Cutting, CuttingPart, IndexBuild
from tuning.queueing.claim import Claim
from tuning.queueing.queue import enqueue


@transaction.atomic
def start_cutting(owner: User, files: library.Files, **fields: Any) -> Cutting:
    cutting = Cutting.objects.create(owner=owner, job=enqueue(owner, "wikipedia-gold"), **fields)
    for _, name, content in library.pieces_of(files):
        CuttingPart.objects.create(cutting=cutting, file_name=name, content=content)
    return cutting


def cut_gold(claim: Claim) -> None:
    cutting = Cutting.objects.filter(job=claim.job).first()
    if cutting is None:
        return
    reading = _read(cutting, claim)
    with claim.finishing():
        corpus = library.save_corpus(
            cutting.owner, reading, name=cutting.name, domain=cutting.domain
        )
        Cutting.objects.filter(pk=cutting.pk).update(corpus=corpus)
        cutting.parts.all().delete()


def _read(cutting: Cutting, claim: Claim) -> Reading:
    selection = cutting.selection
    if cutting.dump:
        return from_dump(folder.dump_parts(cutting.dump), selection, claim.report)
    if cutting.parts.exists():
        parts = cutting.parts.order_by("id").values_list("cutting", "file_name", "content")
        with library.on_disk(parts.iterator(chunk_size=8)) as paths:
            return from_dump(paths, selection, claim.report)
    return from_wikipedia(wikipedia_access.connect(selection.language), selection, claim.report)


def start_index(admin: User, name: str, dump: str, page_props: str) -> None:
    linkers.check_new_name(name)
    try:
        with transaction.atomic():
            job = enqueue(admin, "linker-index")
            IndexBuild.objects.create(job=job, name=name, dump=dump, page_props=page_props)
    except IntegrityError:
        raise UserError(
            f"{name} is being built. Discard that build, or choose another name."
        ) from None


def build_index(claim: Claim) -> None:
    # Views import this module, and have no use for NumPy.
    from annotators.knowledge.wikipedia.indexing import index_dump

    build = IndexBuild.objects.filter(job=claim.job).first()
    if build is None:
        return
    page_props = folder.dump_path(build.page_props) if build.page_props else None
    index_dump(
        folder.dump_parts(build.dump), folder.index_path(build.name), page_props, claim.report
    )
    with claim.finishing():
        linkers.offer_index(build.name, claim.job.owner.username)
        build.delete()


def discard_build(build: IndexBuild) -> None:
    build.job.delete()
    folder.drop_draft(folder.index_path(build.name))
