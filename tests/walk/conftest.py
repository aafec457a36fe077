import pytest

from tests.services.loopback import serve
from tests.walk.markup import PASSWORD
from tests.walk.things import make_things


@pytest.fixture
def admin(django_user_model):
    return django_user_model.objects.create_user("ada", password=PASSWORD, is_staff=True)


@pytest.fixture
def more_things(owner, admin, work):
    with serve("tagme") as server:
        yield lambda size: make_things(owner, admin, server, work, size)


@pytest.fixture
def things(more_things):
    return more_things(1)
