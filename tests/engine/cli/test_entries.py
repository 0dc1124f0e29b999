"""timeline, review and playbooks, with the real small chat model."""

import openpyxl

from tests.engine.first_pass.conftest import message


def test_a_timeline_waits_for_a_yes_then_resumes_and_is_erased_with_its_document(stackroom, tmp_path, monkeypatch):
    (tmp_path / "leak.eml").write_bytes(message())
    stackroom("add", tmp_path / "leak.eml")
    monkeypatch.setattr("engine.cli.entries.ASK_FIRST_ABOVE", 0)
    waiting = stackroom("timeline", "--in", "leak.eml", "--json")
    assert waiting.json["events"] == [] and waiting.json["left_to_read"] > 2 and "--yes" in waiting.err

    found = stackroom("timeline", "--in", "leak.eml", "--yes", "--json", "--out", tmp_path / "a.xlsx").json
    (rang,) = (one for one in found["events"] + found["left_out"] if "rang" in one["citations"][0]["quote"])
    assert (rang["date"], rang["inferred"], found["left_to_read"]) == ("2031-03-05", True, 0)
    assert openpyxl.load_workbook(tmp_path / "a.xlsx")["Chronology"].max_row == len(found["events"]) + 1
    again = stackroom("timeline", "--in", "leak.eml")
    assert "6 March 2031" in again.out and "Sources" in again.out and "takes" not in again.err

    assert b"rang the warden" in (catalogue := next(tmp_path.glob("library/*.sqlite*"))).read_bytes()
    stackroom("remove", "leak.eml")
    assert b"rang the warden" not in catalogue.read_bytes()


def test_playbooks_are_listed_kept_printed_and_forgotten(stackroom, tmp_path):
    (tmp_path / "rules.txt").write_text("1. The kiln is fired weekly.\n2. Nobody fires it alone.\n")
    assert stackroom("playbooks", "House", "--keep", tmp_path / "rules.txt").out.count("\n") == 2
    listed = {one["name"]: one for one in stackroom("playbooks", "--json").json["playbooks"]}
    assert listed["House"]["rules"] == ["The kiln is fired weekly.", "Nobody fires it alone."]
    assert listed["buying"]["starter"] and not listed["House"]["starter"]
    assert "House" not in stackroom("playbooks", "House", "--forget").out
    missing = stackroom("review", "kiln.txt", "--playbook", "House")
    assert missing.status == 1 and "buying" in missing.err
    refused = stackroom("review", "kiln.txt", "--playbook", "buying", "--out", tmp_path / "a.pdf")
    assert refused.status == 1 and "one PDF" in refused.err
