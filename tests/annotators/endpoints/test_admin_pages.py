import pytest
from django.urls import reverse

from annotators.calling.caller import Caller
from annotators.calling.keys import key_of
from annotators.endpoints.signals import endpoint_mended
from annotators.models import Change, Endpoint, StoredReply
from tests.annotators.calling.calls import calls
from tests.services.loopback import KEY, endpoint_for, serve

DESCRIPTION = {
    "recipe-sends": "json",
    "recipe-text_field": "input.text",
    "recipe-key_in": "header",
    "recipe-key_name": "X-Key",
    "recipe-fixed": 'lang = en\n\nmodel="2"',
    "recipe-task": "SA",
    "recipe-scheme": "title",
    "recipe-items": "result.found",
    "recipe-mention": "words",
    "recipe-entity": "page",
    "recipe-start": "span.0",
    "recipe-end": "span.1",
    "recipe-unit": "utf-16",
    "parameter-TOTAL_FORMS": 3,
    "parameter-INITIAL_FORMS": 0,
    "parameter-0-name": "depth",
    "parameter-0-kind": "request",
    "parameter-0-values": "2, 0, 1",
    "parameter-0-default": "0",
    "parameter-1-name": "score",
    "parameter-1-kind": ">=",
    "parameter-1-values": "0 to 1 step 0.25",
    "parameter-1-default": "0.5",
    "parameter-2-kind": "request",
}


@pytest.fixture
def server(db):
    with serve() as running:
        yield running


def form(server, **fields):
    usual = {"title": "Ours", "address": server.address, "language": "en", "key": KEY}
    return usual | {"concurrency": 2, "timeout": 5, "everyone": "on"} | fields


def add(client, server, **fields):
    return client.post(reverse("endpoint-new", args=[server.adapter]), form(server, **fields))


def shown(client, endpoint):
    """What a browser would send from the endpoint's page as it is now."""
    page = client.get(endpoint.get_absolute_url()).context
    forms = [page["form"]]
    if recipe := page["recipe"]:
        forms += [recipe, recipe.parameters.management_form, *recipe.parameters]
    values = {field.html_name: field.value() for one in forms for field in one}
    return {name: value for name, value in values.items() if value is not None}


def save(client, endpoint, **fields):
    answer = client.post(endpoint.get_absolute_url(), shown(client, endpoint) | fields)
    endpoint.refresh_from_db()
    return answer


def try_out(client, endpoint, **fields):
    fields = shown(client, endpoint) | fields
    return client.post(reverse("endpoint-test", args=[endpoint.pk]), fields).text


def test_nothing_is_contacted_until_it_is_enabled_and_then_a_test_is_one_call(admin_client, server):
    add(admin_client, server)
    endpoint = Endpoint.objects.get(name="tagme")
    assert "until you enable it" in try_out(admin_client, endpoint)
    assert not server.requests
    page = try_out(admin_client, endpoint, enable="", text="to Rome <b>")
    assert "It works" in page
    assert "<td>Rome</td>" in page
    assert "Rome <b>" not in page
    assert len(server.requests) == 1


def test_a_failed_test_shows_the_cause_without_the_key(admin_client, server):
    page = try_out(admin_client, endpoint_for(server, key="some-wrong-key"))
    assert "in the scope of [key]" in page
    assert len(server.requests) == 1


def test_a_key_stays_until_the_address_changes_and_changes_are_recorded(admin_client, server):
    endpoint = endpoint_for(server)
    save(admin_client, endpoint, daily_quota=500)
    assert key_of(Endpoint.objects.get(pk=endpoint.pk)) == KEY
    moved = f"{server.address}/2"
    save(admin_client, endpoint, address=moved)
    assert Endpoint.objects.get(pk=endpoint.pk).sealed_key == ""
    last, earlier, _ = Change.objects.all()
    assert "“calls per day” from no limit to 500" in earlier.what
    assert (last.who, last.what.endswith("Removed the key.")) == ("admin", True)
    assert moved in admin_client.get(reverse("endpoint-changes")).text


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"address": "tagme.example"}, "whole address"),
        ({"address": "http://[oops/"}, "whole address"),
        ({"address": "http://127.0.0.1/?gcube-token=abc"}, "Remove the key"),
        ({"address": "http://me:word@127.0.0.1/"}, "Remove the key"),
        ({"language": "fr"}, "languages: en, de, it"),
        ({"key": "clé secrète"}, "unusual character"),
        ({"rate": "0"}, "0.01"),
    ],
)
def test_bad_settings_are_named_and_nothing_is_saved(admin_client, server, fields, message):
    page = add(admin_client, server, **fields).text
    assert message in page
    assert KEY not in page
    assert not Endpoint.objects.filter(adapter="tagme").exists()


def test_only_admins_reach_the_pages(as_owner, server):
    endpoint = endpoint_for(server)
    pages = [reverse(name) for name in ("endpoints", "endpoint-changes", "usage")]
    pages += [
        reverse(f"endpoint{end}", args=[endpoint.pk]) for end in ("", "-test", "-clear", "-delete")
    ]
    pages += [reverse("endpoint-new", args=["tagme"])]
    assert {as_owner.post(page, form(server)).status_code for page in pages} == {403}


