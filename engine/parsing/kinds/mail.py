"""Mail messages (EML). Attachments follow the message as further pages."""

import contextlib
import email
import mimetypes
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from pathlib import PurePath

from asn1crypto import cms

from engine.parsing.characters import clean
from engine.parsing.flow import Flow
from engine.parsing.headers import HEADERS
from engine.parsing.kinds.html import add_html
from engine.parsing.kinds.text import decode
from engine.parsing.kinds.thread import Thread
from engine.parsing.pages import Envelope, Page, Unreadable
from engine.parsing.source import Source

_FIELDS = ("From", "To", "Cc", "Bcc", "Date")
_CALENDARS = ("text/calendar", "application/ics")
_SEALED = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")


def read(source: Source) -> Iterator[Page | Source]:
    message = parse(source.read())
    if not message.keys():
        raise Unreadable("This file is named as a mail message but is not one. Save the message again.")
    fields = {name: str(message.get(name, "")) for name in _FIELDS}
    flow = envelope(str(message.get("Subject", "")), fields)
    mail = addressed(fields, str(message.get("Message-ID", "")), str(message.get("In-Reply-To", "")))
    yield from with_attachments(flow, add_content(flow, message), mail)


def add_content(flow: Thread, message: EmailMessage) -> list[Source]:
    """Adds its text and pictures, and gives its attachments."""
    bodies: list[EmailMessage] = []
    others: list[EmailMessage] = []
    _sort_parts(message, bodies, others)
    saved = {part["Content-Location"]: part for part in others if "Content-Location" in part}  # With a web page.
    others = _add_invitations(flow, others)
    for body in bodies:
        if body.get_content_subtype() == "html":
            with flow.body():
                add_html(flow, _text(body), True, lambda at: _bytes(saved[at]) if at in saved else None, flow.quote)
        else:
            flow.plain(_text(body))
    files = []
    for part in others:
        if _is_decoration(part):
            flow.picture(_bytes(part))
        elif part.get_content_type() in (*_SEALED, "multipart/encrypted"):
            flow.unread("Message text", "It is encrypted. Open it in your mail program, save it as a PDF and add that.")
        else:
            files.append(attachment(*_file(part)))
    return files


def _add_invitations(flow: Flow, parts: list[EmailMessage]) -> list[EmailMessage]:
    """Gives the other parts. An invitation is often attached as a file too, which would say it all again."""
    invitations = [part for part in parts if part.get_content_type() in _CALENDARS and not part.get_filename()]
    if not invitations:
        return parts
    from engine.parsing.kinds.calendar import add_calendar  # Other mail need not wait for its library.

    for part in invitations:
        try:
            add_calendar(flow, _bytes(part), titled=False, encoding=part.get_content_charset())
        except Unreadable as trouble:
            flow.unread("Invitation", str(trouble))
    said = [_bytes(part).split() for part in invitations]
    return [part for part in parts if part.get_content_type() not in _CALENDARS or _bytes(part).split() not in said]


def attachment(name: str, content: bytes) -> Source:
    return Source(content, clean(name), place=f"Attachment {clean(name)}")


def parse(content: bytes) -> EmailMessage:
    return email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=HEADERS)


def envelope(subject: str, fields: dict[str, str]) -> Thread:
    flow = Thread(", ".join(f"{name}: {clean(fields[name])}" for name in ("From", "Date") if fields.get(name)))
    flow.heading(subject, 1)
    for name, value in fields.items():
        if value:
            flow.paragraph(f"{name}: {value}")
    return flow


def addressed(fields: dict[str, str], own_id: str, answers: str) -> Envelope:
    people = []
    for role in _FIELDS[:-1]:
        name = ""
        for piece in filter(None, " ".join(clean(fields.get(role, "")).split()).split(", ")):
            name = f"{name}, {piece}" if name else piece  # A name may hold a comma, so only its address ends it.
            if "@" in piece:
                people.append((role, name))
                name = ""
        people += [(role, name)] * bool(name)
    own_id, answers = (clean(text).rpartition("<")[2].partition(">")[0].strip() for text in (own_id, answers))
    return Envelope(tuple(people), own_id, answers)


def with_attachments(flow: Thread, files: list[Source], mail: Envelope) -> Iterator[Page | Source]:
    if files:
        flow.resume()
        flow.paragraph(f"Attachments: {', '.join(file.name for file in files)}")
    first, *rest = flow.pages()
    yield from (replace(first, mail=mail), *rest)
    yield from files
    yield from flow.held()


def _signed(part: EmailMessage) -> EmailMessage | None:
    """What was signed, where the signature wraps it."""
    if part.get_content_type() in _SEALED:
        with contextlib.suppress(ValueError, TypeError, KeyError):
            return parse(cms.ContentInfo.load(_bytes(part))["content"]["encap_content_info"]["content"].native or b"")
    return None


def _sort_parts(part: EmailMessage, bodies: list[EmailMessage], others: list[EmailMessage]) -> None:
    if (signed := _signed(part)) is not None:
        _sort_parts(signed, bodies, others)
    elif (
        part.get_content_maintype() == "multipart" and part.is_multipart() and part.get_content_subtype() != "encrypted"
    ):
        children = [child for child in part.iter_parts() if isinstance(child, EmailMessage)]
        if part.get_content_subtype() == "alternative":  # The same message in several forms, the one people see last.
            texts = [child for child in children if child.is_multipart() or _is_body(child)]
            children = [child for child in children if child not in texts[:-1]]
        for child in children:
            _sort_parts(child, bodies, others)
    elif _is_body(part):
        bodies.append(part)
    elif part.get_content_type() not in _SIGNATURES:
        others.append(part)


def _is_body(part: EmailMessage) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename())


def _is_decoration(part: EmailMessage) -> bool:
    """A picture placed in the text, most often a logo."""
    placed = "Content-ID" in part or "Content-Location" in part
    return part.get_content_maintype() == "image" and placed and not part.is_attachment()


def _bytes(part: EmailMessage) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: EmailMessage) -> str:
    with contextlib.suppress(LookupError, UnicodeError):  # Mail often names no character set, or a wrong one.
        return _bytes(part).decode(part.get_content_charset("ascii").removesuffix("-i"))  # As in iso-8859-8-i.
    return decode(_bytes(part))


def _file(part: EmailMessage) -> tuple[str, bytes]:
    name = part.get_filename() or ""
    if part.get_content_type() == "message/rfc822":
        inner = next(part.iter_parts())
        return f"{name.removesuffix('.eml') or inner.get('Subject', 'message')}.eml", inner.as_bytes()
    if not PurePath(name).suffix:
        name = (name or "unnamed") + (mimetypes.guess_extension(part.get_content_type()) or "")
    return name, _bytes(part)
