import threading

import pytest

from engine.cli.shapes import answer_json
from engine.export.plain import answer_text
from engine.records import Words
from engine.tasks.summary import summary
from tests.engine.writing.conftest import DEPOTS, answer_of, quotes_of

OPENING = "This agreement is made between Brightside Ltd and Morrow LLP on 1 April 2025."
FEE, NOTICE = "The monthly fee is £1,450.", "The Customer may terminate this agreement on 90 days' notice."
SHIPPED = [(f"{name} depot shipped", f"The {name} depot shipped {300 + n} crates.") for n, name in enumerate(DEPOTS)]


def events(model, request, *files, **options):
    task = model.task(request, *files, **options)
    return summary(task, task.documents)


def summarised(model, request, *files, **options):
    return answer_of(events(model, request, *files, **options))


def test_it_says_what_the_document_is_and_then_gives_cited_points_with_their_exceptions(model):
    model.opening, model.points = OPENING, [("", FEE), ("", NOTICE)]
    *before, done = events(model, "Summarise this", "cleaning.txt")
    answer, exception = done.answer, "However, that notice cannot be given during the first year."
    assert answer.text.splitlines() == [OPENING, f"- 1. Fee: {FEE}", f"- 2. Termination: {NOTICE}", exception]
    assert "".join(event.text for event in before if isinstance(event, Words)).strip() == answer.text
    assert answer.basis == "checked" and answer.whole_seconds is None
    assert "£1,450, payable in advance" in quotes_of(answer, answer.sentences[1])
    assert answer.sentences[-1].role == "condition" and f"“{exception}” [" in answer_text(answer)
    assert "Scotland" in model.read[-1]


def test_an_order_is_not_read_and_the_summary_says_so(model):
    model.points = [("", "The canteen reopens on 4 March.")]
    answer = summarised(model, "", "canteen.txt")
    assert not any("lobster" in prompt for prompt in model.read) and "gives orders" in answer.notes[0]
    assert answer.text.startswith("- The canteen reopens on 4 March.\nNot read") and answer.basis == "unchecked"


def test_a_false_point_gives_way_to_its_quote_and_a_repeated_one_is_dropped(model):
    model.points = [("", "The monthly fee is £1,540."), ("", FEE)]
    assert summarised(model, "", "cleaning.txt").text == "- 1. Fee: “The monthly fee is £1,450, payable in advance.”"


def test_a_condition_that_a_point_drops_is_quoted_under_it(model):
    model.points = [("", "The deposit is returned within ten days.")]
    assert summarised(model, "", "cleaning.txt").text.endswith("if the keys are handed back.")


def test_of_a_long_document_a_part_is_read_and_the_rest_is_offered(model):
    model.points, model.look_up = SHIPPED, "crates shipped by the Firton depot"
    answer = summarised(model, "", "depots.md")
    assert "The Firton depot shipped 314 crates." in answer.text and answer.basis == "unchecked"
    assert sum(any(words in prompt for prompt in model.read) for words, _ in SHIPPED) < len(DEPOTS) / 2
    last = answer_json(answer)["sentences"][-1]
    assert last["text"].startswith("Not read: about ") and (last["support"], last["aside"]) == ("unsupported", True)
    assert answer.whole_seconds > 0 and answer.estimate_seconds is None


def test_once_confirmed_all_of_it_is_read_and_the_summary_stays_short(model, monkeypatch):
    monkeypatch.setattr("engine.tasks.summary._MOST_POINTS", 6)
    model.points = SHIPPED
    answer = answer_of(model.engine.summarize(model.engine.library.resolve("depots.md").id, confirmed=True))
    assert all(any(words in prompt for prompt in model.read) for words, _ in SHIPPED)
    assert (answer.question, answer.basis, answer.whole_seconds) == ("Summarise depots.md", "checked", None)
    assert len(answer.sentences) == 6 and answer.notes[0].startswith("For brevity it leaves out")


def test_a_stopped_summary_keeps_its_points_and_says_what_was_not_read(model):
    model.points, stop = SHIPPED, threading.Event()
    for event in events(model, "", "depots.md", stop=stop, confirmed=True):
        if isinstance(event, Words):
            stop.set()
    first, last = event.answer.sentences
    assert first.text == f"- {SHIPPED[0][1]}" and last.text.startswith("Not read: ")
    assert event.answer.stopped and event.answer.basis == "unchecked"


def test_a_clause_that_is_named_is_all_that_is_read(model):
    model.points = [("£1,450", FEE), ("90 days", NOTICE)]
    assert summarised(model, "Summarise clause 1", "cleaning.txt").text == f"- 1. Fee: {FEE}"
    assert not any("90 days" in prompt for prompt in model.read)
    assert summarised(model, "Summarise clause 9", "cleaning.txt").status == "not_found"


def test_a_subject_is_looked_up(model):
    model.points, model.subject = SHIPPED[14:15], "crates shipped by the Firton depot"
    answer = summarised(model, "Summarise what Firton shipped", "depots.md")
    assert answer.sentences[0].text == f"- {SHIPPED[14][1]}" and answer.basis == "unchecked"
    assert f"about {model.subject}" in model.read[-1]
    model.subject = "parking for bicycles"
    assert "Nothing was found" in summarised(model, "Summarise the parking", "cleaning.txt").text


def test_a_subject_that_is_the_whole_matter_narrows_nothing(model):
    model.opening, model.subject, model.extent = OPENING, "the file as of Monday", "Record"
    assert summarised(model, "Where does the file stand as of Monday?", "cleaning.txt").text.startswith(OPENING)


def test_several_documents_are_each_named_and_a_files_name_is_no_clause(model):
    model.opening, model.points = OPENING, [("Skarra", "The Skarra ferry was launched in 1974.")]
    answer = summarised(model, "Summarise cleaning.txt and Section 4.txt", "cleaning.txt", "Section 4.txt")
    lines = answer.text.splitlines()
    assert lines[0] == f"cleaning.txt: {OPENING}" and lines[1].startswith("Section 4.txt:") and "1974" in lines[-1]


def test_a_stretch_from_the_middle_of_a_speech_names_its_speaker(model):
    model.points = [("40 colonies", "The hives lost 40 colonies last winter.")]
    answer = summarised(model, "", "hearing.txt")
    assert "[Dr Nora Pell]" in model.read[-1] and answer.sentences[-1].text == f"- Dr Nora Pell: {model.points[0][1]}"


@pytest.mark.parametrize("quotes_only", [True, False])
def test_without_a_model_that_writes_there_are_quotes_from_all_through(model, quotes_only):
    answer = summarised(model, "", "depots.md", quotes_only=quotes_only)
    assert (answer.status, answer.basis) == ("quotes", "quoted") and "only quotes" in answer.notes[0]
    assert len(answer.citations) < 12 and "Box" in answer.citations[-1].context
    assert "lobster" not in summarised(model, "", "canteen.txt", quotes_only=quotes_only).text
