"""Finding documents by what people know of them, from the terminal."""

import csv
import json
import shutil

import pytest

from tests.engine.scripted import script

DIARY = "Up early. Spent the morning in the yard and painted the {}. Read in the evening."
DAYS = {"2023-03-05": "shed", "2024-03-04": "fence", "2024-03-05": "gate", "2024-03-15": "bench", "2024-05-03": "door"}
RENEWAL = "Renewal notice\n\nThank you for mooring with us. The mooring fee for the year is {} euros."
LETTER = "Letter\n\n{}\n\nWe confirm that the crane will lift {} tonnes."
PAPERS = {
    **{f"diary/{day}.md": DIARY.format(thing) for day, thing in DAYS.items()},
    **{f"{year}/renewal.txt": RENEWAL.format(fee) for year, fee in ((2022, "1,140"), (2023, "1,290"), (2024, "1,455"))},
    "Norvane/bill.txt": "The towing charge is 310 euros.",
    "Quillon/bill.txt": "The towing charge is 480 euros.",
    "scan1.txt": LETTER.format("2 June 2021", 40),
    "scan2.txt": LETTER.format("9 June 2021", 55),
}


@pytest.fixture(scope="module")
def filed(run_in, tmp_path_factory):
    root = tmp_path_factory.mktemp("filed")
    for name, text in PAPERS.items():
        (root / "papers" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "papers" / name).write_text(text)
    assert run_in(root / "library", "add", root / "papers").status == 0
    return root / "library"


@pytest.fixture
def library(filed, tmp_path):
    return shutil.copytree(filed, tmp_path / "library")


def names(reply):
    return sorted(one["name"] for one in reply.json["documents"])


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("What did I paint on March 5th, 2024?", "gate"),
        ("What did I paint on 5 March 2023?", "shed"),
        ("What did I paint in May 2024?", "door"),
        ("How much was the mooring fee in 2023?", "1,290"),
        ("What is the towing charge for Quillon?", "480"),
        ("what is the towing charge for norvane", "310"),
        ("How much will the crane lift, by the letter of 9 June 2021?", "55"),
        ("What is the mooring fee in @2022/renewal.txt?", "1,140"),
    ],
)
def test_a_date_or_a_folder_in_the_question_finds_its_document(stackroom, question, right):
    assert right in stackroom("search", question, "--json").json["passages"][0]["text"]
    assert right in stackroom("ask", question, "--quotes-only", "--json").json["answer"]


def test_the_model_reads_only_the_day_asked_about_and_its_name_supports_the_date(stackroom, runtimes, monkeypatch):
    read = script(monkeypatch, runtimes, "On March 5th, 2024, you painted the gate.")
    answer = stackroom("ask", "What did I paint on March 5th, 2024?", "--json").json
    assert answer["status"] == "answered" and answer["citations"][0]["file"] == "2024-03-05.md"
    assert [thing for thing in DAYS.values() if f"the {thing}" in " ".join(read)] == ["gate"]
    for question in ("What did I paint on March 7th, 2024?", "How much was the mooring fee in 2019?"):
        answer = stackroom("ask", question, "--quotes-only", "--json").json
        assert answer["basis"] == "none", answer["answer"]


def test_files_of_one_name_are_told_apart_and_file_stays_the_name(stackroom, tmp_path):
    question = "How much was the mooring fee in 2023?"
    assert stackroom("ask", question, "--quotes-only", "--json").json["citations"][0]["file"] == "renewal.txt"
    for argv in (
        ["facts", "2023/renewal.txt"],
        ["search", question],
        ["ask", question, "--quotes-only", "--out", tmp_path / "answer.md"],
    ):
        assert "2023/renewal.txt" in stackroom(*argv).out
    assert "2023/renewal" in (tmp_path / "answer.md").read_text()
    stackroom("search", "--all", "towing", "--out", tmp_path / "all.csv")
    rows = list(csv.reader((tmp_path / "all.csv").read_text().splitlines()))
    assert [row[0] for row in rows[1:]] == ["Norvane/bill.txt", "Quillon/bill.txt"]


