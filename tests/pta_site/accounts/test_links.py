import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.utils import timezone

from pta_site.accounts.links import first_admin_path, invitation_path, reset_path
from pta_site.models import Link

PASSWORD = "three green herons"


def join(path, name, client=None):
    form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    return (client or Client()).post(path, form)


def link_on(response):
    return re.search(r'value="http://testserver(/accounts/[^"]+)"', response.text)[1]


def test_the_first_link_makes_an_admin_and_logs_them_in(db, client):
    assert join(first_admin_path(), "ada", client).url == "/"
    assert client.get("/admin/users/").status_code == 200
    assert first_admin_path() is None


def test_the_links_of_earlier_starts_end_with_the_first_admin(db):
    earlier, later = first_admin_path(), first_admin_path()
    join(later, "ada")
    assert join(earlier, "eve").status_code == join(later, "eve").status_code == 404
    assert User.objects.count() == 1


@pytest.mark.parametrize("links", [1, 4])
def test_a_race_for_the_first_admin_has_one_winner(transactional_db, links):
    paths = [first_admin_path() for _ in range(links)] * (4 // links)
    start = Barrier(4)

    def race(number):
        start.wait()
        try:
            return join(paths[number], f"racer{number}").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(race, range(4))) == [302, 404, 404, 404]
    assert User.objects.count() == 1


def test_a_weak_password_does_not_spend_the_link(db, client):
    path = first_admin_path()
    response = client.post(path, {"username": "ada", "password1": "short", "password2": "short"})
    assert "too short" in response.text
    assert join(path, "ada").status_code == 302


def test_an_invitation_makes_one_plain_user_and_is_not_stored(as_admin):
    path = link_on(as_admin.post("/admin/users/", {"note": "Bo"}))
    assert path.split("/")[-2] not in str(list(Link.objects.values()))
    assert [join(path, name).status_code for name in ("bo", "cy")] == [302, 404]
    assert not User.objects.get(username="bo").is_staff


def test_expired_and_withdrawn_invitations_do_not_work(admin, as_admin):
    withdrawn = invitation_path(admin, "")
    as_admin.post(f"/admin/users/invitations/{Link.objects.get().pk}/withdraw/")
    assert join(withdrawn, "bo").status_code == 404
    expired = invitation_path(admin, "")
    Link.objects.update(expires=timezone.now())
    assert join(expired, "bo").status_code == 404


def test_a_link_serves_only_its_own_purpose(admin, owner, client):
    assert join(reset_path(owner, admin).replace("reset", "join"), "bo").status_code == 404
    assert client.get(invitation_path(admin, "").replace("join", "reset")).status_code == 404


def test_a_reset_link_works_once_and_ends_old_sessions(as_admin, owner, as_owner, client):
    path = link_on(as_admin.post(f"/admin/users/{owner.pk}/reset/"))
    form = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    assert [client.post(path, form).status_code for _ in range(2)] == [302, 404]
    owner.refresh_from_db()
    assert owner.check_password(PASSWORD)
    assert as_owner.get("/accounts/").status_code == 302


def test_an_admins_links_end_with_their_rights(as_admin, owner):
    as_admin.post(f"/admin/users/{owner.pk}/", {"change": "promote"})
    path = invitation_path(owner, "")
    as_admin.post(f"/admin/users/{owner.pk}/", {"change": "demote"})
    assert join(path, "bo").status_code == 404


def test_sign_up_works_only_while_an_admin_has_opened_it(as_admin):
    join("/accounts/sign-up/", "early")
    as_admin.post("/admin/users/sign-up/", {"open": ""})
    join("/accounts/sign-up/", "bo")
    as_admin.post("/admin/users/sign-up/", {"close": ""})
    join("/accounts/sign-up/", "late")
    assert [user.username for user in User.objects.filter(is_staff=False)] == ["bo"]
