import threading

import pytest

from engine.reader.prompts.requests import SUBJECT
from engine.records import Done
from engine.search.records import Request
from engine.tasks.verify.files import MAX_CHARACTERS
from engine.tasks.verify.records import Checked, Draft, Planned
from models.trouble import Trouble
from tests.engine.indexed import indexed
from tests.engine.scripted import script

SUPPLY = """Supply agreement

This agreement is made between Larkfield Dairy Ltd, a Vermont corporation (the "Supplier"), \
and Quillon Stores Ltd (the "Buyer").

1. The Buyer may cancel an order by giving thirty days' notice.

2. The Supplier may terminate this agreement if there is a change of control of the Buyer.

3. The Buyer must not:

(a) resell the cheese abroad;

(b) remove the labels.

4. This agreement is governed by the laws of Oregon.
"""
MEMO = "Dear Ada,\nThe Dunmore kiln stands beside the river Aire. It was built in 1847.\nThe kiln has a copper roof.\n"
TEXTS = {
    "supply.txt": SUPPLY,
    "kiln.txt": "The Dunmore kiln stands beside the river Aire. The Dunmore kiln was built in 1874.\n",
    "ferry.txt": "The Skarra ferry carries 212 passengers.\n",
    "garten.txt": "Der Garten wurde 2011 von Anwohnern gegründet. Die Beete werden mit Regenwasser gegossen.",
    "memo.txt": MEMO,
}


@pytest.fixture(scope="module")
def engine(tmp_path_factory, models_folder):
    with indexed(TEXTS, tmp_path_factory, models_folder, 300) as engine:
        yield engine


def quotes(answer):
    return " ".join(citation.quote for citation in answer.citations)


@pytest.mark.parametrize(
    ("statement", "verdict", "quoted"),
    [
        ("Quillon may cancel an order by giving thirty days' notice.", "supported", "cancel an order"),
        ("Larkfield may cancel an order by giving thirty days' notice.", "contradicted", "cancel an order"),
        ("The Buyer may terminate if there is a change of control of the Supplier.", "contradicted", "change of"),
        ("The Supplier may terminate if there is a change of control of the Supplier.", "contradicted", "change of"),
        ("The Larkfield agreement is governed by the laws of Vermont.", "contradicted", "Oregon"),
        ("The Buyer must not remove the labels.", "supported", "must not"),
        ("The Buyer may resell the cheese abroad.", "contradicted", "must not"),
        ("The Supplier provides free refrigerators.", "not_stated", ""),
    ],
)
def test_three_verdicts_against_provisions(engine, statement, verdict, quoted):
    answer = engine.verify(Request(statement))
    assert [sentence.verdict for sentence in answer.sentences] == [verdict]
    assert quoted in quotes(answer)


def test_a_wrong_figure_is_corrected(engine):
    (sentence,) = engine.verify(Request("The Buyer may cancel an order by giving ninety days' notice.")).sentences
    assert (sentence.verdict, sentence.problem) == ("contradicted", "The source says thirty days, not ninety days.")


def test_every_subject_is_searched(engine):
    both = "The Dunmore kiln was built in 1874 and the Skarra ferry carries {} passengers."
    answer = engine.verify(Request(both.format(212)))
    assert answer.sentences[0].verdict == "supported"
    assert {citation.file for citation in answer.citations} == {"kiln.txt", "ferry.txt"}
    assert engine.verify(Request(both.format(221))).sentences[0].verdict != "supported"


def test_another_language_says_how_it_was_checked(engine):
    answer = engine.verify(Request("Die Beete werden mit Regenwasser gegossen."))
    assert answer.sentences[0].verdict == "supported"
    assert any("not by their meaning" in note for note in answer.notes)


@pytest.mark.parametrize(
    ("alone", "verdict"),
    [
        ("The Dunmore kiln was built in 1847.", "contradicted"),
        ("The Dunmore kiln was built in 1874.", "contradicted"),  # The model may not put the writer right.
    ],
)
def test_a_pronoun_is_read_with_the_sentence_before(engine, monkeypatch, alone, verdict):
    script(monkeypatch, engine.runtimes, told=[(SUBJECT, alone)])
    answer = engine.verify(Request("The Dunmore kiln stands beside the river Aire. It was built in 1847."))
    assert [one.verdict for one in answer.sentences] == ["supported", verdict]


def test_a_stopped_check_says_so(engine):
    (stop := threading.Event()).set()
    answer = engine.verify(Request("The Skarra ferry carries 212 passengers."), stop)
    assert answer.stopped and answer.basis == "unchecked"


def test_a_draft_arrives_by_sentences_and_cannot_vouch_for_itself(engine, tmp_path):
    (tmp_path / "memo.txt").write_text(MEMO, encoding="utf-8")

    planned, *checked, done = engine.verify_draft(engine.read_draft(tmp_path / "memo.txt"))

    assert isinstance(planned, Planned) and isinstance(done, Done)
    assert [event.span for event in checked if isinstance(event, Checked)] == list(planned.spans)
    assert [sentence.verdict for sentence in done.answer.sentences] == ["supported", "contradicted", "not_stated"]
    assert "memo.txt" not in {citation.file for citation in done.answer.citations}
    assert len(engine.library.documents()) == len(TEXTS)


def test_an_unreadable_or_overlong_draft_is_refused(engine, tmp_path):
    (tmp_path / "broken.docx").write_bytes(b"PK\x03\x04 cut off")
    with pytest.raises(Trouble, match=r"broken\.docx"):
        engine.read_draft(tmp_path / "broken.docx")
    with pytest.raises(Trouble, match="limit"):
        list(engine.verify_draft(Draft("word " * MAX_CHARACTERS)))
