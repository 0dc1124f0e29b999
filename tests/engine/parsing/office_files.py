"""A document, a workbook and a presentation with all that is easy to misread, in every format that can hold them.

No Python library writes the older formats, so LibreOffice saved those, in converted.zip. After a change here, run
`python -m tests.engine.parsing.office_files` on Linux, with LibreOffice and its Python bindings.
"""

import datetime as dt
import io
import subprocess
import tempfile
import zipfile
from pathlib import Path

import docx
import pptx
import xlsxwriter
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

CONVERTED = Path(__file__).with_name("converted.zip")
PASSWORD = "sésame"
TRACKED = 'w:id="1" w:author="Ines" w:date="2024-03-15T10:00:00Z"'
SPACES = nsdecls("w", "m", "r", "w14")


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def deleted(text):
    return f'<w:del {TRACKED}><w:r><w:delText xml:space="preserve">{text}</w:delText></w:r></w:del>'


def paragraph(*runs, style=""):
    return f"<w:p><w:pPr>{style}</w:pPr>{''.join(one if one[0] == '<' else run(one) for one in runs)}</w:p>"


def clause(level, *runs, style="", list_id=50):
    return paragraph(*runs, style=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>{style}')


def field(instruction, data=""):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val="f"/><w:enabled/>{data}</w:ffData></w:fldChar>'
        f'</w:r><w:r><w:instrText xml:space="preserve"> {instruction} </w:instrText></w:r>'
        '<w:r><w:fldChar w:fldCharType="separate"/></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def tick_box(state):
    return field("FORMCHECKBOX", f'<w:checkBox><w:sizeAuto/><w:default w:val="0"/>{state}</w:checkBox>')


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(text) if text else '<w:p/>'}</w:tc>" for text in row) for row in rows)
    grid = '<w:gridCol w:w="2000"/>' * len(rows[0])
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def add_part(document, name, kind, content, content_type):
    part = Part(PackURI(f"/word/{name}"), content_type, content.encode(), document.part.package)
    return document.part.relate_to(part, f"{docx.oxml.ns.nsmap['r']}/{kind}")


def word_file(*body, document=None):
    """List 50 is numbered 1., 1.1, (a); list 51 in legal style, under Roman articles."""
    document = document or docx.Document()
    numbering = document.part.numbering_part.element
    schemes = {
        50: [("decimal", "%1.", ""), ("decimal", "%1.%2", ""), ("lowerLetter", "(%3)", "")],
        51: [("upperRoman", "Article %1", ""), ("decimal", "%1.%2", "<w:isLgl/>")],
    }
    for key, levels in schemes.items():
        listed = "".join(
            f'<w:lvl w:ilvl="{index}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>{legal}'
            f'<w:lvlText w:val="{text}"/></w:lvl>'
            for index, (kind, text, legal) in enumerate(levels)
        )
        numbering.insert(0, parse_xml(f'<w:abstractNum {SPACES} w:abstractNumId="{key}">{listed}</w:abstractNum>'))
        numbering.append(parse_xml(f'<w:num {SPACES} w:numId="{key}"><w:abstractNumId w:val="{key}"/></w:num>'))
    for element in list(parse_xml(f"<w:body {SPACES}>{''.join(body)}</w:body>")):
        document.element.body[-1].addprevious(element)
    document.save(file := io.BytesIO())
    return file.getvalue()


def lease():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour office"
    document.add_heading("Mooring", 1)
    document.add_comment(document.add_paragraph("Renée pays in 円.").runs, "Too strict?", "Ines")
    separators = "".join(
        f'<w:footnote w:type="{kind}" w:id="{key}"><w:p/></w:footnote>'
        for key, kind in enumerate(("separator", "continuationSeparator"))
    )
    notes = f'<w:footnotes {SPACES}>{separators}<w:footnote w:id="2">{paragraph("By card.")}</w:footnote></w:footnotes>'
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    add_part(document, "footnotes.xml", "footnotes", notes, kind)
    raised, symbol = '<w:vertAlign w:val="superscript"/>', '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
    entries = "".join(f'<w:listEntry w:val="{name}"/>' for name in ("Gold", "Silver", "Bronze"))
    return word_file(
        paragraph("At most 50 ", symbol, "g of lead and 10", run("6", raised), " cells."),
        paragraph("Water is H", run("2", '<w:vertAlign w:val="subscript"/>'), "O."),
        paragraph("The fee is 450", f'<w:r><w:rPr>{raised}</w:rPr><w:footnoteReference w:id="2"/></w:r>', " a year."),
        clause(0, "The rent is ", deleted("900"), f"<w:ins {TRACKED}>{run('750')}</w:ins>", " euros."),
        clause(0, "Notice is ", run("two ", "<w:strike/>"), "three months.", run(" Unseen.", "<w:vanish/>")),
        clause(1, "It is given:"),
        clause(2, "by post;"),
        clause(2, "by hand."),
        clause(0, deleted("No pets."), style=f"<w:rPr><w:del {TRACKED}/></w:rPr>"),
        paragraph("Insured? ", tick_box(""), " Yes ", tick_box("<w:checked/>"), " No"),
        paragraph("Plan: ", field("FORMDROPDOWN", f'<w:ddList><w:result w:val="1"/>{entries}</w:ddList>')),
        table(("Boat", "Berth", "Fee"), ("Tern", "", "120"), ("Skua", "14", "95")),
        paragraph("That is all."),
        *(paragraph(line.replace("|", "</w:t><w:tab/><w:t>")) for line in ("Item|Size|Fee", "Rope||12", "Buoy|3|40")),
        document=document,
    )