def test_mending_is_announced(admin_client, server, django_capture_on_commit_callbacks):
    endpoint, mended = endpoint_for(server), []

    def listen(endpoint, **_):
        mended.append(endpoint)

    endpoint_mended.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        save(admin_client, endpoint)
    assert mended == [endpoint]


def test_usage_shows_by_user_and_replies_and_the_endpoint_can_go(admin_client, server, owner):
    endpoint = endpoint_for(server, daily_quota=1000)
    Caller(endpoint, owner).answer(calls(7))
    assert '<td>olga</td><td class="number">7</td>' in admin_client.get(reverse("usage")).text
    assert "7 of 1,000" in admin_client.get(reverse("endpoints")).text
    admin_client.post(reverse("endpoint-clear", args=[endpoint.pk]))
    assert not StoredReply.objects.exists()
    admin_client.post(reverse("endpoint-delete", args=[endpoint.pk]))
    assert not Endpoint.objects.filter(pk=endpoint.pk).exists()
    assert Change.objects.first().what == "Deleted it."


def test_a_built_in_annotator_can_be_kept_for_chosen_users(admin_client, owner, stranger):
    rake = Endpoint.objects.get(name="rake")
    assert "or untick these users" in save(admin_client, rake, users=owner.pk).text
    save(admin_client, rake, everyone=False, users=owner.pk)
    assert rake in Endpoint.objects.usable_by(owner)
    assert rake not in Endpoint.objects.usable_by(stranger)


def test_one_that_was_saved_for_everyone_and_chosen_users_stays_open_and_says_so(
    admin_client, owner, stranger
):
    rake = Endpoint.objects.get(name="rake")
    rake.users.add(owner)
    assert "chosen for it: olga" in admin_client.get(rake.get_absolute_url()).text
    assert save(admin_client, rake).status_code == 302
    assert rake in Endpoint.objects.usable_by(stranger)


def test_a_json_service_is_set_up_without_code_and_saves_again_unchanged(admin_client):
    with serve("json") as server:
        add(admin_client, server, enabled="on", **DESCRIPTION)
        endpoint = Endpoint.objects.get(name="json")
        assert "<td>Zurich</td>" in try_out(admin_client, endpoint)
    sent = server.asked[0].fields
    assert (sent["depth"], sent["lang"], sent["model"]) == (0, "en", "2")
    parameters = [(p.kind, p.values) for p in endpoint.annotator().parameters]
    assert parameters == [("request", (0, 1, 2)), ("filter", (0, 0.25, 0.5, 0.75, 1))]

    assert save(admin_client, endpoint).status_code == 302
    assert Change.objects.count() == 1


def test_a_described_service_names_its_quota_reply(admin_client):
    with serve("json") as server:
        add(admin_client, server, enabled="on", **DESCRIPTION | {"recipe-quota_reply": "E17"})
        server.intercept = lambda asked: (409, {"code": "E17"})
        assert "quota is used up" in try_out(admin_client, Endpoint.objects.get(name="json"))


def test_an_error_that_has_the_sign_of_success_is_told_by_its_value(admin_client):
    sign = {"recipe-success": "code", "recipe-success_value": "200"}
    with serve("json") as server:
        saved = add(admin_client, server, enabled="on", **DESCRIPTION | sign)
        assert 'value="200"' in admin_client.get(saved.url).text
        for code, outcome in [(200, "It found nothing"), (500, "does not show success")]:
            server.intercept = lambda asked, code=code: (200, {"code": code})
            assert outcome in try_out(admin_client, Endpoint.objects.get(name="json"))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"parameter-1-values": "0 to 1 step 0"}, "from a lower to a higher"),
        ({"parameter-1-values": "0,1 0,2"}, "decimals with a point"),
        ({"parameter-1-values": "low, high", "parameter-1-default": "low"}, "must be numbers"),
        ({"parameter-0-name": "input"}, "name of their own"),
        ({"recipe-items": "result[0]"}, "Join the names with dots"),
        ({"recipe-entity": ""}, "field that contains the entity"),
        ({"recipe-fixed": "api_key=abc"}, "its own field"),
        ({"recipe-success": "status"}, "has on success"),
        ({"recipe-key_in": ""}, "does not use a key"),
        ({"parameter-1-score": "scor"}, "no annotation has “scor”"),
        ({"recipe-entity": "pgae"}, "has an entity. Check the path “pgae”"),
        ({"recipe-end_included": "on"}, "its offsets"),
    ],
)
def test_a_wrong_description_is_caught_on_saving_or_testing(admin_client, fields, message):
    with serve("json") as server:
        saved = add(admin_client, server, enabled="on", **DESCRIPTION | fields)
        endpoint = Endpoint.objects.filter(name="json").first()
        assert message in (
            try_out(admin_client, endpoint, text="in Rome's heart, Ada Lee")
            if endpoint
            else saved.text
        )


