import pytest

from engine.cli.display import follow
from engine.cli.documents import remarks
from engine.cli.progress import progress
from engine.cli.terminal import Terminal
from engine.library.records import Document
from engine.records import Done, Quotes, Step, Words
from tests.engine.export.examples import ANSWER, RENT


@pytest.mark.parametrize("on_a_terminal", [True, False])
def test_only_a_terminal_sees_the_quotes_and_the_draft_as_they_come(capsys, monkeypatch, on_a_terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(on_a_terminal)))
    monkeypatch.setenv("TERM", "xterm")
    seen = []

    def events():
        for event in (Quotes((RENT,)), Words("The rent [/b] is\x1b]0;"), Done(ANSWER)):
            yield event
            seen.append(capsys.readouterr().out)

    assert follow(Terminal(as_json=False), events()) == ANSWER

    assert (RENT.quote in seen[0]) is on_a_terminal
    assert ("The rent [/b] is\ufffd]0;" in seen[1] and "not checked yet" in seen[1]) is on_a_terminal


def test_steps_go_to_standard_error_and_a_count_takes_one_line(capsys):
    steps = ("Looking up [b]who\x1b signs…", "Reading 1 of 12…", "Reading 2 of 12…")

    assert follow(Terminal(as_json=True), iter([*map(Step, steps), Done(ANSWER)])) == ANSWER

    assert capsys.readouterr() == ("", "Looking up [b]who\ufffd signs…\nReading 1 of 12…\n")


def test_progress_in_a_log_is_a_plain_line_now_and_then(capsys, monkeypatch):
    clock = iter(range(0, 1000, 4))
    monkeypatch.setattr("engine.cli.progress.time.monotonic", lambda: next(clock))

    with progress(Terminal(as_json=False)) as report:
        for done in range(1, 9):
            report("Reading", done / 8)

    assert capsys.readouterr() == ("", "50% Reading\n100% Reading\n")


def test_the_reading_report_names_pages_and_reasons():
    unread = ((7, "It is too large."), (8, "It is too large."), (11, "It is damaged."))
    document = Document("a", "a.pdf", "a.pdf", "complete", ocr_pages=(2, 3, 4, 9), unread_pages=unread)

    assert list(remarks(document)) == [
        "Read by OCR: pages 2-4, 9.",
        "Unread: pages 7-8. It is too large.",
        "Unread: page 11. It is damaged.",
    ]