def fees():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet("Notes").write("A1", "Read me first")
        sheet = book.add_worksheet("Fees")
        sheet.write_row("A1", ["Port", "Due", "Fee", "Weight", "Code", "Rise"])
        patterns = ["General", "dd/mm/yyyy", "[$R$-416] #,##0.00", '0 "kg"', "00000", "0.0%"]
        rows = [["Hull", dt.date(2024, 3, 4), 1200, 250, 42, 0.075], ["Leith", None, 80, 3, 7, 0.1]]
        for number, row in enumerate(rows, 1):
            for column, (value, pattern) in enumerate(zip(row, patterns, strict=True)):
                sheet.write(number, column, value, book.add_format({"num_format": pattern}))
        struck = book.add_format({"font_strikeout": True})
        sheet.write("A4", "Cork")
        sheet.write("C4", 900, struck)
        sheet.write_rich_string("D4", "10", book.add_format({"font_script": 1}), "6", " g")
        sheet.write_rich_string("E4", struck, "old ", "new")
        sheet.write_comment("C2", "Paid late.", {"author": "Ines"})
        sheet.insert_textbox("H1", "Fees rise in May.")
        chart = book.add_chart({"type": "column"})
        chart.set_title({"name": "Cargo"})
        chart.add_series({"name": "=Fees!$D$1", "categories": "=Fees!$A$2:$A$3", "values": "=Fees!$D$2:$D$3"})
        sheet.insert_chart("H9", chart)
    return file.getvalue()


def talk():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Berths"
    frame = slide.placeholders[1].text_frame
    frame.text = "Renée has 10"
    for text, settings in (("6", {"baseline": "30000"}), (" old", {"strike": "sngStrike"}), (" ropes", {})):
        added = frame.paragraphs[0].add_run()
        added.text = text
        added.font._element.attrib.update(settings)
    for text in ("Moor", "Pay"):
        step = frame.add_paragraph()
        step.text, step.level = text, 1
        step._pPr.append(pptx.oxml.parse_xml(f'<a:buAutoNum {nsdecls("a")} type="arabicPeriod"/>'))
    slide.notes_slide.notes_text_frame.text = "Mention the waiting list."
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    grid = slide.shapes.add_table(3, 3, 0, 0, 6 * 10**6, 10**6).table
    for index, text in enumerate(("Boat", "Berth", "Fee", "Tern", "", "120", "Skua", "14", "95")):
        grid.cell(*divmod(index, 3)).text = text
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["May", "June"]
    figures.add_series("Full", [0.31, 0.5])
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    chart = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 4 * 10**6, 4 * 10**6, figures).chart
    chart.chart_title.text_frame.text = "Use of berths"
    deck.save(file := io.BytesIO())
    return file.getvalue()


_MADE = {"docx": (lease, "doc rtf odt"), "xlsx": (fees, "xls ods"), "pptx": (talk, "ppt odp")}
_LOCKED = {"doc": "MS Word 97", "xls": "MS Excel 97", "ods": "calc8"}
_LOCK = """
import subprocess, sys, time, uno
from com.sun.star.beans import PropertyValue as Setting
path, kind, password, *command = sys.argv[1:]
office = subprocess.Popen([*command, "--accept=pipe,name=samples;urp"])
local = uno.getComponentContext()
resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
time.sleep(10)
context = resolver.resolve("uno:pipe,name=samples;urp;StarOffice.ComponentContext")
desktop = context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
document = desktop.loadComponentFromURL(f"file://{path}", "_blank", 0, [Setting("Hidden", 0, True, 0)])
document.storeToURL(f"file://{path}.locked", [Setting("FilterName", 0, kind, 0), Setting("Password", 0, password, 0)])
desktop.terminate()
office.wait()
"""


def saved_as(ending):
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
                converted.write(folder / f"a.{ending}", f"a.{ending}")
        for ending, kind in _LOCKED.items():
            subprocess.run(
                ["/usr/bin/python3", "-c", _LOCK, folder / f"a.{ending}", kind, PASSWORD, *office], check=True
            )
            converted.write(folder / f"a.{ending}.locked", f"a.locked.{ending}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _convert(Path(scratch))
