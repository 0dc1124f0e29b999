"""Windows names an encoding by a number."""

import codecs

_CODE_PAGES = {
    1200: "utf-16-le", 10000: "mac-roman", 20127: "cp1252", 20866: "koi8-r", 21866: "koi8-u", 28591: "cp1252",
    38598: "iso8859-8", 50220: "iso2022-jp", 50221: "iso2022-jp-ext", 50222: "iso2022-jp", 50225: "iso2022-kr",
    51932: "euc-jp", 51936: "gbk", 51949: "euc-kr", 52936: "hz", 54936: "gb18030", 65000: "utf-7",
}  # fmt: skip


def code_page(number: int) -> str | None:
    """Python's name for one of Windows' encodings."""
    name = _CODE_PAGES.get(number) or (f"iso8859-{number - 28590}" if 28590 < number < 28607 else f"cp{number}")
    try:
        return codecs.lookup(name).name
    except LookupError:
        return None
