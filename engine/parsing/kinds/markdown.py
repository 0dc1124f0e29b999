"""Markdown, by way of HTML."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine.parsing.flow import Flow
from engine.parsing.kinds.html import add_html
from engine.parsing.kinds.text import decode
from engine.parsing.kinds.text_paragraphs import follows, opens_item
from engine.parsing.pages import Page
from engine.parsing.source import Source
from engine.parsing.turns import speakers

_FRONT_MATTER = re.compile(r"\A---\r?\n(\w[\w -]*:.*?\n)---(?=\r?\n)", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^([\w-]+)\]:", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^([\w-]+)\]")
_TASK = re.compile(r"(<li>\s*(?:<p>)?)\[([ xX])\] ")


def read(source: Source) -> Iterator[Page | Source]:
    text = _FRONT_MATTER.sub(r"```\n\1```", decode(source.read()))
    notes = set(_FOOTNOTE.findall(text))
    text = _FOOTNOTE.sub(r"\nFootnote \1:", text)
    text = _NOTE_MARK.sub(lambda mark: f'<a role="doc-noteref">{mark[1]}</a>' if mark[1] in notes else mark[0], text)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(text)
    for token in tokens:
        if token.type == "ordered_list_open":
            token.attrSet("data-after", token.markup)
        elif token.type == "inline":
            _break_before_items(token)
    markup = parser.renderer.render(tokens, parser.options, {})
    flow = Flow()
    add_html(flow, _TASK.sub(lambda task: f"{task[1]}{'☐' if task[2] == ' ' else '☒'} ", markup))
    yield from flow.whole()


def _break_before_items(paragraph: Token) -> None:
    """Markdown knows no "2.1", "(a)" or "Q:", and would run such lines together."""
    breaks = [token for token in paragraph.children or () if token.type in ("softbreak", "hardbreak")]
    lines = [line.replace("**", "").strip() for line in paragraph.content.split("\n")]
    opening = lines[0]
    for token, upper, lower, speaker in zip(breaks, lines, lines[1:], speakers(lines)[1:], strict=False):
        if speaker or opens_item(upper, lower) or follows(opening, lower):
            token.type, opening = "hardbreak", lower
