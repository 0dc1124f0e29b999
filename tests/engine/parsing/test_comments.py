"""A comment says which words it is on."""

import pptx
import pymupdf
import pytest

from engine.parsing.kinds.comments import comment, quoted
from engine.text.sentences import sentence_spans
from tests.engine.parsing import marked_files
from tests.engine.parsing.marked_files import end, marked_as, start, text_box, with_comments
from tests.engine.parsing.office_files import deleted, paragraph, run, table, word_file
from tests.engine.parsing.samples import blocks, place_of, read_bytes, read_pdf, write_lines
from tests.engine.parsing.test_word import rewritten


def comments(pages):
    return [text for page in pages for text in blocks(page) if text.startswith("Comment")]


@pytest.mark.parametrize("ending", ["docx", "doc", "rtf", "odt"])
def test_in_a_document(tmp_path, ending):
    (page,) = read_bytes(tmp_path, f"a.{ending}", marked_as(ending))
    assert blocks(page)[:7] == [
        "The deposit is 150 pounds on booking.",
        "Comment by Ines on “150 pounds”: Too much.",
        "Guests leave by ten. The piano is tuned.",
        "The hirer pays. Bins are emptied.",
        "Comment by Ines on “The piano is tuned / The hirer pays”: I cannot accept this.",
        "Keys are returned. Dogs stay outside. Smoking is banned.",
        "Comment by Ines on “Dogs stay outside”: Why?",
    ]
    assert (place_of(page, "Too much"), page.struck) == ("Comment by Ines", "200")


def test_ranges_that_overlap_lie_between_paragraphs_or_mark_what_is_gone(tmp_path):
    content = word_file(
        paragraph(start(0), "Rent ", start(1), "is due", run(" unseen", "<w:vanish/>"), end(0), " monthly", end(1)),
        start(2),
        table(("Boat", "Fee"), ("Tern", "12")),
        '<w:commentRangeEnd w:id="2"/>',
        paragraph("Pets", marked_files.reference(2), start(3), deleted(" are banned"), end(3)),
        document=with_comments("One", "Two", "Three", "Four"),
    )
    assert comments(read_bytes(tmp_path, "a.docx", content)) == [
        "Comment by Ines on “Rent is due”: One",
        "Comment by Ines on “is due monthly”: Two",
        "Comment by Ines on “Boat Fee Tern 12”: Three",
        "Comment by Ines on words that were struck out or deleted: Four",
    ]


def test_a_reply_in_an_odt_file_is_on_the_words_of_its_thread(tmp_path):
    reply = b"<office:annotation><dc:creator>Bo</dc:creator><text:p>Agreed.</text:p></office:annotation>"
    content = rewritten(marked_as("odt"), (b"</office:annotation>", b"</office:annotation>" + reply))
    assert comments(read_bytes(tmp_path, "a.odt", content))[1::2] == [
        "Comment by Bo on “150 pounds”: Agreed.",
        "Comment by Bo on “The piano is tuned / The hirer pays”: Agreed.",
        "Comment by Bo on “Dogs stay outside”: Agreed.",
    ]


def test_a_long_range_stays_in_one_short_sentence_with_its_author():
    line = comment("Ines", quoted("Rent is due. " + "It is paid by card! " * 40 + "Pets are banned."), "No.")
    assert line.startswith("Comment by Ines on “Rent is due / It is") and line.endswith("Pets are banned”: No.")
    assert len(line) < 300 and len(sentence_spans(line)) == 1


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_on_a_cell(tmp_path, ending):
    (said,) = comments(read_bytes(tmp_path, f"a.{ending}", marked_as(ending)))
    assert said.endswith(" on C2 (Hull, Paid by card / Late fees apply): Since when?")


@pytest.mark.parametrize("ending", ["pptx", "ppt", "odp"])
def test_pinned_to_a_slide(tmp_path, ending):
    by = "Comment by Ines" if ending == "pptx" else "Comment by Anonymous"  # Converting lost the name.
    found = comments(read_bytes(tmp_path, f"a.{ending}", marked_as(ending)))
    assert found == [f"{by} on “Berths cost 90”: Too dear.", f"{by}: Good slide."]


def test_the_newer_comments_of_a_slide_name_their_shape_and_words(tmp_path):
    def thread(marks, text, replies=""):
        return f'<cm authorId="0">{marks}{replies}<txBody><p><r><t>{text}</t></r></p></txBody></cm>'

    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    shape = f'<spMk id="{text_box(slide, 40, "Berths cost 90" + chr(10) + "Power is extra").shape_id}"/>'
    reply = '<replyLst><reply authorId="0"><txBody><p><r><t>Yes.</t></r></p></txBody></reply></replyLst>'
    threads = [
        thread(f'<txMkLst>{shape}<txMk cp="15" len="5"/></txMkLst>', "Metered?", reply),
        thread(f"<deMkLst>{shape}</deMkLst>", "Move this."),
        thread('<sldMkLst><sldMk/></sldMkLst><pos x="1600" y="400"/>', "Good slide."),
    ]
    space = "http://schemas.microsoft.com/office/powerpoint/2018/8/main"
    marked_files.add_comments(deck, slide, f'<cmLst xmlns="{space}">{"".join(threads)}</cmLst>')
    assert comments(read_bytes(tmp_path, "a.pptx", marked_files.saved(deck))) == [
        "Comment by Ines on “Power”: Metered?",
        "Comment by Ines on “Power”: Yes.",
        "Comment by Ines on “Berths cost 90 Power is extra”: Move this.",
        "Comment by Ines: Good slide.",
    ]


def test_in_a_pdf(tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    write_lines(page, ["Guests leave by ten. The piano is", "tuned by the hirer. Bins are emptied."])
    write_lines(page, ["Keys are returned. Dogs must stay", "outside."], y=200)
    write_lines(page, ["The fee is 90 or 80 pounds."], y=300)
    write_lines(page, ["码头六点开放。渡轮每小时一班。"], y=400, fontname="china-s")
    notes = {
        "No.": page.add_highlight_annot(page.search_for("The piano is tuned", quads=True)),
        "Agreed.": page.add_text_annot((500, 700), ""),
        "Why?": page.add_text_annot((20, 199), ""),
        "Too much.": page.add_rect_annot(page.search_for("90")[0]),
        "Old fee.": page.add_strikeout_annot(page.search_for("or 80")),
        "Early.": page.add_underline_annot(page.search_for("六点")),
        "Well put.": page.add_text_annot((300, 600), ""),
    }
    for text, note in notes.items():
        note.set_info(content=text, title="Ines")
    notes["Agreed."].set_irt_xref(notes["No."].xref)
    assert comments(read_pdf(tmp_path, document)) == [
        "Comment by Ines on “The piano is tuned”: No.",
        "Comment by Ines on “The piano is tuned”: Agreed.",
        "Comment by Ines on “Dogs must stay outside”: Why?",
        "Comment by Ines on “90”: Too much.",
        "Comment by Ines on words that were struck out or deleted: Old fee.",
        "Comment by Ines on “六点”: Early.",
        "Comment by Ines: Well put.",
    ]
