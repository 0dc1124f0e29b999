"""Makes a zipped document (Office, OpenDocument, EPUB) fit for its library to unpack."""

import io
import re
import zipfile
from dataclasses import replace
from typing import Any, Literal

from lxml import etree

from engine.reading.limits import MAX_PARTS, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, check_size
from engine.reading.pages import Unreadable
from engine.reading.source import Source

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
    """Checked, and if it was saved as "Strict Open XML", given the usual namespaces: the libraries know no others."""
    check_package(source, streamed)
    with source.open() as file, zipfile.ZipFile(file) as package:
        if not _STRICT.search(package.read("_rels/.rels")):
            return source
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as usual:
            for name in dict.fromkeys(package.namelist()):
                content = package.read(name)
                if name.lower().endswith(_MARKUP):
                    content = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", content)
                usual.writestr(name, content)
    return replace(source, content=copy.getvalue())


def parsed(markup: bytes, entities: Literal["internal", False] = False) -> Any:
    parser = etree.XMLParser(resolve_entities=entities, remove_comments=True, remove_pis=True, huge_tree=True)
    return etree.fromstring(markup, parser)
