import pytest

from tests.conftest import logged_in


@pytest.fixture
def admin(django_user_model):
    return django_user_model.objects.create_user("ada", password="a long password", is_staff=True)


@pytest.fixture
def as_admin(admin):
    return logged_in(admin)
