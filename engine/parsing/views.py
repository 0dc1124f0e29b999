"""What the window needs to show a document's pages."""

from dataclasses import dataclass

Matrix = tuple[float, float, float, float, float, float]  # x' = a*x + c*y + e, y' = b*x + d*y + f
Across = tuple[float, float]  # From left to right, as shares of a page's width.


@dataclass(frozen=True)
class Layout:
    sizes: tuple[tuple[float, float], ...]  # Width and height of each page as displayed, in points.
    matrices: tuple[Matrix, ...]  # For each page, from word boxes to displayed coordinates.
    outline: tuple[tuple[int, str, int], ...] = ()  # Level, title and page.


@dataclass(frozen=True)
class PageImage:
    width: int
    height: int
    stride: int
    rgb: bytes
    ink: Across | None = None  # How far anything is drawn on it. None for a blank page.
