"""Pictures and sounds, as a phone makes them."""

import wave
from io import BytesIO

from PIL import Image

ORIENTATION, DESCRIPTION = 0x0112, 0x010E


def photo(size=(4000, 3000), colour="blue"):
    """It lies on its side, with a red top half, and its description gives an answer away."""
    image, exif, output = Image.new("RGB", size, colour), Image.Exif(), BytesIO()
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    exif[ORIENTATION], exif[DESCRIPTION] = 6, "Eiffel"
    image.save(output, "JPEG", exif=exif, comment="Eiffel")
    return output.getvalue()


def tone():
    with wave.open(output := BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes([96, 160]) * 2000)
    return output.getvalue()
