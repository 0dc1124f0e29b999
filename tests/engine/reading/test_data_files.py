import pytest

from engine.reading.pages import Unreadable
from tests.engine.reading.samples import blocks, place_of, read_bytes, rows

BOATS = [[("name", "Tern"), ("fee", "12.50")], [("name", "Auk"), ("berth", "4")]]


def test_json_values_keep_their_names_and_records_are_a_table(tmp_path):
    content = b'{"port": {"town": "Hull"}, "boats": [{"name": "Tern", "fee": 12.50}, {"name": "Auk", "berth": 4}]}'
    (page,) = read_bytes(tmp_path, "a.json", content)
    assert (blocks(page)[0], rows(page), place_of(page, "Auk")) == ("port › town: Hull", BOATS, "Entry boats › 2")


def test_json_lines(tmp_path):
    (page,) = read_bytes(tmp_path, "a.jsonl", b'{"name": "Tern", "fee": 12.50}\n{"name": "Auk", "berth": 4}\n')
    assert rows(page) == BOATS


def test_xml_likewise(tmp_path):
    content = b'<port><due unit="EUR">9</due>\n<boat name="Tern"><fee>12.50</fee></boat>\n<boat name="Auk" berth="4"/>'
    (page,) = read_bytes(tmp_path, "a.xml", content + b"</port>")
    assert (blocks(page)[0], rows(page), place_of(page, "Auk")) == ("port › due: 9 (unit: EUR)", BOATS, "Line 3")


@pytest.mark.parametrize(("name", "content"), [("a.json", b'{"a": 1,\n"b": }'), ("a.xml", b"<a>\n<b></a>")])
def test_a_fault_is_given_with_its_line(tmp_path, name, content):
    with pytest.raises(Unreadable, match="line 2"):
        read_bytes(tmp_path, name, content)


def test_xml_draws_on_no_other_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    with pytest.raises(Unreadable, match="draws on other files"):
        read_bytes(tmp_path, "a.xml", f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other.as_uri()}">]><a>&e;</a>'.encode())
