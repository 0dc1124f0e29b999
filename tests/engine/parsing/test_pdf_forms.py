import pymupdf
import pytest

from engine.parsing.ocr import recognise
from engine.parsing.render import Renderer
from tests.engine.parsing.samples import blocks, boxes_of, encoded, read_pdf, rows, scan, write_lines, write_right


@pytest.fixture
def document():
    return pymupdf.open()


def add_field(page, kind, box, value, **more):
    field = pymupdf.Widget()
    field.field_name, field.field_value, field.rect = f"Field{box[0]}{box[1]}", value, pymupdf.Rect(box)
    field.field_type, field.text_fontsize = getattr(pymupdf, f"PDF_WIDGET_TYPE_{kind}"), 11
    for name, setting in more.items():
        setattr(field, name, setting)
    return page.add_widget(field).xref


def write_at(page, **places):
    for text, x in places.items():
        page.insert_text((x, 100), text.replace("_", ":"))


def test_a_tick_is_named_by_the_words_beside_it(tmp_path, document):
    page = document.new_page()
    write_at(page, Insured_=72)
    add_field(page, "CHECKBOX", (170, 88, 184, 102), True)
    page.insert_text((92, 150), "Carries passengers")
    add_field(page, "CHECKBOX", (72, 138, 86, 152), False)
    assert blocks(read_pdf(tmp_path, document)[0]) == [
        "Insured: ☒",
        "☐ Carries passengers",
        "Insured: ticked",
        "Carries passengers: not ticked",
    ]


@pytest.mark.parametrize("labels", [{"Sail": 168, "Motor": 238}, {"Sail": 127, "Motor": 188}])
def test_a_radio_button_says_what_was_chosen_whichever_side_its_label_is_on(tmp_path, document, labels):
    page = document.new_page()
    write_at(page, Kind_=72, **labels)
    for x, chosen in [(150, False), (220, True)]:
        document.xref_set_key(add_field(page, "CHECKBOX", (x, 88, x + 14, 102), chosen), "Ff", "32768")
    assert blocks(read_pdf(tmp_path, document)[0])[1:] == ["Kind: Motor"]


@pytest.mark.parametrize(
    ("kind", "stored", "text"),
    [("LISTBOX", "(w)", "West"), ("LISTBOX", "[(n)(e)]", "North, East"), ("COMBOBOX", "(w)", "West")],
)
def test_a_list_gives_the_words_of_what_was_chosen(tmp_path, document, kind, stored, text):
    page = document.new_page()
    write_at(page, Quay_=72)
    options = [("n", "North"), ("w", "West"), ("e", "East")]
    xref = add_field(page, kind, (110, 88, 220, 140 if kind == "LISTBOX" else 104), "w", choice_values=options)
    document.xref_set_key(xref, "V", stored)
    assert read_pdf(tmp_path, document)[0].text == f"Quay: {text}"


def test_a_value_spread_over_boxes_is_one_word(tmp_path, document):
    page = document.new_page()
    write_at(page, Number_=72)
    add_field(page, "TEXT", (130, 88, 250, 104), "48213", text_maxlen=5, field_flags=pymupdf.PDF_TX_FIELD_IS_COMB)
    assert read_pdf(tmp_path, document)[0].text == "Number: 48213"


def test_the_drawn_boxes_of_a_printed_form_are_read(tmp_path, document):
    page = document.new_page()
    for y, label in [(100, "Sail"), (120, "Motor"), (140, "Oars")]:
        page.insert_text((90, y), label)
        page.draw_rect((72, y - 9, 82, y + 1), width=0.5)
    page.draw_polyline([(74, 116), (77, 119), (81, 112)])
    page.insert_text((74, 139), "X", fontsize=9)
    assert blocks(read_pdf(tmp_path, document)[0]) == ["☐ Sail", "☒ Motor", "☒ Oars"]


@pytest.mark.parametrize("ruled", [False, True])
def test_cells_stay_in_their_columns_when_others_are_empty(tmp_path, document, ruled):
    page = document.new_page()
    edges = [70, 150, 270, 370, 470]
    table = [("Date", "Item", "Debit", "Credit"), ("3 May", "Rent", "", "200"), ("", "Fuel", "75", "")]
    table += [("9 May", "", "", "40"), ("12 May", "Paint", "18", "")]
    for at, cells in enumerate(table):
        for column, text in enumerate(cells):
            y = 100 + 16 * at
            if ruled:
                page.draw_rect((edges[column], y - 12, edges[column + 1], y + 4), width=0.5)
            if column > 1 and (at or not ruled):  # In the ruled table the headings stand at the left of their cells.
                write_right(page, edges[column + 1] - 3, y, text)
            else:
                page.insert_text((edges[column] + 3, y), text, fontsize=10)
    expected = [[cell for cell in zip(table[0], cells, strict=True) if cell[1]] for cells in table[1:]]
    assert rows(read_pdf(tmp_path, document)[0]) == expected


