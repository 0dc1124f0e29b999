"""HTML, also inside mail and books. Only the markup is read: nothing that it links to is opened."""

import binascii
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from engine.parsing.flow import Flow
from engine.parsing.grid import GridRow, add_grid
from engine.parsing.kinds.equations import mathml, name_of
from engine.parsing.kinds.fields import BLANK
from engine.parsing.kinds.html_styles import Styles
from engine.parsing.kinds.numbering import BULLET, STYLE_SAMPLES, marked, spelled, whole
from engine.parsing.kinds.runs import PLAIN, Look, Run, tick, written
from engine.parsing.kinds.style_sheets import LIST_STYLES
from engine.parsing.kinds.text import add_text, decode
from engine.parsing.pages import PICTURES, Page, Unreadable
from engine.parsing.source import Source

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_SKIPPED = ("script", "style", "template", "iframe", "object", "rp", "rt", "datalist", "xml")
_BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details div dl dt fieldset figcaption figure footer "  # noqa: SIM905
    "form header hr legend li main nav ol p pre section summary table td th title tr ul h1 h2 h3 h4 h5 h6".split()
)
_UNFILLED = ("hidden", "password", "submit", "button", "reset", "image", "file", "search")
_TABLE_PARTS = ("tr", "thead", "tbody", "tfoot", "caption", "colgroup", "col")
_MAX_SPAN = 200
_ICON_PIXELS = 500  # Across. A linked picture that is declared narrower is taken for a logo.
_ELSEWHERE = "They are not part of this file's text. If they matter, save the page as a PDF and add that."

Stored = Callable[[str], bytes | None]  # The content at an address, if it is in the same file.
# Told where a block quotation begins, with whether a mail program marked it as another message, and where it ends.
Quote = Callable[[bool | None], None]


def read(source: Source) -> Iterator[Page | Source]:
    flow = Flow()
    add_html(flow, decode(source.read()))
    yield from flow.whole()


def add_html(
    flow: Flow, markup: str, titled: bool = True, stored: Stored = lambda _: None, quote: Quote = lambda _: None
) -> None:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup.replace("\0", "").encode("utf-8", "ignore"), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise Unreadable("This page is nested too deeply to read. Open it in a browser and save it as a PDF.")
    if root is None:
        return
    sheets = (stored(address) or b"" for address in root.xpath("//link[@rel='stylesheet']/@href"))
    styles = Styles(root, b" ".join(sheets).decode("utf-8", "ignore"))
    if root.xpath("//frame | //iframe[@srcdoc] | //object[@data] | //embed"):
        flow.unread("Frames", _ELSEWHERE)
    if root.xpath("//iframe[@src][not(@srcdoc)]"):  # Mostly advertisements and films, so no page is called unread.
        flow.left_out.add("other web pages shown in frames")
    etree.strip_elements(root, *_SKIPPED, with_tail=False)
    for drawing in list(root.iter("svg")):
        etree.strip_elements(drawing, "title", "desc", "metadata", with_tail=False)
    if not titled or root.find(".//h1") is not None:
        etree.strip_elements(root, "title", with_tail=False)
    _Reader(flow, styles, stored, quote).blocks(root)


