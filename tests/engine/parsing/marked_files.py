"""A document, a workbook and a presentation with comments, white type and what stands at their edges.

LibreOffice saved them in the other formats, in marked.zip. After a change here, run
`python -m tests.engine.parsing.marked_files` with LibreOffice installed.
"""

import io
import subprocess
import tempfile
import zipfile
from pathlib import Path

import docx
import pptx
import xlsxwriter
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml.ns import nsdecls, nsuri
from pptx.util import Pt

from tests.engine.parsing.office_files import SPACES, deleted, paragraph, run, table, word_file
from tests.engine.parsing.samples import encoded

CONVERTED = Path(__file__).with_name("marked.zip")
WHITE, NAVY = RGBColor(255, 255, 255), RGBColor(0, 0, 96)


def start(key):
    return f'<w:commentRangeStart w:id="{key}"/>'


def end(key):
    return f'<w:commentRangeEnd w:id="{key}"/>{reference(key)}'


def reference(key):
    return f'<w:r><w:commentReference w:id="{key}"/></w:r>'


def with_comments(*texts):
    document = docx.Document()
    for text in texts:
        document.comments.add_comment(text, "Ines")
    return document


def hire():
    white, navy = '<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:color="auto" w:fill="000060"/>'
    grid = table(("Room", "Fee"), ("Hall", "CELL"))
    grid = grid.replace(run("CELL"), run("90") + run(" unshaded", white)).replace(run("Room"), run("Room", white))
    return word_file(
        paragraph("The deposit is ", start(0), "150 ", deleted("200 "), "pounds", end(0), " on booking."),
        paragraph("Guests leave by ten. ", start(1), "The piano is tuned."),
        paragraph("The hirer pays.", end(1), " Bins are emptied."),
        paragraph("Keys are returned. Dogs stay", reference(2), " outside. Smoking is banned."),
        paragraph("Plain", run(" unseen ", white), "words."),
        paragraph(run("On a band", white), style=navy),
        grid.replace("<w:tc>", f"<w:tc><w:tcPr>{navy}</w:tcPr>", 1),
        paragraph("That is all."),
        document=with_comments("Too much.", "I cannot accept this.", "Why?"),
    )


def poster():
    document = docx.Document()
    document.element.insert(0, docx.oxml.parse_xml(f'<w:background {SPACES} w:color="000060"/>'))
    document.settings.element.insert(0, docx.oxml.parse_xml(f"<w:displayBackgroundShape {SPACES}/>"))
    document.add_paragraph("Doors open.", "List Number").runs[0].font.color.rgb = docx.shared.RGBColor(255, 255, 255)
    document.add_section()
    document.add_paragraph("Music starts.", "List Number")
    return word_file(document=document)


def accounts():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet("Fees")
        white = book.add_format({"font_color": "white"})
        sheet.write_row("A1", ["Port", "Fee", "Terms"], book.add_format({"font_color": "white", "bg_color": "navy"}))
        sheet.write_row("A2", ["Hull", 12, "Paid by card. Late fees apply."])
        sheet.write_row("A3", ["Leith", 80])
        sheet.write_rich_string("C3", "Paid", white, " unseen ", "early")
        sheet.write("A4", "Cork")
        sheet.write("B4", 777, white)
        sheet.write("C4", "blacked", book.add_format({"font_color": "navy", "bg_color": "navy"}))
        sheet.write("A5", "Oban")
        sheet.write("B5", 55, white)
        red = book.add_format({"bg_color": "red"})
        sheet.conditional_format("B5", {"type": "cell", "criteria": ">", "value": 50, "format": red})
        sheet.write_comment("C2", "Since when?", {"author": "Ines"})
        sheet.set_header("&LHarbour && dock office&RPage &P")
        sheet.set_footer("&CNot audited")
        sheet.insert_button("F2", {"caption": "Print the bill"})
        sheet.insert_image("F6", "logo.png", {"image_data": io.BytesIO(encoded(Image.new("RGB", (40, 40), "red")))})
    return file.getvalue()


