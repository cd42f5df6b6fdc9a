"""How reading a pack grows with its size, and what a zip of photos does to another room."""

import argparse
import asyncio
import json
import os
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from statistics import median
from zipfile import ZipFile

sys.path.insert(0, str(Path(__file__).parent.parent))

import httpx
import psutil
from PIL import Image

from buzzroom.client import Configure, RoomView, connect, create_room
from buzzroom.client.local_server import Running, free_port, listening
from buzzroom.server.files.limits import MB
from buzzroom.server.files.writing import Rows, csv_file, xlsx_file
from buzzroom.server.packs.reading import read_pack

PHOTO_SIZE = (4032, 3024)
MOVE_GAP_S, QUIET_S = 0.05, 3


def rows_of(questions: int, photos: int = 0) -> Rows:
    header = ["Question", "Answer", "Wrong 1", "Wrong 2", "Wrong 3", "Picture"]
    body = (
        [f"What is number {n} of them?", *(f"{x} {n}" for x in "abcd"), f"{n}.jpg" * (n < photos)]
        for n in range(questions)
    )
    return [header, *body]


def reading_ms(data: bytes) -> float:
    times_s = []
    for _ in range(3):
        began_s = time.process_time()
        read_pack(data)
        times_s.append(time.process_time() - began_s)
    return round(1000 * min(times_s))


def write_zip(path: Path, photos: int) -> None:
    """A phone's photo has soft shapes and fine grain, and is a few megabytes."""
    grain = Image.effect_noise(PHOTO_SIZE, 40).convert("RGB")
    with ZipFile(path, "w") as archive:
        archive.writestr("quiz.xlsx", xlsx_file({"Quiz": rows_of(500, photos)}))
        for number in range(photos):
            shapes = Image.frombytes("RGB", (64, 48), os.urandom(64 * 48 * 3)).resize(
                PHOTO_SIZE, Image.Resampling.BILINEAR
            )
            Image.blend(shapes, grain, 0.25).save(output := BytesIO(), "JPEG", quality=92)
            archive.writestr(f"{number}.jpg", output.getvalue())


async def pieces(path: Path) -> AsyncIterator[bytes]:
    with path.open("rb") as file:
        while piece := await asyncio.to_thread(file.read, MB):
            yield piece


async def upload(server: Running, path: Path) -> dict[str, object]:
    """Meanwhile another room's host changes a setting twenty times a second."""
    room, other = await create_room(server.url, "trivia"), await create_room(server.url, "trivia")
    process, headers = psutil.Process(server.pid), {"Authorization": f"Bearer {room.host_token}"}
    peaks = {"server": 0, "reader": 0}
    async with (
        connect(server.url, other.code, name="Host", host_token=other.host_token) as host,
        httpx.AsyncClient(trust_env=False, timeout=900) as http,
    ):

        async def moves_until(done: asyncio.Future[object]) -> dict[str, float]:
            waits_ms = []
            while not done.done():
                began_s, speed = time.perf_counter(), not host.room.settings["speed"]
                await host.send(Configure(settings={"speed": speed}))
                await host.wait_for(RoomView, lambda view, speed=speed: view.settings["speed"] == speed)  # type: ignore[misc]
                waits_ms.append(1000 * (time.perf_counter() - began_s))
                for each in (process, *process.children()):
                    with suppress(psutil.Error):
                        name = "server" if each is process else "reader"
                        peaks[name] = max(peaks[name], each.memory_info().rss)
                await asyncio.sleep(MOVE_GAP_S)
            return {"median": round(median(waits_ms), 1), "most": round(max(waits_ms), 1)}

        quiet = await moves_until(asyncio.ensure_future(asyncio.sleep(QUIET_S)))
        idle_bytes, began_s = peaks["server"], time.perf_counter()
        url = f"{server.url}/api/rooms/{room.code}/packs"
        posting = asyncio.ensure_future(http.post(url, content=pieces(path), headers=headers))
        busy = await moves_until(posting)  # type: ignore[arg-type]
    questions = posting.result().raise_for_status().json()["questions"]
    return {
        "took_s": round(time.perf_counter() - began_s),
        "questions": len(questions),
        "pictures": sum("picture" in each for each in questions),
        "move_ms_before": quiet,
        "move_ms_meanwhile": busy,
        "server_grew_mib": round((peaks["server"] - idle_bytes) / MB),
        "reader_peak_mib": round(peaks["reader"] / MB),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=100)
    parser.add_argument("--questions", type=int, default=500, help="and ten times as many")
    options = parser.parse_args()
    for count in (options.questions, 10 * options.questions):
        files = {"csv": csv_file(rows_of(count), "en"), "xlsx": xlsx_file({"Quiz": rows_of(count)})}
        print(
            json.dumps(
                {"questions": count, "cpu_ms": {kind: reading_ms(data) for kind, data in files.items()}}
            )
        )
    with tempfile.TemporaryDirectory() as folder:
        write_zip(path := Path(folder, "quiz.zip"), options.photos)
        port = free_port()
        serve = [sys.executable, "-m", "buzzroom.cli", "serve", "--host", "127.0.0.1", "--data", folder]
        with listening([*serve, "--port", str(port)], port) as server:
            print(
                json.dumps({"zip_mib": round(path.stat().st_size / MB), **asyncio.run(upload(server, path))})
            )


if __name__ == "__main__":
    main()
