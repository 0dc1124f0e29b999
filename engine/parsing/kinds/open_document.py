"""OpenDocument texts, spreadsheets and presentations."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any

from engine.parsing.flow import Flow, Stored, overflow_last
from engine.parsing.kinds.cell_formats import signed
from engine.parsing.kinds.colours import WHITE
from engine.parsing.kinds.equations import name_of
from engine.parsing.kinds.numbering import whole
from engine.parsing.kinds.open_charts import add_chart
from engine.parsing.kinds.open_paint import PagePaint
from engine.parsing.kinds.open_slides import slides
from engine.parsing.kinds.open_styles import Styles, attributes
from engine.parsing.kinds.open_text import Text, own_rows
from engine.parsing.kinds.package import check_package, parsed
from engine.parsing.kinds.runs import Look
from engine.parsing.kinds.sheets import Sheet, book_pages
from engine.parsing.pages import Page
from engine.parsing.source import Source

Element = Any

_MAX_COLUMNS = 16_384
_AREA = re.compile(r"\.\$?([A-Z]{1,3})\$?(\d+)(?::[^:]*?\.\$?([A-Z]{1,3})\$?(\d+))?(?= |$)")
_REFERENCE = re.compile(r"\[\.([^\]]*)\]")  # [.B2:.B9]
_FLOAT = re.compile(r"-?\d{1,30}(?:\.\d*)?(?:[eE][-+]?\d\d?)?")
_FIELDS = ("{*}page-number", "{*}page-count", "{*}sheet-name", "{*}date", "{*}time", "{*}title", "{*}file-name")


def read(source: Source) -> Iterator[Page | Source]:
    check_package(source)
    with source.open() as file, zipfile.ZipFile(file) as package:
        content = parsed(package.read("content.xml"))
        common = parsed(package.read("styles.xml") if "styles.xml" in package.NameToInfo else b"<none/>")
        text = Text(package, content, Styles(common, content), Flow())
        body = content.find("{*}body")[0]
        if name_of(body) == "spreadsheet":
            yield from book_pages([_Sheet(table, text, common) for table in body.iterchildren("{*}table")])
        elif name_of(body) in ("presentation", "drawing"):
            flows = list(slides(body, common, text))
            yield from overflow_last(iter(flow.pages()) for flow in flows)
            for flow in flows:
                yield from flow.held()
        elif name_of(body) == "chart":
            add_chart(text.flow, content)
            yield from text.flow.whole()
        else:
            margins = Text(package, common, Styles(common), text.flow)
            text.colours = PagePaint(text.styles, common, content).of
            _add_margins(margins, common, "header")
            text.blocks(body)
            text.add_asides(last=True)
            _add_margins(margins, common, "footer")
            yield from text.flow.whole()


def _add_margins(text: Text, styles: Element, kind: str) -> None:
    parts = (part for page in styles.iter("{*}master-page") for part in page if name_of(part).startswith(kind))
    for line in dict.fromkeys(text.of(part) for part in parts if attributes(part).get("display") != "false"):
        if any(map(str.isalpha, line)):
            text.flow.paragraph(line, kind.title())
    text.add_asides(last=True)


class _Sheet(Sheet):
    def __init__(self, table: Element, text: Text, common: Element) -> None:
        super().__init__(attributes(table).get("name", ""))
        self._table, self._text = table, text
        self._drawings = table.findall("{*}shapes")
        page = text.styles.settings("table", attributes(table).get("style-name", "")).get("master-page-name", "Default")
        self._pages = [one for one in common.iter("{*}master-page") if attributes(one).get("name") == page]
        for rule in table.iter("{*}conditional-format"):
            for left, top, right, bottom in _AREA.findall(attributes(rule).get("target-range-address", "")):
                self.add_rule(f"{left}{top}:{right or left}{bottom or top}")
        self._column_styles: list[str] = []
        for own in map(attributes, table.iter("{*}table-column")):
            room = _MAX_COLUMNS - len(self._column_styles)
            self._column_styles += [own.get("default-cell-style-name", "")] * min(_repeats(own, "columns"), room)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        number = 1
        for row in own_rows(self._table):
            cells: list[str] = []
            column = 0
            for cell in row:
                own = attributes(cell)
                if (height := whole(own.get("number-rows-spanned"), 1)) > 1:
                    self.tall.setdefault(number, []).append((column, number + height - 1))
                repeats = min(_repeats(own, "columns"), _MAX_COLUMNS - column)
                if text := self._shown(cell, own, number, column) if name_of(cell) == "table-cell" else "":
                    cells += [""] * (column - len(cells)) + [_stored(text, own)] * repeats
                column += repeats
            repeats = _repeats(attributes(row), "rows")
            for offset in range(repeats if cells else 0):
                yield number + offset, list(cells)
            number += repeats

    def _shown(self, cell: Element, own: dict[str, str], number: int, column: int) -> str:
        """The file stores each cell's text as it is shown, beside its value."""
        self._text.flow = self.flow
        for child in list(cell):
            if name_of(child) == "annotation":
                comment = column, child.findtext("{*}creator", ""), self._text.of(child)
                self.comments.setdefault(number, []).append(comment)
            elif name_of(child) not in ("p", "h", "list"):
                self._drawings.append(child)
            else:
                continue
            cell.remove(child)
        if not len(cell):
            formula = own.get("formula", "").partition(":")[2] if "value-type" not in own else ""
            return own.get("value") or own.get("date-value") or own.get("string-value") or formula
        style = own.get("style-name") or "".join(self._column_styles[column : column + 1])
        look = self._text.styles.look("table-cell", style, Look(ground=WHITE))
        text = self._text.of(cell, look._replace(ground=self.ground(number, column, look.ground))).strip()
        if "date-value" in own and len(re.findall(r"\w+", text)) > 2:
            return own["date-value"][:19].replace("T", " ").removesuffix(" 00:00:00").removesuffix(":00")
        return signed(text, -1) if own.get("value", "").startswith("-") else text

    def add_drawings(self) -> None:
        self._text.flow = self.flow
        self._text.blocks(self._drawings)
        for part in (part for page in self._pages for part in page if attributes(part).get("display") != "false"):
            for field in list(part.iter(*_FIELDS)):
                field.text = "&P" if name_of(field).startswith("page-") else " "  # As Excel writes it.
                field.tag = "field"
            self.add_margin(name_of(part).partition("-")[0], re.sub("&(?!P)", "&&", self._text.of(part)))


def _stored(text: str, own: dict[str, str]) -> str:
    formula = _REFERENCE.sub(lambda found: found[1].replace(":.", ":"), own.get("formula", "").partition(":")[2])
    value = float(own["value"]) if _FLOAT.fullmatch(own.get("value", "")) else None
    return Stored(text, value, formula) if formula or value is not None else text


def _repeats(own: dict[str, str], direction: str) -> int:
    count = own.get(f"number-{direction}-repeated", "1")
    return min(int(count), 1 << 20) if count.isdecimal() else 1
