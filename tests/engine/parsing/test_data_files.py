import json
import tracemalloc

import pytest

from engine.parsing import limits
from engine.parsing.formats import read_pages
from engine.parsing.kinds import json_data, xml_data
from engine.parsing.pages import Unreadable
from tests.engine.parsing.samples import blocks, place_of, read_bytes, rows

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


def boats(ending, count):
    if ending == "xml":
        listed = "".join(f"<boat><name>Tern {n}</name><fee>{n}.50</fee></boat>\n" for n in range(count))
        return f'<port at="Hull"><fleet><boats>{listed}</boats><flag>red</flag></fleet><end>all</end></port>'.encode()
    listed = [{"name": f"Tern {n}", "fee": f"{n}.50"} for n in range(count)]
    whole = {"at": "Hull", "fleet": {"boats": listed, "flag": "red"}, "end": "all"}
    return (json.dumps(whole) if ending == "json" else "\n".join(map(json.dumps, listed))).encode()


@pytest.mark.parametrize("ending", ["json", "jsonl", "xml"])
@pytest.mark.parametrize("piece", [61, 97, 500])
def test_a_file_read_in_pieces_has_the_same_rows_places_and_values(tmp_path, monkeypatch, ending, piece):
    def reading():
        (page,) = read_bytes(tmp_path, f"a.{ending}", boats(ending, 40))
        places = [block.place for block in page.blocks if block.kind == "row"]
        return rows(page), places, [text for text in blocks(page, "paragraph") if ": " in text]

    whole = reading()
    for reader in (json_data, xml_data):
        monkeypatch.setattr(reader, "PIECE", piece)
    assert reading() == whole and len(whole[0]) == 40


@pytest.mark.parametrize("piece", range(3, 30, 2))
def test_no_word_is_lost_at_the_edge_of_a_piece(tmp_path, monkeypatch, piece):
    for reader in (json_data, xml_data):
        monkeypatch.setattr(reader, "PIECE", piece)
    for name, content in {
        "a.xml": "<a>w1 <b>w2 <c>w3</c> w4 <c>w5</c></b> w6 <d><e>w7</e><e>w8</e><f/></d> w9</a>",
        "a.json": '[["w1", {"a": ["w2", [], {}, "w3"], "b": 12345}], {"c": {"d": "w4 w5"}}] ["w6", "w7"] "w8 w9"',
    }.items():
        (page,) = read_bytes(tmp_path, name, content.encode())
        assert [word.strip(";") for word in page.text.split() if word[0] == "w"] == [f"w{n}" for n in range(1, 10)]


@pytest.mark.parametrize("ending", ["json", "xml"])
def test_pages_come_before_the_file_is_parsed_to_its_end(monkeypatch, ending):
    monkeypatch.setattr("engine.parsing.flow.PAGE_CHARACTERS", 2000)
    for reader in (json_data, xml_data):
        monkeypatch.setattr(reader, "PIECE", 4000)
    content = boats(ending, 5000)
    list(read_pages(boats(ending, 2), f"a.{ending}"))  # Loads what is needed.
    tracemalloc.start()
    try:
        with pytest.raises(Unreadable, match="line"):
            for _ in read_pages(content[:-1], f"a.{ending}"):
                peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 6 * len(content)


@pytest.mark.parametrize("ending", ["json", "jsonl", "xml", "ics"])
def test_a_data_file_past_its_limit_is_refused_unread(tmp_path, ending):
    with (path := tmp_path / f"a.{ending}").open("wb") as file:
        file.truncate(limits.MAX_DATA_BYTES + limits.MB)
    with pytest.raises(Unreadable, match=f"the limit is {limits.MAX_DATA_BYTES // limits.MB} MB. Split it"):
        list(read_pages(path, path.name))


@pytest.mark.parametrize("ending", ["json", "xml"])
def test_too_many_values_are_refused_before_the_rest_is_parsed(tmp_path, monkeypatch, ending):
    monkeypatch.setattr("engine.parsing.flow.PAGE_CHARACTERS", 2000)
    monkeypatch.setattr(limits, "MAX_VALUES", 1000)
    monkeypatch.setattr(xml_data, "PIECE", 4000)
    with pytest.raises(Unreadable, match=r"more than 1,000 values, which is the limit\. Split it"):
        read_bytes(tmp_path, f"a.{ending}", boats(ending, 10_000)[:-1])
