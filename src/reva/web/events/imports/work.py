"""Make an entry's uploaded work ready to show. This runs in a worker process, without Django."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from reva.core.errors import RevaError
from reva.reading.formats.sources import Content

PDF = b"%PDF-"
MOST_BYTES = 20 << 20
MOST_PIXELS = 2400  # along the longer side: an A4 page of handwriting at 200 dots an inch
_IMAGES = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF")  # none of them can hold a script, as SVG can


class Work(NamedTuple):
    """Either `text`, or the `content` of a file."""

    name: str
    text: str = ""
    media_type: str = ""
    content: bytes = b""


def prepared(files: Sequence[tuple[str, bytes]]) -> list[Work]:
    return [_prepared(name, data) for name, data in files]


def _prepared(name: str, data: bytes) -> Work:
    if not data.strip():
        raise RevaError(f"{name} is empty.")
    if len(data) > MOST_BYTES:
        raise RevaError(f"{name} is over the limit of {MOST_BYTES >> 20} MB for one entry.")
    if data.startswith(PDF):
        return Work(name, "", "application/pdf", data)
    if PurePath(name).suffix.lower() in (".txt", ".md"):
        return Work(name, "\n".join(Content(name, data).text()[0].replace("\0", "").splitlines()).strip())
    return Work(name, "", *_image(name, data))


def _image(name: str, data: bytes) -> tuple[str, bytes]:
    """Drawn again: upright, small enough for a phone, and without the place and the owner that a camera notes."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=_IMAGES) as opened:
            if opened.format == "TIFF" and getattr(opened, "n_frames", 1) > 1:
                raise RevaError(f"{name} has several pages, and judges would see only the first. Save it as a PDF.")
            is_photo = opened.format in ("JPEG", "MPO", "WEBP") and not opened.has_transparency_data
            image: Image.Image = opened
            if opened.mode.startswith("I;16"):  # Pillow would clip a 16-bit scan's greys to white.
                image = ImageOps.exif_transpose(opened).convert("I").point(lambda grey: grey / 257).convert("L")
            image.thumbnail((MOST_PIXELS, MOST_PIXELS))
            image = ImageOps.exif_transpose(image).convert("RGB" if is_photo else "RGBA")
    except RevaError:
        raise
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise RevaError(f"{name} cannot be shown. Save it as a PDF, a JPEG or PNG image, or a .txt file.") from None
    image.info.clear()
    image.save(saved := io.BytesIO(), "JPEG" if is_photo else "PNG", quality=85)
    return "image/jpeg" if is_photo else "image/png", saved.getvalue()
