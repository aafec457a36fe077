"""What every adapter must do, against loopback services with constructed replies."""

import json
import subprocess
from contextlib import nullcontext
from shutil import which
from urllib.parse import quote_plus

import pytest
from msgspec.structs import replace

from annotators import registry
from annotators.core.faults import Fault
from annotators.core.parameters import RANK, defaults, request_values
from annotators.endpoints.snippets import snippets
from annotators.knowledge.entities import NIL, entity_name
from annotators.network.http import Client
from annotators.services.service import as_fields
from tests.conftest import need
from tests.services.loopback import KEY, endpoint_for, serve

# A longer name has a higher score, so that a filter on length cuts like any other.
TEXT = "Adela met Bert and Cyd in Ur."
SCORED = [(0, 5, "Adela", 0.9), (10, 14, "Bert", 0.5), (19, 22, "Cyd", 0.3), (26, 28, "Ur", 0.05)]
AWKWARD = "@😀😀 \"Poznań\" &amp; 'x' \\ $(echo no) `id` %41\r\nStraße and 𝒜 New York"


@pytest.fixture(params=registry.SERVICES)
def server(request):
    with serve(request.param) as running:
        yield running


def annotate(service, text, **values):
    return service.annotate(
        text, request_values(service.parameters, defaults(service.parameters) | values)
    )


def loosest(service):
    return defaults(service.parameters) | {
        p.name: p.values[-1 if p.rule.comparison == "<=" else 0]
        for p in service.parameters
        if p.rule
    }


def words(reply):
    return sorted(one.mention for one in reply if one.entity != NIL)


def test_every_request_parameter_arrives_at_both_bounds(server):
    service = server.annotator()
    for parameter in service.parameters:
        for bound in (parameter.values[0], parameter.values[-1]) if not parameter.rule else ():
            annotate(service, TEXT, **{parameter.name: bound})
            arrived = server.asked[-1].fields[parameter.name]
            assert as_fields({"": arrived}) == as_fields({"": bound})
    annotate(service, TEXT)
    assert server.asked[-1].text == TEXT


def test_the_loosest_filters_keep_all_and_each_filter_cuts_by_its_score(server):
    server.find = lambda text, fields: SCORED
    service = server.annotator()
    reply, loose = annotate(service, TEXT), loosest(service)
    assert words(service.keep(reply, loose)) == ["Adela", "Bert", "Cyd", "Ur"]
    for parameter in (p for p in service.parameters if p.rule):
        bert = next(one for one in reply if one.mention == "Bert").scores[parameter.rule.field]
        kept = words(service.keep(reply, loose | {parameter.name: bert}))
        if parameter.name in ("support", "rho") and service.name != "wat":
            assert kept == ["Adela"]
        elif parameter.name == "percentageOfSecondRank":
            assert kept == ["Bert", "Cyd", "Ur"]
        else:
            assert kept == ["Adela", "Bert"]


def with_own_cut(request, name, value):
    """The adapter's request, but leaving the cut to the service."""
    if "q" in request.form:
        query = request.form["q"].replace('max="100"', f'max="{value}"')
        return replace(request, form=request.form | {"q": query})
    if request.form:
        return replace(request, form=request.form | {name: str(value)})
    if features := request.json.get("features"):
        cut = {feature: options | {name: value} for feature, options in features.items()}
        return replace(request, json=request.json | {"features": cut})
    return replace(request, json=request.json | {name: value})


@pytest.mark.parametrize(
    ("server", "name", "cuts"),
    [
        ("spotlight", "support", [0, 5, 50, 1000]),
        ("wikipedia-miner", "minProbability", [0, 0.3, 0.5, 1]),
        ("yahoo", "max", [1, 3, 100]),
        ("dandelion", "min_confidence", [0, 0.3, 0.5, 1]),
        ("watson-concepts", "limit", [1, 3, 50]),
        ("watson-entities", "limit", [1, 3, 250]),
        ("watson-keywords", "limit", [1, 3, 250]),
        ("annif", "limit", [1, 3, 100]),
        ("annif", "threshold", [0, 0.3, 0.5, 1]),
        ("bioportal", "minimum_match_length", [0, 3, 4, 12]),
        ("ambiverse", "confidenceThreshold", [0, 0.3, 0.5, 1]),
    ],
    indirect=["server"],
)
def test_a_filter_applied_here_equals_the_services_own_cut(server, name, cuts):
    server.find = lambda text, fields: [*SCORED, (0, 5, "Adela (runner-up)", 0.4)]
    service = server.annotator()
    reply = annotate(service, TEXT)
    request = service.request(TEXT, request_values(service.parameters, loosest(service)))
    sizes = set()
    for cut in cuts:
        own = words(service.read(Client().send(with_own_cut(request, name, cut)), TEXT))
        assert words(service.keep(reply, loosest(service) | {name: cut})) == own
        sizes.add(len(own))
    assert len(sizes) == len(cuts)