@pytest.mark.parametrize("button", ["", "test/"])
def test_a_form_from_an_older_tab_undoes_nothing(admin_client, server, button):
    endpoint = endpoint_for(server)
    older = shown(admin_client, endpoint) | {"title": "Typed here", "enable": ""}
    save(admin_client, endpoint, address=f"{server.address}/2", key="newer-key", daily_quota=500)
    page = admin_client.post(endpoint.get_absolute_url() + button, older)
    assert "has been changed since you opened this page" in page.text
    assert 'value="Typed here"' in page.text
    assert page.context["form"]["seen"].value() == older["seen"]
    endpoint.refresh_from_db()
    assert (endpoint.title, endpoint.daily_quota, key_of(endpoint)) == ("TagMe", 500, "newer-key")
    assert not server.requests


def test_the_page_that_enabled_a_service_can_be_saved_again(admin_client):
    with serve("json") as server:
        endpoint = endpoint_for(server, enabled=False)
        fields = shown(admin_client, endpoint)
        page = admin_client.post(f"{endpoint.get_absolute_url()}test/", fields | {"enable": ""})
    assert (
        save(admin_client, endpoint, seen=page.context["form"]["seen"].value()).status_code == 302
    )


def test_calls_do_not_outdate_a_form(admin_client, server):
    endpoint = endpoint_for(server, rate=1000)
    opened = shown(admin_client, endpoint)
    Caller(endpoint).answer(calls(60))
    assert admin_client.post(endpoint.get_absolute_url(), opened).status_code == 302


def test_a_test_uses_what_was_typed_and_saves_none_of_it(admin_client, server):
    endpoint = endpoint_for(server)
    assert "not saved yet" not in try_out(admin_client, endpoint)
    with serve() as other:
        assert "Enter a key for the new address" in try_out(
            admin_client, endpoint, address=other.address
        )
        assert not other.requests
        page = try_out(admin_client, endpoint, address=other.address, key=KEY)
    assert "It works" in page
    assert "not saved yet" in page
    assert len(other.requests) == 1
    assert "TagMe supports only these languages" in try_out(admin_client, endpoint, language="fr")
    endpoint.refresh_from_db()
    assert (endpoint.address, endpoint.language, key_of(endpoint)) == (server.address, "en", KEY)


def test_in_a_browser_a_tested_key_can_be_saved_and_a_tick_restricts(
    transactional_db, server, admin_client, owner, stranger, page, live_server
):
    endpoint = endpoint_for(server, key="an-old-key")
    cookies = admin_client.cookies.items()
    page.context.add_cookies(
        [{"name": name, "value": cookie.value, "url": live_server.url} for name, cookie in cookies]
    )
    page.goto(live_server.url + endpoint.get_absolute_url())
    page.get_by_label("Key", exact=True).fill(KEY)
    page.get_by_label(owner.username).check()
    page.get_by_role("button", name="Test connection").click()
    page.get_by_role("heading", name="It works").wait_for()
    page.get_by_label("Name", exact=True).press("Enter")
    page.get_by_text("TagMe has been saved.").wait_for()
    endpoint.refresh_from_db()
    assert key_of(endpoint) == KEY
    assert [endpoint in Endpoint.objects.usable_by(u) for u in (owner, stranger)] == [True, False]


def test_spotlights_address_follows_its_language(admin_client):
    usual = {"title": "Spotlight", "concurrency": 1, "timeout": 5, "language": "de"}
    public = "https://api.dbpedia-spotlight.org/{}/candidates".format
    admin_client.post(
        reverse("endpoint-new", args=["spotlight"]), usual | {"address": public("en")}
    )
    endpoint = Endpoint.objects.get(name="spotlight")
    assert endpoint.address == public("de")
    for language in ("pl", "de"):
        save(admin_client, endpoint, language=language)
        assert endpoint.address == public(language)
    assert "language other than" in save(admin_client, endpoint, address=public("fr")).text
    save(admin_client, endpoint, address="http://localhost:2222/rest/candidates", language="nl")
    assert endpoint.address == "http://localhost:2222/rest/candidates"
    Endpoint.objects.filter(pk=endpoint.pk).update(address=public("en"))
    assert public("nl") in admin_client.get(endpoint.get_absolute_url()).text


def test_the_address_that_a_test_leaves_in_the_browser_can_be_opened(admin_client, server):
    endpoint = endpoint_for(server)
    opened = admin_client.get(reverse("endpoint-test", args=[endpoint.pk]))
    assert (opened.url, server.requests) == (endpoint.get_absolute_url(), [])


def test_retired_services_are_listed_apart(admin_client):
    living, retired = admin_client.get(reverse("endpoints")).text.split("Retired services")
    for title, exists in {"WAT": True, "Any JSON service": True, "Wikipedia Miner": False}.items():
        assert (f">{title}</a>" in living, f">{title}</a>" in retired) == (exists, not exists)
