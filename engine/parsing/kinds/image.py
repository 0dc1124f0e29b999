"""PNG, JPEG, TIFF, WebP and HEIC files. Each picture is a page that waits for OCR."""

import contextlib
import math
import struct
from collections.abc import Iterable, Iterator

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps

from engine.parsing.charts.looks import may_be_chart
from engine.parsing.limits import MAX_PIXELS, check_pages
from engine.parsing.pages import Page, Unreadable
from engine.parsing.printed import CHART_SHARE, print_share
from engine.parsing.source import Source

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # Checked below for every frame, with a message that people can act on.
MIN_SCAN_PIXELS = 500  # Across. Narrower pictures are icons and logos.
PAGE_POINTS = 842  # A picture's longer side as a page: that of A4, whatever resolution the file claims.


def read(source: Source) -> Iterator[Page]:
    for index in range(count(source)):
        yield Page(index + 1, state="pending")


def count(source: Source) -> int:
    return len(page_sizes(source))


def scans_among(pictures: Iterable[bytes], place: str) -> Iterator[Source]:
    """Those of a document's pictures that show print or a chart, such as a scan or a screenshot."""
    for number, content in enumerate(pictures, 1):
        source = Source(content, "picture.png", place=f"{place} {number}")
        try:
            with _opened(source) as image:
                _seek(image, 0)
                if image.width < MIN_SCAN_PIXELS:
                    continue
                image.thumbnail((1200, 1200))
                picture = _on_white(image)
        except Unreadable:  # A drawing in a vector format.
            continue
        if print_share(np.asarray(picture.convert("L"))) > CHART_SHARE / 2 or may_be_chart(np.asarray(picture), True):
            yield source


def page_size(pixels: tuple[int, int]) -> tuple[float, float]:
    scale = PAGE_POINTS / max(pixels)
    return pixels[0] * scale, pixels[1] * scale


def page_sizes(source: Source) -> tuple[tuple[float, float], ...]:
    sizes = []
    with _opened(source) as image:
        frames = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        check_pages(frames)
        for index in range(frames):
            _seek(image, index)
            # Pillow has already turned a TIFF's size by its orientation tag.
            turned = image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation, 1) > 4
            sizes.append(page_size((image.height, image.width) if turned else image.size))
    return tuple(sizes)


def frame(source: Source, index: int, pixels: int = 6_000_000) -> Image.Image:
    """In RGB, the way up that the camera recorded, with white behind any transparency.

    One with many times `pixels` is made smaller first, since colour takes several times the memory.
    """
    with _opened(source) as image:
        _seek(image, index)
        picture = ImageOps.exif_transpose(image)
        if picture.mode.startswith("I"):  # Converting 16-bit grey would clip it to white.
            picture = picture.point(lambda value: value / 256).convert("L")
        if (excess := picture.width * picture.height // pixels) >= 4:
            picture = picture.convert("L" if picture.mode in ("1", "L") else "RGBA").reduce(math.isqrt(excess))
        return _on_white(picture)


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("RGB")


def _seek(image: Image.Image, index: int) -> None:
    image.seek(index)
    if image.width * image.height > MAX_PIXELS:
        raise Unreadable(
            f"This picture has {image.width * image.height // 10**6:,} million pixels, and the limit is "
            f"{MAX_PIXELS // 10**6} million. Save it at a lower resolution."
        )


@contextlib.contextmanager
def _opened(source: Source) -> Iterator[Image.Image]:
    try:
        with (
            source.open() as file,
            Image.open(file, formats=("PNG", "JPEG", "TIFF", "WEBP", "HEIF", "GIF", "BMP")) as image,
        ):
            yield image
    except (OSError, EOFError, SyntaxError, ValueError, struct.error):
        raise Unreadable("This picture is damaged or incomplete, or is another kind of file. Save it again.") from None
