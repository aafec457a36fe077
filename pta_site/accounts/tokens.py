"""Personal tokens for the API."""

from secrets import token_urlsafe

from django.contrib.auth.models import User
from django.utils import timezone

from pta_site.models import ApiToken, digest_of


def make_token(owner: User, name: str) -> str:
    """Returns the token itself. Only its digest is stored, so it cannot be shown again."""
    token = f"pta_{token_urlsafe(32)}"
    ApiToken.objects.create(owner=owner, name=name, digest=digest_of(token))
    return token


def user_for_token(token: str) -> User | None:
    matching = ApiToken.objects.filter(digest=digest_of(token), owner__is_active=True)
    found = matching.select_related("owner").first()
    if not found:
        return None
    # Only the day is stored, so that most calls need no write.
    if found.last_used != timezone.localdate():
        matching.update(last_used=timezone.localdate())
    return found.owner
