"""Draws the charts that the tests read."""

import math

import pymupdf

BLUE, ORANGE, GREEN = (0.16, 0.44, 0.8), (0.93, 0.55, 0.15), (0.25, 0.6, 0.3)
AREA = (50, 90, 470, 380)


def _centred(page, x, y, text):
    page.insert_text((x - pymupdf.get_text_length(text, fontsize=9) / 2, y), text, fontsize=9)


def _axis(page):
    for value in range(0, 101, 25):
        y = 300 - 1.6 * value
        page.draw_line((100, y), (440, y), color=(0.88,) * 3, width=0.5)
        page.insert_text((94 - pymupdf.get_text_length(str(value), fontsize=9), y + 3), str(value), fontsize=9)


def _key(page, names):
    for index, (name, colour) in enumerate(zip(names, (BLUE, ORANGE, GREEN), strict=False)):
        page.draw_rect((160 + 80 * index, 335, 168 + 80 * index, 343), color=None, fill=colour)
        page.insert_text((172 + 80 * index, 342), name, fontsize=9)


def columns(page, labels, series, printed=True):
    _axis(page)
    _key(page, series)
    for place, label in enumerate(labels):
        left = 120 + 110 * place
        _centred(page, left + 15 * len(series), 314, label)
        for index, (values, colour) in enumerate(zip(series.values(), (BLUE, ORANGE), strict=False)):
            x, top = left + 30 * index, 300 - 1.6 * values[place]
            page.draw_rect((x, top, x + 28, 300), color=None, fill=colour)
            if printed:
                _centred(page, x + 14, top - 4, str(values[place]))


def lying(page, values):
    for place, (label, value) in enumerate(values.items()):
        y = 240 + 34 * place
        page.insert_text((70, y + 14), label, fontsize=9)
        page.draw_rect((150, y, 150 + 4 * value, y + 22), color=None, fill=BLUE)
        page.insert_text((155 + 4 * value, y + 14), f"{value}%", fontsize=9)


def curves(page, years, series):
    _axis(page)
    _key(page, series)
    for place, year in enumerate(years):
        _centred(page, 120 + 100 * place, 314, str(year))
    for values, colour in zip(series.values(), (BLUE, ORANGE), strict=False):
        points = [(120 + 100 * place, 300 - 1.6 * value) for place, value in enumerate(values)]
        page.draw_polyline(points, color=colour, width=1.5)


def pie(page, shares):
    angle = 0.0
    for (label, share), colour in zip(shares.items(), (BLUE, ORANGE, GREEN), strict=True):
        start = (260 + 70 * math.cos(angle), 230 - 70 * math.sin(angle))
        page.draw_sector((260, 230), start, 3.6 * share, color=None, fill=colour)
        middle = angle + math.tau * share / 200
        _centred(page, 260 + 108 * math.cos(middle), 233 - 88 * math.sin(middle), f"{label} {share}%")
        angle += math.tau * share / 100


def report(draw, *data, pictured=False, **options):
    """One page: a sentence, the chart, its caption, and another sentence."""
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 70), "The ferries carried more people than the harbour board had planned for.")
    if pictured:
        draw(sheet := pymupdf.open().new_page(), *data, **options)
        page.insert_image(AREA, pixmap=sheet.get_pixmap(clip=AREA, dpi=130))
    else:
        draw(page, *data, **options)
    page.insert_text((72, 396), "Figure 3. Ferry passengers, in thousands")
    page.insert_text((72, 470), "The board will meet again in March to settle the summer timetable.")
    return document
