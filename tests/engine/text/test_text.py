import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.text.language import detect, width
from engine.text.sentences import pieces, sentence_spans
from engine.text.terms import content_terms, marks, terms


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Quill saw J. R. Stroud at 3.15 on Jan. 4.", "He paid $4.50, e.g. by card.", "Why?"],
        ["Sie kam am 3. Mai an.", "Das war früh."],
        ["图书馆建于北岸。", "它很大！"],
        ["1. Definitions apply.", "See No. 4."],
    ],
)
def test_sentences_end_where_people_end_them(sentences):
    text = " ".join(sentences)
    assert [text[a:b] for a, b in sentence_spans(text)] == sentences


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(alphabet="ab A.,;!\n。字1", max_size=200), st.integers(3, 40))
def test_cutting_loses_nothing_and_keeps_to_the_limit(text, limit):
    parts = [text[a:b] for span in sentence_spans(text) for a, b in pieces(text, span, limit)]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(width(part) <= limit for part in parts)


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [("3,009", "3009", "en"), ("ﬁlings", "Filing", "en"), ("Häuser", "Haus", "de"), ("ＡＢ１２", "ab-12", "en")],
)
def test_spellings_of_one_thing_share_their_terms(one, other, language):
    assert terms(one, language) == terms(other, language) != []


def test_a_decimal_point_and_capitals_matter():
    assert terms("2.5", "en") != terms("25", "en")
    assert content_terms("who is the WHO head of IT", "en") == ["who", "head", "it"]


def test_matches_are_marked_in_unspaced_text():
    text = "读者可以借书 and books"
    found = marks(text, {*content_terms("借书", "zh"), "book"}, "en")
    assert [text[a:b] for a, b in found] == ["借书", "books"]


def test_a_short_question_takes_the_librarys_language_unless_it_cannot():
    assert detect("Wann wurde der Garten gegründet?", ["en", "de"]) == "de"
    assert detect("Mirela Ostrow", ["en"]) == "en"
    assert detect("图书馆在哪里", ["en"]) == "zh"
    assert detect("bad \x00 byte \ud800") == "en"
