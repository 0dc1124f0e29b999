"""What only one of DOCX, DOC and RTF can hold."""

import io
import zipfile

import docx
import pytest

from tests.engine.parsing.office_files import (
    TRACKED,
    add_part,
    clause,
    deleted,
    fees,
    paragraph,
    run,
    saved_as,
    table,
    word_file,
)
from tests.engine.parsing.samples import blocks, read_bytes, rows


def read_body(folder, *body, document=None):
    return read_bytes(folder, "a.docx", word_file(*body, document=document))


def rewritten(content, *changes):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for before, after in changes:
                part = part.replace(before, after)
            new.writestr(name, part)
    return file.getvalue()


def test_numbers_after_a_deleted_clause_and_in_legal_style(tmp_path):
    gone = clause(0, deleted("Pets"), style=f"<w:rPr><w:del {TRACKED}/></w:rPr>", list_id=51)
    kept = [clause(level, text, list_id=51) for level, text in ((0, "Rent"), (0, "Term"), (1, "Five years."))]
    (page,) = read_body(tmp_path, kept[0], gone, *kept[1:])
    assert blocks(page) == ["Article I Rent", "Article II Term", "2.1 Five years."]


def test_a_number_that_the_file_does_not_store_is_marked(tmp_path):
    (page,) = read_body(tmp_path, paragraph('<w:fldSimple w:instr="AUTONUM"/>', "Rent"))
    assert page.text == "[?] Rent"


def test_equations(tmp_path):
    def part(name, text):
        return f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>"

    fraction = f"<m:oMath><m:f>{part('num', '3')}{part('den', '4')}</m:f></m:oMath>"
    power = f"<m:oMath><m:sSup>{part('e', '10')}{part('sup', '5')}</m:sSup></m:oMath>"
    (page,) = read_body(tmp_path, paragraph("Take 1", fraction, " litres for ", power))
    assert page.text == "Take 1 3/4 litres for 10⁵"


def test_content_controls_say_what_was_chosen(tmp_path):
    def control(settings, text):
        return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"

    ticked = control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', "\uf052")
    picked = control('<w:dropDownList><w:listItem w:displayText="Gold"/></w:dropDownList>', "Silver")
    (page,) = read_body(tmp_path, paragraph(ticked, picked, " ", control("<w:showingPlcHdr/>", "Choose an item.")))
    assert page.text == "☒ Silver ___"


def test_a_table_keeps_its_columns_around_a_small_one(tmp_path):
    outer = table(("Boat", "Crew", "Fee"), ("Tern", "", "12"), ("Auk", "inner", "9"))
    (page,) = read_body(tmp_path, outer.replace(paragraph("inner"), table(("Ada", "Bo")) + "<w:p/>"))
    assert rows(page) == [[("Boat", "Tern"), ("Fee", "12")], [("Boat", "Auk"), ("Crew", "Ada Bo"), ("Fee", "9")]]


@pytest.mark.parametrize(
    ("content", "kind"),
    [("<p>Total <del>9</del>7</p>", "text/html"), (r"{\rtf1 Total {\strike 9}7}", "application/rtf")],
)
def test_imported_parts(tmp_path, content, kind):
    document = docx.Document()
    link = add_part(document, "part.dat", "aFChunk", content, kind)
    (page,) = read_body(tmp_path, f'<w:altChunk r:id="{link}"/>', document=document)
    assert (page.text, page.struck) == ("Total 7", "9")


@pytest.mark.parametrize("ending", ["docx", "xlsx"])
def test_strict_files_read_as_the_usual_ones_do(tmp_path, ending):
    usual = word_file(clause(0, "Rent")) if ending == "docx" else fees()
    spaces = (b"officeDocument", b"wordprocessingml", b"spreadsheetml", b"drawingml")
    changes = [(b"schemas.openxmlformats.org/%s/2006" % name, b"purl.oclc.org/ooxml/" + name) for name in spaces]
    assert read_bytes(tmp_path, f"a.{ending}", rewritten(usual, *changes)) == read_bytes(tmp_path, f"b.{ending}", usual)


def test_a_link_to_a_lost_picture_does_not_lose_the_document(tmp_path):
    link = b'<Relationship Id="x" Type="a/image" Target="NULL"/>'
    styles = b'Target="styles.xml"/>'
    content = rewritten(word_file(paragraph("Rent")), (styles, styles + link))
    assert [page.text for page in read_bytes(tmp_path, "a.docx", content)] == ["Rent"]


def test_rich_text_leaves_out_what_was_deleted_or_moved_and_reads_ticks(tmp_path):
    content = (
        rb"{\rtf1\ansi Rent {\deleted 900}{\revised 750}{\mvf  monthly}."
        rb"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres1}}}{\fldrslt}}Paid}"
    )
    (page,) = read_bytes(tmp_path, "a.rtf", content)
    assert (page.text, page.struck) == ("Rent 750. ☒ Paid", "900 monthly")


def test_a_page_break_in_a_clause_of_a_doc_file_uses_up_no_number(tmp_path):
    content = saved_as("doc").replace("rent is".encode("utf-16-le"), "rent\x0cis".encode("utf-16-le"))
    assert content != saved_as("doc")
    (page,) = read_bytes(tmp_path, "a.doc", content)
    assert "1. The rent is 750 euros.\n2. Notice is three months.\n2.1 It is given:" in page.text
