"""How much Stackroom reads. Each limit sits well above what people bring; docs/formats.md states them."""

from engine.parsing.pages import Unreadable

MB = 1024 * 1024
MAX_FILE_BYTES = 2048 * MB  # PDFs and images, which are read a page at a time.
MAX_WHOLE_BYTES = 500 * MB  # Office files and mail, which are held in memory whole and are mostly pictures.
MAX_TEXT_BYTES = 100 * MB  # Text, Markdown, CSV and HTML files.
MAX_DATA_BYTES = 50 * MB  # JSON, XML and calendar files.
MAX_VALUES = 500_000  # In a JSON or XML file. Each takes about 600 bytes until the document is cut into passages.
MAX_UNPACKED_BYTES = 1024 * MB
MAX_CHARACTERS = 100_000_000  # Of text in one document: ten times a dense 2,500-page report.
MAX_PARTS = 100_000  # Files inside a zipped document; a slide takes about five.
MAX_PAGES = 20_000
MAX_PIXELS = 150_000_000  # An A3 sheet at 600 dpi has 70 million.
MAX_NESTING = 5  # Attachments within attachments, or archives within archives.
MAX_MEMBERS = 20_000  # Files in an archive, or messages in a mailbox.
MAX_ARCHIVE_BYTES = 4096 * MB  # Unpacked, with the archives that it holds.


def check_size(size: int, limit: int, what: str = "This file is") -> None:
    if size > limit:
        raise Unreadable(
            f"{what} {size / MB:,.0f} MB, and the limit is {limit // MB:,} MB. Split it into smaller files."
        )


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise Unreadable(
            f"This file has more than {MAX_PAGES:,} pages, which is the limit. Split it into smaller files."
        )


def check_values(count: int) -> None:
    if count > MAX_VALUES:
        raise Unreadable(
            f"This file has more than {MAX_VALUES:,} values, which is the limit. Split it into smaller files."
        )


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise Unreadable(
            f"This file has more than the limit of {MAX_CHARACTERS:,} characters. Split it into smaller files."
        )
