from pathlib import Path

import pymupdf
import pytest

from engine.parsing.ocr import recognise
from engine.parsing.pages import OTHER_SCRIPT, Page
from models.store.bundle import export_bundle, import_bundle
from models.store.installed import ModelStore
from models.trouble import Trouble

TEXTS = {
    "rus": "Смотритель маяка заплатил 480 рублей за масло, которое привезли в четверг на пароме из города.",
    "ara": "دفع حارس المنارة 480 ريالا ثمن الزيت الذي وصل يوم الخميس على متن السفينة من المدينة.",
    "kor": "등대지기는 목요일에 배로 도착한 기름 값으로 480원을 지급하였다. 영수증은 항구 사무소에 보관한다.",
}


def scanned(language, models=()):
    page = pymupdf.open().new_page(width=330, height=90)
    page.insert_htmlbox((15, 15, 315, 85), f"<p dir={'rtl' if language == 'ara' else 'ltr'}>{TEXTS[language]}</p>")
    return recognise(page.get_pixmap(dpi=200).tobytes(), "scan.png", Page(1, state="pending"), None, models)


def model_file(language):
    found = next(Path("/usr/share").glob(f"tesseract-ocr/*/tessdata/{language}.traineddata"), None)
    return found or pytest.skip(f"needs the system's package tesseract-ocr-{language}")


@pytest.mark.parametrize("language", TEXTS)
def test_without_its_model_a_script_is_reported_unread(language):
    page = scanned(language)
    assert (page.state, page.reason, page.text) == ("unread", OTHER_SCRIPT, "")


@pytest.mark.parametrize("language", TEXTS)
def test_the_right_model_is_found_among_several(language):
    page = scanned(language, [model_file(name) for name in TEXTS])
    read, whole = "".join(page.text.replace("\ufffd", "").split()), "".join(TEXTS[language].split())
    assert "480" in read
    assert whole.startswith(read)
    assert page.state == ("ocr" if read == whole else "unread")  # Tesseract can pass over a short last line.


def test_a_model_for_another_script_reads_nothing():
    assert scanned("kor", [model_file("rus")]).state == "unread"


def test_a_model_travels_in_a_bundle(tmp_path):
    here, there = ModelStore(tmp_path / "here"), ModelStore(tmp_path / "there")
    here.add(model_file("rus"))
    export_bundle(here, tmp_path / "models.zip")
    import_bundle(there, tmp_path / "models.zip")
    assert "480 рублей" in scanned("rus", there.chosen("cyrillic-scans").scan_files).text


@pytest.mark.parametrize(("name", "message"), [("rus", "is damaged"), ("heb", "cannot use")])
def test_a_model_that_cannot_serve_is_refused(tmp_path, name, message):
    (file := tmp_path / f"{name}.traineddata").write_bytes(b"not a model" * 50)
    with pytest.raises(Trouble, match=message):
        ModelStore(tmp_path / "models").add(file)
