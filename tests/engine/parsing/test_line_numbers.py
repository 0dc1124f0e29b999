"""Pleadings, manuscripts and transcripts: the numbers in the margin are the place, and no part of the text."""

import textwrap

import pymupdf
import pytest

from engine.library.store.page_rows import pack, unpack
from engine.parsing.ocr import recognise
from tests.engine.parsing.samples import PROSE, blocks, cited, read_bytes, read_pdf, rows, scanned, write_right

CLAIM = (
    "Between March and May the Plaintiff delivered a total of 340 crates of pears to the depot of the Defendant, "
    "who signed for each load and raised no complaint about its quality or its weight at any time."
)
CLAIM_LINES = [
    "Between March and May the Plaintiff delivered a total of",
    "340 crates of pears to the depot of the Defendant, who",
    "signed for each load and raised no complaint about its",
    "quality or its weight at any time.",
]
TESTIMONY = [
    "BY MS. OKAFOR:",
    "     Q.   How many crates did you load at the",
    "Tamber depot on the morning shown in Exhibit",
    "A. Take your time.",
    "          MR. VANE:  Objection, form.",
    "     A.   I counted them twice.  There were",
    "340 crates.",
    "          (Exhibit 4 was marked.)",
    "     Q.   Who signed for them?",
    "     A.   The foreman.",
]
TURNS = [
    ("", "BY MS. OKAFOR:"),
    ("Q", "Q. How many crates did you load at the Tamber depot on the morning shown in Exhibit A. Take your time."),
    ("MR. VANE", "MR. VANE: Objection, form."),
    ("A", "A. I counted them twice. There were 340 crates."),
    ("", "(Exhibit 4 was marked.)"),
    ("Q", "Q. Who signed for them?"),
    ("A", "A. The foreman."),
]


def turns(page):
    return [(block.speaker, page.text[block.start : block.end]) for block in page.blocks if not block.aside]


def pleading(page, lines, count=28, x=60, first=1):
    for at in range(count):
        write_right(page, x, 80 + 24 * at, str(first + at))
    for at, line in enumerate(lines):
        page.insert_text((90, 80 + 24 * at), line, fontsize=12)


def typescript(page, lines, x=50, y=80, size=11, count=25, space=" "):
    for at in range(count):
        line = f"{at + 1:2}  {lines[at] if at < len(lines) else ''}".rstrip()
        line = line if space == " " else line.replace("  ", f"{space} ").replace(" ", space, line[0] == " ")
        page.insert_text((x, y + 2.1 * size * at), line, fontname="cour", fontsize=size)


@pytest.mark.parametrize("x", [60, 560])
def test_a_pleading_is_cited_by_page_and_line(tmp_path, x):
    document = pymupdf.open()
    pleading(document.new_page(), CLAIM_LINES, x=x)
    (page,) = read_pdf(tmp_path, document)
    assert page.text == CLAIM
    assert (cited(page, "340 crates"), cited(page, "total of 340")) == ("page 1, line 2", "page 1, lines 1–2")
    assert unpack(pack(page)[1]) == page


def test_a_caption_between_the_lines_and_a_footer_under_them(tmp_path):
    document = pymupdf.open()
    for number in (1, 2):
        page = document.new_page(height=842)
        pleading(page, [""] * 24 + CLAIM_LINES if number == 2 else [])
        page.insert_text((25, 500), "OKAFOR & VANE LLP", rotate=90)
        page.insert_text((300, 746), f"- {number + 6} -")
        page.insert_text((200, 760), "Complaint for breach of contract")
    for at, line in enumerate(["Ada Okafor", "12 Mill Street", "Tamber"]):
        document[0].insert_text((90, 80 + 12 * at), line)
    caption, claim = read_pdf(tmp_path, document)
    assert [text for _, text in turns(caption)] == ["Ada Okafor", "12 Mill Street", "Tamber"]
    assert turns(claim) == [("", CLAIM)]
    assert cited(claim, "any time") == "page 2 (printed 8), line 28"


