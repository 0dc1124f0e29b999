import threading

import pytest

from engine.cli.shapes import answer_json
from engine.export.files import export_answers
from engine.export.phrases import ASIDES
from engine.export.plain import answer_text
from engine.records import Words
from engine.tasks.write import write
from tests.engine.export.word_files import footnotes, paragraphs
from tests.engine.writing.conftest import answer_of, quotes_of

FEE = "The monthly fee is £1,450, payable in advance."
LETTER = f"Dear Morrow LLP,\n\nThank you for your letter. {FEE} Please pay soon.\n\nBrightside Ltd"


def drafted(model, text, facts=("fee",), request="Write to Morrow about the fee", look_up="the monthly fee", **options):
    model.draft, model.facts, model.look_up = text, facts, look_up
    return answer_of(write(model.task(request, **options)))


def test_facts_are_cited_and_courtesies_are_never_supported(model):
    answer = drafted(model, LETTER)
    assert answer.text == LETTER and answer.kind == "draft"
    marks = [(one["support"], one["aside"], bool(one["citations"])) for one in answer_json(answer)["sentences"]]
    aside, fact = ("unsupported", True, False), ("supported", False, True)
    assert marks == [aside, aside, fact, aside, aside] and FEE in quotes_of(answer, answer.sentences[2])
    assert FEE in model.read[-1] and "Skarra" not in model.read[-1]


def test_the_terminal_and_word_keep_its_paragraphs_and_mark_what_is_not_from_the_documents(model, tmp_path):
    answer = drafted(model, LETTER)
    body = "Thank you for your letter.† " + FEE + "{} Please pay soon.†"
    assert answer_text(answer).splitlines()[:4] == ["Dear Morrow LLP,†", body.format(" [1]"), "Brightside Ltd†", ASIDES]
    export_answers([answer], answer.question, out := tmp_path / "letter.docx")
    assert paragraphs(out)[1:5] == ["Dear Morrow LLP,†", body.format("{1}"), "Brightside Ltd†", ASIDES]
    assert FEE in footnotes(out)[1]


def test_a_draft_has_no_tick_even_if_each_sentence_matches(model):
    answer = drafted(model, FEE)
    assert answer.sentences[0].support == "supported" and answer.basis == "unchecked"


def test_a_wrong_figure_gives_way_to_its_quote_and_one_from_nowhere_is_cut_even_from_a_courtesy(model):
    answer = drafted(model, "The monthly fee is £1,540. Please send us £75 for our trouble. Thank you.")
    assert answer.text == f"“{FEE}” Thank you."
    assert "not £1,540" in answer.notes[0] and "was cut" in answer.notes[1]


def test_a_figure_that_the_user_gave_stays(model):
    answer = drafted(model, "Please pay by 12 May 2026.", request="Ask Morrow to pay the fee by 12 May 2026")
    assert [(one.text, one.aside) for one in answer.sentences] == [("Please pay by 12 May 2026.", True)]


@pytest.mark.parametrize(
    "sentence, look_up, problem",
    [
        ("The monthly fee is payable to Harlow Savings.", "the monthly fee", "Harlow Savings"),
        ("The Customer may terminate this agreement on 90 days' notice.", "terminating the agreement", "a limit"),
        ("The monthly fee is not payable in advance.", "the monthly fee", "source"),
        ("The monthly fee is £1,450, and is owed in advance.", "the monthly fee", "“owed”"),
        ("Die monatliche Gebühr beträgt 1.450 £ und ist im Voraus zu zahlen.", "the monthly fee", "another language"),
    ],
)
def test_a_fact_that_cannot_be_confirmed_whole_is_marked_with_the_reason(model, sentence, look_up, problem):
    (marked,) = drafted(model, sentence, facts=("",), look_up=look_up).sentences
    assert (marked.text, marked.support, marked.aside) == (sentence, "unsupported", False)
    assert problem in marked.problem


def test_an_item_s_number_is_no_figure_and_the_model_does_not_sign(model):
    answer = drafted(model, f"Dear Morrow,\n3. {FEE}\nYours faithfully,\n Ada Quill, Partner")
    assert answer.text == f"Dear Morrow,\n3. {FEE}\nYours faithfully,\n[name]"
    assert any(FEE in one.text and one.support == "supported" for one in answer.sentences)


def test_a_short_document_is_read_whole(model):
    drafted(model, FEE)
    assert "Scotland" in model.read[-1]


def test_nothing_is_written_on_what_the_documents_do_not_speak_of(model):
    answer = drafted(model, LETTER, look_up="parking for bicycles")
    assert answer.status == "not_found" and "parking for bicycles" in answer.text


def test_without_a_chat_model_there_are_quotes(model):
    answer = drafted(model, LETTER, request="Write a note on the monthly fee", quotes_only=True)
    assert answer.status == "quotes" and FEE in answer.text and not model.read


def test_a_stopped_draft_leaves_no_unchecked_words(model):
    model.draft, model.look_up, stop = LETTER, "the monthly fee", threading.Event()
    for event in write(model.task("Write to Morrow about the fee", stop=stop)):
        if isinstance(event, Words):
            stop.set()
    assert event.answer.stopped and "Morrow" not in event.answer.text and not event.answer.sentences
