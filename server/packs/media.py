"""Pictures and sounds, made fit to serve. A file's name and its tags, which may give an answer away, go."""

import warnings
from hashlib import sha256
from io import BytesIO

import filetype

from buzzroom.server.files.limits import MB
from buzzroom.server.files.remarks import Unreadable

MAX_PICTURE_BYTES = 40 * MB
MAX_SOUND_BYTES = 8 * MB
MAX_PIXELS = 50_000_000
TV_SIZE, PHONE_SIZE = (1920, 1080), (720, 540)
MEDIA_ID = r"[ps][0-9a-f]{31}"
SMALL = "-small"
SOUND_TYPES = {
    "mp3": "audio/mpeg",
    "m4a": "audio/mp4",
    "ogg": "audio/ogg",
    "wav": "audio/wav",
    "flac": "audio/flac",
    "aac": "audio/aac",
}
_PICTURE_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "AVIF")

Blobs = dict[str, bytes]
"""What is stored of one picture or sound, by id. The first is the one that a question names."""


def extension_of(media_id: str, start: bytes) -> str:
    return "jpg" if media_id.startswith("p") else _sound_kind(start) or "mp3"


def is_sound(data: bytes) -> bool:
    return _sound_kind(data) is not None


def sound(data: bytes) -> Blobs:
    if len(data) > MAX_SOUND_BYTES:
        raise Unreadable("large_sound", most=MAX_SOUND_BYTES // MB)
    if not is_sound(data):
        raise Unreadable("not_a_sound")
    if data.startswith(b"ID3"):
        length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(reversed(data[6:10])))
        data = data[10 + length :].lstrip(b"\0")
    data = data[:-128] if data[-128:].startswith(b"TAG") else data
    return {f"s{sha256(data).hexdigest()[:31]}": data}


def picture(data: bytes) -> Blobs:
    from PIL import Image, ImageOps

    if len(data) > MAX_PICTURE_BYTES:
        raise Unreadable("large_picture")
    # A JPEG is decoded at a fraction of its size, so the pixels are counted after that.
    Image.MAX_IMAGE_PIXELS = None
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(data), formats=_PICTURE_FORMATS) as file,
        ):
            file.draft("RGB", (TV_SIZE[1], TV_SIZE[1]) if file.height > file.width else _fitted(file.size))
            if file.width * file.height > MAX_PIXELS:
                raise Unreadable("large_picture")
            upright = ImageOps.exif_transpose(file).convert("RGBA" if file.has_transparency_data else "RGB")
    except Unreadable:
        raise
    except Exception:  # Pillow raises many unrelated types on a damaged file.
        raise Unreadable("not_a_picture") from None
    versions = []
    for size, quality in ((TV_SIZE, 82), (PHONE_SIZE, 72)):
        upright.thumbnail(size)
        # A new image has none of the old one's metadata.
        flat, output = Image.new("RGB", upright.size, "white"), BytesIO()
        flat.paste(upright, mask=upright if upright.mode == "RGBA" else None)
        flat.save(output, "JPEG", quality=quality, optimize=True)
        versions.append(output.getvalue())
    media_id = f"p{sha256(versions[0]).hexdigest()[:31]}"
    return {media_id: versions[0], media_id + SMALL: versions[1]}


def _fitted(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(TV_SIZE[0] / size[0], TV_SIZE[1] / size[1], 1)
    return max(int(size[0] * scale), 1), max(int(size[1] * scale), 1)


def _sound_kind(start: bytes) -> str | None:
    kind = filetype.audio_match(start[:512])
    return kind.extension if kind and kind.extension in SOUND_TYPES else None