def text_box(slide, top, text, colour=None, fill=None):
    box = slide.shapes.add_textbox(Pt(100), Pt(top), Pt(300), Pt(30))
    box.text = text
    box.text_frame.word_wrap = True
    font = box.text_frame.paragraphs[0].runs[0].font
    if colour is not None:
        setattr(font.color, "rgb" if isinstance(colour, RGBColor) else "theme_color", colour)
    if fill is not None:
        painted(box, fill)
    return box


def painted(shape, colour):
    shape.fill.solid()
    shape.fill.fore_color.rgb = colour


def add_comments(deck, slide, markup, authors='<p:cmAuthor id="0" name="Ines" initials="I" lastIdx="2" clrIdx="0"/>'):
    kind = "application/vnd.openxmlformats-officedocument.presentationml.{}+xml"
    for holder, name, content in (
        (deck, "commentAuthors", f"<p:cmAuthorLst {nsdecls('p')}>{authors}</p:cmAuthorLst>"),
        (slide, "comments", markup),
    ):
        part = Part(PackURI(f"/ppt/{name}1.xml"), kind.format(name), deck.part.package, content.encode())
        holder.part.relate_to(part, f"{nsuri('r')}/{name}")


def saved(deck):
    deck.save(file := io.BytesIO())
    return file.getvalue()


def pitch():
    deck = pptx.Presentation()
    first, dark = (deck.slides.add_slide(deck.slide_layouts[6]) for _ in range(2))
    deck.slide_master.shapes._spTree.append(text_box(first, 470, "Prices exclude tax")._element)
    text_box(first, 40, "Berths cost 90")
    text_box(first, 100, "unseen", WHITE)
    text_box(first, 160, "themed", MSO_THEME_COLOR.BACKGROUND_1)
    text_box(first, 220, "On its own fill", WHITE, NAVY)
    painted(
        first.shapes.add_group_shape().shapes.add_shape(MSO_SHAPE.RECTANGLE, Pt(90), Pt(275), Pt(400), Pt(40)), NAVY
    )
    text_box(first, 280, "On a band", WHITE)
    first.shapes.add_picture(io.BytesIO(encoded(Image.new("RGB", (40, 4), "red"))), Pt(90), Pt(335), Pt(400))
    text_box(first, 340, "On a picture", WHITE)
    painted(dark.background, NAVY)
    text_box(dark, 40, "On a dark slide", WHITE)
    text_box(dark, 100, "whitened", WHITE, WHITE)
    grid = dark.shapes.add_table(2, 2, Pt(100), Pt(200), Pt(300), Pt(60)).table
    for index, (text, fill) in enumerate((("Boat", NAVY), ("Fee", NAVY), ("Tern", NAVY), ("celled", WHITE))):
        painted(cell := grid.cell(*divmod(index, 2)), fill)
        cell.text = text
        cell.text_frame.paragraphs[0].runs[0].font.color.rgb = WHITE
    pins = "".join(
        f'<p:cm authorId="0" dt="2025-03-03T09:00:00" idx="{index}">'
        f'<p:pos x="{x}" y="{y}"/><p:text>{text}</p:text></p:cm>'
        for index, (x, y, text) in enumerate(((1600, 400, "Too dear."), (10, 10, "Good slide.")), 1)
    )
    add_comments(deck, first, f"<p:cmLst {nsdecls('p')}>{pins}</p:cmLst>")
    return saved(deck)


_MADE = {
    "docx": (hire, "doc rtf odt"),
    "dark.docx": (poster, "doc rtf odt"),
    "xlsx": (accounts, "xls ods"),
    "pptx": (pitch, "ppt odp"),
}


def marked_as(ending):
    if ending in _MADE:
        return _MADE[ending][0]()
    with zipfile.ZipFile(CONVERTED) as converted:
        return converted.read(f"a.{ending}")


def _convert(folder):
    office = ["soffice", "--headless", f"-env:UserInstallation={folder.as_uri()}/profile"]
    with zipfile.ZipFile(CONVERTED, "w", zipfile.ZIP_LZMA) as converted:
        for made, (make, endings) in _MADE.items():
            (folder / f"a.{made}").write_bytes(make())
            for ending in endings.split():
                subprocess.run([*office, "--convert-to", ending, f"a.{made}"], cwd=folder, check=True)
                name = Path(f"a.{made}").with_suffix(f".{ending}").name
                converted.write(folder / name, name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _convert(Path(scratch))
