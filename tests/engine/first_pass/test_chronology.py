import threading
from dataclasses import replace
from datetime import date
from email.message import EmailMessage

import docx
import icalendar
import openpyxl
import pytest

from engine.engine import Engine
from engine.records import Job
from engine.review.entries import corrected
from engine.search.records import Request
from engine.tasks.turns import Turns
from models.store.installed import ModelStore
from models.trouble import Trouble
from tests.engine.first_pass.conftest import done, exported
from tests.engine.scripted import script


def entry(found, words):
    (one,) = (one for one in found.entries if words in one.text)
    return one


def test_every_dated_statement_is_placed_in_order_and_cited(engine, telling):
    found = done(engine, Job())
    dates = [one.date for one in found.entries if one.date]
    assert dates == sorted(dates) and not found.left and all(one.citations for one in found.entries)
    rang, comes, flood = (entry(found, words) for words in ("rang", "boatbuilder", "cellar"))
    assert (rang.text, rang.date, rang.inferred) == ("Ada Quill rang the warden.", "2031-03-05", True)
    assert rang.citations[0].quote == "I rang the warden yesterday." and "6 March 2031" in rang.note
    assert (comes.kind, comes.date, entry(found, "his invoice").kind) == ("due", "2031-03-10", "due")
    assert flood.date == "2031-02-21", "counted from the quoted message's own day"
    assert "2 metres" not in flood.text, "what the source does not say gives way to its sentence"
    begins, ends = (one for one in found.entries if "mooring" in one.text)
    assert "begins" in begins.text and "begins" not in ends.text, "so does what it says of another date"
    assert entry(found, "Harbour Act").kind == "left_out" and not entry(found, "his invoice").inferred
    assert entry(found, "gate").date == "" and "1 document" in found.notes[-1]


def test_one_event_told_twice_is_one_entry_and_a_disagreement_is_said(engine, telling):
    found = done(engine, Job())
    roof, pump = entry(found, "surveyor"), entry(found, "pump")
    assert {one.file for one in roof.citations} == {one.file for one in pump.citations} == {"letter.txt", "note.txt"}
    assert not roof.doubtful and pump.doubtful
    assert "letter.txt has 20 February 2031; note.txt has 24 February 2031" in pump.note


def test_a_time_limit_that_runs_from_an_event_is_listed_last_with_no_date(engine, telling):
    found = done(engine, Job((engine.library.resolve("cleaning.docx").id,)))
    (limit,) = found.entries
    assert (limit.kind, limit.date) == ("due", "") and "within 14 days" in limit.text and not found.notes


def test_a_subject_keeps_what_names_it_and_what_the_model_finds_to_belong(engine, telling):
    kept = [one.text for one in done(engine, Job(subject="boathouse roof")).entries if one.kind != "left_out"]
    assert len(kept) == 2 and "pump" in kept[0] and "roof" in kept[1]


def test_a_stopped_job_resumes_where_it_was(engine, telling):
    whole, stop = engine.entries(Job()), threading.Event()
    for number, _ in enumerate(engine.work_on(Job(), stop), 1):
        if number == 3:
            stop.set()
    half = engine.entries(Job())
    assert half.left == whole.left - 3 and 0 < half.seconds < whole.seconds
    before = set(telling)
    telling.clear()
    assert len(list(engine.work_on(Job()))) == half.left and before and before.isdisjoint(telling)


def test_a_correction_outlasts_reading_afresh_and_can_be_taken_back(engine, telling):
    entries, pump = engine.library.entries, entry(done(engine, Job()), "pump")
    entries.review(corrected(pump, "happened", "2031-02-22", "The pump was changed."))
    assert [one.text for one in engine.entries(Job(), fresh=True).entries] == ["The pump was changed."]
    now = entry(done(engine, Job()), "changed")
    assert (now.date, now.checked, now.doubtful) == ("2031-02-22", True, False) and "20 February" in now.machine_value
    entries.review(replace(now, corrected=False, checked=False))
    assert entry(done(engine, Job()), "pump") == pump


