"""What a typed PDF page shows besides its text, and that neither OCR nor the reader of charts will try."""

from engine.parsing.pages import PICTURES, Box
from engine.parsing.pdf.ink import Ink, holds

_DRAWINGS = "drawings, apart from their words"
_LEAST = 12  # Points. Bullets and ticks are smaller.
_THIN = 2.5


def left_out(ink: Ink, figures: list[Box]) -> tuple[str, ...]:
    def is_left(box: Box) -> bool:
        return not any(holds(figure, box) for figure in figures)

    pictured = any(map(is_left, ink.pictures))
    shapes = [path["bbox"] for path in ink.paths if not path["isrect"]] if ink.shapes else []
    shapes = [box for box in shapes if box[3] - box[1] > _THIN < box[2] - box[0] and is_left(box)]
    paths = ink.paths if shapes else []
    # A diagram may be only boxes, with the small heads of its arrows between them.
    boxed = sum(path["isrect"] and path["stroked"] and _sides(path["bbox"])[0] > _LEAST for path in paths) > 1
    drawn = any(boxed or _sides(box)[1] > _LEAST for box in shapes)
    return (_DRAWINGS,) * drawn + (PICTURES,) * pictured


def _sides(box: Box) -> list[float]:
    return sorted((box[2] - box[0], box[3] - box[1]))
