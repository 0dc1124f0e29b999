"""The table's arithmetic, on invented figures."""

from tests.benchmarks.speed.beside import compared
from tests.benchmarks.speed.table import markdown

SETTING = {"version": "1", "models": ["m"], "cores": 2, "memory": 8 * 10**9, "gpu": None}


def row(label, **groups):
    lines = markdown({name: figures | {"setting": SETTING} for name, figures in groups.items()}).splitlines()
    (line,) = (line for line in lines if line.startswith(f"| {label}"))
    return [cell.strip() for cell in line.split("|")[2:-1]]


def test_a_peer_timed_on_part_of_the_pages_is_scaled_and_labelled():
    peers = {"pages": 100, "pages_timed": 10, "plain": {"seconds": 30}, "llamaindex": {"seconds": 20}}

    cells = row("Drop until everything", index={"searchable": 20}, peers=peers)

    assert cells[1:3] == ["plain: 300 s, extrapolated from 10 of 100 pages", "200 s, extrapolated"]
    assert cells[3:] == ["15x sooner", "≥ 20x sooner", "NO"]


def test_only_questions_that_both_sides_answered_are_compared():
    waits = {"stackroom": [2, None, 9], "plain": [10, 99, None], "llamaindex": [30, 99, None]}

    cells = row("Question to first written", latency={name: {"first_word": times} for name, times in waits.items()})

    assert cells == ["2 s (n=1)", "plain, first word: 10 s", "30 s", "0.2x", "≤ 0.3x", "yes"]


def test_memory_without_the_overlap_is_not_a_result():
    cells = row("Peak memory with OCR", window={"overlapped": False, "peak_pss": 1, "stall": 0.01, "seconds": 9})

    assert (cells[0], cells[-1]) == ("not measured", "")


def test_programs_are_compared_only_where_both_have_a_figure():
    lines = compared("Wait", {"ours": [2, None, 9], "peer": [10, 99, None], "silent": [None] * 3}).splitlines()

    assert lines == ["Wait: 5.5 (n=2)", "  peer: 10; Stackroom's is 0.20 times that (n=1)"]
