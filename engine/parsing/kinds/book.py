"""EPUB books."""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from ebooklib import epub

from engine.parsing.flow import Flow
from engine.parsing.kinds.html import add_html
from engine.parsing.kinds.package import check_package, parsed
from engine.parsing.kinds.text import decode
from engine.parsing.pages import Page, Unreadable
from engine.parsing.source import Source


def read(source: Source) -> Iterator[Page | Source]:
    check_package(source)
    with source.open() as file:
        _refuse_protected(zipfile.ZipFile(file))
        book = epub.read_epub(file, {"ignore_ncx": True})
    flow, files = Flow(), {posixpath.normpath(item.file_name): item.content for item in book.get_items()}
    flow.heading(book.title or "", 1)
    for author, _ in book.get_metadata("DC", "creator"):
        flow.paragraph(author or "")
    for identifier, _ in book.spine:
        chapter = book.get_item_with_id(identifier)
        if chapter is not None and "html" in chapter.media_type and chapter.content:
            add_html(flow, decode(chapter.content), False, partial(_beside, files, chapter.file_name))
    yield from flow.whole()


def _beside(files: dict[str, bytes], chapter: str, address: str) -> bytes | None:
    return files.get(posixpath.normpath(posixpath.join(posixpath.dirname(chapter), unquote(address))))


def _refuse_protected(package: zipfile.ZipFile) -> None:
    """Free books often scramble their fonts; a shop's copy protection scrambles the chapters."""
    if "META-INF/encryption.xml" in package.namelist():
        listing = parsed(package.read("META-INF/encryption.xml"))
        if any(unquote(item.get("URI", "")).endswith(("html", ".htm")) for item in listing.iter("{*}CipherReference")):
            raise Unreadable("This book is copy-protected (DRM). Add a copy that is not.")
