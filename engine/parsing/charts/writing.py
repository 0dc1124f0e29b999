"""Writes a chart into its page, as a title and a table that take the place of its scattered labels."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.parsing.charts.key import colour_name
from engine.parsing.charts.scene import Chart, Text, Value, paragraphs
from engine.parsing.layout.lines import Draft, Word
from engine.parsing.pages import WORD, Block, Box, Page
from engine.parsing.typeset import Typesetter

ToPage = Callable[[Word], Box]


def chart_page(chart: Chart | None, words: Sequence[Text], to_page: ToPage, ocr: bool) -> Page:
    """A page of its own. Of the other `words`, those over the plot or along an axis are its title; the rest follow."""
    texts = [text for text in paragraphs(words) if sum(map(str.isalpha, text.text)) > 3]
    before = [text for text in texts if not chart or text.angle or text.box[1] < chart.plot[1] or _under(text, chart)]
    drafts = [Draft("paragraph", [[word for text in before for word in _placed(text)]])] if before else []
    rows = [(name, _by_series(values)) for name, values in chart.rows] if chart else []
    if series := list(dict.fromkeys(value.series for _, values in rows for value in values if value.series)):
        assert chart
        named = {text.text: text.box for text in chart.used}
        cells: list[list[Word]] = [[(*named.get(name.split()[0], chart.plot), name)] for name in series]
        drafts.append(Draft("columns", cells, series))
    for name, values in rows:
        drafts.append(
            Draft("row", [_placed(t) for t in (name, *(v.text for v in values))], ["", *(v.series for v in values)])
        )
    drafts += [Draft("paragraph", [_placed(text)]) for text in texts if text not in before]
    setter = Typesetter(Page(0))
    setter.add(drafts, to_page, ocr)
    page, remaining = setter.page(), iter(rows)
    blocks = [_marked(block, next(remaining)[1]) if block.kind == "row" else block for block in page.blocks]
    return replace(page, blocks=tuple(replace(block, figure=True) for block in blocks))


def _under(text: Text, chart: Chart) -> bool:
    """The title of the axis beneath the plot."""
    x0, _, x1, y1 = chart.plot
    return 0 < text.y - y1 < 5 * text.size and abs(text.x - (x0 + x1) / 2) < 0.15 * (x1 - x0) and len(text.words) < 8


def _placed(text: Text) -> list[Word]:
    return [(*word.box, word.text) for word in text.words]


def _by_series(values: list[Value]) -> list[Value]:
    """Two values of one row cannot both be a series', and nothing tells which is."""
    counts = Counter(value.series for value in values)
    return [value if counts[value.series] == 1 else replace(value, series="", estimate=True) for value in values]


def _marked(row: Block, values: list[Value]) -> Block:
    label, *cells = row.cells
    marked = (
        replace(cell, estimate=value.estimate, colour="" if value.colour is None else colour_name(value.colour))
        for cell, value in zip(cells, values, strict=False)
    )
    return replace(row, cells=(label, *marked))


def spliced(page: Page, chart: Page, labels: Sequence[Box], after: Block | None, top: float) -> Page:
    """The page with `chart` after its caption or at its place, less the blocks that hold nothing but its labels."""
    words = list(WORD.iter_unpack(page.words))

    def is_label(word: tuple[int, int, float, float, float, float]) -> bool:
        x, y = (word[2] + word[4]) / 2, (word[3] + word[5]) / 2
        return any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in labels)

    own = [[word for word in words if block.start <= word[0] < block.end] for block in page.blocks]
    gone = [bool(held) and all(map(is_label, held)) for held in own]
    above = [index + 1 for index, held in enumerate(own) if held and held[0][3] < top]
    at = page.blocks.index(after) + 1 if after else gone.index(True) if any(gone) else max(above, default=0)
    while 0 < at < len(gone) and page.blocks[at - 1].figure and page.blocks[at].figure:
        at += 1
    kept = [(page, block) for block in page.blocks]
    parts = [
        *(part for part, going in zip(kept[:at], gone[:at], strict=True) if not going),
        *((chart, block) for block in chart.blocks),
        *(part for part, going in zip(kept[at:], gone[at:], strict=True) if not going),
    ]
    return _assembled(page, parts)


def _assembled(page: Page, parts: list[tuple[Page, Block]]) -> Page:
    lines, blocks, words, position = [], [], [], 0
    for source, block in parts:
        shift = position - block.start
        cells = tuple(replace(cell, start=cell.start + shift, end=cell.end + shift) for cell in block.cells)
        blocks.append(replace(block, start=position, end=block.end + shift, cells=cells))
        lines.append(source.text[block.start : block.end])
        words += [
            WORD.pack(start + shift, end + shift, *box)
            for start, end, *box in WORD.iter_unpack(source.words)
            if block.start <= start < block.end
        ]
        position += len(lines[-1]) + 1
    return replace(page, text="\n".join(lines), blocks=tuple(blocks), words=b"".join(words))
