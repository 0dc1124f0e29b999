import base64
import hashlib
import io
import tempfile
import zipfile
import zlib

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from msoffcrypto.format.ooxml import OOXMLFile

from engine.parsing.formats import read_pages
from engine.parsing.pages import Locked
from engine.parsing.render import Renderer
from tests.engine.parsing.office_files import PASSWORD, saved_as


def encrypted(content, password):
    OOXMLFile(io.BytesIO(content)).encrypt(password, locked := io.BytesIO())
    return locked.getvalue()


def encrypted_whole(content):
    """As newer versions of LibreOffice do."""
    start, salt = bytes(12), bytes(16)
    slow = Argon2id(salt=salt, length=32, iterations=1, lanes=1, memory_cost=8)
    key = slow.derive(hashlib.sha256(PASSWORD.encode()).digest())
    manifest = f"""<manifest><file-entry full-path="encrypted-package"><encryption-data>
        <algorithm algorithm-name="#aes256-gcm" initialisation-vector="{base64.b64encode(start).decode()}"/>
        <start-key-generation start-key-generation-name="#sha256" key-size="32"/>
        <key-derivation key-derivation-name="argon2id" argon2-iterations="1" argon2-memory="8" argon2-lanes="1"
            salt="{base64.b64encode(salt).decode()}" key-size="32"/></encryption-data></file-entry></manifest>"""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("META-INF/manifest.xml", manifest)
        packed = zlib.compress(content, wbits=-zlib.MAX_WBITS)
        package.writestr("encrypted-package", start + AESGCM(key).encrypt(start, packed, None))
    return file.getvalue()


@pytest.mark.parametrize("ending", ["docx", "doc", "xls", "ods", "odt"])
def test_a_locked_file_opens_with_its_password_and_in_memory(ending, monkeypatch, tmp_path):
    makers = {"docx": lambda content: encrypted(content, PASSWORD), "odt": encrypted_whole}
    content = makers[ending](saved_as(ending)) if ending in makers else saved_as(f"locked.{ending}")
    name = f"a.{ending}"
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))  # Any temporary file would fail.
    with pytest.raises(Locked, match="Enter its password"):
        list(read_pages(content, name))
    with pytest.raises(Locked, match="does not open"):
        Renderer().layout(content, name, "wrong")
    text = " ".join(page.text for page in read_pages(content, name, PASSWORD))
    assert ("R$ 1,200.00" if ending in ("xls", "ods") else "The rent is 750 euros.") in text


def test_a_workbook_that_only_forbids_changes_needs_no_password():
    first, _ = read_pages(encrypted(saved_as("xlsx"), "VelvetSweatshop"), "a.xlsx")
    assert "Read me first" in first.text