def test_offsets_count_code_points_after_emoji_and_the_text_arrives_whole(server):
    start = AWKWARD.index("New York")
    server.find = lambda text, fields: [
        (5, 11, "Poznań", 0.9),
        (start, start + 8, "AC/DC (C++)", 0.5),
    ]
    service = server.annotator()
    reply = sorted(annotate(service, AWKWARD), key=lambda one: one.mention)
    assert server.asked[0].text == AWKWARD
    assert [one.mention for one in reply] == ["New York", "Poznań"]
    places = [(start, start + 8), (5, 11)] if service.gives_offsets else [(None, None)] * 2
    assert [(one.start, one.end) for one in reply] == places
    entities = {"title": ["AC/DC (C++)", "Poznań"], "wikidata": ["Q11", "Q6"], None: [None, None]}
    entities["uri"] = ["http://example.org/AC/DC_%28C%2B%2B%29", "http://example.org/Pozna%C5%84"]
    assert [one.entity and entity_name(one.entity) for one in reply] == entities[service.scheme]


@pytest.mark.parametrize(
    "found",
    [[], [(4, 12, "New York", 0.7)], [(4, 12, "New York", 0.7), (4, 18, "The Times", 0.6)]],
    ids=["empty", "single", "overlapping"],
)
def test_replies_of_any_length_are_read(server, found):
    server.find, text = lambda text, fields: found, "The New York Times"
    assert words(annotate(server.annotator(), text)) == [text[a:b] for a, b, *_ in found]


def test_an_error_sent_with_200_is_never_an_empty_reply(server):
    for content in (server.dialect.failure_with_200, "<html>Sign in</html>", "", {}, "null"):
        server.intercept = lambda asked, content=content: (200, content)
        with pytest.raises(Fault):
            annotate(server.annotator(), TEXT)


def test_a_long_text_is_sent_whole_or_refused_without_a_call(server):
    service = server.annotator()
    server.find = lambda text, fields: []
    longest = "x" * (service.limit.size if service.limit else 200_000)
    annotate(service, longest)
    assert server.asked[-1].text == longest
    if service.limit:
        with pytest.raises(Fault, match=f"at most {service.limit.size:,}"):
            annotate(service, longest + "x")
        assert len(server.requests) == 1


def test_no_error_holds_the_key(server):
    service = server.annotator()

    def echo(asked):
        seen = server.requests[-1]
        return 500, {
            "key": service.key,
            "url": quote_plus(service.key),
            "a": seen.headers["Authorization"],
        }

    server.intercept = echo
    with pytest.raises(Fault) as raised:
        annotate(service, TEXT)
    assert "HTTP 500" in str(raised.value)
    assert str(raised.value).count("[key]") == (
        2 + ("Authorization" in server.requests[-1].headers) if service.needs_key else 0
    )
    assert "7f0c9a" not in str(raised.value)
    assert raised.value.__context__ is None


def test_a_wrong_key_and_a_spent_quota_are_told_from_passing_faults(server):
    with pytest.raises(Fault) if server.key else nullcontext() as raised:
        annotate(server.annotator(key="another-key"), TEXT)
    if server.key:
        either = {"tagme": "refused", "wat": "refused", "babelfy": "quota"}
        assert raised.value.kind == either.get(server.adapter.split("-")[0], "setup")
    server.intercept = lambda asked: server.dialect.spent_quota or (429, "Slow down")
    with pytest.raises(Fault) as raised:
        annotate(server.annotator(), TEXT)
    assert raised.value.kind == ("quota" if server.dialect.spent_quota else "busy")


def test_the_snippets_make_the_same_call_and_apply_the_filters(server, db, monkeypatch, capsys):
    need(which("curl") and which("jq"), "curl and jq")
    text, service = TEXT + AWKWARD, server.annotator()
    if service.learns:
        # Its prompt differs from text to text, so a saved file takes the place of a snippet.
        assert snippets(endpoint_for(server), loosest(service), text) == {}
        return
    server.find = lambda text, fields: SCORED
    reply = annotate(service, text)
    settings = loosest(service)
    for parameter in service.parameters:
        if parameter.rule and parameter.rule.comparison != "<=":
            cyd = next(one for one in reply if one.mention == "Cyd")
            settings[parameter.name] = cyd.scores[parameter.rule.field]
        elif parameter.rule and parameter.rule.field == RANK:
            settings[parameter.name] = 2
    kept = len(service.keep(reply, settings))
    assert 1 < kept < 4
    code = snippets(endpoint_for(server), settings, text)
    assert KEY not in "".join(code.values())
    monkeypatch.setenv("ANNOTATOR_KEY", server.key)

    def run_curl():
        return subprocess.run(["sh", "-c", code["curl"]], capture_output=True, text=True)

    exec(code["Python"], {})
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len(printed) == kept
    if with_curl := server.adapter != "nif":
        assert [json.loads(line) for line in run_curl().stdout.splitlines()] == printed
    assert server.asked == [server.asked[0]] * (2 + with_curl)

    server.intercept = lambda asked: (200, server.dialect.failure_with_200)
    with pytest.raises((SystemExit, ValueError)):
        exec(code["Python"], {})
    assert run_curl().returncode if with_curl else "curl" not in code
