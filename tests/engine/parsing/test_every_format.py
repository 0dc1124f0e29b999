"""The same content reads the same, whichever format it was saved in."""

import pytest

from engine.parsing.pages import Unreadable
from tests.engine.parsing.office_files import saved_as
from tests.engine.parsing.samples import blocks, place_of, read_bytes, rows

BOATS = [[("Boat", "Tern"), ("Fee", "120")], [("Boat", "Skua"), ("Berth", "14"), ("Fee", "95")]]
TYPED_WITH_TABS = [[("Item", "Rope"), ("Fee", "12")], [("Item", "Buoy"), ("Size", "3"), ("Fee", "40")]]


def read_as(folder, ending):
    return read_bytes(folder, f"a.{ending}", saved_as(ending))


def charted(page):
    return [page.text[block.start : block.end] for block in page.blocks if block.figure]


@pytest.mark.parametrize("ending", ["docx", "doc", "rtf", "odt"])
def test_a_document(tmp_path, ending):
    (page,) = read_as(tmp_path, ending)
    assert blocks(page, "paragraph") == [
        "Harbour office",
        "Renée pays in 円.",
        "Comment by Ines on “Renée pays in 円”: Too strict?",
        "At most 50 µg of lead and 10⁶ cells.",
        "Water is H₂O.",
        "The fee is 450 a year.",
        "Footnote 1: By card.",
        "1. The rent is 750 euros.",
        "2. Notice is three months.",
        "2.1 It is given:",
        "(a) by post;",
        "(b) by hand.",
        "Insured? [?] Yes [?] No" if ending == "rtf" else "Insured? ☐ Yes ☒ No",  # LibreOffice's RTF stores no tick.
        "Plan: Silver",
        "That is all.",
    ]
    assert [block.depth for block in page.blocks if block.depth] == [1, 1, 2, 3, 3]
    assert (set(page.struck.split()), page.hidden) == ({"900", "two", "No", "pets."}, "Unseen.")
    assert (rows(page), place_of(page, "Tern")) == (BOATS + TYPED_WITH_TABS, "Section “Mooring”")


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_a_workbook(tmp_path, ending):
    _, page = read_as(tmp_path, ending)
    assert blocks(page, "row")[:3] == [
        "Hull 2024-03-04 R$ 1,200.00 250 kg 00042 7.5%",
        "Leith R$ 80.00 3 kg 00007 10.0%",
        "Cork 10⁶ g new",
    ]
    assert [heading for heading, _ in rows(page)[1]] == ["Port", "Fee", "Weight", "Code", "Rise"]
    assert (page.struck, place_of(page, "Leith")) == ("900 old", "Sheet Fees, row 3")
    assert place_of(page, "on C2 (Hull, R$ 1,200.00): Paid late.") == "Sheet Fees, row 2"
    assert "Fees rise in May." in blocks(page)
    assert [line.removesuffix(" kg") for line in charted(page)] == ["Cargo", "Weight", "Hull 250", "Leith 3"]
    assert place_of(page, "Cargo") == "Sheet Fees, chart"


@pytest.mark.parametrize("ending", ["pptx", "ppt", "odp"])
def test_a_presentation(tmp_path, ending):
    first, second, *_, last = read_as(tmp_path, ending)
    ropes = "• Renée has 10⁶ old ropes" if ending == "ppt" else "• Renée has 10⁶ ropes"  # PPT cannot strike out.
    assert blocks(first) == ["Berths", ropes, "1. Moor", "2. Pay", "Mention the waiting list."]
    assert place_of(first, "waiting list") == "Slide 1, notes"
    assert (second.place, rows(second)) == ("Slide 2", BOATS)
    figures = ["May 31%", "June 50%"] if ending == "pptx" else ["May 0.31", "June 0.5"]  # Converting lost the format.
    assert (charted(last), last.place[:7]) == (["Use of berths", "Full", *figures], "Slide 3")


@pytest.mark.parametrize("ending", ["doc", "xls", "ppt", "ods", "odp"])
def test_half_a_file_is_called_damaged(tmp_path, ending):
    content = saved_as(ending)
    with pytest.raises(Unreadable, match="damaged"):
        read_bytes(tmp_path, f"a.{ending}", content[: len(content) // 2])


@pytest.mark.parametrize(("ending", "named"), [("docx", "doc"), ("rtf", "doc"), ("doc", "docx"), ("xlsx", "xls")])
def test_content_picks_the_reader_when_the_ending_lies(tmp_path, ending, named):
    assert read_bytes(tmp_path, f"a.{named}", saved_as(ending)) == read_as(tmp_path, ending)
