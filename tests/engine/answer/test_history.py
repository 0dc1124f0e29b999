import pytest

from engine.plan.history import turns_of, with_lenders
from engine.records import Answer, Citation
from engine.search.directory import Directory
from engine.search.records import Explanation, Request
from engine.search.understand import understand


def said(question, text, kind="answer"):
    citation = Citation(1, "private", "file", "path", 1, text)
    return Answer(question, "answered", text=text, citations=(citation,), kind=kind, documents=("private",))


def follow_up(question, earlier):
    queries = understand(Request(question, None, turns_of(earlier)), {}, Directory())
    explanation = Explanation(tuple(query.text for query in queries))
    return with_lenders(Answer(question, "not_found", documents=("other",), explanation=explanation), earlier)


@pytest.mark.parametrize(
    "before",
    [
        said("Who designed the bridge?", "It was designed by Mirela Ostrow."),
        said("Summarise Ostrow_divorce.pdf", "- The parties agree.", "summary"),
    ],
)
def test_a_follow_up_that_holds_a_documents_words_is_erased_with_it(before):
    answer = follow_up("Where does she live?", [before])
    assert "Ostrow" in answer.explanation.understood[0] and answer.documents == ("other", "private")


@pytest.mark.parametrize("question", ["When was it opened?", "How long is the Skarra ferry?"])
def test_words_that_were_typed_tie_it_to_nothing(question):
    before = said("How long is the Tollen bridge?", "The Tollen bridge is 300 metres long.")
    assert follow_up(question, [before]).documents == ("other",)
