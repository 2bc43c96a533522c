import base64
from io import BytesIO
from random import Random

import pytest
from PIL import Image, PngImagePlugin

import battleforge as bf
from battleforge.core.drawing import artwork

RED = (200, 30, 30)


def encoded(picture, kind, **options):
    output = BytesIO()
    picture.save(output, kind, **options)
    return output.getvalue()


def picture_file(kind="PNG", size=(300, 200), mode="RGB", **options):
    return encoded(Image.new("RGB", size, RED).convert(mode), kind, **options)


def token(content):
    return Image.open(BytesIO(artwork.png_of(artwork.artwork_from(content, "x")))).convert("RGBA")


@pytest.mark.parametrize(
    ("kind", "mode", "size"),
    [
        ("PNG", "RGBA", (1, 1)),
        ("PNG", "RGB", (3000, 9)),
        ("JPEG", "RGB", (9, 900)),
        ("JPEG", "CMYK", (50, 50)),
    ],
)
def test_a_picture_becomes_a_small_round_token(kind, mode, size):
    made = token(picture_file(kind, size, mode))
    assert made.size == (artwork.SIDE, artwork.SIDE)
    assert made.getpixel((48, 48)) == pytest.approx((*RED, 255), abs=6)
    assert made.getpixel((1, 1))[3] == 0


def test_sixteen_bit_grey_keeps_its_shade():
    made = token(encoded(Image.new("I;16", (9, 9), 2**15), "PNG"))
    assert made.getpixel((48, 48))[0] == pytest.approx(128, abs=3)


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    photo, exif, notes = Image.new("RGB", (80, 80), RED), Image.Exif(), PngImagePlugin.PngInfo()
    photo.paste("blue", (0, 0, 40, 80))
    exif[0x0112] = 6  # a quarter turn clockwise
    assert token(encoded(photo, "JPEG", exif=exif)).getpixel((70, 20))[2] > 200
    notes.add_text("Author", "secret")
    assert b"secret" not in artwork.png_of(artwork.artwork_from(picture_file(pnginfo=notes), "x"))


def test_even_noise_is_stored_small():
    noise = Image.frombytes("RGB", (96, 96), Random(1).randbytes(96 * 96 * 3))
    assert len(artwork.artwork_from(encoded(noise, "PNG"), "x")) < 16_000


BAD_UPLOADS = {
    "empty": (b"", "not a PNG or JPEG"),
    "svg": (b"<svg onload='alert(1)'/>", "not a PNG or JPEG"),
    "gif": (picture_file("GIF"), "not a PNG or JPEG"),
    "cut": (picture_file()[:120], "damaged"),
    "heavy": (picture_file() + bytes(artwork.MAX_UPLOAD_BYTES), "limit of 5 MB"),
    "vast": (encoded(Image.new("1", (6000, 5000)), "PNG"), "25,000,000 pixels"),
}


@pytest.mark.parametrize("case", BAD_UPLOADS)
def test_a_bad_upload_is_refused_by_name(case):
    content, complaint = BAD_UPLOADS[case]
    with pytest.raises(bf.FileFormatError, match=f"mine.png .*{complaint}"):
        artwork.artwork_from(content, "mine.png")


def test_a_token_is_saved_with_its_catalog_its_scenario_and_a_match(folder):
    picture = artwork.artwork_from(picture_file(), "x")
    ford = bf.load("ford.toml").tweak({"archetypes.scout.token": picture})
    for value, name in ((ford.catalog, "c.toml"), (ford, "s.toml"), (ford.start(), "m.json")):
        assert bf.load(bf.save(value, name)) == value


@pytest.mark.parametrize(
    "content", [picture_file()[:120], picture_file(size=(300, 300))], ids=["cut", "large"]
)
def test_a_file_may_not_hold_any_other_text_as_a_token(standard, content):
    texts = ["scout.png", artwork.PREFIX + '"><script>']
    for text in (*texts, artwork.PREFIX + base64.b64encode(content).decode()):
        with pytest.raises(
            bf.FileFormatError, match=r"archetypes.scout.token: .*upload the picture"
        ):
            standard.tweak({"archetypes.scout.token": text})
