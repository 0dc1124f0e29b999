"""Reads a scene as each kind of chart, and keeps the reading that accounts for most of it."""

from dataclasses import replace

from engine.parsing.charts.bars import read_bars
from engine.parsing.charts.curves import read_curves
from engine.parsing.charts.key import read_key
from engine.parsing.charts.pies import read_pies
from engine.parsing.charts.scene import Chart, Scene, Text, within


def read_chart(scene: Scene) -> Chart | None:
    key = read_key(scene)
    charts = [*read_pies(scene, key), *read_bars(scene, key)] or [*read_curves(scene, key)]
    if not charts:
        return None
    if divided := [chart for chart in charts if chart.divide]:
        return divided[0]
    chart = max(charts, key=lambda chart: sum(3 - 2 * value.estimate for _, row in chart.rows for value in row))
    stray = [word for word in scene.alone(left_over(scene, chart)) if within(chart.plot, word, 2 * scene.size)]
    return replace(chart, whole=chart.whole and not stray)


def left_over(scene: Scene, chart: Chart) -> list[Text]:
    """Titles, notes and the like."""
    taken = {*chart.used, *(word for name, _ in chart.rows for word in name.words)}
    taken |= {value.text for _, row in chart.rows for value in row}
    return [word for word in scene.words if word not in taken]
