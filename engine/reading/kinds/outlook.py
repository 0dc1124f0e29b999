"""Outlook messages (MSG): a compound file whose folders hold numbered properties (MS-OXMSG, MS-OXPROPS)."""

import datetime as dt
import struct
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage

import compressed_rtf
import olefile

from engine.reading.flow import Flow
from engine.reading.kinds.code_pages import code_page
from engine.reading.kinds.embedded import SAVE_AS_PDF
from engine.reading.kinds.html import add_html
from engine.reading.kinds.mail import add_content, attachment, envelope, parse, with_attachments
from engine.reading.kinds.rich_text import add_rich_text
from engine.reading.kinds.text import add_text, decode
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source

_CLASS, _SUBJECT, _SENT, _RECEIVED, _HEADERS = 0x001A, 0x0037, 0x0039, 0x0E06, 0x007D
_BODY, _RTF, _HTML, _BODY_CODE_PAGE, _CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3FDE, 0x3FFD
_DATA, _METHOD, _CONTENT_ID, _NAMES = 0x3701, 0x3705, 0x3712, (0x3707, 0x3704, 0x3001)
_ROLE, _ROLES, _SHOWN_ROLES = 0x0C15, {1: "To", 2: "Cc", 3: "Bcc"}, {"To": 0x0E04, "Cc": 0x0E03, "Bcc": 0x0E02}
# Someone's name, and where their address may be.
_RECIPIENT, _AUTHOR, _SENDER = (0x3001, 0x39FE, 0x3003), (0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F)
_EMBEDDED_MESSAGE = 5
_EPOCH = dt.datetime(1601, 1, 1, tzinfo=dt.UTC)


class _Folder:
    """A message, a recipient or an attachment."""

    def __init__(self, file: olefile.OleFileIO, path: str, header: int, encoding: str | None = None) -> None:
        self._file, self.path = file, path
        name = f"{path}__properties_version1.0"
        table = file.openstream(name).read()[header:] if file.exists(name) or not path else b""
        rows = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        self.numbers = {name: value if kind == 0x40 else value & 0xFFFFFFFF for kind, name, value in rows}
        in_mail = self.numbers.get(_BODY_CODE_PAGE, 0)  # That of its names too, if it is one of Windows' own.
        self._encoding = encoding or code_page(self.numbers.get(_CODE_PAGE) or in_mail * (874 <= in_mail <= 1258))

    def stored(self, name: int, kind: str = "0102") -> bytes:
        path = f"{self.path}__substg1.0_{name:04X}{kind}"
        return self._file.openstream(path).read() if self._file.exists(path) else b""

    def text(self, name: int) -> str:
        wide, narrow = self.stored(name, "001F"), self.stored(name, "001E").rstrip(b"\0")
        return (wide.decode("utf-16-le", "replace") or _decoded(narrow, self._encoding)).rstrip("\0")

    def person(self, name: int, *addresses: int) -> str:
        """Within a company, Exchange gives a path such as /O=EXCHANGELABS/… for an address."""
        address = next((text for text in map(self.text, addresses) if "@" in text and not text.startswith("/")), "")
        shown = "" if self.text(name).startswith("/") else self.text(name)
        return f"{shown} <{address}>" if shown and address not in ("", shown) else shown or address

    def inner(self, kind: str) -> list["_Folder"]:
        entry = self._file.root
        for step in self.path.split("/")[:-1]:
            entry = entry.kids_dict[step.lower()]
        names = sorted(kid.name for kid in entry.kids if kid.name.startswith(f"__{kind}_version1.0_"))
        return [_Folder(self._file, f"{self.path}{name}/", 8, self._encoding) for name in names]


def read(source: Source) -> Iterator[Page | Source]:
    with source.open() as stream, olefile.OleFileIO(stream) as file:
        if any(
            len(file.fat) <= sector <= olefile.MAXREGSECT for sector in file.fat
        ):  # olefile would read what is there.
            raise Unreadable("This Outlook message is incomplete. Save or copy it again.")
        message = _Folder(file, source.folder, 24 if source.folder else 32)
        flow = envelope(message.text(_SUBJECT), _fields(message))
        attached = message.inner("attach")
        if ".SMIME" in message.text(_CLASS).upper() and len(attached) == 1:
            files = add_content(flow, _secured(attached[0].stored(_DATA)))
        else:
            markup = _add_body(flow, message)
            files = [found for one in attached if (found := _attached(flow, one, markup, source))]
    yield from with_attachments(flow, files)


def _fields(message: _Folder) -> dict[str, str]:
    headers = parse(message.text(_HEADERS).encode())
    senders = [message.person(*_AUTHOR), message.person(*_SENDER)]
    senders = [one for one in senders if one.startswith(senders[0])]  # Not a secretary who sent it for the author.
    fields = {"From": str(headers.get("From", "")) or max(senders, key=len)}
    recipients = message.inner("recip")
    for number, role in _ROLES.items():
        people = [one.person(*_RECIPIENT) for one in recipients if one.numbers.get(_ROLE, 1) & 3 == number]
        fields[role] = ", ".join(people) or message.text(_SHOWN_ROLES[role])
    ticks = message.numbers.get(_SENT) or message.numbers.get(_RECEIVED)
    sent = f"{_EPOCH + dt.timedelta(microseconds=ticks // 10):%Y-%m-%d %H:%M %z}" if ticks else ""
    return fields | {"Date": sent}


def _secured(content: bytes) -> EmailMessage:
    """A signed message's one attachment is the whole message: as mail, or wrapped in its signature."""
    if not content.startswith(b"\x30"):
        return parse(content)
    message = EmailMessage()
    message.set_content(content, "application", "pkcs7-mime")
    return message


def _add_body(flow: Flow, message: _Folder) -> str:
    """Adds the richest form of it, since plain text shows what is struck out as if it were not. Gives its markup."""
    encoding = code_page(message.numbers.get(_BODY_CODE_PAGE, 0))
    if markup := message.text(_HTML) or _decoded(message.stored(_HTML), encoding):
        add_html(flow, markup)
        return markup
    try:
        rich = compressed_rtf.decompress(message.stored(_RTF)) if message.stored(_RTF) else b""
    except Exception:  # It raises nothing more particular.
        rich = b""
    if b"{\\rtf" in rich[:16] and not (b"\\fromtext" in rich[:200] and message.text(_BODY)):
        add_rich_text(flow, rich)
        return rich.decode("latin-1")
    add_text(flow, message.text(_BODY))
    if message.stored(_RTF) and not message.text(_BODY):
        flow.unread("Message text", f"It is damaged. {SAVE_AS_PDF}")
    return ""


def _attached(flow: Flow, folder: _Folder, markup: str, source: Source) -> Source | None:
    name = next(filter(None, map(folder.text, _NAMES)), "unnamed")
    content, content_id = folder.stored(_DATA), folder.text(_CONTENT_ID)
    if folder.numbers.get(_METHOD) == _EMBEDDED_MESSAGE:
        inner = attachment(f"{name.removesuffix('.msg')}.msg", b"")
        return replace(inner, content=source.content, folder=f"{folder.path}__substg1.0_3701000D/")
    if content_id and f"cid:{content_id}" in markup and not content.startswith(b"%PDF"):
        flow.picture(content)
    elif content:
        return attachment(name, content)
    else:
        flow.unread(f"Attachment {name}", f"It is a link or an object, not a file. {SAVE_AS_PDF}")
    return None


def _decoded(content: bytes, encoding: str | None) -> str:
    return content.decode(encoding, "replace") if encoding else decode(content) if content else ""
