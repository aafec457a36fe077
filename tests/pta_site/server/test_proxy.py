"""The deployment in docs/administration.md. The requests are those a TLS proxy passes on."""

import re
import subprocess
import sys

import pytest
import requests

from tests.app import App

PROXY = {"Host": "pta.example.org", "X-Forwarded-For": "203.0.113.7"}


@pytest.fixture(scope="module")
def app(migrated, tmp_path_factory):
    home = migrated(tmp_path_factory.mktemp("proxy"))
    with App(home, "--workers=1", PTA_URL="https://pta.example.org/") as app:
        (listener,) = app.processes("web")[0].net_connections("tcp")
        app.behind = f"http://127.0.0.1:{listener.laddr.port}"
        yield app


def post(app, path, origin="https://pta.example.org", **fields):
    cookie = requests.get(app.behind + path, headers=PROXY).cookies["csrftoken"]
    headers = PROXY | {"Origin": origin, "Cookie": f"csrftoken={cookie}"}
    fields["csrfmiddlewaretoken"] = cookie
    return requests.post(app.behind + path, fields, headers=headers, allow_redirects=False)


def test_it_passes_djangos_deployment_check(app):
    check = "-m django check --deploy --fail-level=WARNING --settings=pta_site.settings"
    result = subprocess.run(
        [sys.executable, *check.split()], env=app.environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def test_the_first_admin_joins_through_the_proxy_and_gets_a_secure_cookie(app):
    path = app.first_admin_link.removeprefix("https://pta.example.org")
    password = "a long password"
    joined = post(app, path, username="olga", password1=password, password2=password)
    assert joined.status_code == 302
    assert re.search(r"sessionid=[^,]*,[^,]*Secure", joined.headers["Set-Cookie"])
    assert "max-age" in joined.headers["Strict-Transport-Security"]


def test_a_form_from_another_site_is_refused(app):
    refused = post(app, "/accounts/login/", origin="https://example.com")
    assert refused.status_code == 403
    assert "That form has expired" in refused.text


def test_failed_logins_count_against_the_visitor_and_not_the_proxy(app):
    post(app, "/accounts/login/", username="nobody", password="wrong")
    assert app.python("result = AccessAttempt.objects.get().ip_address") == "203.0.113.7"


def test_a_monitor_can_ask_for_its_health_without_the_proxy(app):
    assert requests.get(f"{app.behind}/healthz", allow_redirects=False).status_code == 200