def test_an_entry_that_is_signed_off_keeps_no_words_of_another_document(engine, telling):
    pump = entry(done(engine, Job()), "pump")
    engine.library.entries.review(replace(pump, checked=True))
    (body,) = engine.library.catalogue.column("SELECT body FROM entries WHERE by_person")
    assert "note.txt" not in body and "24 February" not in body
    assert entry(engine.entries(Job()), "pump") == replace(pump, checked=True)


def test_exports(engine, telling, tmp_path):
    found = done(engine, Job())
    events = icalendar.Calendar.from_ical(exported(engine, found, tmp_path / "a.ics").read_bytes()).walk("VEVENT")
    assert [one.start for one in events] == [date(2031, *day) for day in ((3, 10), (4, 30), (6, 1), (11, 30))]
    assert "letter.txt" in events[1]["description"]
    rows = list(openpyxl.load_workbook(exported(engine, found, tmp_path / "a.xlsx"))["Chronology"].values)
    assert ("2031-03-05", "yes", "Happened", "Ada Quill rang the warden.") in [row[:4] for row in rows]
    past, coming = docx.Document(exported(engine, found, tmp_path / "a.docx")).tables
    assert [row.cells[0].text for row in coming.rows][:3] == ["Date", "10 March 2031 (inferred)", "30 April 2031"]
    assert len(past.rows) + len(coming.rows) - 1 == len(rows)
    with pytest.raises(Trouble, match="no deadline"):
        exported(engine, replace(found, entries=()), tmp_path / "b.ics")


def test_a_request_for_a_timeline_is_answered_with_one_and_a_long_one_waits(engine, telling, monkeypatch):
    def answer(**how):
        return list(engine.ask(Request("Give me a timeline of this matter"), **how))[-1].answer

    monkeypatch.setattr(engine.store, "reading_pace", lambda: 1.0)
    assert answer().estimate_seconds > 180 and not telling
    found = answer(confirmed=True)
    assert (
        "- 5 March 2031 (inferred): Ada Quill rang the warden. (leak.eml)" in found.text and found.basis == "unchecked"
    )


def test_a_long_job_waits_while_a_question_is_answered():
    turns, steps, asking, answered = Turns(), [], threading.Event(), threading.Event()

    def question():
        with turns.question():
            asking.set()
            answered.wait(0.3)
            steps.append("answer")

    for step in turns.giving_way(iter([1, 2]), None):
        steps.append(step)
        if step == 1:
            threading.Thread(target=question).start()
            asking.wait()
    assert steps == [1, "answer", 2]


def test_a_wording_takes_neither_the_other_date_s_event_nor_the_writer_for_its_actor(
    tmp_path, models_folder, monkeypatch
):
    mail = EmailMessage()
    mail["From"], mail["Date"] = "Ada Quill <ada@example.org>", "Thu, 06 Mar 2031 09:00:00 +0000"
    mail.set_content("The balance is due on 12 March. Your note came on 1 March and I rang the warden yesterday.")
    (tmp_path / "a.eml").write_bytes(bytes(mail))
    said = {"balance": "Ada Quill must pay the balance.", "warden": "Ada Quill rang the warden."}
    with Engine(tmp_path / "library", ModelStore(models_folder)) as engine:
        engine.indexer.start(watch=False)
        engine.indexer.add([tmp_path / "a.eml"])
        assert engine.indexer.wait("complete", 600)
        script(monkeypatch, engine.runtimes)
        monkeypatch.setattr(
            engine.runtimes, "chances", lambda _, words, *more: [float(one in ("Happened", "People")) for one in words]
        )
        monkeypatch.setattr(
            engine.runtimes,
            "generate",
            lambda asked, *_: (words for cue, words in said.items() if cue in asked[-1]["content"]),
        )
        texts = {one.date: one.text for one in done(engine, Job()).entries}
    assert texts["2031-03-12"] == "Ada Quill: “The balance is due on 12 March.”"
    assert texts["2031-03-01"].startswith("Ada Quill: “Your note")
    assert texts["2031-03-05"] == texts["2031-03-01"]
