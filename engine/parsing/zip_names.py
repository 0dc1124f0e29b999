"""The names in a ZIP archive. Windows writes them in the computer's own code page, and does not say which."""

import contextlib
import re
import struct
import zipfile
import zlib
from collections.abc import Sequence

from engine.parsing.characters import clean

_UTF_8, _UNICODE_PATH = 0x800, 0x7075  # A flag, and the extra field in which Info-ZIP and WinRAR repeat the name.
_WESTERN = "cp850"  # Has the letters of code page 437 in the same places, and more.
_CODE_PAGES = ("cp850", "cp852", "cp857", "cp866", "cp737", "cp862", "cp874", "cp932", "cp949", "gb18030", "big5hkscs")
# The two-byte codes of the characters in everyday use. A wrong one of these code pages yields mostly the others.
_EVERYDAY = {
    "cp932": re.compile(rb"[\x81-\x98]."),
    "cp949": re.compile(rb"[\xa1-\xa3\xb0-\xc8][\xa1-\xfe]"),
    "gb18030": re.compile(rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]"),
    "big5hkscs": re.compile(rb"[\xa1\xa2\xa4-\xc6]."),
}
_SAMPLE_NAMES = 2000
_CLEAR_LEAD = 0.01  # Of chardet's confidence. By less, it told Western names from Central European ones at random.
_LATIN, _OTHER_ALPHABET, _EASTERN = "A-Za-zÀ-ÖØ-öø-ž", "\u0370-\u05ff\u0e00-\u0e7f", "\u3040-\u9fff\uac00-\ud7a3"
# What a wrong code page makes of a name: drawing characters, rare signs, and words of two scripts or of accents only.
_GARBLE = re.compile(
    "[\x80-\xa2\xa4-\xa6\xa8\xac-\xaf\xb1-\xb6\xb8\xb9\xbc-\xbe\xd7\xf7\u0192\u02c0-\u02ff\u2017-\u2022\u2219\u221a]"
    f"|[\u2500-\u25ff]|[{_LATIN}][{_OTHER_ALPHABET}]|[{_OTHER_ALPHABET}][{_LATIN}]"
    r"|(?<![A-Za-zÀ-ž])[À-ž]{3}|[a-zß-ÿ][À-Þ]"
    r"|[^\x00-\x7f]\\[./]"  # Half a character, taken for the end of a folder's name.
    f"|(?<=[A-Za-z])[{_EASTERN}](?![{_EASTERN}])|(?<![{_EASTERN}])[{_EASTERN}](?=[a-z])"
)


def names_of(entries: Sequence[zipfile.ZipInfo]) -> list[str]:
    """With "/" between folders and after a folder's name, and no step that leads upwards."""
    stated = [_stated(entry) for entry in entries]
    # Together, since one short name fits many code pages.
    code_page = _code_page([name for name in stated if isinstance(name, bytes)][:_SAMPLE_NAMES])
    return [_tidy(name.decode(code_page, "replace") if isinstance(name, bytes) else name) for name in stated]


def _stated(entry: zipfile.ZipInfo) -> str | bytes:
    """As text if its encoding is known. `filename` will not do: on Windows every byte 0x5C is changed in it."""
    if entry.flag_bits & _UTF_8:
        return entry.orig_filename
    raw, extra = entry.orig_filename.encode("cp437"), entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field[:5] == struct.pack("<BI", 1, zlib.crc32(raw)) and field[5:]:
            return field[5:].decode("utf-8", "replace")
    with contextlib.suppress(UnicodeDecodeError):  # macOS writes UTF-8 without saying so.
        return raw.decode()
    return raw


def _code_page(names: Sequence[bytes]) -> str:
    if not names:
        return _WESTERN
    import chardet

    sample, garble = b"\n".join(names), {}
    for code_page in _CODE_PAGES:
        with contextlib.suppress(UnicodeDecodeError):
            garble[code_page] = _garble(sample.decode(code_page), code_page)
    fitting = [code_page for code_page, count in garble.items() if count == min(garble.values())]
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=fitting, no_match_encoding=fitting[0], compat_names=False
    )
    chances = {guess["encoding"]: guess["confidence"] for guess in guesses}
    return max(fitting, key=lambda page: chances.get(page, 0.0) + _CLEAR_LEAD * (page == _WESTERN))


def _garble(text: str, code_page: str) -> int:
    count = len(_GARBLE.findall(text))
    if everyday := _EVERYDAY.get(code_page):
        count += sum(not everyday.fullmatch(one.encode(code_page, "replace")) for one in text if not one.isascii())
    return count


def _tidy(name: str) -> str:
    steps = (clean(step) for step in re.split(r"[/\\]", name))
    return ("/".join(step for step in steps if step.strip(".")) or "unnamed") + "/" * name.endswith(("/", "\\"))