def test_tags_and_filters_choose_the_documents_of_every_command(stackroom, runtimes, monkeypatch):
    tagged = stackroom("tag", "Quillon/bill.txt", "scan1.txt", "--add", "Disputed", "--json").json["documents"]
    assert [one["tags"] for one in tagged] == [["Disputed"]] * 2
    assert names(stackroom("list", "--tag", "disputed", "--json")) == ["Quillon/bill.txt", "scan1.txt"]
    dated = stackroom("list", "--from", "2024-03-05", "--to", "March 2024", "--folder", "diary", "--json")
    assert names(dated) == ["2024-03-05.md", "2024-03-15.md"]
    assert "no date is known: 2 documents" in stackroom("list", "--to", "2022").err
    passages = stackroom("search", "towing", "--tag", "Disputed", "--json").json["passages"]
    assert {one["file"] for one in passages} <= {"bill.txt", "scan1.txt"} and "480" in passages[0]["text"]
    line = json.dumps({"question": "towing", "in": ["Norvane/bill.txt"]}).encode()
    assert stackroom("search", "--batch", "-", "--tag", "Disputed", stdin=line).json["passages"] == []
    script(monkeypatch, runtimes)
    rows = stackroom("table", "--column", "Fee", "--kind", "notice", "--from", "2024", "--json").json["rows"]
    assert [row["path"][-16:].replace("\\", "/") for row in rows] == ["2024/renewal.txt"]
    stackroom("tag", "scan1.txt", "--remove", "disputed")
    assert names(stackroom("list", "--tag", "Disputed", "--json")) == ["Quillon/bill.txt"]


def test_a_corrected_fact_is_shown_and_is_what_search_and_filters_go_by(stackroom):
    assert "page 1: “2 June 2021”" in stackroom("facts", "scan1.txt").out
    (date,) = [one for one in stackroom("facts", "scan1.txt", "--json").json["facts"] if one["fact"] == "date"]
    assert (date["value"], date["origin"], date["citations"][0]["quote"]) == ("2021-06-02", "text", "2 June 2021")
    assert "2021-08-30 (corrected by you)" in stackroom("correct", "scan1.txt", "date", "30 August 2021").out
    stackroom("correct", "scan1.txt", "parties", "Hirer: Mirela Ostrow")
    amended = stackroom("correct", "scan2.txt", "amends", "scan1.txt", "--json").json["facts"][-1]
    assert (amended["fact"], amended["document"]["file"], amended["origin"]) == ("amends", "scan1.txt", "person")
    (listed,) = stackroom("list", "--party", "ostrow", "--json").json["documents"]
    assert (listed["date"], listed["corrected"]) == ("2021-08-30", ["date", "parties"])
    assert listed["parties"] == [{"role": "Hirer", "name": "Mirela Ostrow"}]
    found = stackroom("search", "What will the crane lift, by the letter of 30 August 2021?", "--explain", "--json")
    assert [one["file"] for one in found.json["explanation"]["preferred"]] == ["scan1.txt"]
    assert "2021-06-02" in stackroom("correct", "scan1.txt", "date", "--reset").out


@pytest.mark.parametrize(
    ("argv", "status", "cause"),
    [
        (["list", "--tag", "none"], 1, 'No document has the tag "none"'),
        (["search", "fee", "--folder", "Quilon"], 1, "There are: 2022; 2023; 2024; diary; Norvane; Quillon."),
        (["list", "--from", "03/04/2024"], 2, "two ways"),
        (["list", "--from", "2024", "--to", "2023-12"], 2, "later than"),
        (["tag", "scan1.txt"], 2, "--add"),
        (["correct", "scan1.txt", "date"], 2, "--reset"),
        (["correct", "scan1.txt", "date", "soon"], 1, "not a date"),
    ],
)
def test_bad_input_gets_its_cause(stackroom, argv, status, cause):
    reply = stackroom(*argv)
    assert reply.status == status and cause in reply.err
