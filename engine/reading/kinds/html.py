"""HTML, also inside mail and books. Only the markup is read: nothing that it links to is opened."""

import re
from collections.abc import Iterator

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from engine.reading.flow import Flow
from engine.reading.grid import GridRow, add_grid
from engine.reading.kinds.text import decode
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_SKIPPED = ("script", "style", "template", "svg", "iframe", "object", "rp", "rt")
_BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details div dl dt fieldset figcaption figure footer "  # noqa: SIM905
    "form header hr legend li main nav ol option p pre section summary table td th title tr ul".split()
)
_INVISIBLE = re.compile(
    r"(?:^|;)(?:display:none|visibility:hidden|opacity:0(?:\.0\d*)?|color:transparent"
    r"|font-size:(?:0[a-z%]*|[0-2](?:\.\d+)?p[xt])|(?:left|text-indent):-\d{4,}px)(?:!important)?(?:;|$)"
)
_WHITE = re.compile(r"(?:^|;)color:(?:white|#fff|#ffffff|rgb\(255,255,255\))(?:!important)?(?:;|$)")
_CSS_RULE = re.compile(r"(?:^|(?<=\}))\s*([.#][\w-]+)\s*\{([^{}]*)\}")
_CSS_MEDIA = re.compile(r"@media[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}")
_TABLE_PARTS = ("tr", "thead", "tbody", "tfoot", "caption", "colgroup", "col")
_MAX_SPAN = 200


def read(source: Source) -> Iterator[Page]:
    flow = Flow()
    add_html(flow, decode(source.read()))
    yield from flow.pages()


def add_html(flow: Flow, markup: str, titled: bool = True) -> None:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup.replace("\0", "").encode("utf-8", "ignore"), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise Unreadable("This page is nested too deeply to read. Open it in a browser and save it as a PDF.")
    if root is None:
        return
    _remove_hidden(root, flow)
    if not titled or root.find(".//h1") is not None:
        etree.strip_elements(root, "title", with_tail=False)
    _walk(root, flow)


def _remove_hidden(root: HtmlElement, flow: Flow) -> None:
    sheet = _CSS_MEDIA.sub("", " ".join(style.text or "" for style in root.iter("style")))
    rules = dict(_CSS_RULE.findall(sheet))
    # White text is hidden only where no style sheet could have put a colour behind it.
    plain_ground = "background" not in sheet and root.find(".//link[@rel='stylesheet']") is None
    etree.strip_elements(root, *_SKIPPED, with_tail=False)
    for element in root.xpath("//body//*[@style or @hidden or @class or @id or @color]"):
        names = [f".{name}" for name in element.get("class", "").split()] + [f"#{element.get('id')}"]
        parts = [*(rules.get(name, "") for name in names), element.get("style", ""), f"color:{element.get('color')}"]
        style = "".join(";".join(parts).lower().split())
        white = plain_ground and _WHITE.search(style) and not _has_ground(element)
        # Mail layouts set size 0 on a container and a real size on what it holds.
        resized = "font-size:0" in style and element.xpath(".//*[contains(@style, 'font-size')]")
        if white or element.get("hidden") is not None or (_INVISIBLE.search(style) and not resized):
            flow.hide(" ".join(element.itertext()))
            for inner in element.iter():
                inner.text = None
                inner.tail = inner.tail if inner is element else None


def _has_ground(element: HtmlElement) -> bool:
    grounds = [
        match
        for holder in (element, *element.iterancestors())
        for match in (holder.get("bgcolor"), *re.findall(r"background[\w-]*:\s*([^;]+)", holder.get("style", "")))
        if match
    ]
    return bool(grounds) and grounds[0].strip().lower() not in ("white", "#fff", "#ffffff")


def _walk(root: HtmlElement, flow: Flow) -> None:
    pieces: list[str] = []

    def flush() -> None:
        flow.paragraph("".join(pieces))
        pieces.clear()

    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        if tag in _BLOCKS or tag in _HEADINGS:
            flush()
        if event == "end":
            pieces.append(element.tail or "")
        elif (tag in _HEADINGS and element.find(".//p") is None) or tag == "title":
            flow.heading(_text(element), _HEADINGS.get(tag, 1))
            walker.skip_subtree()
        elif tag == "pre":
            for line in element.text_content().splitlines():
                flow.paragraph(line)
            walker.skip_subtree()
        elif tag == "table" and _holds_data(element):
            for caption in element.findall("caption"):
                flow.paragraph(_text(caption))
            add_grid(flow, _rows(element))
            walker.skip_subtree()
        else:
            pieces.append(_opening(element))
    flush()


def _opening(element: HtmlElement) -> str:
    """An element's own first text. Raised digits are set apart, lest "2019" and note 1 read as 20191."""
    text = element.text or ""
    return f" {text}" if element.tag == "sup" and text[:1].isdigit() else text


def _text(element: HtmlElement) -> str:
    pieces = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        pieces.append(" " if inner.tag in _BLOCKS else "")
        pieces.append(_opening(inner) if event == "start" else (inner.tail or "") if inner is not element else "")
    return "".join(pieces)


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


def _rows(table: HtmlElement) -> Iterator[GridRow]:
    hanging: dict[int, tuple[int, str]] = {}  # By column: the last row that a tall cell covers, and its text.
    for number, row in enumerate(_own_rows(table)):
        covered = {column: text for column, (last, text) in hanging.items() if last >= number}
        cells: list[str] = []
        for cell in row:
            while len(cells) in covered:
                cells.append(covered[len(cells)])
            for text in [_text(cell)] + [""] * (_span(cell, "colspan") - 1):
                if (height := _span(cell, "rowspan")) > 1:
                    hanging[len(cells)] = (number + height - 1, text)
                cells.append(text)
        cells += [covered.get(column, "") for column in range(len(cells), max(covered, default=-1) + 1)]
        filled = [cell.tag for cell in row if cell.text_content().strip()]
        yield GridRow(cells, heads=row.getparent().tag == "thead" or (len(filled) > 1 and set(filled) == {"th"}))
