import json
import shutil

import pytest

from engine.evaluation.scoring import holds

QUESTIONS = [
    {"question": "Who built the Dunmore kiln?", "answers": ["Tobias Lindqvist"], "evidence": [{"file": "kiln.txt"}]},
    {"question": "How much does the cider press hold?", "answers": [450], "in": ["orchard.pdf"]},
    {"question": "Who planted the orchard?", "answers": ["Nobody"], "evidence": [{"file": "orchard.pdf", "page": 1}]},
    {"question": "Which team won the football championship?", "unanswerable": True},
]


@pytest.fixture
def suite(papers, tmp_path):
    def write(questions):
        shutil.copytree(papers, tmp_path / "suite" / "docs")
        (tmp_path / "suite" / "questions.jsonl").write_text("\n".join(map(json.dumps, questions)))
        return tmp_path / "suite"

    return write


def test_scores_count_hits_and_misses(run_in, suite, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.library.upkeep.temporary.default_folder", lambda: tmp_path / "data" / "library")

    report = run_in(tmp_path / "own", "eval", suite(QUESTIONS), "--json").json

    counts = {name: (score["passed"], score["of"]) for name, score in report["scores"].items()}
    assert counts.items() >= {"found": (2, 3), "right": (2, 3), "cited": (2, 2), "refused": (1, 1)}.items()
    assert [(miss["line"], miss["missed"]) for miss in report["misses"]] == [(3, ["found", "right"])]
    assert not (tmp_path / "own").exists()
    assert list((tmp_path / "data").iterdir()) == []


def test_a_miss_is_shown_with_what_was_expected_and_what_came(stackroom, suite, library):
    shown = stackroom("eval", suite(QUESTIONS), "--mode", "search", "--keep", library).out

    assert "Line 3: Who planted the orchard?" in shown
    assert "Expected: “Nobody” in orchard.pdf, page 1" in shown
    assert "Passage 1, orchard.pdf, page 1: The Fenwick orchard" in shown
    assert "2 of 3" in shown
    assert "Line 1" not in shown


@pytest.mark.parametrize(
    "bad", [{"question": "Who?"}, {"question": "Who?", "evidence": [{"file": "absent.pdf"}]}, {"answers": ["x"]}]
)
def test_a_bad_line_is_refused_by_its_number(stackroom, suite, bad):
    reply = stackroom("eval", suite([QUESTIONS[0], bad]))

    assert reply.status == 1
    assert "line 2: " in reply.err


def test_a_folder_of_another_shape_is_refused(stackroom, papers):
    assert "questions.jsonl" in stackroom("eval", papers).err


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ("It costs $1,280.50 a year.", "1280.5", True),
        ("It costs 11,280.", "1,280", False),
        ("A dose of 2.5 mg", "5 mg", False),
        ("Made of BEECH-wood.", "the beech wood", True),
        ("Beeches", "beech", False),
        ("押金为三个月的租金", "三个月", True),
        ("Anything", "?", False),
    ],
)
def test_an_answer_is_held_as_whole_words_and_numbers(text, answer, expected):
    assert holds(text, [answer]) is expected
