"""A slide as it is drawn, in any format: what lies behind a shape's text, and which shape a comment is pinned to."""

from engine.parsing.kinds.colours import CLEAR, Colour, blends
from engine.parsing.kinds.comments import quoted
from engine.parsing.pages import Box

EVERYWHERE: Box = (-1e9, -1e9, 1e9, 1e9)  # For a shape whose place is not known.
_PIN_REACH = 14  # Points. A comment on a shape is put just outside its corner.
_PIN_CORNER = 3  # Points. One on the whole slide is put in the slide's corner.


class Canvas:
    """Measures are in points."""

    def __init__(self, background: Colour) -> None:
        self._layers: list[tuple[Box, Colour, bool]] = [(EVERYWHERE, background, True)]
        self._texts: list[tuple[Box, str]] = []

    def draw(self, box: Box, fill: Colour, rectangle: bool = False) -> Colour:
        """Takes the shapes from back to front, and gives the colour behind each one's text."""
        if fill != CLEAR:
            self._layers.append((box, fill, rectangle and box != EVERYWHERE))
            return fill
        found: list[Colour] = []
        for (left, top, right, bottom), colour, covers in reversed(self._layers):
            if left <= box[2] and box[0] <= right and top <= box[3] and box[1] <= bottom:
                if not blends(colour, found[0] if found else colour):
                    return None
                found.append(colour)
                if covers and left <= box[0] and box[2] <= right and top <= box[1] and box[3] <= bottom:
                    break
        return found[0] if found else None

    def write(self, box: Box, text: str) -> None:
        if text.strip() and box != EVERYWHERE:
            self._texts.append((box, text))

    def pinned(self, x: float, y: float) -> str:
        """The words of the shape at this point, the smallest if there are several."""

        def rank(box: Box) -> tuple[float, float]:
            return max(box[0] - x, x - box[2], box[1] - y, y - box[3], 0), (box[2] - box[0]) * (box[3] - box[1])

        (distance, _), text = min(((rank(box), text) for box, text in self._texts), default=((0, 0), ""))
        return quoted(text) if distance <= _PIN_REACH and max(x, y) > _PIN_CORNER else ""


def mapped(box: Box, inner: Box, outer: Box) -> Box:
    """A group at `outer` gives its members measures of its own, in which it takes up `inner`."""
    if EVERYWHERE in (box, inner, outer):
        return EVERYWHERE
    scales = [(outer[i + 2] - outer[i]) / (inner[i + 2] - inner[i] or 1) for i in (0, 1)]
    left, top, right, bottom = (outer[i % 2] + (box[i] - inner[i % 2]) * scales[i % 2] for i in range(4))
    return left, top, right, bottom


def turned(box: Box) -> Box:
    """All that a shape can reach when it is turned about its middle."""
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    reach = abs(complex(box[2] - x, box[3] - y))
    return box if box == EVERYWHERE else (x - reach, y - reach, x + reach, y + reach)