def test_a_table_of_words_keeps_a_row_whose_first_cell_is_empty(tmp_path, document):
    page = document.new_page()
    table = [("Boat", "Skipper", "Mate"), ("Petrel", "", "Ines"), ("", "Tomas", "Ada"), ("Skua", "Noor", "")]
    for x, column in zip((72, 200, 330), zip(*table, strict=True), strict=True):
        write_lines(page, column, x=x)
    expected = [[cell for cell in zip(table[0], cells, strict=True) if cell[1]] for cells in table[1:]]
    assert rows(read_pdf(tmp_path, document)[0]) == expected


def test_attached_files_follow_the_pages_and_each_is_accounted_for(tmp_path, document):
    inner = pymupdf.open()
    inner.new_page().insert_text((72, 100), "The settlement is 88 crowns.")
    page = document.new_page()
    page.insert_text((72, 100), "See the attached files.")
    document.embfile_add("a", inner.tobytes(), filename="C:\\papers\\terms.pdf")
    document.embfile_add("b", b"\x00\x01", filename="plan.dwg")
    document.embfile_add("c", encoded(scan(["Paid on Thursday."])), filename="slip.png")
    page.add_file_annot((300, 300), b"Bring the keys.", "note.txt")
    pages = read_pdf(tmp_path, document)
    assert [(page.place, page.state, page.text) for page in pages[1:]] == [
        ("Attachment terms.pdf, page 1", "text", "The settlement is 88 crowns."),
        ("Attachment plan.dwg", "unread", ""),
        ("Attachment slip.png", "pending", ""),
        ("Attachment note.txt", "text", "Bring the keys."),
    ]
    assert recognise(tmp_path / "made.pdf", "made.pdf", pages[3]).text == "Paid on Thursday."


XFA = """<xdp:xdp xmlns:xdp="http://ns.adobe.com/xdp/"><template xmlns="http://www.xfa.org/schema/xfa-template/3.3/">
<subform name="form"><draw><value><text>Berth application</text></value></draw>
<field name="f1"><caption><value><text>Skipper:</text></value></caption></field>
<field name="f2"><ui><checkButton/></ui><caption><value><text>Insured</text></value></caption></field>
<field name="Quay"><items><text>North</text><text>West</text></items>
<items save="1"><text>1</text><text>2</text></items></field></subform></template>
<xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/"><xfa:data>
<form><f1>Ines Varga</f1><f2>0</f2><Quay>2</Quay><Empty/></form></xfa:data></xfa:datasets></xdp:xdp>"""


def with_xfa(document, content):
    document.new_page().insert_text((72, 100), "Please wait...")
    stream = document.get_new_xref()
    document.update_object(stream, "<<>>")
    document.update_stream(stream, content.encode())
    document.xref_set_key(document.pdf_catalog(), "AcroForm", f"<</Fields[]/XFA[(all){stream} 0 R]>>")
    document.xref_set_key(document.pdf_catalog(), "NeedsRendering", "true")
    return document


def test_an_xfa_form_gives_its_values_by_their_captions(tmp_path, document):
    _, data = read_pdf(tmp_path, with_xfa(document, XFA))
    assert blocks(data) == ["Berth application", "Skipper: Ines Varga", "Insured: not ticked", "Quay: West"]
    assert data.place == "Form data"


def test_damaged_xfa_data_is_reported(tmp_path, document):
    assert [page.state for page in read_pdf(tmp_path, with_xfa(document, XFA[:300]))] == ["text", "unread"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_and_highlights_follow_a_page_s_user_unit(tmp_path, document, rotation):
    page = document.new_page(width=200, height=100)
    page.insert_text((20, 40), "Quay", fontsize=20)
    page.set_rotation(rotation)
    document.xref_set_key(page.xref, "UserUnit", "2")
    (read,) = read_pdf(tmp_path, document)
    renderer, path, (box,) = Renderer(), tmp_path / "made.pdf", boxes_of(read, "Quay")
    shown = box * pymupdf.Matrix(renderer.layout(path, "a.pdf").matrices[0])
    image = renderer.image(path, "a.pdf", 1, 1.0)
    dark = [divmod(i // 3, image.width)[::-1] for i in range(0, len(image.rgb), 3) if image.rgb[i] < 100]
    assert dark
    assert all(point in shown for point in dark)
    renderer.highlighted_copy(path, tmp_path / "out.pdf", [(1, (tuple(box),))])
    marked = pymupdf.open(tmp_path / "out.pdf")[0].get_pixmap()
    assert marked.pixel(round(shown.x0 + 3), round(shown.y0 + 3)) == (255, 255, 0)
