"""Makes a zipped document (Office, OpenDocument, EPUB) fit for its library to unpack."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

from lxml import etree

from engine.parsing.limits import MAX_PARTS, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, check_size
from engine.parsing.pages import Unreadable
from engine.parsing.source import Source

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # How Office wraps both its older formats and a file with a password.
_MARKUP = (".xml", ".xhtml", ".html", ".htm", ".rels")
_STRICT = re.compile(rb"""(?<=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")


def check_package(source: Source, streamed: bool = False) -> None:
    """The sizes that a zip file declares can be trusted: `zipfile` never gives more.

    Markup that is not `streamed` takes about ten times its size in memory, and has a lower limit.
    """
    with source.open() as file, zipfile.ZipFile(file) as package:
        parts = package.infolist()
    if len(parts) > MAX_PARTS:
        raise Unreadable(
            f"This file has more than {MAX_PARTS:,} parts, which is the limit. Split it into smaller files."
        )
    check_size(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "Unpacked, this file is")
    if not streamed:
        markup = sum(part.file_size for part in parts if part.filename.lower().endswith(_MARKUP))
        check_size(markup, 2 * MAX_TEXT_BYTES, "Unpacked, this file's text and formatting take")


def office_package(source: Source, streamed: bool = False) -> Source:
    """Checked, and mended where the libraries are stricter than Office.

    They know only the usual namespaces, not those of "Strict Open XML", and fail on a link to a picture that is gone.
    """
    check_package(source, streamed)
    with source.open() as file, zipfile.ZipFile(file) as package:
        strict, mended = _STRICT.search(package.read("_rels/.rels")), dict(_mended_links(package))
        if not strict and not mended:
            return source
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as usual:
            for name in package.NameToInfo:
                content = mended.get(name) or package.read(name)
                if strict and name.lower().endswith(_MARKUP):
                    content = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", content)
                usual.writestr(name, content)
    return replace(source, content=copy.getvalue())


def _mended_links(package: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    for name in (name for name in package.NameToInfo if re.fullmatch(r"word/_rels/.+\.rels", name)):
        links = parsed(package.read(name))
        dead = [
            link
            for link in links
            if link.get("Type", "").endswith(("/image", "/hyperlink"))
            and link.get("TargetMode") != "External"
            and posixpath.normpath(posixpath.join("/word", link.get("Target", "")))[1:] not in package.NameToInfo
        ]
        for link in dead:
            link.set("TargetMode", "External")
        if dead:
            yield name, etree.tostring(links)


def parsed(markup: bytes, entities: Literal["internal", False] = False) -> Any:
    parser = etree.XMLParser(resolve_entities=entities, remove_comments=True, remove_pis=True, huge_tree=True)
    return etree.fromstring(markup, parser)
