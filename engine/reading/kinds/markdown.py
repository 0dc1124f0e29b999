"""Markdown, by way of HTML."""

from collections.abc import Iterator

from markdown_it import MarkdownIt

from engine.reading.flow import Flow
from engine.reading.kinds.html import add_html
from engine.reading.kinds.text import decode
from engine.reading.pages import Page
from engine.reading.source import Source


def read(source: Source) -> Iterator[Page]:
    flow = Flow()
    add_html(flow, MarkdownIt("commonmark").enable("table").render(decode(source.read())))
    yield from flow.pages()
