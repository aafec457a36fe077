import json
from time import monotonic

import pytest

from annotators.calling import wikipedia_access
from annotators.calling.wikipedia_access import online
from annotators.core.errors import Paused, UserError
from annotators.knowledge.entities import entity_key, page_id_url, title_url
from annotators.knowledge.naming import common_naming
from annotators.knowledge.wikipedia.folder import index_path
from annotators.knowledge.wikipedia.indexing import index_dump
from annotators.local.rake import Rake
from annotators.local.wiki_linker import WikiLinker
from tuning.gold.document import Document, Label
from tuning.gold.profile import profile

pytestmark = pytest.mark.django_db

MERCURY = ["Mercury (element)", "hg", "Q925", page_id_url(4, "en"), page_id_url(7, "en")]
ELEMENT = entity_key("Mercury (element)")


def side(*entities):
    return profile([Document("text", tuple(Label(entity=one) for one in entities))])


def resolved(sides, *entities):
    keys = [entity_key(one) for one in entities]
    known = common_naming(sides, "en", online)(keys)
    return [known.get(key, key) for key in keys]


IDS_AND_TITLES = [side("Q1"), side("Title")]


def test_wikipedia_makes_every_spelling_of_an_entity_equal(live_wiki):
    assert set(resolved(IDS_AND_TITLES, *MERCURY)) == {ELEMENT}
    assert all("(admin@example.org)" in one["agent"] for one in live_wiki.requests)


def test_an_index_makes_every_spelling_equal_without_a_request(known_wiki, dump, page_props):
    index_dump([dump], index_path("tiny"), page_props)
    assert set(resolved(IDS_AND_TITLES, *MERCURY)) == {ELEMENT}
    assert resolved(IDS_AND_TITLES, "Hen", "Egg") == [entity_key("Hen"), entity_key("Egg")]
    assert not known_wiki.requests


def test_what_cannot_be_resolved_stays_as_it_is(live_wiki):
    odd = ["Hen", "Egg", "Nowhere", "a|b", "x" * 300, "Q1", "Q365", "Q999999999", "urn:x"]
    odd.append(page_id_url(404, "en"))
    assert resolved(IDS_AND_TITLES, *odd, "Q925") == [*map(entity_key, odd), ELEMENT]


def test_it_reads_a_recorded_reply_of_wikidata(live_wiki, shared):
    reply = (shared / "services/replies/mediawiki/wbgetentities.json").read_text()
    live_wiki.troubles.append((200, {}, reply))
    titles = wikipedia_access.connect("en").titles_of_items(["Q123", "Q456", "Q789"])
    assert titles == {"Q123": "September", "Q456": "Lyon"}


def test_names_go_in_batches_and_are_asked_about_once(live_wiki):
    titles = [f"Title {number}" for number in range(119)]
    for _ in range(2):
        assert resolved(IDS_AND_TITLES, "Hg", *titles)[0] == ELEMENT
    assert [one["titles"].count("|") + 1 for one in live_wiki.requests] == [50, 50, 20]
    assert wikipedia_access.forget_answers() == 120


def test_requests_keep_their_distance(live_wiki, monkeypatch):
    monkeypatch.setattr(wikipedia_access, "SECONDS_APART", 0.05)
    start = monotonic()
    resolved(IDS_AND_TITLES, *MERCURY)
    assert monotonic() - start >= 0.05 * (len(live_wiki.requests) - 1) > 0


def test_languages_stay_apart(live_wiki):
    cologne = title_url("Köln", "de")
    assert resolved(IDS_AND_TITLES, page_id_url(4, "en"), cologne) == [ELEMENT, entity_key(cologne)]
    german = resolved([side("Q1"), side(cologne)], "Q365", page_id_url(4, "de"), "Köln")
    assert german == [entity_key(cologne), entity_key(cologne), entity_key("Köln")]


def test_passing_faults_are_retried(live_wiki):
    lag = json.dumps({"error": {"code": "maxlag", "info": "Waiting"}})
    live_wiki.troubles += [(429, {"Retry-After": "0"}, "Slow down"), (200, {}, lag), (502, {}, "")]
    assert resolved(IDS_AND_TITLES, "Hg") == [ELEMENT]


@pytest.mark.parametrize(
    ("trouble", "waits"),
    [
        ((429, {"Retry-After": "600"}, ""), True),
        ((200, {}, "<html>Log in to this network</html>"), False),
        ((200, {}, '{"error": {"code": "badvalue"}}'), False),
    ],
)
def test_a_failure_pauses_and_is_not_stored_as_an_answer(live_wiki, trouble, waits):
    live_wiki.troubles.append(trouble)
    with pytest.raises(Paused, match="request to Wikipedia failed") as pause:
        resolved(IDS_AND_TITLES, "Hg")
    assert bool(pause.value.until) == waits
    assert resolved(IDS_AND_TITLES, "Hg") == [ELEMENT]


def test_switching_it_off_stops_work_that_is_under_way(live_wiki):
    resolve = common_naming(IDS_AND_TITLES, "en", online)
    wikipedia_access.change("root", enabled=False)
    with pytest.raises(Paused, match="not allowed to contact"):
        resolve([ELEMENT])
    assert not live_wiki.requests


@pytest.mark.parametrize(
    ("sides", "cause"),
    [
        ([side("Q1"), WikiLinker()], "Wikipedia titles and Wikidata ids"),
        ([side(page_id_url(1, "en")), side("A")], "titles and Wikipedia page ids"),
        ([side("A", "B", "Q1"), side("A", "Q2")], "titles and Wikidata ids"),
        ([side(title_url("A", "de")), WikiLinker()], r"different Wikipedias \(de and en\)"),
        ([side("http://example.org/a"), WikiLinker()], "different knowledge bases"),
    ],
)
def test_sides_that_cannot_be_matched_are_refused_with_the_reason(known_wiki, sides, cause):
    with pytest.raises(UserError, match=cause):
        common_naming(sides, "en", online)
    assert not known_wiki.requests


@pytest.mark.parametrize(
    "sides",
    [
        [side("A"), side("B"), side(), Rake()],
        [side("Q1"), side("Q2")],
        [side("A", "Q1"), side("A", "Q1")],
        [side("Q65", title_url("A", "de"), "urn:x", *"ABCDEFGHIJ"), side("A")],
        [side("urn:x", "A"), side("urn:x")],
    ],
)
def test_sides_of_one_naming_need_no_setting_up(known_wiki, sides):
    assert resolved(sides, "A", "Q1") == [entity_key("A"), entity_key("Q1")]
    assert not known_wiki.requests


def test_a_few_titles_among_wikidata_ids_are_looked_up_where_that_is_allowed(live_wiki):
    sides = [side(*(f"Q{number}" for number in range(10)), "Hg"), side("Q925")]
    assert resolved(sides, "Hg", "Q925") == [ELEMENT, ELEMENT]


def test_the_default_linker_brings_its_own_redirects():
    sides = [side("A"), WikiLinker()]
    assert resolved(sides, "AynRand") == [entity_key("Ayn Rand")]


def test_an_index_that_lacks_the_ids_is_no_reason_to_score_zero(dump):
    index_dump([dump], index_path("tiny"))
    with pytest.raises(UserError, match="Wikidata ids"):
        common_naming(IDS_AND_TITLES, "en", online)
    ids = [page_id_url(number, "en") for number in (4, 404, 405)]
    with pytest.raises(UserError, match="knows only 1 of 3 ids"):
        resolved([side(*ids), side("A")], *ids)
