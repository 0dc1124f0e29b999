"""The documents and questions that the rows are measured on."""

import random
import shutil
from pathlib import Path

_SCAN_DPI = 200  # An office scanner's default.
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]


def files_in(folder: Path) -> list[Path]:
    """The kinds that the plain pipeline reads; every side is given exactly these."""
    return sorted(file for file in folder.rglob("*") if file.suffix.lower() in (".pdf", ".txt", ".md"))


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def answerable(folder: Path, count: int | None = None) -> list[str]:
    """The first questions that have an answer and stand alone."""
    from engine.evaluation.scoring import read_questions

    labelled = [line for _, line in read_questions(folder)]
    return [line.question for line in labelled if not (line.unanswerable or line.history)][:count]


def sample_pages(folder: Path, fraction: float, out: Path) -> tuple[int, int]:
    """Copies evenly spaced pages of all the documents to `out`. Returns how many, and of how many."""
    import pymupdf

    kept = total = 0
    for number, file in enumerate(files_in(folder)):
        source = pymupdf.open(file) if file.suffix.lower() == ".pdf" else None
        count = source.page_count if source else 1
        pages = [at for at in range(count) if int((total + at + 1) * fraction) > int((total + at) * fraction)]
        kept, total = kept + len(pages), total + count
        if source and 0 < len(pages) < count:
            source.select(pages)
            source.save(out / f"{number}-{file.name}", garbage=1)
        elif pages:
            shutil.copyfile(file, out / f"{number}-{file.name}")
    if not kept:
        raise SystemExit(f"{fraction:.0%} of {total} pages is less than a page. Raise --fraction.")
    return kept, total


def write_small_files(count: int, out: Path) -> Path:
    """Notes of three sentences, no two alike."""
    chance = random.Random(0)
    for number in range(count):
        person, town, thing = ("".join(chance.choices(_SYLLABLES, k=3)) for _ in range(3))
        (out / f"note-{number:06}.txt").write_text(
            f"Order {number} was placed by {person.title()} in {town.title()}. It is for {chance.randint(2, 900)} "
            f"crates of {thing}. Payment is due within {chance.randint(7, 90)} days of delivery.\n"
        )
    return out


def write_scan(folder: Path, pages: int, out: Path) -> Path:
    """Pictures of pages from the middle of the first PDF, with no text layer."""
    import pymupdf

    source = pymupdf.open(next(file for file in files_in(folder) if file.suffix.lower() == ".pdf"))
    scan = pymupdf.open()
    for number in range(pages):
        page = source[(source.page_count // 2 + number) % source.page_count]
        picture = page.get_pixmap(dpi=_SCAN_DPI, colorspace="gray").tobytes("jpeg")
        scan.new_page(width=page.rect.width, height=page.rect.height).insert_image(page.rect, stream=picture)
    scan.save(out)
    return out
