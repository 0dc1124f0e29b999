"""The text of an OpenDocument file, wherever it stands: in a document, in a cell or on a slide."""

import zipfile
from collections.abc import Callable, Iterator
from typing import Any

from engine.parsing.flow import Flow
from engine.parsing.grid import GridRow, add_grid
from engine.parsing.kinds.body import add_paragraph
from engine.parsing.kinds.colours import Colour
from engine.parsing.kinds.comments import Anchors, byline, comment, edge
from engine.parsing.kinds.embedded import add_object, add_picture
from engine.parsing.kinds.equations import mathml, name_of
from engine.parsing.kinds.fields import BLANK, chosen
from engine.parsing.kinds.numbering import Level, List, Numbering, marked, whole
from engine.parsing.kinds.open_charts import add_chart
from engine.parsing.kinds.open_styles import Styles, attributes
from engine.parsing.kinds.package import parsed
from engine.parsing.kinds.runs import PLAIN, Look, Run, tick, written

Element = Any

_SKIPPED = frozenset(
    "note-citation ruby-text title desc creator date creator-initials binary-data forms number page-number "  # noqa: SIM905
    "page-count notes".split()
)
_FIELDS = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"  # Its "date" and "title" are text, not metadata.
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_BULLETS = dict.fromkeys(range(10), Level("bullet"))
_MAX_REPEAT = 100


