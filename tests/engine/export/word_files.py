"""Reads a Word file as the format's specification does, without the library that wrote it."""

import zipfile

from lxml import etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def part(path, name):
    with zipfile.ZipFile(path) as package:
        return etree.fromstring(package.read(name))


def text(element):
    """With each footnote's number in braces."""
    pieces = [
        one for one in element.iter(f"{W}t", f"{W}tab", f"{W}footnoteReference") if one.text or one.tag != f"{W}t"
    ]
    return "".join(f"{{{one.get(f'{W}id')}}}" if one.get(f"{W}id") else one.text or " " for one in pieces)


def paragraphs(path):
    return [text(one) for one in part(path, "word/document.xml").iter(f"{W}p")]


def footnotes(path):
    assert b"footnotes+xml" in etree.tostring(part(path, "[Content_Types].xml"))
    assert b'Target="footnotes.xml"' in etree.tostring(part(path, "word/_rels/document.xml.rels"))
    notes = part(path, "word/footnotes.xml")
    return {int(one.get(f"{W}id")): text(one).strip() for one in notes if not one.get(f"{W}type")}


def rows(path):
    found = part(path, "word/document.xml").iter(f"{W}tr")
    return [["\n".join(map(text, cell.iter(f"{W}p"))) for cell in row.iter(f"{W}tc")] for row in found]


def comments(path):
    """The text that each comment is on, and what it says."""
    said = {one.get(f"{W}id"): list(map(text, one.iter(f"{W}p"))) for one in part(path, "word/comments.xml")}
    starts = part(path, "word/document.xml").iter(f"{W}commentRangeStart")
    return [(_commented(start), said[start.get(f"{W}id")]) for start in starts]


def _commented(start):
    after = start.xpath("following::*")
    ends = [one.tag == f"{W}commentRangeEnd" and one.get(f"{W}id") == start.get(f"{W}id") for one in after]
    return "".join(text(one) for one in after[: ends.index(True)] if one.tag == f"{W}r")
