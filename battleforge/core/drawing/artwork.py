"""Token pictures: a designer's upload made small and round, and held in a file as text."""

import base64
import warnings
from functools import lru_cache
from io import BytesIO
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, StrictStr

from battleforge.core.errors import FileFormatError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_UPLOAD_BYTES = 5 * 2**20
MAX_UPLOAD_PIXELS = 25_000_000
SIDE = 96  # sharp on the largest tile of a dense screen
COLOURS = 128
MAX_STORED_LETTERS = 100_000
MAX_STORED_PIXELS = 256 * 256
PREFIX = "data:image/png;base64,"


def artwork_from(content: bytes, name: str) -> str:
    """The text that a catalog holds for an uploaded file. Only its pixels are kept."""
    from PIL import Image, ImageChops, ImageDraw, ImageOps

    if len(content) > MAX_UPLOAD_BYTES:
        raise FileFormatError(
            f"{name} is over the limit of {MAX_UPLOAD_BYTES // 2**20} MB. Use a smaller picture."
        )
    try:
        picture = _decoded(content, ("PNG", "JPEG"), MAX_UPLOAD_PIXELS)
    except ValueError as error:
        raise FileFormatError(f"{name} {error}.") from None
    picture = ImageOps.fit(picture, (SIDE, SIDE), Image.Resampling.LANCZOS)
    disc = Image.new("L", (4 * SIDE, 4 * SIDE))
    ImageDraw.Draw(disc).ellipse((0, 0, *disc.size), fill=255)
    token = Image.frombytes("RGBA", picture.size, picture.tobytes())  # leaves metadata behind
    token.putalpha(ImageChops.multiply(token.getchannel("A"), disc.reduce(4)))
    output = BytesIO()
    token.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(output, "PNG", optimize=True)
    return PREFIX + base64.b64encode(output.getvalue()).decode()


def png_of(artwork: str) -> bytes:
    return base64.b64decode(artwork.removeprefix(PREFIX), validate=True)


def _decoded(content: bytes, formats: tuple[str, ...], most_pixels: int) -> "Image":
    """The upright picture in RGBA. Its size is checked before any pixel is unpacked."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = f"has over {most_pixels:,} pixels. Use a smaller picture"
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(BytesIO(content), formats=formats)
            if picture.width * picture.height > most_pixels:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(picture)
            if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
                picture = picture.point(lambda level: level / 256)
            return picture.convert("RGBA")
    except Image.DecompressionBombError:
        raise ValueError(too_large) from None
    except UnidentifiedImageError:
        kinds = " or ".join(formats)
        raise ValueError(f"is not a {kinds} picture inside. Export it as one") from None
    except Exception:  # Pillow reports damage with many kinds of error
        raise ValueError("is damaged or cut short. Export the picture again") from None


@lru_cache(maxsize=256)  # every tweak checks the whole catalog again
def _checked(text: str) -> str:
    """A picture that a browser cannot decode would freeze the canvas, so it is decoded here."""
    try:
        if not text.startswith(PREFIX) or len(text) > MAX_STORED_LETTERS:
            raise ValueError
        _decoded(png_of(text), ("PNG",), MAX_STORED_PIXELS)
    except ValueError:
        raise ValueError(
            "this is not a token picture as the studio writes it. "
            "Remove the key, and upload the picture in bf.edit"
        ) from None
    return text


Artwork = Annotated[StrictStr, AfterValidator(_checked)]
