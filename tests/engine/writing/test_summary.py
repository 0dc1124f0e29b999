import threading

import pytest

from engine.cli.shapes import answer_json
from engine.export.plain import answer_text
from engine.records import Words
from engine.tasks.summary import summary
from tests.engine.writing.conftest import DEPOTS, HIRE, answer_of, quotes_of

OPENING = "This agreement is made between Brightside Ltd and Morrow LLP on 1 April 2025."
NOTICE = "The Customer may terminate this agreement on 90 days' notice."
SHIPPED = [(f"{name} depot shipped", f"The {name} depot shipped {300 + n} crates.") for n, name in enumerate(DEPOTS)]


def events(model, request, *files, **options):
    task = model.task(request, *files, **options)
    return summary(task, task.documents)


def summarised(model, request, *files, **options):
    return answer_of(events(model, request, *files, **options))


def test_it_says_what_the_document_is_and_then_gives_cited_points_under_their_own_headings(model):
    model.opening = OPENING
    *before, done = events(model, "Summarise this", "cleaning.txt")
    answer, exception = done.answer, "However, that notice cannot be given during the first year."
    fee, notice = (
        "- 1. Fee: “The monthly fee is £1,450, payable in advance.”",
        f"- 2. Termination: “{NOTICE} {exception}”",
    )
    assert answer.text.splitlines()[:3] == [OPENING, fee, notice] and "Scotland" in answer.text
    assert "".join(event.text for event in before if isinstance(event, Words)).strip() == answer.text
    assert answer.basis == "checked" and answer.whole_seconds is None
    assert "£1,450, payable in advance" in quotes_of(answer, answer.sentences[1])


def test_an_account_of_the_document_that_is_not_confirmed_gives_way_to_its_title_and_parties(model):
    model.opening = "This agreement is made between Brightside Ltd and Harlow Savings."
    first = summarised(model, "", "cleaning.txt").sentences[0]
    assert first.text == "Cleaning Agreement, between Brightside Ltd and Morrow LLP"


def test_an_order_is_not_read_and_the_summary_says_so(model):
    answer = summarised(model, "", "canteen.txt")
    assert not any("lobster" in prompt for prompt in model.read) and "gives orders" in answer.notes[0]
    assert "4 March" in answer.text and "lobster" not in answer.text
    assert answer.sentences[-1].text.startswith("Not read") and answer.basis == "unchecked"


@pytest.mark.parametrize(
    "point, shown",
    [
        ("The hirer pays £40 a day.", "The hirer pays £40 a day."),
        ("The hirer pays £45 a day.", f"“{HIRE[0]}”"),
        ("The hirer gladly pays £40 a day.", f"“{HIRE[0]}”"),
        ("The deposit is returned within ten days.", f"“{HIRE[1]}”"),
        ("The hirer shows the warden the fuses.", f"“{HIRE[2]}”"),
    ],
)
def test_a_point_stands_only_if_it_merely_shortens_its_lines_and_otherwise_they_are_quoted(model, point, shown):
    model.points = [("fuses", point)]
    assert summarised(model, "", "hall.txt").text.endswith(shown)


def test_an_exception_is_quoted_under_its_point(model):
    model.points = [("fuses", "The hirer may cancel on a week's notice.")]
    answer = summarised(model, "", "hall.txt")
    assert answer.sentences[-1].role == "condition" and f"“{HIRE[-1]}” [" in answer_text(answer)


def test_what_the_model_finds_to_be_routine_is_read_and_counted_but_gets_no_point(model):
    model.points, model.routine = SHIPPED, [f"{name} depot" for name in DEPOTS[2:]]
    answer = summarised(model, "", "depots.md", confirmed=True)
    assert [name for name in DEPOTS if f"{name} depot" in answer.text] == DEPOTS[:2]
    assert answer.notes[0].startswith("For brevity it leaves out") and "Not read" not in answer.text


def test_of_a_long_document_a_part_is_read_and_the_rest_is_offered(model):
    model.points, model.look_up = SHIPPED, "crates shipped by the Firton depot"
    answer = summarised(model, "", "depots.md")
    assert "The Firton depot shipped 314 crates." in answer.text and answer.basis == "unchecked"
    assert sum(any(words in prompt for prompt in model.weighed + model.read) for words, _ in SHIPPED) < len(DEPOTS) / 2
    last = answer_json(answer)["sentences"][-1]
    assert last["text"].startswith("Not read: about ") and (last["support"], last["aside"]) == ("unsupported", True)
    assert answer.whole_seconds > 0 and answer.estimate_seconds is None


def test_once_confirmed_all_of_it_is_read_and_the_summary_stays_short(model, monkeypatch):
    monkeypatch.setattr("engine.tasks.summary._MOST_POINTS", 12)
    model.points = SHIPPED
    answer = answer_of(model.engine.summarize(model.engine.library.resolve("depots.md").id, confirmed=True))
    assert all(any(words in prompt for prompt in model.weighed) for words, _ in SHIPPED)
    assert (answer.question, answer.basis, answer.whole_seconds) == ("Summarise depots.md", "checked", None)
    assert 0 < answer.text.count("depot shipped") <= 12 and answer.notes[0].startswith("For brevity it leaves out")


def test_a_stopped_summary_keeps_its_points_and_says_what_was_not_read(model):
    model.points, stop = SHIPPED, threading.Event()
    for event in events(model, "", "depots.md", stop=stop, confirmed=True):
        if isinstance(event, Words) and "crates" in event.text:
            stop.set()
    *_, point, last = event.answer.sentences
    assert point.text.endswith(SHIPPED[0][1]) and last.text.startswith("Not read: ")
    assert event.answer.stopped and event.answer.basis == "unchecked"


def test_a_clause_that_is_named_is_all_that_is_read(model):
    answer = summarised(model, "Summarise clause 1", "cleaning.txt")
    assert answer.text == "- 1. Fee: “The monthly fee is £1,450, payable in advance.”"
    assert not any("90 days" in prompt for prompt in model.weighed + model.read)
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
    answer = summarised(model, "Summarise cleaning.txt and Section 4.txt", "cleaning.txt", "Section 4.txt")
    lines = answer.text.splitlines()
    assert lines[0] == "1 April 2025, cleaning.txt:" and "\nSection 4.txt:" in answer.text and "1974" in answer.text


def test_a_stretch_from_the_middle_of_a_speech_names_its_speaker(model):
    last = summarised(model, "", "hearing.txt").sentences[-1].text
    assert "[Dr Nora Pell]" in model.read[-1] and last.startswith("- Dr Nora Pell: ") and "40 colonies" in last


def test_without_a_chat_model_there_are_quotes_from_all_through(model):
    answer = summarised(model, "", "depots.md", quotes_only=True)
    assert (answer.status, answer.basis) == ("quotes", "quoted") and "only quotes" in answer.notes[0]
    assert len(answer.citations) < 12 and "Box" in answer.citations[-1].context
    assert "lobster" not in summarised(model, "", "canteen.txt", quotes_only=True).text
