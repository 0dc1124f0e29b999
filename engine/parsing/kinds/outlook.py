"""Outlook messages and appointments (MSG). The numbers of their properties are from MS-OXPROPS."""

from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage

import compressed_rtf
import olefile

from engine.parsing.flow import Flow
from engine.parsing.kinds.code_pages import code_page
from engine.parsing.kinds.embedded import SAVE_AS_PDF
from engine.parsing.kinds.html import add_html
from engine.parsing.kinds.mail import add_content, addressed, attachment, envelope, parse, with_attachments
from engine.parsing.kinds.outlook_folders import BODY_CODE_PAGE, Folder, decoded
from engine.parsing.kinds.outlook_times import event_fields
from engine.parsing.kinds.rich_text import add_rich_text
from engine.parsing.kinds.thread import Thread
from engine.parsing.pages import Page, Unreadable
from engine.parsing.source import Source

_CLASS, _SUBJECT, _SENT, _RECEIVED, _HEADERS = 0x001A, 0x0037, 0x0039, 0x0E06, 0x007D
_MESSAGE_ID, _IN_REPLY_TO = 0x1035, 0x1042
_BODY, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_DATA, _METHOD, _CONTENT_ID, _NAMES = 0x3701, 0x3705, 0x3712, (0x3707, 0x3704, 0x3001)
_ROLE, _ROLES, _SHOWN_ROLES = 0x0C15, {1: "To", 2: "Cc", 3: "Bcc"}, {"To": 0x0E04, "Cc": 0x0E03, "Bcc": 0x0E02}
# Someone's name, and where their address may be.
_RECIPIENT, _AUTHOR, _SENDER = (0x3001, 0x39FE, 0x3003), (0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F)
_EMBEDDED_MESSAGE = 5


def read(source: Source) -> Iterator[Page | Source]:
    with source.open() as stream, olefile.OleFileIO(stream) as file:
        if any(
            len(file.fat) <= sector <= olefile.MAXREGSECT for sector in file.fat
        ):  # olefile would read what is there.
            raise Unreadable("This Outlook message is incomplete. Save or copy it again.")
        message = Folder(file, source.folder, 24 if source.folder else 32)
        kind = message.text(_CLASS).upper()
        fields = _fields(message) | dict(event_fields(message, kind))
        flow = envelope(message.text(_SUBJECT), fields)
        mail = addressed(fields, message.text(_MESSAGE_ID), message.text(_IN_REPLY_TO))
        attached = message.inner("attach")
        if ".SMIME" in kind and len(attached) == 1:
            files = add_content(flow, _secured(attached[0].stored(_DATA)))
        else:
            markup = _add_body(flow, message)
            files = [found for one in attached if (found := _attached(flow, one, markup, source))]
    yield from with_attachments(flow, files, mail)


def _fields(message: Folder) -> dict[str, str]:
    headers = parse(message.text(_HEADERS).encode())
    senders = [message.person(*_AUTHOR), message.person(*_SENDER)]
    senders = [one for one in senders if one.startswith(senders[0])]  # Not a secretary who sent it for the author.
    fields = {"From": str(headers.get("From", "")) or max(senders, key=len)}
    recipients = message.inner("recip")
    for number, role in _ROLES.items():
        people = [one.person(*_RECIPIENT) for one in recipients if one.numbers.get(_ROLE, 1) & 3 == number]
        fields[role] = ", ".join(people) or message.text(_SHOWN_ROLES[role])
    sent = message.time(_SENT) or message.time(_RECEIVED)
    return fields | {"Date": f"{sent:%Y-%m-%d %H:%M %z}" if sent else ""}


def _secured(content: bytes) -> EmailMessage:
    """A signed message's one attachment is the whole message: as mail, or wrapped in its signature."""
    if not content.startswith(b"\x30"):
        return parse(content)
    message = EmailMessage()
    message.set_content(content, "application", "pkcs7-mime")
    return message


def _add_body(flow: Thread, message: Folder) -> str:
    """Adds the richest form of it, since plain text shows what is struck out as if it were not. Gives its markup."""
    encoding = code_page(message.numbers.get(BODY_CODE_PAGE, 0))
    if markup := message.text(_HTML) or decoded(message.stored(_HTML), encoding):
        with flow.body():
            add_html(flow, markup, quote=flow.quote)
        return markup
    try:
        rich = compressed_rtf.decompress(message.stored(_RTF)) if message.stored(_RTF) else b""
    except Exception:  # It raises nothing more particular.
        rich = b""
    if b"{\\rtf" in rich[:16] and not (b"\\fromtext" in rich[:200] and message.text(_BODY)):
        with flow.body():
            add_rich_text(flow, rich)
        return rich.decode("latin-1")
    flow.plain(message.text(_BODY))
    if message.stored(_RTF) and not message.text(_BODY):
        flow.unread("Message text", f"It is damaged. {SAVE_AS_PDF}")
    return ""


def _attached(flow: Flow, folder: Folder, markup: str, source: Source) -> Source | None:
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
