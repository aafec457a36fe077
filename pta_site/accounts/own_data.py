"""Exporting and deleting all that a user has.

Both follow the models' own keys: a row is a user's if deleting the user deletes it.
"""

from collections.abc import Iterable, Iterator

import msgspec
from axes.utils import reset as forget_failed_logins
from django.apps import apps
from django.contrib.auth.models import User
from django.db.models import CASCADE, ForeignKey, Model

from annotators.models import Endpoint, ReplySet, StoredReply
from pta_site.accounts.access import refuse_last_admin, taking_turns
from pta_site.accounts.zipping import zipped
from pta_site.models import Link
from tuning.actions import vocabularies
from tuning.actions.deleting import forget_replies_to, needed_outside, replies_to
from tuning.actions.library import exported
from tuning.models.collection import CollectionPart, Workbook, WorkbookPart
from tuning.models.corpus import Corpus, CorpusText
from tuning.models.job import Checkpoint, Job
from tuning.models.learned import FittedModel
from tuning.models.upload import UploadPart
from tuning.models.vocabulary import Vocabulary, VocabularyConcept, VocabularyPart

# Exported in a form of their own, or as the read-me says, not at all.
NOT_AS_RECORDS = (
    CorpusText,
    CollectionPart,
    Workbook,
    WorkbookPart,
    ReplySet,
    StoredReply,
    Checkpoint,
    UploadPart,
    Link,
    FittedModel,
    VocabularyPart,
    VocabularyConcept,
)
SECRET_FIELDS = {"digest", "token", "share_token"}
READ_ME = """\
account.json          Your account.
texts/                Your gold standards and recorded outputs, by id, ready to upload again.
vocabularies/         Your vocabularies, by id, as you uploaded them.
records/              Everything else, as one JSON Lines file for each kind: runs, results,
                      recommendations, comparisons, judgements, collections with their
                      annotations. corpus.jsonl names the texts.
learned/              What the learner has learned from your texts, by the recommendation's id.
stored-replies.jsonl  What annotators answered for your texts.

Left out: passwords, tokens, secret links, unsaved uploads and the working state of stopped runs.
"""

_line = msgspec.json.Encoder().encode_lines


def path_to_owner(model: type[Model]) -> str | None:
    """The shortest look-up, such as `run__owner`, along which deleting a user reaches the model."""
    paths = []
    for field in model._meta.concrete_fields:
        if isinstance(field, ForeignKey) and field.remote_field.on_delete is CASCADE:
            target = field.related_model
            if target is User:
                return field.name
            if not field.null and (rest := path_to_owner(target)):
                paths.append(f"{field.name}__{rest}")
    return min(paths, key=len, default=None)


def export_data(user: User) -> Iterator[bytes]:
    """A zip file, piece by piece as it is written."""
    return zipped(_files(user))


def delete_account(user: User) -> None:
    with taking_turns():
        refuse_last_admin(user)
        # No worker may add a row for this user meanwhile. Workers lock a job before its owner, so
        # this locks in the same order.
        list(Job.objects.filter(owner=user).select_for_update().values_list("pk"))
        User.objects.select_for_update().get(pk=user.pk)
        own = Corpus.objects.filter(owner=user)
        forget_replies_to(own)
        # Others would have to pay for these again.
        needed = StoredReply.objects.filter(needed_outside(own), payer=user, made_from="")
        needed.update(payer=None, reply_set=None)
        forget_failed_logins(username=user.username)
        user.delete()


def _files(user: User) -> Iterator[tuple[str, Iterable[bytes]]]:
    yield "README.txt", [READ_ME.encode()]
    account = User.objects.values("username", "is_staff", "date_joined", "last_login")
    yield "account.json", [msgspec.json.encode(account.get(pk=user.pk))]
    for corpus in Corpus.objects.of(user):
        yield f"texts/{corpus.pk}.jsonl", exported(corpus, "jsonl")
    for one in Vocabulary.objects.of(user).usable():
        yield f"vocabularies/{one.pk}/{vocabularies.file_name(one)}", vocabularies.file_content(one)
    for model in apps.get_models():
        if model not in NOT_AS_RECORDS and (path := path_to_owner(model)):
            yield f"records/{model._meta.model_name}.jsonl", _rows(model, path, user)
    fitted = FittedModel.objects.filter(recommendation__owner=user)
    for entry, data in fitted.values_list("recommendation", "data").iterator(chunk_size=1):
        yield f"learned/{entry}.model", [bytes(data)]
    for entry, briefs in fitted.exclude(briefs=None).values_list("recommendation", "briefs"):
        yield f"learned/{entry}.prompts", [bytes(briefs or b"")]
    yield "stored-replies.jsonl", _replies(user)


def _rows(model: type[Model], path: str, user: User) -> Iterator[bytes]:
    names = [f.attname for f in model._meta.concrete_fields if f.name not in SECRET_FIELDS]
    for row in model._default_manager.filter(**{path: user}).values(*names).iterator():
        yield _line([row])


def _replies(user: User) -> Iterator[bytes]:
    usable = Endpoint.objects.usable_by(user)
    reusable = replies_to(Corpus.objects.of(user)).filter(endpoint__in=usable)
    # A language model's reply that another user paid for may repeat that user's examples.
    reusable = reusable.filter(made_from="")
    replies = reusable | StoredReply.objects.filter(payer=user)
    for name, digest, body in replies.values_list(
        "endpoint__name", "text_digest", "body"
    ).iterator():
        reply = msgspec.msgpack.decode(body)
        yield _line([{"annotator": name, "text_digest": digest, "reply": reply}])
