from email.message import EmailMessage

import pymupdf
import pytest

from engine.parsing.limits import MAX_NESTING
from engine.parsing.pages import Unreadable
from tests.engine.parsing.outlook_file import message_folder, outlook_message
from tests.engine.parsing.samples import blocks, place_of, read_bytes


def message(subject, body="See below."):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = subject, "Ines <ines@example.org>"
    mail.set_content(body, charset="latin-1")
    return mail


def test_every_attachment_is_read_or_reported(tmp_path):
    plan = pymupdf.open()
    for text in ("Cover", "Dredge in May."):
        plan.new_page().insert_text((72, 100), text)
    mail = message("Café plan")
    mail.add_alternative("<p>See <b>below</b>.</p>", subtype="html")
    for name, content in {
        "plan.pdf": plan.tobytes(),
        "locked.pdf": plan.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x", owner_pw="y"),
        "song.mp3": b"ID3",
    }.items():
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    mail.add_attachment(message("Earlier", "Renée agreed."))
    body, _, second, locked, song, forwarded = read_bytes(tmp_path, "a.eml", bytes(mail))
    assert blocks(body)[:3] == ["Café plan", "From: Ines <ines@example.org>", "See below."]
    assert body.text.count("See below.") == 1
    assert (second.number, second.text, second.place) == (3, "Dredge in May.", "Attachment plan.pdf, page 2")
    assert (locked.state, song.state) == ("unread", "unread")
    assert "password" in locked.reason
    assert ".mp3" in song.reason
    assert (blocks(forwarded)[-1], forwarded.place) == ("Renée agreed.", "Attachment Earlier.eml")


def test_messages_within_messages_stop_at_the_limit(tmp_path):
    mail = message("Innermost")
    for depth in range(MAX_NESTING + 3):
        outer = message(f"Level {depth}")
        outer.add_attachment(mail)
        mail = outer
    pages = read_bytes(tmp_path, "a.eml", bytes(mail))
    assert [page.state for page in pages] == ["text"] * (MAX_NESTING + 1) + ["unread"]
    assert "attachments deep" in pages[-1].reason


def test_an_outlook_message_with_an_attachment(tmp_path):
    content = outlook_message("Fees", "Renée sent the list.", {"fees.csv": b"Boat,Fee\nTern,12\n"})
    body, attached = read_bytes(tmp_path, "a.msg", content)
    assert blocks(body) == ["Fees", "Renée sent the list.", "Attachments: fees.csv"]
    assert place_of(attached, "Tern") == "Attachment fees.csv, row 2"


def test_outlook_names_each_person_in_their_role(tmp_path):
    sender = {0x0C1A: "Ines Costa", 0x0C1F: "/O=EXCHANGELABS/OU=X/CN=INES", 0x5D01: "ines@example.org"}
    content = outlook_message("Fees", "Agreed.", {}, sender, [(1, "Ada"), (2, "Bo"), (3, "Cy")])
    (page,) = read_bytes(tmp_path, "a.msg", content)
    assert blocks(page)[1:5] == ["From: Ines Costa <ines@example.org>", "To: Ada", "Cc: Bo", "Bcc: Cy"]


def test_an_outlook_message_within_another(tmp_path):
    inner = message_folder("Earlier", "Renée agreed.", {"fees.txt": b"The fee is 12."})
    _, forwarded, attached = read_bytes(tmp_path, "a.msg", outlook_message("Fwd", "See.", {"Earlier": inner}))
    assert blocks(forwarded)[:2] == ["Earlier", "Renée agreed."]
    assert (attached.text, attached.place) == ("The fee is 12.", "Attachment Earlier.msg, attachment fees.txt")


def test_the_attachments_of_signed_outlook_mail(tmp_path):
    mail = message("Fees", "Signed text.")
    mail.add_attachment("The fee is 12.", filename="fees.txt")
    mail.add_attachment(b"0", "application", "pkcs7-signature", filename="smime.p7s")
    content = outlook_message("Fees", "", {"smime.p7m": bytes(mail)}, {0x001A: "IPM.Note.SMIME.MultipartSigned"})
    body, attached = read_bytes(tmp_path, "a.msg", content)
    assert (blocks(body)[1], attached.text) == ("Signed text.", "The fee is 12.")


def test_outlook_html_in_a_hebrew_code_page(tmp_path):
    body = {0x1013: "<p>שלום <s>900</s> 750</p>".encode("iso8859-8"), 0x3FDE: 38598}
    (page,) = read_bytes(tmp_path, "a.msg", outlook_message("Fees", "שלום 900 750", {}, body))
    assert (blocks(page)[1], page.struck) == ("שלום 750", "900")


def test_an_outlook_message_that_was_cut_short_is_refused(tmp_path):
    with pytest.raises(Unreadable, match="incomplete"):
        read_bytes(tmp_path, "a.msg", outlook_message("Fees", "Agreed.", {"a.txt": b"Fee"})[:-512])
