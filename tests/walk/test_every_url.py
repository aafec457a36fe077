"""Promises that every URL keeps. Each test lists all that break it."""

import csv
import io
import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.conf import settings
from django.contrib.messages import get_messages

from pta_site.web.headers import CONTENT_SECURITY_POLICY
from tests.walk.addresses import addresses
from tests.walk.markup import AWKWARD, Markup
from tests.walk.things import IN_NAMES, IN_TEXTS
from tests.walk.visitor import Visitor
from tests.walk.wording import wrong_counts
from tuning.models.comparison import Comparison
from tuning.models.run import Run

HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "X-Robots-Tag": "noindex, nofollow",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Too large for a database, no digit and no text for PostgreSQL, and too long for `int`.
HUGE, NUL, ENDLESS = "9" * 30, "²\0", "9" * 5_000
ODD_FIELDS = [HUGE, NUL]
ODD_QUERIES = [HUGE, f"annotator:{NUL}", f"saved:{ENDLESS}", ENDLESS, "-1", AWKWARD]
# Forms that need no message, because the next page shows their work in progress or its outcome.
SHOWN_BY_THE_NEXT_PAGE = {
    *("login", "logout", "job-cancel", "job-resume", "run-new", "run-sample", "comparison-new"),
    *("catalogue-get", "corpus-new", "output-new", "upload", "corpus-vocabulary"),
    *("corpus-judge", "review-judge", "judging-answer", "judging-save"),
    *("collection-read", "collection-start", "collection-pause", "collection-resume"),
    *("collection-retry", "collection-judge", "model-add", "model-fetch"),
}


class Tour:
    """Every address as seen by someone who may see it, and the forms that were there."""

    def __init__(self, things, owner, admin):
        self.addresses = addresses(things)
        self._owner, self._admin = Visitor(owner), Visitor(admin)
        self.answers = {
            one.path: self.insider(one).get(one.path, things.api_fields.get(one.name))
            for one in self.addresses
        }
        self.pages = [Markup(a.body, path) for path, a in self.answers.items() if is_html(a)]
        forms = {path: form for page in self.pages for path, form in page.forms.items()}
        self.forms = {}
        for one in self.addresses:
            fields, buttons = forms.get(one.path) or (things.api_fields.get(one.name, {}), [])
            self.forms[one.path] = [fields | button for button in [{}, *buttons]]

    def insider(self, address):
        return self._admin if address.for_admins else self._owner


@pytest.fixture
def tour(things, owner, admin):
    return Tour(things, owner, admin)


def is_html(response):
    return response["Content-Type"].startswith("text/html")


def asks_to_log_in(response):
    return response.get("Location", "").startswith(f"{settings.LOGIN_URL}?next=")


def cause(response):
    return repr(response.exc_info[1])[:200] if response.exc_info else response.status_code


def test_nobody_sees_or_changes_what_is_anothers(tour, owner, stranger, admin):
    faults = []
    for visitor in [Visitor(user, watched=owner) for user in (None, stranger, admin)]:
        for address in tour.addresses:
            path, refusal = address.path, _refusal(address, visitor.user)
            forms = tour.forms[path]
            for response in [visitor.get(path, forms[0]), *(visitor.post(path, f) for f in forms)]:
                asked = f"{response.request['REQUEST_METHOD']} {path} by {visitor}"
                if response.status_code == 500 or (refusal and not refusal(response)):
                    faults.append(f"{asked} is answered with {cause(response)}")
                # A form that is sent back holds what its sender typed.
                echoed = IN_NAMES in str(forms) and not refusal
                if not (address.name.startswith("shared-") or echoed) and IN_NAMES in response.body:
                    faults.append(f"{asked} shows the owner's data")
                # An admin's change to an annotator reaches everybody's runs with it.
                if response.changed and not (address.for_admins and visitor.user == admin):
                    faults.append(f"{asked} changes {response.changed}")
    assert not faults, "\n".join(faults)


def _refusal(address, user):
    """How to know that someone other than the owner was turned away, if they have to be."""

    def answered(*statuses):
        return lambda response: response.status_code in (*statuses, 405)

    if address.public:
        return None
    if not user:
        if address.in_api:
            return answered(401)
        return asks_to_log_in
    if address.for_admins and not user.is_staff:
        return answered(403)
    return answered(404) if address.owned else None


