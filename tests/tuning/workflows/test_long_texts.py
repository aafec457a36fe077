import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pta
from annotators.core.annotation import Rejection
from tuning.workflows.long_texts import pieces_of

TEXT = " ".join(f"Then Dr. Name{n} met J. Smith in the café 😀 of Town{n}." for n in range(30))


class Limited(pta.Function):
    def cannot_take(self, text):
        return "Too long." if len(text.encode()) > 200 else "Odd." if "\a" in text else None

    def answer(self, calls):
        refusals = [self.cannot_take(call.text) for call in calls]
        answers = zip(refusals, super().answer(calls), strict=True)
        return [Rejection(refusal) if refusal else answer for refusal, answer in answers]


def names(text):
    return [pta.Annotation(*m.span(), m[0]) for m in re.finditer(r"J\. Smith|Dr\. \w+", text)]


def test_a_long_text_is_split_between_sentences_and_its_offsets_are_put_right():
    [found] = pta.TunedAnnotator(Limited(names, offsets=True), {}).annotate([TEXT])

    assert sorted((a.start, a.end, a.mention) for a in found) == [
        (a.start, a.end, a.mention) for a in names(TEXT)
    ]


def test_a_top_n_holds_for_the_whole_text_and_a_keyword_is_given_once():
    def towns(text):
        return [("café", 99), *((m[0], int(m[1])) for m in re.finditer(r"Town(\d+)", text))]

    [found] = pta.TunedAnnotator(Limited(towns, [pta.top_n()]), {"top_n": 3}).annotate([TEXT])

    assert [one.mention for one in found] == ["café", "Town29", "Town28"]


def test_a_text_that_is_refused_in_part_is_refused_whole():
    with pytest.raises(pta.UserError, match="cannot annotate this text"):
        pta.TunedAnnotator(Limited(names, offsets=True), {}).annotate([f"{TEXT} \a {TEXT}"])


@given(st.text("ab .\n語。", max_size=600), st.integers(120, 300))
def test_pieces_fit_and_lose_nothing(text, limit):
    pieces = pieces_of(text, lambda piece: len(piece.encode()) > limit)

    assert "".join(piece.text for piece in pieces) == text
    assert all(text.startswith(piece.text, piece.start) for piece in pieces)
    assert all(len(piece.text.encode()) <= limit for piece in pieces)
