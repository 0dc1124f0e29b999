"""The invented documents that the window's tests ask about."""

import os
from pathlib import Path

import pymupdf

HANDBOOK, NOTES = "handbook.pdf", "kitchen notes.txt"
HOSTILE = "R&D &amp; co.txt" if os.name == "nt" else "<b>R&D<img src=x>.txt"
FACT = "The boiler in the north wing is serviced every 14 months by Tarn Heating."
FACT_PAGE = 3
_PAGES = (
    "Visitors sign in at the front desk and wear a badge. The front desk opens at eight.",
    "Bicycles are kept in the yard behind the front desk building. The yard gate locks at night.",
    FACT,
    "The library on the second floor lends atlases for three weeks.",
)
NOTES_FACT = "The marmalade is kept in the blue cupboard."
HOSTILE_TEXT = "The greenhouse key is marked <i>K7</i> &amp; hangs beside **the door**."


def pdf(path: Path, *pages: str, password: str | None = None, rotation: int = 0) -> Path:
    with pymupdf.open() as document:
        for text in pages:
            page = document.new_page()
            page.insert_text((72, 90), f"Part {page.number + 1}", fontsize=18)
            page.insert_textbox(pymupdf.Rect(72, 520, 330, 700), text, fontsize=12)
            page.set_rotation(rotation)
        document.set_toc([[1, f"Part {number}", number] for number in range(1, len(pages) + 1)])
        encryption = pymupdf.PDF_ENCRYPT_AES_256 if password else pymupdf.PDF_ENCRYPT_NONE
        document.save(path, encryption=encryption, user_pw=password)
    return path


def write(folder: Path) -> list[Path]:
    # Characters beyond the first plane come before the fact: Qt counts each of them twice, and Python once.
    (folder / NOTES).write_text(f"Breakfast 🍊🍞🫖 is at nine. {NOTES_FACT} Spoons 🥄 are in the drawer.\n", "utf-8")
    (folder / HOSTILE).write_text(HOSTILE_TEXT, "utf-8")
    return [pdf(folder / HANDBOOK, *_PAGES), folder / NOTES, folder / HOSTILE]