class _Reader:
    def __init__(self, flow: Flow, styles: Styles, stored: Stored, quote: Quote) -> None:
        self._flow, self._styles, self._stored, self._quote = flow, styles, stored, quote
        self._runs: list[Run] = []
        self._mark = ""  # Of a list item whose text has yet to come.
        self._counts: dict[HtmlElement, int] = {}
        self._depth = 0

    def blocks(self, root: HtmlElement) -> None:
        self._walk(root, PLAIN, whole_blocks=True)
        self._end_block()

    def text(self, element: HtmlElement, look: Look) -> str:
        """All of it on one line, as in a heading or a cell."""
        kept, self._runs = self._runs, []
        self._walk(element, look, whole_blocks=False)
        runs, self._runs = self._runs, kept
        return written(runs, self._flow)

    def _walk(self, root: HtmlElement, outer: Look, whole_blocks: bool) -> None:
        looks, walker = [outer], etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            if element.tag in _BLOCKS and whole_blocks:
                self._end_block()
                if element.tag == "blockquote":
                    marks = f"{element.get('type')} {element.get('class')}"
                    self._quote(None if event == "end" else "cite" in marks or "_quote" in marks)
            elif element.tag in _BLOCKS or element.tag == "text":  # The latter is a label in a drawing.
                self._runs.append((" ", PLAIN))
            if event == "end":
                looks.pop()
                if element.tag == "li" and whole_blocks:
                    self._mark = ""
                self._runs.append((element.tail or "" if element is not root else "", looks[-1]))
                continue
            looks.append(look := self._styles.look(element, looks[-1]))
            if element.tag not in ("html", "body") and self._styles.hides(element):
                self._flow.hide(" ".join(element.itertext()))
                walker.skip_subtree()
                continue
            if element.tag != "li" and (mark := self._styles.marks.pop(element, "")):
                if whole_blocks and element.tag in _BLOCKS:
                    self._mark, self._depth = mark, mark.rstrip(".").count(".") + 1
                else:
                    self._runs.append((f" {mark} ", look))
            if (whole_blocks and self._add_block(element, look)) or self._add_drawn(element, look):
                walker.skip_subtree()
            else:
                if element.tag == "li" and whole_blocks:
                    self._mark, self._depth = self._item(element)
                elif element.tag == "li" and not (look.struck or look.deleted):
                    self._runs.append((f"{self._item(element)[0]} ", PLAIN))
                self._runs.append((element.text or "", look))

    def _end_block(self) -> None:
        text, self._runs = written(self._runs, self._flow), []
        if text.strip():
            self._flow.paragraph(marked(self._mark, text), depth=self._depth if self._mark else 0)
            self._mark = ""

    def _add_block(self, element: HtmlElement, look: Look) -> bool:
        tag = element.tag
        if (tag in _HEADINGS and element.find(".//p") is None) or tag == "title":
            mark, self._mark = self._mark, ""
            text = marked(mark.strip(BULLET), self.text(element, look))
            self._flow.heading(text, _HEADINGS.get(tag, 1), self._depth if mark else 0)
        elif tag == "pre" and element.find("code") is None:
            add_text(self._flow, self.text(element, look))
        elif tag == "pre":
            for line in self.text(element, look).splitlines():
                self._flow.paragraph(line)
        elif tag == "table" and _holds_data(element):
            for caption in element.findall("caption"):
                self._flow.paragraph(self.text(caption, look))
            add_grid(self._flow, _rows(element, lambda cell: self._cell(cell, element, look)))
        else:
            return False
        return True

    def _cell(self, cell: HtmlElement, table: HtmlElement, look: Look) -> str:
        for holder in cell.iterancestors():
            if holder is table:
                break
            look = self._styles.look(holder, look)
            if self._styles.hides(holder):
                self._flow.hide(" ".join(cell.itertext()))
                return ""
        return self.text(cell, look)

    def _add_drawn(self, element: HtmlElement, look: Look) -> bool:
        """An element that shows something other than the text inside it."""
        tag, kind = element.tag, element.get("type", "text").lower()
        if tag != "input" and (state := element.get("aria-checked")):  # A box that a script draws, before its label.
            self._runs.append((tick(state == "true"), look._replace(font="")))
        if name_of(element) == "math":
            text = mathml(element)
            text = f" {text}" if text[:1].isdigit() else text
        elif tag == "input" and kind in ("checkbox", "radio"):
            text = tick(element.get("checked") is not None)
        elif tag == "input":
            text = "" if kind in _UNFILLED else f" {element.get('value') or BLANK} "
        elif tag == "select":
            options = list(element.iter("option"))
            picked = [option for option in options if option.get("selected") is not None]
            picked = picked or (options[:1] if element.get("multiple") is None else [])
            text = f" {', '.join(option.text_content().strip() for option in picked) or BLANK} "
        elif tag in ("img", "image"):
            text = ""
            if not (look.struck or look.deleted):
                self._picture(element)
        else:
            return False
        self._runs.append((text, look._replace(font="")))
        return True

    def _picture(self, element: HtmlElement) -> None:
        address = element.get("src") or element.get("xlink:href") or element.get("href") or ""
        if address.startswith("data:"):
            with suppress(ValueError):
                self._flow.picture(binascii.a2b_base64(address.partition(",")[2]))
        elif (content := self._stored(address)) is not None:
            self._flow.picture(content)
        elif address and not address.startswith("cid:"):  # A message's own pictures are among its parts.
            width = re.match(r"(\d{1,5})(px)?$", self._styles.of(element).get("width") or element.get("width", ""))
            if not width or int(width[1]) >= _ICON_PIXELS:
                self._flow.unread("Linked pictures", _ELSEWHERE)
            else:
                self._flow.left_out.add(PICTURES)

    def _item(self, item: HtmlElement) -> tuple[str, int]:
        """A list item's mark and depth."""
        lists = list(item.iterancestors("ol", "ul"))
        if mark := self._styles.marks.get(item):
            return mark, len(lists) or 1
        if not lists:
            return BULLET, 1
        holder, step = lists[0], -1 if lists[0].get("reversed") is not None else 1
        if holder not in self._counts:
            self._counts[holder] = whole(holder.get("start"), 1 if step > 0 else len(holder.findall("li"))) - step
        count = whole(item.get("value"), self._counts[holder] + step)
        self._counts[holder] = count
        style = STYLE_SAMPLES.get(item.get("type") or holder.get("type") or "1", "decimal")
        style = style if holder.tag == "ol" else "bullet"
        for own in (self._styles.of(holder), self._styles.of(item)):
            named = own.get("list-style-type") or own.get("list-style", "")
            style = LIST_STYLES.get(re.sub("inside|outside", "", named), style)
        if style in ("bullet", "none"):
            return BULLET if style == "bullet" else "", len(lists)
        return f"{spelled(count, style)}{holder.get('data-after', '.')[:1]}", len(lists)


