import pytest
from django.urls import reverse

from tests.services.loopback import endpoint_for, serve

TEXT = "Oslo & <Lima>"


def ask(client, endpoint, text=TEXT, **values):
    places = {
        f"value-{p.name}": p.values.index(values.get(p.name, p.default))
        for p in endpoint.annotator().parameters
    }
    return client.post(reverse("try-annotate", args=[endpoint.name]), places | {"text": text})


@pytest.fixture
def server():
    def find(text, fields):
        return [(0, 4, "Oslo", 0.9), (8, 12, "Lima", 0.1)]

    with serve("tagme", find=find) as running:
        yield running


def test_both_sides_show_and_moving_a_filter_costs_no_call(as_owner, server):
    endpoint = endpoint_for(server)
    ask(as_owner, endpoint)
    response = ask(as_owner, endpoint, rho=0.5)
    assert [side.total for side in response.context["sides"]] == [2, 1]
    assert '&amp; &lt;<mark class="missed">Lima</mark>' in response.text
    assert len(server.requests) == 1
    assert server.key not in response.text


def test_opening_the_page_calls_no_service(as_owner, server):
    page = as_owner.get(reverse("try"), {"what": f"annotator:{endpoint_for(server).name}"})
    assert 'hx-trigger="submit, change"' in page.text
    assert not server.requests


def test_a_wrong_key_is_named(as_owner, server):
    response = ask(as_owner, endpoint_for(server, key="wrong"))
    assert "correct the key" in response.text
    assert "sides" not in response.context


@pytest.mark.parametrize(("text", "cause"), [(" ", "paste a text"), ("a" * 20_001, "shorter")])
def test_an_empty_or_overlong_text_is_refused(as_owner, rake, text, cause):
    assert cause in ask(as_owner, rake, text).text


def test_keywords_are_listed(as_owner, rake):
    response = ask(as_owner, rake, "The genetic algorithm is in the annotator.")
    assert "genetic algorithm</mark>" in response.text
