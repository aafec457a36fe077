"""Who may get in, and who is an admin."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from annotators.core.errors import UserError
from pta_site.models import Link, Policy


def admins() -> QuerySet[User]:
    return User.objects.filter(is_staff=True, is_active=True)


def sign_up_is_open() -> bool:
    return Policy.objects.filter(open_sign_up=True).exists()


def set_sign_up(is_open: bool) -> None:
    Policy.objects.update_or_create(pk=1, defaults={"open_sign_up": is_open})


@contextmanager
def taking_turns() -> Iterator[None]:
    """A transaction in which nobody else changes accounts."""
    with transaction.atomic():
        Policy.objects.select_for_update().get_or_create(pk=1)
        yield


def change_rights(user: User, **rights: bool) -> None:
    """Sets `is_staff` or `is_active`. Links that the user made stop working if they lose rights."""
    with taking_turns():
        if not all(rights.values()):
            refuse_last_admin(user)
            Link.objects.filter(maker=user).delete()
        # A reset link that was made for a plain user must not open an admin's account.
        Link.objects.filter(user=user).delete()
        User.objects.filter(pk=user.pk).update(**rights)


def refuse_last_admin(user: User) -> None:
    if list(admins()[:2]) == [user]:
        raise UserError(f"{user.username} is the only admin. Make someone else an admin first.")
