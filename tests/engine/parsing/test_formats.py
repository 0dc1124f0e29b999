import random
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import docx
import pymupdf
import pytest
from PIL import Image

from engine.parsing import limits
from engine.parsing.formats import SUFFIXES
from engine.parsing.pages import Unreadable
from tests.engine.parsing.samples import encoded, read, read_bytes, read_pdf


@pytest.mark.parametrize("suffix", sorted(SUFFIXES))
def test_empty_files_and_noise_are_refused_with_a_remedy(tmp_path, suffix):
    with pytest.raises(Unreadable, match="empty"):
        read_bytes(tmp_path, f"a{suffix}", b"")
    with pytest.raises(Unreadable, match=r"\. [A-Z].*\.$"):
        read_bytes(tmp_path, f"a{suffix}", random.Random(1).randbytes(4000))


def test_a_truncated_document_is_called_damaged(tmp_path):
    docx.Document().save(tmp_path / "a.docx")
    with pytest.raises(Unreadable, match="damaged or incomplete"):
        read_bytes(tmp_path, "cut.docx", (tmp_path / "a.docx").read_bytes()[:9000])


def test_an_office_file_with_a_password_says_so(tmp_path):
    with pytest.raises(Unreadable, match="has a password"):
        read_bytes(tmp_path, "a.xlsx", bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600))


def test_a_file_that_is_too_large_is_refused_unread(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(2 * limits.MAX_TEXT_BYTES)
    with pytest.raises(Unreadable, match="200 MB, and the limit is 100 MB"):
        read(tmp_path / "a.txt")


def test_a_package_that_would_unpack_too_far_is_refused_by_its_listing(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as package:
        package.writestr("word/document.xml", "x")
    content = bytearray((tmp_path / "a.docx").read_bytes())
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 2 * limits.MAX_UNPACKED_BYTES)
    with pytest.raises(Unreadable, match="Unpacked, this file is 2,048 MB"):
        read_bytes(tmp_path, "a.docx", content)


def test_a_picture_with_too_many_pixels_is_refused(tmp_path):
    with pytest.raises(Unreadable, match="169 million pixels"):
        read_bytes(tmp_path, "a.png", encoded(Image.new("1", (13_000, 13_000))))


def test_a_pdf_with_too_many_pages_is_refused(tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    tree = int(document.xref_get_key(page.xref, "Parent")[1].split()[0])
    document.xref_set_key(tree, "Kids", f"[{f'{page.xref} 0 R ' * (limits.MAX_PAGES + 1)}]")
    document.xref_set_key(tree, "Count", str(limits.MAX_PAGES + 1))
    for _ in range(limits.MAX_PAGES):  # MuPDF does not believe in more pages than objects.
        document.get_new_xref()
    with pytest.raises(Unreadable, match="more than 20,000 pages"):
        read_pdf(tmp_path, document)


def test_listing_the_formats_loads_no_parser():
    check = "import sys, engine.parsing.formats; sys.exit(bool({'pymupdf', 'lxml', 'numpy', 'PIL'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], cwd=Path(__file__).parents[3]).returncode == 0