def test_a_shared_result_shows_texts_only_with_its_owners_leave(things):
    visitor = Visitor()
    shared = [one.path for one in addresses(things) if one.name.startswith("shared-")]

    def showing(words):
        return [path for path in shared if words in visitor.get(path).body]

    assert showing(IN_TEXTS)
    for model in (Run, Comparison):
        model.objects.update(shares_texts=False)
    assert showing(IN_NAMES)
    assert not showing(IN_TEXTS)
    for model in (Run, Comparison):
        model.objects.update(share_token=None)
    assert {visitor.get(path).status_code for path in shared} == {404}


def test_every_url_answers_and_keeps_text_as_text(tour):
    faults, answered = [], set()
    for address in tour.addresses:
        path = address.path
        sent = [tour.insider(address).post(path, form) for form in tour.forms[path]]
        for response in [tour.answers[path], *sent]:
            faults += [f"{path}: {fault}" for fault in _faults_of(response, path)]
            if response.status_code < 400 and not asks_to_log_in(response):
                answered.add(address.name)
        if address.name not in SHOWN_BY_THE_NEXT_PAGE and any(map(_saves_silently, sent)):
            faults.append(f"{address.name} saves without a confirmation")
    assert not faults, "\n".join(faults)
    assert {one.name for one in tour.addresses} - answered <= {"api-root", "healthz"}
    assert any("planted" in json.dumps(page.figures) for page in tour.pages)


def _saves_silently(response):
    wrote = any(sql.startswith(("INSERT", "UPDATE", "DELETE")) for sql in response.queries)
    return wrote and response.status_code == 302 and not list(get_messages(response.wsgi_request))


def _faults_of(response, path):
    if response.status_code == 500:
        yield cause(response)
    yield from (f"{key} is amiss" for key, value in HEADERS.items() if response.get(key) != value)
    disposition = response.get("Content-Disposition", "")
    if disposition and not re.fullmatch(
        r"attachment; filename\*?=(utf-8''|\")[\w%.-]+\"?", disposition
    ):
        yield f"the file is named by {disposition}"
    if response["Content-Type"].startswith("text/csv"):
        rows = csv.reader(io.StringIO(response.body))
        yield from (f"{cell} is a formula" for row in rows for cell in row if cell[:1] == "=")
    if is_html(response):
        page = Markup(response.body, path)
        yield from (f"it says “{words}”" for words in wrong_counts(response.body))
        if "planted" in page.names:
            yield "a user's text became markup"
        if "<planted" in json.dumps(page.figures):
            yield "Plotly would read a user's text as markup"
        schemes = {urlsplit(link).scheme for link in page.links}
        yield from (f"a link uses {scheme}:" for scheme in schemes - {"", "http", "https"})


def test_odd_ids_queries_and_fields_are_no_server_error(tour):
    links = [urlsplit(link).query for page in tour.pages for link in page.links]
    names = {name for link in links for name, _ in parse_qsl(link)} | {"page", "problems", "what"}
    faults = []
    for address in {one.name: one for one in reversed(tour.addresses)}.values():
        visitor, path = tour.insider(address), address.path
        forms, responses = tour.forms[path], []
        for name in address.values:
            missing = address._replace(values=address.values | {name: HUGE}).path
            responses += [visitor.get(missing), visitor.post(missing, forms[0])]
        if tour.answers[path].status_code == 200 and len(tour.answers[path].body) < 1_000_000:
            responses += [visitor.get(path, dict.fromkeys(names, one)) for one in ODD_QUERIES]
        form_with = {name: form for form in reversed(forms) for name in form}
        for name, form in form_with.items():
            responses += [visitor.post(path, form | {name: value}) for value in ODD_FIELDS]
        faults += [
            f"{response.request['REQUEST_METHOD']} {path}: {fault}"
            for response in responses
            for fault in _faults_of(response, path)
        ]
    assert not faults, "\n".join(dict.fromkeys(faults))


def test_no_query_count_grows_with_the_data(tour, more_things, owner, admin):
    larger = Tour(more_things(3), owner, admin)
    grown = {}
    for one, other in zip(tour.addresses, larger.addresses, strict=True):
        before, after = tour.answers[one.path].queries, larger.answers[other.path].queries
        # The export streams each corpus from a query of its own.
        if len(after) > len(before) and one.name != "account-export":
            grown[other.path] = (len(before), len(after))
    assert not grown
