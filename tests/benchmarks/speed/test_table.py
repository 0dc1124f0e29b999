"""The table's arithmetic, on invented figures."""

from tests.benchmarks.speed.table import markdown

SETTING = {"version": "1", "models": ["m"], "cores": 2, "memory": 8 * 10**9, "gpu": None}


def row(label, **groups):
    lines = markdown({name: figures | {"setting": SETTING} for name, figures in groups.items()}).splitlines()
    (line,) = (line for line in lines if line.startswith(f"| {label}"))
    return [cell.strip() for cell in line.split("|")[2:-1]]


def test_a_peer_timed_on_part_of_the_pages_is_scaled_and_labelled():
    peers = {"pages": 100, "pages_timed": 10, "plain": {"seconds": 30}, "llamaindex": {"seconds": 20}}

    cells = row("Drop until everything", index={"searchable": 20}, peers=peers)

    assert cells[1] == "plain: 300 s; LlamaIndex: 200 s, extrapolated from 10 of 100 pages"
    assert cells[2:] == ["15x sooner", "≥ 20x sooner", "NO"]


def test_only_questions_that_both_sides_answered_are_compared():
    waits = {"stackroom": [2, None, 9], "plain": [10, 99, None], "llamaindex": [30, 99, None]}

    cells = row("First word, from the", latency={name: {"first_word": times} for name, times in waits.items()})

    assert cells == ["2 s (n=1)", "plain: 10 s; LlamaIndex: 30 s", "0.2x", "≤ 0.5x", "yes"]


def test_memory_without_the_overlap_is_not_a_result():
    cells = row("Peak memory with OCR", window={"overlapped": False, "peak_pss": 1, "stall": 0.01, "seconds": 9})

    assert (cells[0], cells[-1]) == ("not measured", "")


def test_the_rate_of_writing_weighs_each_answer_by_its_length():
    answers = {"stackroom": {"written": [30, 10, 0], "writing": [1, 3, 0]}}

    assert row("Tokens of an answer", latency=answers, tokens={"writing": [20]})[:3] == [
        "10.0",
        "llama-bench: 20.0",
        "0.5x",
    ]
