"""Outlook messages (MSG)."""

from collections.abc import Iterator

from oxmsg import Message

from engine.reading.kinds.html import add_html
from engine.reading.kinds.image import scans_among
from engine.reading.kinds.mail import envelope, with_attachments
from engine.reading.kinds.text import add_text
from engine.reading.pages import Page
from engine.reading.source import Source

_CONTENT_ID, _COMPRESSED_RTF, _DISPLAY_NAME = 0x3712, 0x1009, 0x3001  # Property numbers, from MS-OXPROPS.
_SAVE_IT = "Open it in Outlook, save it as a PDF and add that."


def read(source: Source) -> Iterator[Page | Source]:
    message = Message.load(source.read())
    recipients = ", ".join(f"{one.name} <{one.email_address}>".removesuffix(" <>") for one in message.recipients)
    sent = message.sent_date.strftime("%Y-%m-%d %H:%M %z") if message.sent_date else ""
    flow = envelope(message.subject, {"From": message.sender or "", "To": recipients, "Date": sent})
    markup = message.html_body or ""
    if markup:
        add_html(flow, markup)
    else:
        add_text(flow, message.body or "")
    files, pictures, unread = [], [], []
    for attachment in message.attachments:
        name = attachment.file_name or attachment.properties.str_prop_value(_DISPLAY_NAME) or "unnamed"
        content_id = attachment.properties.str_prop_value(_CONTENT_ID)
        if not attachment.attached_by_value:
            unread.append((f"Attachment {name}", "It is an Outlook item or a link, not a file."))
        elif content_id and f"cid:{content_id}" in markup:
            pictures.append(attachment.file_bytes or b"")
        else:
            files.append((name, attachment.file_bytes or b""))
    if not (markup or message.body) and message.properties.binary_prop_value(_COMPRESSED_RTF):
        unread.append(("Message text", "It is stored only in Outlook's own format."))
    yield from with_attachments(flow, files)
    yield from scans_among(pictures, "Picture")
    for place, why in unread:
        yield Page(0, state="unread", reason=f"{place}: {why} {_SAVE_IT}", place=place)
