"""Markdown in which a document's words stay words: no links, images, HTML or formatting of their own."""

import re
from collections.abc import Iterable

from engine.export.outline import BULLET, Kind, Line

_DRESS: dict[Kind, str] = {
    "title": "# {}",
    "question": "## {}",
    "heading": "### {}",
    "label": "**{}**",
    "warning": "**{}**",
    "note": "*{}*",
    "context": "*{}*",
    "quote": "> {}",
    "record": "- {}",
}
_ACTIVE = re.compile(
    r"""(?P<address>(?<![^\s`])[^\s`@]*@[^\s`]+)  # Some viewers link an e-mail address even when it is escaped.
    | [\\`*_\[\]<>&~|#$^{}=]
    | ^[-+:]                                      # A list, a rule or a definition.
    | (?<=\d)[.)](?=\s|$)                         # A numbered list.
    | :(?=//) | (?<=www)\.                        # A bare web address.""",
    re.VERBOSE | re.IGNORECASE,
)


def markdown(lines: Iterable[Line]) -> str:
    return "\n\n".join(_dressed(line) for line in lines if line.text) + "\n"


def _dressed(line: Line) -> str:
    text = _DRESS.get(line.kind, "{}").format(_escaped(line.text))
    return text if line.bullet is None else f"{line.bullet or BULLET} {text}"


def _escaped(text: str) -> str:
    def disarm(found: re.Match[str]) -> str:
        if found["address"]:
            return f"`{found[0]}`"
        ends_a_number = found[0] in ".)" and text[found.start() - 1].isdigit()
        return found[0] if ends_a_number and not text[: found.start()].isdigit() else f"\\{found[0]}"

    return _ACTIVE.sub(disarm, text)
