"""The JSON that scripts rely on, and the same answers as people see them."""

import csv
import json

import pytest

from tests.engine.cli.papers import boxed_words

WHO = "Who planted the Fenwick orchard?"
NAMING = {"file", "document_id", "path"}
ASK_KEYS = {"status", "reason", "answer", "sentences", "citations", "seconds"}


def check_citations(citations):
    assert [citation["id"] for citation in citations] == list(range(1, len(citations) + 1))
    for citation in citations:
        assert citation.keys() >= NAMING | {"page", "quote", "context", "boxes"}
        assert 0 < len(citation["quote"]) <= 600
        if citation["file"].endswith(".pdf"):
            assert boxed_words(citation["path"], citation) == citation["quote"].split()
        else:
            assert (citation["page"], citation["boxes"]) == (1, [])


def batch(*lines):
    return "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)


def test_search(stackroom, papers):
    found = stackroom("search", "How much does the cider press hold?", "--top", 2, "--explain", "--json").json

    best, _ = found["passages"]
    assert best.keys() >= NAMING | {"page", "text", "score"}
    assert (best["file"], best["path"], best["page"]) == ("orchard.pdf", str(papers / "orchard.pdf"), 2)
    assert "450 litres" in best["text"]
    assert found["seconds"]["total"] > 0
    assert found["explanation"]["stages"][-1]["candidates"][0].keys() >= NAMING | {"page", "score"}


def test_scope_keeps_other_documents_out(stackroom, papers):
    stackroom("add", papers / "kiln.txt", "--collection", "Pottery")

    for scope in (["--in", "kiln.txt"], ["--collection", "Pottery"]):
        assert {found["file"] for found in stackroom("search", WHO, *scope, "--json").json["passages"]} == {"kiln.txt"}
    for scope in (["--in", "absent.pdf"], ["--collection", "Absent"]):
        reply = stackroom("search", WHO, *scope)
        assert (reply.status, reply.out) == (1, "")
        assert scope[1] in reply.err


def test_all_matches(stackroom, tmp_path):
    reply = stackroom("search", "--all", "press", "--out", tmp_path / "m.csv")

    assert "2 matches on 1 page of 1 document." in reply.out
    with (tmp_path / "m.csv").open(encoding="utf-8-sig") as file:
        assert [(row["File"], row["Page"], row["Matches"]) for row in csv.DictReader(file)] == [
            ("orchard.pdf", "2", "2")
        ]


def test_a_written_answer(stackroom, tmp_path):
    answer = stackroom("ask", WHO, "--json", "--explain", "--out", tmp_path / "a.md").json

    assert answer.keys() >= ASK_KEYS
    assert (answer["status"], answer["reason"]) == ("answered", None)
    assert "Marta Oyelaran" in answer["answer"]
    assert "[1]" not in answer["answer"]
    assert answer["sentences"][0].items() >= {"support": "supported", "citations": [1]}.items()
    assert answer["sentences"][0]["text"] in answer["answer"]
    check_citations(answer["citations"])
    assert 0 < answer["seconds"]["first_quote"] < answer["seconds"]["first_word"] < answer["seconds"]["total"]
    assert WHO in answer["explanation"]["prompt"]
    assert answer["record"]["checksums"][0]["sha256"] in (tmp_path / "a.md").read_text("utf-8")


def test_quotes_only(stackroom):
    answer = stackroom("ask", WHO, "--quotes-only", "--thorough", "--json").json

    assert (answer["status"], answer["reason"], answer["sentences"]) == ("quotes", "requested", [])
    assert answer["answer"] == answer["citations"][0]["quote"]
    assert answer["seconds"]["first_word"] is None
    check_citations(answer["citations"])


def test_not_found_is_no_error_and_has_every_key(stackroom):
    answer = stackroom("ask", "Which team won the football championship?", "--json").json

    assert answer.keys() >= ASK_KEYS
    assert (answer["status"], answer["reason"], answer["sentences"], answer["citations"]) == ("not_found", None, [], [])
    assert (answer["seconds"]["first_quote"], answer["seconds"]["first_word"]) == (None, None)


def test_an_empty_library_is_made_and_finds_nothing(run_in, tmp_path):
    folder = tmp_path / "new" / "library"

    assert run_in(folder, "search", WHO, "--json").json["passages"] == []
    assert run_in(folder, "ask", WHO, "--quotes-only", "--json").json["status"] == "not_found"
    assert run_in(folder, "list", "--json").json["documents"] == []
    assert run_in(folder, "table", "--column", "Who?").status == 1


