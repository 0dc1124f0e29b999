import io
import struct

import pytest
import xlsxwriter

from engine.parsing.kinds.cell_formats import shown
from tests.engine.parsing.office_files import fees
from tests.engine.parsing.outlook_file import compound_file
from tests.engine.parsing.samples import blocks, read_bytes, rows
from tests.engine.parsing.test_word import rewritten


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (4_200_000, '"$"0.0,,"m"', "$4.2m"),
        (1200, "#,##0.00 [$€-407]", "1,200.00 €"),
        (1200, "[$-409]#,##0", "1,200"),
        (42, '"INV-"0000', "INV-0042"),
        (5, "0 kg", "5 kg"),
        (-3, "0;[Red]0", "-3"),
        (-5, "#,##0;(#,##0)", "(5)"),
        (1.5, "[h]:mm", "36:00"),
        (45000, "m/d/yy;@", "2023-03-15"),
        (45000, "[$-411]ge.m.d", "2023-03-15"),
        (0.0000123, "General", "0.0000123"),
        (2.5, "0." + "0" * 30, "2.5"),
        ("7", r"@\ \k\g", "7 kg"),
    ],
)
def test_a_value_reads_as_its_format_shows_it(value, pattern, text):
    assert shown(value, pattern) == text


def test_a_formula_gives_its_result_or_itself_but_never_a_false_zero(tmp_path):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Port", "Note", "Fee", "Tax"])
        sheet.write("A2", "Hull")
        for cell, formula, result in (("B2", '=IF(1,"")', "EMPTY"), ("C2", "=6*7", 0), ("D2", "=2*4", 8)):
            sheet.write_formula(cell, formula, None, result)
    (page,) = read_bytes(tmp_path, "a.xlsx", rewritten(file.getvalue(), (b"EMPTY", b"")))
    assert rows(page) == [[("Port", "Hull"), ("Fee", "=6*7"), ("Tax", "8")]]


def test_oddities_in_what_is_not_read_do_not_lose_the_book(tmp_path):
    odd = rewritten(fees(), (b"<fill>", b"<fill/><fill>"), (b"</sheetData>", b'</sheetData><sheetProtection x="1"/>'))
    assert read_bytes(tmp_path, "a.xlsx", odd) == read_bytes(tmp_path, "b.xlsx", fees())


def test_a_microsoft_graph_chart(tmp_path):
    def record(kind, data):
        return struct.pack("<HH", kind, len(data)) + data

    def cell(row, column, value):
        if isinstance(value, str):
            return record(4, struct.pack("<HHxHBx", row, column, 0, len(value)) + value.encode())
        return record(3, struct.pack("<HHxHd", row, column, 9, value))

    sheet = [("", "May", "June"), ("Full", 0.31, 0.5), ("Not drawn", 1, 1)]
    stream = b"".join(
        [
            record(0x0809, b"\x80\x06" + bytes(14)),
            *(cell(row, column, value) for row, line in enumerate(sheet) for column, value in enumerate(line)),
            record(0x1003, bytes(12)),
            *(record(0x1051, struct.pack("<B5xH", role, 1)) for role in (0, 1)),
            record(0x100D, b"\0\0\x03\0Use"),
            record(0x1027, b"\x01" + bytes(5)),
        ]
    )
    (page,) = read_bytes(tmp_path, "a.doc", compound_file({"Workbook": stream}))
    assert blocks(page) == ["Use", "Full", "May 31%", "June 50%"]
    assert all(block.figure for block in page.blocks)
