"""EPUB books."""

import zipfile
from collections.abc import Iterator
from urllib.parse import unquote

from ebooklib import epub
from lxml import etree

from engine.reading.flow import Flow
from engine.reading.kinds.html import add_html
from engine.reading.kinds.package import check_package
from engine.reading.kinds.text import decode
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source


def read(source: Source) -> Iterator[Page]:
    check_package(source)
    with source.open() as file:
        _refuse_protected(zipfile.ZipFile(file))
        book = epub.read_epub(file, {"ignore_ncx": True})
    flow = Flow()
    flow.heading(book.title or "", 1)
    for author, _ in book.get_metadata("DC", "creator"):
        flow.paragraph(author or "")
    for identifier, _ in book.spine:
        chapter = book.get_item_with_id(identifier)
        if chapter is not None and "html" in chapter.media_type and chapter.content:
            add_html(flow, decode(chapter.content), titled=False)
    yield from flow.pages()


def _refuse_protected(package: zipfile.ZipFile) -> None:
    """Free books often scramble their fonts; a shop's copy protection scrambles the chapters."""
    if "META-INF/encryption.xml" in package.namelist():
        listing = etree.fromstring(package.read("META-INF/encryption.xml"), etree.XMLParser(resolve_entities=False))
        if any(unquote(item.get("URI", "")).endswith(("html", ".htm")) for item in listing.iter("{*}CipherReference")):
            raise Unreadable("This book is copy-protected (DRM). Add a copy that is not.")
