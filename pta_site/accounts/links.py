"""Links that work once. They stand in for a mail server: an admin passes them on by any means."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from secrets import token_urlsafe
from typing import Any

from axes.utils import reset as unlock
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotators.core.errors import UserError
from pta_site.accounts.access import admins, taking_turns
from pta_site.accounts.forms import JoinForm, ResetForm
from pta_site.models import Link, digest_of

LIFETIMES = {
    Link.Purpose.FIRST_ADMIN: timedelta(days=7),
    Link.Purpose.INVITATION: timedelta(days=7),
    Link.Purpose.RESET: timedelta(days=1),
}


class LinkSpent(UserError):
    """Another request used the link first."""


def first_admin_path() -> str | None:
    """A link that creates the first admin, or None once there is one."""
    with taking_turns():
        return None if admins().exists() else _make("join", Link.Purpose.FIRST_ADMIN)


def invitation_path(maker: User, note: str) -> str:
    return _make("join", Link.Purpose.INVITATION, maker=maker, note=note)


def reset_path(user: User, maker: User) -> str:
    Link.objects.filter(user=user).delete()
    return _make("password-reset", Link.Purpose.RESET, user=user, maker=maker)


def working_links() -> QuerySet[Link]:
    return Link.objects.filter(expires__gt=timezone.now())


def find(secret: str) -> Link | None:
    return working_links().filter(digest=digest_of(secret)).first()


def join(link: Link, form: JoinForm) -> User:
    with _spending(link):
        form.instance.is_staff = link.purpose == Link.Purpose.FIRST_ADMIN
        if form.instance.is_staff:
            # Every start of the app has printed one.
            Link.objects.filter(purpose=Link.Purpose.FIRST_ADMIN).delete()
        user: User = form.save()
    return user


def reset_password(link: Link, form: ResetForm) -> None:
    with _spending(link):
        set_password(form.user, form.cleaned_data["new_password1"])


def set_password(user: User, password: str) -> None:
    """Also ends the user's sessions, reset links and lock-outs."""
    user.set_password(password)
    user.save(update_fields=["password"])
    Link.objects.filter(user=user).delete()
    unlock(username=user.username)


def _make(page: str, purpose: Link.Purpose, **fields: Any) -> str:
    now, secret = timezone.now(), token_urlsafe(24)
    Link.objects.filter(expires__lte=now).delete()
    Link.objects.create(
        digest=digest_of(secret), purpose=purpose, expires=now + LIFETIMES[purpose], **fields
    )
    return reverse(page, args=[secret])


@contextmanager
def _spending(link: Link) -> Iterator[None]:
    with taking_turns():
        deleted, _ = Link.objects.filter(pk=link.pk).delete()
        if not deleted:
            raise LinkSpent("This link has been used.")
        yield
