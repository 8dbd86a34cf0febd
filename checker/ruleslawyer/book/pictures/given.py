"""A picture that came with the writer's text, wrapped in an SVG of the book's own, where no script in it can run."""

import io
import re
from base64 import b64encode
from contextlib import suppress
from dataclasses import replace
from xml.etree import ElementTree

import typst
from PIL import Image, ImageOps

from ruleslawyer.book.document import Picture
from ruleslawyer.book.pictures.canvas import Canvas

_MOST_PIXELS = 1800
_WIDEST = 640
"""In CSS pixels."""


def given_picture(content: bytes, description: str, width: float = 0) -> Picture | None:
    """`width` is what the text asks for. `None` for what is no picture, or of a kind that only Word can draw."""
    found = _vector(content) if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") else _raster(content)
    if found is None or not all(side > 0 for side in found[2]):
        return None
    kind, data, (across, down) = found
    canvas = Canvas(max(16, min(_WIDEST, width or across)))
    canvas.height = max(1, canvas.width * down / across)
    canvas.add("image", width=canvas.width, height=canvas.height, href=f"data:{kind};base64,{b64encode(data).decode()}")
    picture = canvas.picture(description or "A picture from the text.")
    return replace(picture, for_paper=_unwrapped(data)) if kind == "image/svg+xml" else picture


def _unwrapped(svg: bytes) -> str:
    """In a PDF, one SVG inside another would lose its words. Nothing, if it may name files or cannot be drawn."""
    with suppress(UnicodeDecodeError, typst.TypstError):
        text = svg.decode("utf-8-sig")
        if not any(each.tag.lower().endswith("image") for each in ElementTree.fromstring(svg).iter()):
            fonts = typst.Fonts(include_system_fonts=False)
            trial = b'#image(bytes(sys.inputs.svg), format: "svg")'
            typst.Compiler(trial, font_paths=fonts, sys_inputs={"svg": text}).compile(format="pdf")
            return text
    return ""


def _raster(content: bytes) -> tuple[str, bytes, tuple[float, float]] | None:
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")) as opened:
            kind = "jpeg" if opened.format in ("JPEG", "MPO") else "png"
            image = ImageOps.exif_transpose(opened).convert("RGB" if kind == "jpeg" else "RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    size, saved = image.size, io.BytesIO()
    image.thumbnail((_MOST_PIXELS, _MOST_PIXELS))
    image.save(saved, kind, quality=90)
    return f"image/{kind}", saved.getvalue(), size


def _vector(content: bytes) -> tuple[str, bytes, tuple[float, float]] | None:
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError):
        return None
    sizes = [re.fullmatch(r"(\d{1,9}(?:\.\d+)?)(?:px)?", root.get(side, "")) for side in ("width", "height")]
    sides = [found[1] for found in sizes if found]
    sides = sides if len(sides) == 2 else re.findall(r"\d{1,9}(?:\.\d+)?", root.get("viewBox", ""))[2:]
    across, down = map(float, sides if len(sides) == 2 else (_WIDEST, _WIDEST))
    return ("image/svg+xml", content, (across, down)) if root.tag == "{http://www.w3.org/2000/svg}svg" else None