@pytest.mark.parametrize("step", [1, 5])
def test_a_manuscript_counts_on_from_page_to_page(tmp_path, step):
    document, lines = pymupdf.open(), textwrap.wrap(" ".join([PROSE] * 7), 70)
    for start in (0, 18):
        page = document.new_page()
        for at, line in enumerate(lines[start : start + 18]):
            page.insert_text((90, 100 + 15 * at), line)
            if (start + at + 1) % step == 0:
                page.insert_text((60, 100 + 15 * at), str(start + at + 1), fontsize=7)
    pages = read_pdf(tmp_path, document)
    assert " ".join(page.text for page in pages).split() == " ".join(lines).split()
    assert pages[1].place_of(len(" ".join(lines[18:21])) + 1) == "page 2, line 22"


@pytest.mark.parametrize(
    "entry",
    [
        "Rope {n}|{n}0|coils",
        "Check the flares in locker {n} and sign the log.",
        "stow the spare fenders in locker {n} aft",
    ],
)
def test_the_numbers_of_rows_and_items_stay(tmp_path, entry):
    document = pymupdf.open()
    page = document.new_page()
    for n in range(1, 25):
        for column, cell in enumerate([str(n), *entry.format(n=n).split("|")]):
            page.insert_text((50 + 30 * bool(column) + 120 * max(column - 1, 0), 60 + 22 * n), cell)
    (read,) = read_pdf(tmp_path, document)
    assert read.text.split() == " ".join(f"{n} {entry.format(n=n)}" for n in range(1, 25)).replace("|", " ").split()
    assert not any(block.spots for block in read.blocks)
    assert "|" not in entry or len(rows(read)) == 24


@pytest.mark.parametrize("x", [303, 545])
def test_each_of_two_columns_has_its_own_numbers(tmp_path, x):
    document, lines = pymupdf.open(), textwrap.wrap(" ".join([PROSE] * 3), 45)
    page = document.new_page()
    for at, line in enumerate(lines):
        column, row = divmod(at, 11)
        page.insert_text((60 + 260 * column, 100 + 12 * row), line, fontsize=10)
        page.insert_text((x if column else 40, 100 + 12 * row), str(at + 101), fontsize=6)
    (read,) = read_pdf(tmp_path, document)
    assert read.text.split() == " ".join(lines).split()
    assert (read.place_of(0), read.place_of(len(read.text) - 1)) == ("page 1, line 101", "page 1, line 120")


def test_lines_that_begin_with_figures_and_names(tmp_path):
    lines = [
        "The pears were kept at a temperature of",
        "4 degrees for a period of not less than",
        "48 hours, as had been laid down by",
    ]
    lines += ["Dr Reed. The mean yield of the plots was", "12 tonnes a hectare."]
    document = pymupdf.open()
    pleading(document.new_page(), lines, count=5, first=41)
    (read,) = read_pdf(tmp_path, document)
    assert (read.text, cited(read, "12 tonnes")) == (" ".join(lines), "page 1, line 45")


@pytest.mark.parametrize("space", [" ", "·"])
def test_each_turn_of_a_deposition_is_a_block_with_its_speaker(tmp_path, space):
    document = pymupdf.open()
    typescript(page := document.new_page(), TESTIMONY, space=space)
    page.insert_text((480, 55), "Page 14", fontname="cour")
    (read,) = read_pdf(tmp_path, document)
    assert turns(read) == TURNS
    assert cited(read, "There were 340 crates.") == "page 1 (printed 14), lines 6–7"


