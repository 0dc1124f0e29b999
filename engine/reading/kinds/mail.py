"""Mail messages (EML). Attachments follow the message as further pages."""

import contextlib
import email
import email.policy
import mimetypes
from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import PurePath

from engine.reading.characters import clean
from engine.reading.flow import Flow
from engine.reading.kinds.html import add_html
from engine.reading.kinds.image import scans_among
from engine.reading.kinds.text import add_text, decode
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source

_FIELDS = ("From", "To", "Cc", "Date")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")


def read(source: Source) -> Iterator[Page | Source]:
    message = email.message_from_bytes(
        source.read().removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default
    )
    if not message.keys():
        raise Unreadable("This file is named as a mail message but is not one. Save the message again.")
    bodies: list[EmailMessage] = []
    others: list[EmailMessage] = []
    _sort_parts(message, bodies, others)
    flow = envelope(str(message.get("Subject", "")), {name: str(message.get(name, "")) for name in _FIELDS})
    for body in bodies:
        (add_html if body.get_content_subtype() == "html" else add_text)(flow, _text(body))
    files = [_file(part) for part in others if not _is_decoration(part)]
    yield from with_attachments(flow, files)
    yield from scans_among((_bytes(part) for part in others if _is_decoration(part)), "Picture")


def envelope(subject: str, fields: dict[str, str]) -> Flow:
    flow = Flow(sections=False)
    flow.heading(subject, 1)
    for name, value in fields.items():
        if value:
            flow.paragraph(f"{name}: {value}")
    return flow


def with_attachments(flow: Flow, files: list[tuple[str, bytes]]) -> Iterator[Page | Source]:
    names = [clean(name) for name, _ in files]
    if names:
        flow.paragraph(f"Attachments: {', '.join(names)}")
    yield from flow.pages()
    for name, (_, content) in zip(names, files, strict=True):
        yield Source(content, name, place=f"Attachment {name}")


def _sort_parts(part: EmailMessage, bodies: list[EmailMessage], others: list[EmailMessage]) -> None:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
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
    return part.get_content_maintype() == "image" and "Content-ID" in part and not part.is_attachment()


def _bytes(part: EmailMessage) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: EmailMessage) -> str:
    with contextlib.suppress(LookupError, UnicodeError):  # Mail often names no character set, or a wrong one.
        return _bytes(part).decode(part.get_content_charset("ascii"))
    return decode(_bytes(part))


def _file(part: EmailMessage) -> tuple[str, bytes]:
    name = part.get_filename() or ""
    if part.get_content_type() == "message/rfc822":
        inner = next(part.iter_parts())
        return f"{name.removesuffix('.eml') or inner.get('Subject', 'message')}.eml", inner.as_bytes()
    if not PurePath(name).suffix:
        name = (name or "unnamed") + (mimetypes.guess_extension(part.get_content_type()) or "")
    return name, _bytes(part)
