"""What a model may answer, and what servers may refuse."""

import json

import pytest

from annotators.core.annotation import Call
from annotators.core.faults import Fault
from annotators.knowledge.vocabulary import Concept
from annotators.services.chat.brief import Brief
from annotators.services.chat.language_model import LanguageModel
from annotators.services.chat.reading import annotations_in
from tests.services.dialects.chat import completion
from tests.services.loopback import serve

TYPED = Brief("spans", ("PER", "LOC")).prompt()
ADA = '{"annotations": [{"mention": "Ada", "type": "PER"}]}'
SMALL = {"model": "small"}


@pytest.fixture(scope="module")
def running():
    with serve("chat") as server:
        yield server


@pytest.fixture
def server(running):
    running.asked, running.intercept = [], lambda asked: None
    return running


def spans(mentions, text):
    found, unplaced = annotations_in(json.dumps(mentions), text, Brief("spans").prompt())
    return [(one.start, one.mention, one.scores["score"]) for one in found], unplaced


@pytest.mark.parametrize(
    "answer",
    [
        ADA,
        f"```json\n{ADA}\n```",
        f"Sure [1]! Here it is:\n{ADA}\nAnything else?",
        f'<think>Perhaps {{"annotations": []}}</think>{ADA}',
        '[{"text": "Ada", "type": "person"}]',
    ],
)
def test_the_list_is_found_in_prose_fences_and_thoughts(answer):
    [found], unplaced = annotations_in(answer, "I met Ada.", TYPED)
    assert (found.start, found.end, found.type, unplaced) == (6, 9, "PER", 0)


@pytest.mark.parametrize(
    "answer",
    [
        "I cannot do that [] sorry",
        ADA[:-3],
        '{"annotations": null}',
        '{"annotations": [{"start": 6}]}',
        f'{ADA} or {{"annotations": []}}',
        "<think>" + ADA,
        "[" * 5_000,
    ],
    ids=range(7),
)
def test_an_unreadable_answer_is_never_an_empty_one(answer):
    with pytest.raises(ValueError, match=r"list|has no"):
        annotations_in(answer, "I met Ada.", TYPED)


def test_words_are_placed_in_order_and_as_whole_words():
    text = "Yorkshire, New York and York. O’Neil saw\nnew  york. 北京大学"
    assert spans(["New York", "York", "o'neil", "new york", "北京", "Paris", "(.*)"], text) == (
        [
            (11, "New York", 1),
            (24, "York", 1),
            (30, "O’Neil", 1),
            (41, "new  york", 1),
            (52, "北京", 1),
        ],
        2,
    )
    assert spans(["Ur"], "Ur and Ur") == ([(0, "Ur", 1), (7, "Ur", 0.5)], 0)
    assert spans(["Ur"] * 3, "Ur and Ur") == ([(0, "Ur", 1), (7, "Ur", 1)], 0)


def test_an_unknown_type_is_counted_and_not_kept():
    assert annotations_in(ADA.replace("PER", "<script>"), "Ada", TYPED) == ([], 1)


def test_names_are_resolved_against_the_vocabulary(server):
    concepts = (
        Concept("urn:hp:1", "Seizure", ("Fit", "Attack")),
        Concept("urn:hp:2", "Heart attack", ("Attack",)),
    )
    model = LanguageModel(server.annotator(), Brief("entities", (), "concepts", concepts=concepts))
    names = [{"entity": name} for name in ("fit", "HEART-ATTACK", "Attack", "Gout", "Seizure")]
    server.intercept = lambda asked: (200, completion(json.dumps(names)))
    reply = model.annotate("She fell.", SMALL)
    assert ([one.entity for one in reply], reply.receipt.unplaced) == (["urn:hp:1", "urn:hp:2"], 2)
    assert "Seizure; Heart attack" in server.asked[0].fields["messages"][0]["content"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion(ADA, "length"), "cut off"),
        (completion("", "content_filter"), "withheld"),
        (completion(None, refusal="No."), "withheld"),
        (completion(None), "empty"),
        (completion("Ada"), "could not be read"),
    ],
)
def test_a_failed_answer_is_a_failure_that_was_billed(server, reply, cause):
    server.intercept = lambda asked: (200, reply)
    with pytest.raises(Fault, match=cause) as raised:
        server.annotator().annotate("Ada", SMALL)
    assert (raised.value.kind, raised.value.billed.tokens) == ("unusable", 120)


def test_what_a_server_refuses_is_left_out_but_never_the_limit(server):
    def picky(asked):
        fields, text = asked.fields, None
        if "max_tokens" in fields:
            text = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        elif "temperature" in fields:
            text = "Unsupported value: 'temperature' does not support 0 with this model."
        elif "response_format" in fields:
            text = "This response_format type is unavailable now"
        elif fields["messages"][0]["role"] == "system":
            text = "System role not supported"
        return text and (400, {"error": {"message": text}})

    server.intercept, service = picky, server.annotator()
    for _ in range(2):
        assert [one.mention for one in service.annotate("Ada", SMALL)] == ["Ada"]
    assert len(server.asked) == 6
    assert server.asked[-1].fields["max_completion_tokens"] == 500


def test_tokens_that_are_not_reported_count_as_the_worst_case(server):
    service = server.annotator()
    server.intercept = lambda asked: (200, completion(ADA, usage=None))
    receipt = service.annotate("Ada", SMALL).receipt
    assert receipt.read + receipt.written == service.most_for(Call(SMALL, "Ada")).tokens
    server.intercept = lambda asked: (200, completion(ADA, usage=(100, 9_000)))
    with pytest.raises(Fault, match="more tokens than PTA allowed") as raised:
        service.annotate("Ada", SMALL)
    assert (raised.value.kind, raised.value.billed.tokens) == ("overrun", 9_100)