def test_questions_and_answers_without_full_stops_and_with_times(tmp_path):
    lines = [
        "    Q    What did you see?",
        "    A    I saw it come round the corner.",
        "A Ford, it was.",
        "    Q    When?",
    ]
    document = pymupdf.open()
    typescript(page := document.new_page(), [*lines, "    A    At six."])
    for at in range(5):
        page.insert_text((500, 80 + 23.1 * at), f"10:15:{10 + at}", fontname="cour")
    (read,) = read_pdf(tmp_path, document)
    assert turns(read)[1:3] == [("A", "A I saw it come round the corner. A Ford, it was."), ("Q", "Q When?")]
    assert cited(read, "At six") == "page 1, line 5, 10:15:14"


def test_a_condensed_transcript_is_read_in_the_order_of_its_four_pages(tmp_path):
    document = pymupdf.open()
    page = document.new_page(width=612, height=792)
    for number, (x, y) in {5: (30, 60), 6: (320, 60), 7: (30, 430), 8: (320, 430)}.items():
        page.insert_text((x + 200, y - 14), f"Page {number}", fontsize=7)
        typescript(page, [*TESTIMONY[:-1], f"     A.   Foreman {number}."], x, y, 6.3)
    (read,) = read_pdf(tmp_path, document)
    assert turns(read) == [turn for n in (5, 6, 7, 8) for turn in [*TURNS[:-1], ("A", f"A. Foreman {n}.")]]
    assert cited(read, "Foreman 7") == "page 1 (printed 7), line 10"


@pytest.mark.parametrize("kind", ["pleading", "deposition"])
def test_a_scan_is_cited_by_line_too(tmp_path, kind):
    document = pymupdf.open()
    page = document.new_page(width=450, height=400)
    pleading(page, CLAIM_LINES * 2, 10) if kind == "pleading" else typescript(page, TESTIMONY, count=10)
    page.insert_text((350, 388), "OVO-000117")
    (waiting,) = read_pdf(tmp_path, scanned(document))
    read = recognise(tmp_path / "made.pdf", "made.pdf", waiting)
    assert turns(read) == ([("", CLAIM)] * 2 if kind == "pleading" else TURNS)
    assert cited(read, "340 crates") == f"page 1, line {2 if kind == 'pleading' else 7}, OVO-000117"


@pytest.mark.parametrize("heading", ["{:>60}", "{:04}", "\f  Orchards v. Markets            Page {}"])
@pytest.mark.parametrize("spacing", ["\n", "\r\n\r\n"])
def test_a_transcript_in_plain_text_has_its_printed_pages(tmp_path, heading, spacing):
    lines = []
    for number in (24, 25, 26):
        body = [*TESTIMONY, *[""] * 15]
        lines += [heading.format(number), *(f"{at:2}   {line}" for at, line in enumerate(body, 1))]
    pages = read_bytes(tmp_path, "depo.txt", spacing.join(lines).encode())
    assert [turns(page) for page in pages] == [TURNS] * 3
    assert [cited(page, "340 crates") for page in pages] == [f"Page {n}, line 7" for n in (24, 25, 26)]


def test_plain_text_with_the_page_before_each_line_or_with_no_speakers(tmp_path):
    text = "\n".join(f"0012:{at:02}  {line}" for at, line in enumerate(TESTIMONY, 1))
    (page,) = read_bytes(tmp_path, "depo.txt", text.encode())
    assert (turns(page), cited(page, "foreman")) == (TURNS, "Page 12, line 10")
    text = "\n".join(f"{at:2}  {line}" for at, line in enumerate([*CLAIM_LINES, "", *CLAIM_LINES], 1))
    (page,) = read_bytes(tmp_path, "claim.txt", text.encode())
    assert (blocks(page), cited(page, "340 crates")) == ([CLAIM] * 2, "page 1, line 2")


def test_a_numbered_list_in_plain_text_keeps_its_numbers(tmp_path):
    lines = [f"{n} Check the flares in locker {n} and sign the log." for n in range(1, 12)]
    (page,) = read_bytes(tmp_path, "list.txt", "\n".join(lines).encode())
    assert blocks(page) == lines