def test_verify(stackroom):
    claim = "The Dunmore kiln was built by Tobias Lindqvist. The cider press holds 540 litres."

    checked, shown = stackroom("verify", claim, "--json").json, stackroom("verify", claim).out

    assert [sentence["support"] for sentence in checked["sentences"]] == ["supported", "unsupported"]
    assert checked["citations"][checked["sentences"][0]["citations"][0] - 1]["file"] == "kiln.txt"
    check_citations(checked["citations"])
    assert "Lindqvist. [1]\n" in shown
    assert "540 litres. (NOT SUPPORTED:" in shown
    assert "[1] kiln.txt" in shown


def test_summarize(stackroom, tmp_path):
    summary = stackroom("summarize", "kiln.txt", "--json", "--out", tmp_path / "s.md").json

    assert summary.keys() >= ASK_KEYS
    assert {citation["file"] for citation in summary["citations"]} == {"kiln.txt"}
    assert (tmp_path / "s.md").read_text("utf-8").startswith("# Summary of kiln.txt")


def test_a_batch_answers_in_order_and_a_bad_line_costs_only_itself(stackroom):
    history = [{"question": "Who built the Dunmore kiln?", "answer": "Tobias Lindqvist."}]
    lines = batch(
        {"question": WHO, "id": 17},
        "",
        "not json",
        {"question": WHO, "in": ["absent.pdf"]},
        {"question": WHO, "in": "kiln.txt"},
        {"question": " "},
        {"question": "What is it fired with?", "history": history, "in": None},
        {"question": WHO, "in": ["kiln.txt"]},
    )

    reply = stackroom("search", "--batch", "-", stdin=lines.encode())

    assert reply.status == 1
    outcomes = [line.get("line") or line["passages"][0]["file"] for line in reply.lines]
    assert outcomes == ["orchard.pdf", 3, 4, 5, 6, "kiln.txt", "kiln.txt"]
    assert all(f"Line {number}: " in reply.err for number in (3, 4, 5, 6))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_file_may_be_saved_any_way(stackroom, tmp_path, encoding):
    question = "Who built the kiln\u2028(窑) at Dunmore?"
    (tmp_path / "q").write_bytes(f'{{"question": "{question}"}}\r\n\r\n'.encode(encoding))

    assert stackroom("ask", "--quotes-only", "--batch", tmp_path / "q").json["question"] == question


def test_verify_takes_a_batch(stackroom):
    lines = batch(*({"question": f"The Dunmore kiln was built in {year}."} for year in (1874, 1847)))

    reply = stackroom("verify", "--batch", "-", "--json", stdin=lines.encode())

    assert [line["sentences"][0]["support"] for line in reply.lines] == ["supported", "unsupported"]


def test_a_missing_batch_file_or_folder_to_save_in_is_named(stackroom, tmp_path):
    for flags in (["--batch", tmp_path / "absent"], [WHO, "--out", tmp_path / "absent" / "a.md"]):
        reply = stackroom("ask", *flags)
        assert (reply.status, reply.out) == (1, "")
        assert str(tmp_path / "absent") in reply.err


def test_an_export_never_replaces_a_document(stackroom, papers):
    before = (papers / "orchard.pdf").read_bytes()

    reply = stackroom("summarize", "orchard.pdf", "--out", papers / "orchard.pdf")

    assert (reply.status, (papers / "orchard.pdf").read_bytes()) == (1, before)
    assert "overwritten" in reply.err


def test_a_table_is_extended_without_asking_again(stackroom, tmp_path):
    built, hot = "Who built the kiln?", "How hot does the kiln get?"

    first = stackroom("table", "--column", built, "--json").json
    second = stackroom("table", "--column", hot, "--column", built, "--out", tmp_path / "t.csv")
    third = stackroom("table", "--column", hot, "--column", built, "--json")
    fresh = stackroom("table", "--column", built, "--in", "orchard.pdf", "--fresh")

    assert first["columns"] == [built]
    kiln, orchard = first["rows"]
    assert kiln.keys() >= NAMING
    assert "Lindqvist" in kiln["cells"][0]["value"]
    check_citations(kiln["cells"][0]["citations"])
    assert orchard["file"] == "orchard.pdf"
    assert [(cell["value"], cell["citations"]) for cell in orchard["cells"]] == [(None, [])]
    assert "2 cells of 4" in second.err
    assert "Filling 2 cells" in second.err
    assert "not stated" in second.out
    assert "1,280" in (tmp_path / "t.csv").read_text("utf-8")
    assert "Filling" not in third.err
    assert third.json["rows"][0]["cells"][1] == kiln["cells"][0]
    assert "Filling 1 cell " in fresh.err