def _own_rows(table: HtmlElement) -> list[HtmlElement]:
    return list(table.xpath("thead/tr") + table.xpath("tr | tbody/tr") + table.xpath("tfoot/tr"))


def _holds_data(table: HtmlElement) -> bool:
    """Pages and mail are often laid out with tables, whose cells hold whole articles or further tables."""
    rows = _own_rows(table)
    if table.get("role") == "presentation" or not any(len(row) > 1 for row in rows):
        return False
    if any(child.tag not in _TABLE_PARTS for child in table) or table.xpath("(. | .//tr)/text()[normalize-space()]"):
        return False  # Text outside the cells would be lost.
    return any(row.find("th") is not None for row in rows) or not table.xpath(".//table | .//h1 | .//h2 | .//td/p[3]")


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "").strip()
    return min(max(int(value), 1), _MAX_SPAN) if value.isdecimal() and len(value) < 9 else 1


def _rows(table: HtmlElement, text_of: Callable[[HtmlElement], str]) -> Iterator[GridRow]:
    hanging: dict[int, tuple[int, str]] = {}  # By column: the last row that a tall cell covers, and its text.
    for number, row in enumerate(_own_rows(table)):
        covered = {column: text for column, (last, text) in hanging.items() if last >= number}
        cells: list[str] = []
        for cell in row:
            while len(cells) in covered:
                cells.append(covered[len(cells)])
            for text in [text_of(cell)] + [""] * (_span(cell, "colspan") - 1):
                if (height := _span(cell, "rowspan")) > 1:
                    hanging[len(cells)] = (number + height - 1, text)
                cells.append(text)
        cells += [covered.get(column, "") for column in range(len(cells), max(covered, default=-1) + 1)]
        filled = [cell.tag for cell in row if cell.text_content().strip()]
        yield GridRow(cells, heads=row.getparent().tag == "thead" or (len(filled) > 1 and set(filled) == {"th"}))
