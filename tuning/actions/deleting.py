"""Deleting corpora, with the results that depend on them and the replies that only they need."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotators.models import StoredReply
from tuning.actions.runs import delete_run
from tuning.models.comparison import Comparison
from tuning.models.corpus import Corpus, CorpusText
from tuning.models.judgement import Judging
from tuning.models.recommendation import Recommendation
from tuning.models.run import Run

Result = Run | Comparison | Judging | Recommendation


def results_on(corpus: Corpus) -> list[Result]:
    """A language model's examples are the texts themselves, which it would go on sending."""
    entries = Recommendation.objects.filter(gold=corpus).defer("shaped_by")
    return [
        *Run.objects.filter(gold=corpus),
        *Comparison.objects.filter(parts__gold=corpus).defer("findings").distinct(),
        *corpus.judgings.all(),
        *(entry for entry in entries if entry.holds_examples),
    ]


def delete_corpus(corpus: Corpus, results: Sequence[Result]) -> None:
    """`results` are those that the user agreed to delete. The database protects any others."""
    with transaction.atomic():
        for result in results:
            if isinstance(result, Run):
                delete_run(result)
            elif isinstance(result, Recommendation):
                result.delete()
            else:
                result.job.delete()
        corpus.later.update(earlier=corpus.earlier_id)
        forget_replies_to(Corpus.objects.filter(pk=corpus.pk).gold())
        Corpus.objects.filter(pk=corpus.pk).delete()


def forget_replies_to(corpora: QuerySet[Corpus]) -> None:
    replies_to(corpora).exclude(needed_outside(corpora)).delete()
    # A language model's reply to any text may repeat the examples that it was shown.
    if checksums := {one.profile.checksum for one in corpora}:
        copies = Corpus.objects.gold().filter(ready=True, owner__in=corpora.values("owner"))
        checksums -= {one.profile.checksum for one in copies.exclude(pk__in=corpora)}
        StoredReply.objects.filter(made_from__in=checksums).delete()


def replies_to(corpora: QuerySet[Corpus]) -> QuerySet[StoredReply]:
    texts = CorpusText.objects.filter(corpus__in=corpora)
    return StoredReply.objects.filter(text_digest__in=texts.values("digest"))


def needed_outside(corpora: QuerySet[Corpus]) -> Exists:
    """Whether a stored reply's text is also in a saved gold standard other than these."""
    others = Corpus.objects.gold().filter(ready=True).exclude(pk__in=corpora)
    return Exists(CorpusText.objects.filter(digest=OuterRef("text_digest"), corpus__in=others))
