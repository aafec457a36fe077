import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotators.core.annotation import Annotation
from tests.tuning.mistakes.reviews import DOCUMENTS, SIDES, stored_review
from tuning.gold.document import Document, Label
from tuning.models.review import SideText


@pytest.fixture
def review(owner):
    return stored_review(owner)


def names(response):
    return [text.name for text in response.context["texts"]]


def words(response):
    return " ".join(response.text.split())


def test_it_leads_with_what_tuning_gained_and_lost(as_owner, review):
    response = as_owner.get(review.get_absolute_url())

    assert "Recommended finds 1 label that Default misses, and misses 1" in words(response)
    assert "It avoids 4 unmatched annotations" in words(response)
    listed = {
        listing.wording.name: [(entry.mention, entry.times) for entry in listing.entries]
        for listing in response.context["changes"]
    }
    assert listed["Labels gained"] == [("Helen", 1)]
    assert listed["Labels lost"] == [("Bonn", 1)]
    assert listed["Unmatched annotations dropped"][0] == ("is", 2)
    assert {kind: totals for kind, _, totals in response.context["kinds"]} == {
        "matched": [2, 2],
        "missed": [1, 1],
        "wrong": [1, 1],
        "unknown": [4, 0],
    }


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", [2, 3, 1]),
        ("order=different", [3, 2, 1]),
        ("order=place", [1, 2, 3]),
        ("kind=wrong", [2]),
        ("kind=missed&left=1&right=", [3]),
        ("entry=0-unknown-0", [1, 3]),
        ("kind=findings&order=id&left=9&right=x&entry=0-0&page=-", [2, 1, 3]),
    ],
)
def test_texts_are_filtered_and_sorted_as_the_address_says(as_owner, review, query, expected):
    shown = names(as_owner.get(f"{review.get_absolute_url()}?{query}"))
    assert (sorted(shown) if query.startswith("entry") else shown) == [
        f"Text {n}" for n in expected
    ]


def test_the_headline_counts_wrong_links_among_the_missed(as_owner, review):
    assert (
        "Default matches 2 of 4 labels and misses 2, 1 of them because of a wrong link. It gives "
        "5 unmatched annotations."
    ) in words(as_owner.get(review.get_absolute_url()))


def test_another_type_is_called_a_wrong_type(as_owner, owner):
    documents = [Document("Ulm", (Label(0, 3, type="LOC"),))]
    review = stored_review(owner, documents, {"A": {0: [Annotation(0, 3, type="PER")]}}, "typed")
    page = words(as_owner.get(review.get_absolute_url()))
    assert "misses 1, 1 of them because of a wrong type" in page
    assert 'data-note="PER, not LOC"' in page


def test_differences_leave_out_what_both_sides_share(as_owner, owner):
    sides = {"A": SIDES["Default"], "B": SIDES["Default"] | {0: SIDES["Recommended"][0]}}
    review = stored_review(owner, sides=sides)

    [text] = as_owner.get(f"{review.get_absolute_url()}?kind=differences").context["texts"]

    marks = [[piece.text for piece in column.text.pieces if piece.kind] for column in text.columns]
    assert marks == [["is"], []]


def test_overlaps_leave_the_text_intact_and_markup_stays_text(as_owner, review):
    page = as_owner.get(review.get_absolute_url()).text

    first = re.search(r'<p class="text" dir="auto">(.*?)</p>', page)[1]
    assert html.unescape(re.sub("<[^>]+>", "", first)) == DOCUMENTS[1].text
    assert 'data-note="Paris, not Paris (mythology)"' in first
    assert "<b>" not in page
    assert "<i>" not in page


def test_keywords_are_highlighted_where_they_occur_and_listed_where_not(as_owner, owner):
    documents = [
        Document("On Neural-Networks.", (Label(mention="neural network"), Label(mention="AI")))
    ]
    review = stored_review(owner, documents, {"RAKE": {0: []}}, "keyword")

    page = as_owner.get(review.get_absolute_url()).text

    assert '<mark class="missed">Neural-Networks</mark>' in page
    assert 'the text:</span> <mark class="missed">AI</mark>' in page


def test_another_place_of_the_same_entity_is_no_change_in_a_set(owner):
    sides = {"A": {0: [Annotation(0, 3, "Ulm", "X")]}, "B": {0: [Annotation(4, 6, "is", "X")]}}
    changes = stored_review(owner, sides=sides, mode="entity").sides.get(number=1).changes
    assert [tally.total for tally in changes.values()] == [0, 0, 0, 0]


def test_both_sides_are_resolved_before_they_are_compared(owner):
    redirects = {"title|en|Ulm": "title|en|Ulm (city)", "wikidata||Q3012": "title|en|Ulm (city)"}
    sides = {"A": {0: [Annotation(0, 3, entity="Q3012")]}}
    assert (
        stored_review(owner, sides=sides, resolve=lambda keys: redirects).sides.get().matched == 1
    )


def test_the_queries_do_not_grow_with_texts_or_sides(as_owner, owner, review):
    answers = {place: SIDES["Default"][place % 3] for place in range(30)}
    large = stored_review(owner, DOCUMENTS * 10, dict.fromkeys("ABCD", answers))
    queries = []
    for one in (review, large):
        with CaptureQueriesContext(connection) as captured:
            as_owner.get(one.get_absolute_url())
        queries.append(len(captured))
    assert queries[0] == queries[1]


def test_only_the_owner_sees_it(as_stranger, client, review):
    assert as_stranger.get(review.get_absolute_url()).status_code == 404
    assert client.get(review.get_absolute_url()).status_code == 302


def test_a_shared_result_shows_mistakes_only_with_its_texts(client, owner, review):
    run, other = review.result, stored_review(owner)
    run.share(with_texts=False)
    address = reverse("shared-mistakes", args=[run.share_token, review.pk])
    assert client.get(address).status_code == 404

    run.share(with_texts=True)
    other.result.share(with_texts=True)
    assert "Helen" in client.get(address).text
    assert "Judge" not in client.get(address).text
    assert (
        client.get(reverse("shared-mistakes", args=[run.share_token, other.pk])).status_code == 404
    )

    run.revoke()
    assert client.get(address).status_code == 404


def test_it_goes_with_its_run(review):
    review.result.delete()
    assert not SideText.objects.exists()
