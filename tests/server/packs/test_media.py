"""A zip of a sheet with its pictures and sounds."""

from io import BytesIO

import pytest
from PIL import Image

from buzzroom.server.files.remarks import FileError
from buzzroom.server.packs import bundle, media
from buzzroom.server.packs.reading import read_pack
from support.media import photo, tone
from support.workbooks import zipped


def read(cells, files, column="Picture"):
    sheet, blobs = (
        "\n".join([f"Question,Answer,{column}", *(f"{n}?,a,{cell}" for n, cell in enumerate(cells))]),
        {},
    )
    return read_pack(zipped({"quiz/Quiz.CSV": sheet, **files}), keep=blobs.__setitem__), blobs


def test_a_photo_is_stored_once_upright_at_a_tvs_size_and_without_its_metadata():
    files = {"quiz/pics/Eiffel.JPG": photo(), "__MACOSX/quiz/pics/._Eiffel.JPG": b"junk"}
    reading, blobs = read(["eiffel.jpg", r"C:\Users\me\pics\Eiffel.JPG", "Eiffel"], files)
    (picture,) = {each.picture for each in reading.questions}
    assert (sorted(blobs), reading.notes) == ([picture, f"{picture}-small"], [])
    large, small = (Image.open(BytesIO(blob)) for blob in blobs.values())
    assert (large.size, small.size) == ((810, 1080), (405, 540))
    assert large.getpixel((400, 100))[0] > 200 > large.getpixel((400, 1000))[0]
    assert not any(b"Eiffel" in blob or b"Exif" in blob for blob in blobs.values())


def png(size):
    Image.new("1", size).save(output := BytesIO(), "PNG")
    return output.getvalue()


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"<svg><script>alert(1)</script></svg>", "not a JPEG"),
        (photo((40, 30))[:300], "damaged"),
        (png((9000, 9000)), "50 million"),
    ],
    ids=["script", "cut short", "too many pixels"],
)
def test_what_is_no_fit_picture_is_left_out_with_a_note_and_its_question_stays(content, why):
    reading, blobs = read(["a.png"], {"a.png": content})
    assert (reading.questions[0].picture, blobs, why in reading.notes[0]) == ("", {}, True)


def test_a_sound_is_known_by_its_content_and_an_mp3_loses_its_tags():
    frames = b"\xff\xfb\x90\x00" + bytes(400)
    tagged = b"ID3\x03\0\0\0\0\0\x08Waterloo" + frames + b"TAGWaterloo".ljust(128)
    reading, blobs = read(
        ["a.mp3", "b.mp3", "c.mp3"], {"a.mp3": tagged, "b.mp3": tone(), "c.mp3": b"<html>"}, "Sound"
    )
    assert [blobs.get(each.sound) for each in reading.questions] == [frames, tone(), None]
    assert [media.extension_of(*blob) for blob in blobs.items()] == ["mp3", "wav"]


def test_two_files_of_one_name_are_not_guessed_between():
    reading, _ = read(["1.png", "pop/1.png"], {"art/1.png": png((1, 1)), "pop/1.png": png((2, 2))})
    assert ([bool(each.picture) for each in reading.questions], "several files" in reading.notes[0]) == (
        [False, True],
        True,
    )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.png": b""}, "no sheet"),
        ({"a.csv": b"\n" * (11 * 2**20)}, "larger than 10 MB"),
        ({f"{n}.png": b"" for n in range(3001)}, "3,000 files"),
    ],
    ids=["no sheet", "inflating sheet", "many files"],
)
def test_a_zip_past_a_limit_is_refused(files, message):
    with pytest.raises(FileError, match=message):
        read_pack(zipped(files))


def test_a_zip_is_refused_by_what_it_would_expand_to_and_by_what_it_would_store(monkeypatch):
    monkeypatch.setattr(bundle, "MAX_MEDIA_BYTES", 100)
    with pytest.raises(FileError, match="pictures and sounds come to more"):
        read(["a.png"], {"a.png": png((9, 9))})
    monkeypatch.setattr(bundle, "MAX_ZIP_BYTES", 50_000)
    with pytest.raises(FileError, match="packed or unpacked"):
        read(["a.png"], {"a.png": bytes(60_000)})