class Text:
    def __init__(self, package: zipfile.ZipFile, content: Element, styles: Styles, flow: Flow) -> None:
        self.flow, self.styles = flow, styles
        self.colours: Callable[[Element], tuple[Colour, Colour]] | None = None  # Of a paragraph, and behind it.
        self._package = package
        self._asides: list[Element] = []
        self._anchors = Anchors()
        self._ranges = {attributes(end).get("name") for end in content.iter("{*}annotation-end")}
        self._keys: dict[Element, str] = {}  # Of each comment's range.
        self._numbering = Numbering()
        self._lists: dict[str, List] = {}  # By their ids, and the latest of each style by its name.
        self._outline = List("outline", styles.lists.get("", {}))
        self._mark = "", 0  # And the depth, of an item whose text has yet to come.
        self._deleting: set[str] = set()
        self._deletions = {attributes(found.getparent()).get("id") for found in content.iter("{*}deletion")}
        forms = content.iter("{*}forms")
        self._controls = {attributes(control).get("id"): control for form in forms for control in form.iter()}

    def blocks(self, parent: Element, place: str = "") -> None:
        for element in parent:
            name = name_of(element)
            if name in ("h", "p"):
                self._paragraph(element, place)
            elif name == "list":
                self._list(element, None, 0, place)
            elif name == "table":
                add_grid(self.flow, list(self._rows(element)))
            elif name == "tracked-changes":
                for deleted in element.iter("{*}deletion"):
                    parts = (part for part in deleted if name_of(part) != "change-info")
                    self.flow.strike(" ".join("".join(part.itertext()) for part in parts))
            elif attributes(element).get("display") == "none":
                self.flow.hide(" ".join(element.itertext()))
            elif name in ("annotation", "object", "object-ole", "image", "control", "change-start", "change-end"):
                self.flow.paragraph(self._anchors.written(list(self._runs(element, PLAIN)), self.flow), place)
            elif name not in _SKIPPED:
                self.blocks(element, place)
            self.add_asides()

    def add_asides(self, last: bool = False) -> None:
        """A comment is stored where its range begins, and waits for the end of it."""
        waiting = []
        while self._asides:
            asides, self._asides = self._asides, []
            for aside in asides:
                if not last and self._anchors.is_open(self._keys.get(aside, "")):
                    waiting.append(aside)
                    continue
                with self._anchors.apart():
                    self._add_aside(aside)
        self._asides = waiting

    def _add_aside(self, aside: Element) -> None:
        name = name_of(aside)
        if name == "annotation":
            self.add_comment(aside, self._anchors.on(self._keys[aside]))
        elif name == "note":
            label = f"{attributes(aside).get('note-class', 'note').title()} {aside.findtext('{*}note-citation', '')}"
            self.flow.paragraph(f"{label}: {self.of(aside)}", self._place_of(label))
        elif name == "chart":
            add_chart(self.flow, aside.getroottree().getroot())
        else:
            self.blocks(aside)

    def add_comment(self, annotation: Element, on: str) -> None:
        author = annotation.findtext("{*}creator")
        self.flow.paragraph(comment(author, on, self.of(annotation)), self._place_of(byline(author)))

    def _place_of(self, label: str) -> str:
        return f"{self.flow.place}, comments" if self.flow.place else label

    def of(self, element: Element, look: Look = PLAIN) -> str:
        """All that is inside it, on one line."""
        return self._anchors.written(list(self._inside(element, look)), self.flow)

    def seen_in(self, shape: Element) -> str:
        """The text of a shape that has been read already, so that nothing is taken up or reported again."""
        kept, self.flow, self._asides = (self.flow, self._asides), Flow(), []
        paragraphs = (
            run for paragraph in shape.iter("{*}p", "{*}h") for run in (*self._runs(paragraph, PLAIN), (" ", PLAIN))
        )
        text = written(list(paragraphs), self.flow)
        self.flow, self._asides = kept
        return text

    def _paragraph(self, element: Element, place: str) -> None:
        own, (mark, depth) = attributes(element), self._mark
        self._mark = "", 0
        settings = self.styles.settings("paragraph", own.get("style-name", ""))
        level = max(whole(own.get("outline-level"), 1), 1) if name_of(element) == "h" else int("title" in settings)
        text = self._anchors.written(list(self._runs(element, PLAIN)), self.flow)
        listed = next(element.iterancestors("{*}list"), None) is not None
        if name_of(element) == "h" and not listed and settings and settings.get("list-style-name") != "":
            if own.get("restart-numbering") == "true":
                self._outline.starts[level - 1] = whole(own.get("start-value"), 1)
            if own.get("is-list-header") != "true":
                mark, depth = self._numbering.advance(self._outline, level - 1)
        if place:
            self.flow.lines(marked(mark, text), place, depth)
        else:
            add_paragraph(self.flow, marked(mark, text), level, depth)

    def _list(self, element: Element, items: List | None, index: int, place: str) -> None:
        items = self._items(element, items)
        for item in element:
            self._mark = self._advance(item, items, index)
            for child in item:
                if name_of(child) == "list":
                    self._list(child, items, index + 1, place)
                else:
                    self.blocks([child], place)
        self._mark = "", 0
        if not index:
            self._numbering.interrupt()

    def _items(self, element: Element, outer: List | None) -> List:
        own = attributes(element)
        if outer is not None:
            return List(outer.scheme, self.styles.lists.get(own.get("style-name", "?"), outer.levels))
        style = own.get("style-name")
        if style is None and (first := next(element.iter("{*}p", "{*}h"), None)) is not None:
            style = self.styles.settings("paragraph", attributes(first).get("style-name", "")).get("list-style-name")
        earlier = own.get("continue-list") or (f"style {style}" if own.get("continue-numbering") == "true" else "")
        scheme = self._lists[earlier].scheme if earlier in self._lists else object()
        items = List(scheme, self.styles.lists.get(style or "?", _BULLETS))
        self._lists[own.get("id", "?")] = self._lists[f"style {style}"] = items
        return items

    def _advance(self, item: Element, items: List, index: int) -> tuple[str, int]:
        """An item that holds only a further list has no mark of its own."""
        first = next(item.iterchildren("{*}p", "{*}h", "{*}list"), None)
        if name_of(item) != "list-item" or first is None or name_of(first) == "list":
            return "", 0
        if self._deleting and first.find(".//{*}change-end") is None:
            return "", 0
        if (start := whole(attributes(item).get("start-value"), -1)) >= 0:
            items.starts[index] = start
        return self._numbering.advance(items, index)

    def _inside(self, element: Element, look: Look) -> Iterator[Run]:
        yield element.text or "", look._replace(deleted=True) if self._deleting else look
        for child in element:
            yield from self._runs(child, look)
            yield child.tail or "", look._replace(deleted=True) if self._deleting else look

    def _runs(self, element: Element, look: Look) -> Iterator[Run]:
        name, own = name_of(element), attributes(element)
        if name in _SPACES:
            yield _SPACES[name], look
        elif name in ("p", "h", "span", "a"):
            yield " " * (name in ("p", "h") and name_of(element.getparent()) != "list-item"), PLAIN
            family = "paragraph" if name in ("p", "h") else "text"
            if self.colours and family == "paragraph":
                colour, ground = self.colours(element)
                look = look._replace(colour=colour, ground=ground)
            yield from self._inside(element, self.styles.look(family, own.get("style-name", ""), look))
        elif name in ("change-start", "change-end"):
            if (change := own.get("change-id", "")) in self._deletions:
                (self._deleting.add if name == "change-start" else self._deleting.discard)(change)
        elif name in ("note", "annotation", "text-box", "custom-shape"):
            if look.struck or self._deleting:
                yield " ".join(element.itertext()), look._replace(deleted=True)
            else:
                self._asides.append(element)
                yield from self._edges(element, own) if name == "annotation" else ()
        elif name == "annotation-end":
            yield edge(f"#{own.get('name')}")
        elif name == "list":
            yield from self._inline_list(element, None, 0, look)
        elif name in ("object", "object-ole", "image"):
            yield self._placed(element, name, own.get("href", "").removeprefix("./").rstrip("/")), look
        elif name == "control" and own.get("control") in self._controls:
            yield _control(self._controls[own["control"]]), look
        elif name.startswith("fieldmark"):
            yield _form_field(element), look
        elif name == "content-control" and own.get("showing-place-holder") == "true":
            yield BLANK, look
        elif name not in _SKIPPED or (name in ("date", "title", "creator") and element.tag.startswith(_FIELDS)):
            yield from self._inside(element, look._replace(hidden=True) if own.get("is-hidden") == "true" else look)

    def _edges(self, annotation: Element, own: dict[str, str]) -> list[Run]:
        """A reply has no range of its own. It names the comment that it answers, or else stands right after it."""
        before = annotation.getprevious()
        if own.get("name") in self._ranges:
            key = f"#{own.get('name')}"
        elif own.get("parent-name") in self._ranges:
            self._keys[annotation] = f"#{own.get('parent-name')}"
            return []
        elif before is not None and not before.tail and name_of(before) == "annotation-end":
            self._keys[annotation] = f"#{attributes(before).get('name')}"
            return []
        elif before in self._keys and not before.tail:
            self._keys[annotation] = self._keys[before]
            return []
        else:
            key = str(len(self._keys))
        self._keys[annotation] = key
        return [edge(key)] * (1 if key.startswith("#") else 2)

    def _inline_list(self, element: Element, outer: List | None, index: int, look: Look) -> Iterator[Run]:
        items = self._items(element, outer)
        for item in element:
            yield f" {self._advance(item, items, index)[0]}", PLAIN
            for child in item:
                yield " ", PLAIN
                inner = name_of(child) == "list"
                yield from self._inline_list(child, items, index + 1, look) if inner else self._runs(child, look)

    def _placed(self, element: Element, name: str, address: str) -> str:
        """Takes up a picture, a chart or a file, and gives the text of an equation."""
        stored = self._package.NameToInfo
        if name == "image":
            preview = element.getprevious() is not None  # Of the object before it.
            if not preview and address in stored:
                add_picture(self.flow, self._package.read(address))
            return ""
        root = element[0] if len(element) else None
        if f"{address}/content.xml" in stored:
            root = parsed(self._package.read(f"{address}/content.xml"))
        if root is not None and name_of(root) == "math":
            return f" {mathml(root)}"
        if root is not None and (body := root.find("{*}body")) is not None:
            chart = body.find("{*}chart/{*}chart")
            self._asides.append(body if chart is None else chart)
        else:
            add_object(self.flow, self._package.read(address) if address in stored else b"")
        return ""

    def _rows(self, table: Element) -> Iterator[GridRow]:
        hanging: dict[int, tuple[int, str]] = {}
        for number, row in enumerate(own_rows(table)):
            cells: list[str] = []
            for cell in row:
                own = attributes(cell)
                last, above = hanging.get(len(cells), (-1, ""))
                text = above if last >= number else self.of(cell)
                if (height := whole(own.get("number-rows-spanned"), 1)) > 1:
                    hanging[len(cells)] = (number + height - 1, text)
                cells += [text] * min(whole(own.get("number-columns-repeated"), 1), _MAX_REPEAT)
            yield GridRow(cells, heads=name_of(row.getparent()) == "table-header-rows")


