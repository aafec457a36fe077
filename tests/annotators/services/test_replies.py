"""Recorded replies, read in place, and the quirks of single services in constructed ones."""

import json

import pytest

from annotators import registry
from annotators.core.annotation import Annotation
from annotators.core.faults import Fault
from annotators.core.parameters import defaults
from annotators.knowledge.entities import NIL, entity_key, entity_name
from annotators.network.http import Response
from annotators.services.hiding import KeyHider
from annotators.services.offsets import placed
from tests.services.loopback import KEY, serve

EINSTEIN = "What is the birthplace of Albert Einstein?"
GERMANY = "What is the capital of Germany?"
BATMAN = "What is the real name of Batman?"
RUBY = f"{'Ruby on Rails':29}{'web framework':36}ruby programming language"
PLACE, ALBERT = ("birthplace", "Place of birth"), ("Albert Einstein", "Albert Einstein")
CAPITAL, COUNTRY = ("capital of Germany", "Capital of Germany"), ("Germany", "Germany")
DELFT = "Technische Universiteit Delft"


def read(adapter, body, text, status=200, **options):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return registry.adapter(adapter)(**options).read(Response("host", status, {}, body), text)


@pytest.fixture
def recorded(shared):
    def body(name):
        # Yahoo's was kept as a Ruby hash.
        return (shared / "services" / "replies" / name).read_bytes().replace(b'"=>', b'":')

    return body


@pytest.mark.parametrize(
    ("adapter", "file", "text", "links"),
    [
        ("tagme", "qanary-question-1.json", EINSTEIN, [PLACE, ALBERT]),
        ("tagme", "qanary-question-2.json", GERMANY, [CAPITAL, ("Germany", "German Empire")]),
        (
            "spotlight",
            "candidates-single-spot.json",
            f"Industrial Design at the {DELFT}",
            [(DELFT, DELFT), (DELFT, "Delft University of Technology")],
        ),
        ("dandelion", "qanary-question-1.json", EINSTEIN, [PLACE, ALBERT]),
        (
            "dandelion",
            "qanary-question-3.json",
            BATMAN,
            [("real name", "Secret identity"), ("Batman", "Batman")],
        ),
        ("dandelion", "empty.json", "niente", []),
        ("textrazor", "qanary-question-1.json", EINSTEIN, [ALBERT]),
        ("textrazor", "qanary-question-2.json", GERMANY, [COUNTRY]),
        (
            "babelfy-concepts",
            "qanary-question-1.json",
            EINSTEIN,
            [("is", NIL), PLACE, ("Einstein", "Albert Einstein")],
        ),
        (
            "babelfy-concepts",
            "qanary-question-2.json",
            GERMANY,
            [("is", NIL), ("capital", "Capital city"), CAPITAL, COUNTRY],
        ),
        (
            "meaningcloud-entities",
            "qanary-question-1.json",
            EINSTEIN,
            [("Albert Einstein", "Hans Albert Einstein"), ALBERT],
        ),
        ("meaningcloud-entities", "qanary-question-2.json", GERMANY, [COUNTRY]),
        ("meaningcloud-keywords", "qanary-question-3.json", BATMAN, []),
        (
            "yahoo",
            "ruby-on-rails.rubyhash.txt",
            RUBY,
            [
                ("Ruby on Rails", "Ruby on Rails"),
                ("web framework", "Web application framework"),
                ("ruby programming language", "Ruby (programming language)"),
            ],
        ),
    ],
)
def test_a_recorded_reply_is_read(recorded, adapter, file, text, links):
    reply = read(adapter, recorded(f"{adapter.split('-')[0]}/{file}"), text)
    assert [(text[one.start : one.end], entity_name(one.entity)) for one in reply] == links


def test_a_recorded_reply_with_a_byte_order_mark_is_read(recorded):
    body = recorded("textrazor/entities-bankia.json")
    entities = json.loads(body)["response"]["entities"]
    text = [" "] * max(one["endingPos"] for one in entities)
    for one in entities:
        text[one["startingPos"] : one["endingPos"]] = one["matchedText"]
    first, *others = read("textrazor", body, "".join(text))
    assert first.scores == {"confidenceScore": 5.048, "relevanceScore": 0.1569}
    assert len(others) == len(entities) - 1


def test_dandelions_recorded_404_is_a_wrong_key(recorded):
    with pytest.raises(Fault, match="refused the key"):
        read("dandelion", recorded("dandelion/error-bad-token-404.json"), "text", 404)


def test_spotlights_other_address_is_named_as_the_cause(recorded):
    with pytest.raises(Fault, match="ends in /candidates"):
        read("spotlight", recorded("spotlight/annotate-variant-without-at.json"), "test")


def test_spotlights_runner_up_outlives_the_best_candidate_as_it_does_at_the_server(recorded):
    text = f"Industrial Design at the {DELFT}"
    reply = read("spotlight", recorded("spotlight/candidates-single-spot.json"), text)
    spotlight = registry.adapter("spotlight")()

    def kept(**settings):
        left = spotlight.keep(reply, defaults(spotlight.parameters) | settings)
        return [entity_name(one.entity) for one in left]

    assert kept(support=20) == ["Delft University of Technology"]
    assert kept(finalScore=0.55) == [DELFT]