def own_rows(table: Element) -> Iterator[Element]:
    return (row for row in table.iter("{*}table-row") if next(row.iterancestors(table.tag)) is table)


def _control(control: Element) -> str:
    own, name = attributes(control), name_of(control)
    if name in ("checkbox", "radio"):
        state = own.get("current-state" if name == "checkbox" else "current-selected")
        return f"{tick(state in ('checked', 'true'))}{own.get('label', '')} "
    if name == "listbox":
        options = map(attributes, control.iter("{*}option"))
        picked = ", ".join(option.get("label", "") for option in options if option.get("current-selected") == "true")
        return f" {picked or BLANK} "
    if name in ("fixed-text", "frame", "button"):
        return f" {own.get('label', '')} "
    return f" {own.get('current-value') or ' '.join(control.itertext()).strip() or BLANK} "


def _form_field(field: Element) -> str:
    """One of Word's older kinds, in a file that was converted."""
    settings = [(own.get("name"), own.get("value", "")) for own in map(attributes, field)]
    kind = attributes(field).get("type", "")
    if kind.endswith("FORMCHECKBOX"):
        return tick(("Checkbox_Checked", "true") in settings)
    entries = [text for name, text in settings if name == "Dropdown_ListEntry"]
    return chosen(entries, whole(dict(settings).get("Dropdown_Selected"), 0)) if kind.endswith("DROPDOWN") else ""