def test_spotlight_may_leave_a_mention_without_candidates():
    spot = {"@name": "See", "@offset": "0"}
    assert read("spotlight", {"annotation": {"surfaceForm": spot}}, "See") == []


@pytest.mark.parametrize(
    ("adapter", "body"), [("dandelion", "United Kingdom"), ("watson-keywords", "No explanation")]
)
def test_a_part_of_a_word_is_no_sign_of_a_spent_quota(adapter, body):
    with pytest.raises(Fault, match="denied access"):
        read(adapter, body, "text", 403)


@pytest.mark.parametrize(
    "spelling",
    [
        "a/b c+SECRET==",
        "a%2Fb%20c%2BSECRET%3D%3D",
        "a%252fb+c%252bSECRET%253d%253d",
        r"a\/b c\u002BSECRET\u003d\u003d",
        "a&#x2F;b c&plus;SECRET&#61;&#61;",
        "YXBpa2V5OmEvYiBjK1NFQ1JFVD09",
    ],
)
def test_a_key_is_hidden_however_it_is_escaped(spelling):
    hider = KeyHider("a/b c+SECRET==", ("apikey", "a/b c+SECRET=="))
    assert hider.in_message(f"Bad key {spelling}.") == "Bad key [key]."


def test_spotlight_takes_a_name_that_arrived_as_a_list():
    spot = {"@name": [1], "@offset": "4", "resource": {"@uri": "One", "@finalScore": "1"}}
    [found] = read("spotlight", {"annotation": {"surfaceForm": spot}}, "See [1]")
    assert found.mention == "[1]"


def test_a_title_keeps_its_language_and_never_passes_for_an_id():
    item = {"spot": "Q65", "start": 0, "end": 3, "title": "Q65", "rho": "0.25"}
    [found] = read("tagme", {"annotations": [item]}, "Q65", language="de")
    assert (entity_key(found.entity), found.scores) == ("title|de|Q65", {"rho": 0.25})


def test_entity_fishing_falls_back_on_the_page_id_and_then_on_no_link():
    place = {"rawName": "Rome", "offsetStart": 0, "offsetEnd": 4}
    items = [place | {"wikipediaExternalRef": "25458"}, place]
    reply = read("entity-fishing", {"runtime": 1, "entities": items}, "Rome is old")
    assert [entity_key(one.entity) for one in reply] == ["pageid|en|25458", NIL]


def test_ambiverse_falls_back_on_the_wikidata_id():
    match = {
        "charOffset": 0,
        "charLength": 4,
        "entity": {"id": "http://www.wikidata.org/entity/Q220"},
    }
    [found] = read("ambiverse", {"language": "en", "matches": [match]}, "Rome")
    assert found.entity == "Q220"


@pytest.mark.parametrize("start", [2, 3, 5])
def test_the_unit_of_offsets_is_found_from_the_quoted_words(start):
    [found] = placed([Annotation(start, start + 6, "Berlin")], "😀 Berlin is big", "utf-16")
    assert (found.start, found.end) == (2, 8)


@pytest.mark.parametrize(("start", "end"), [(0, 5), (1, 7), (0, 99), (-1, 6), (3, 3)])
def test_offsets_that_miss_their_words_are_refused(start, end):
    with pytest.raises(ValueError, match="offsets"):
        placed([Annotation(start, end, "Berlin")], "Berlin is big", "characters")


def test_a_nif_services_confidence_can_have_another_range():
    wide = {"name": "taConfidence", "label": "Margin", "values": [-5, 0, 5], "default": -5}
    [confidence] = registry.adapter("nif")(recipe={"parameters": [wide]}).parameters
    assert (confidence.kind, confidence.values) == ("filter", (-5, 0, 5))


def test_a_key_that_a_service_puts_in_its_annotations_is_hidden():
    with serve("dandelion", find=lambda text, fields: [(0, 4, f"Rome {KEY}", 1)]) as server:
        [found] = server.annotator().annotate("Rome", {})
    assert found.entity.endswith("Rome_[key]")


@pytest.mark.parametrize(
    ("language", "usual"), [("en", [0.35, 0.2, 4]), ("de", [0.3, 0.1, 5]), ("fr", [0.25, 0.05, 5])]
)
def test_entity_fishing_has_the_defaults_of_its_language(language, usual):
    service = registry.adapter("entity-fishing")(language=language)
    assert [parameter.default for parameter in service.parameters if not parameter.rule] == usual


def test_bioportal_gives_a_match_once_and_keeps_its_place_after_letters_that_grow():
    text = "Große ﬁbrosis and ﬁbrosis"
    matches = [{"from": start, "to": start + 7, "text": "FIBROSIS"} for start in (8, 21)]
    item = {
        "annotatedClass": {"@id": "http://purl.obolibrary.org/obo/HP_1"},
        "annotations": matches,
    }
    response = Response("host", 200, {}, json.dumps([item, item]).encode())
    found = registry.service("bioportal")().read(response, text)
    assert [(one.start, one.end, one.mention) for one in found] == [
        (6, 13, "ﬁbrosis"),
        (18, 25, "ﬁbrosis"),
    ]
