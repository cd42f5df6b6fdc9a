"""Packs, their media and their reports, through a real server."""

import io
import json

from openpyxl import load_workbook

from buzzroom.server.routes import uploads
from support.media import photo, tone
from support.server import running_server
from support.sockets import bearer, request, table
from support.workbooks import zipped

SHEET = "Question,Answer,Picture,Sound\n=Where <b>is</b> it?,Paris,paris.jpg,\nWhat is it?,A tone,,tone.wav"
ZIP = zipped({"quiz.csv": SHEET, "paris.jpg": photo((400, 300)), "tone.wav": tone()})


async def upload(url, host, content, path="packs"):
    return await request("POST", f"{url}/api/rooms/{host.code}/{path}", content=content, headers=bearer(host))


async def test_a_pack_is_uploaded_played_reported_and_downloaded_by_the_host_alone(server):
    async with table(server.url, game="trivia", start=False) as (host, guest, other):
        url = f"{server.url}/api/rooms/{host.code}"
        assert (await upload(server.url, guest, ZIP)).status_code == 403
        answer = await upload(server.url, host, ZIP)
        pack = answer.json()
        assert (answer.status_code, len(pack["questions"]), len(pack["notes"])) == (201, 2, 1)
        for unknown in ("q0", pack["questions"][0]["picture"]):
            await host.say("use_pack", pack=unknown)
            assert (await host.hear("error"))["code"] == "no_such_pack"
        await host.say("use_pack", pack=pack["id"])
        await host.say("start")
        view = await guest.hear("game", lambda view: view["live"])
        picture = await request("GET", f"{url}/media/{view['question']['picture']}-small")
        assert (picture.headers["content-type"], picture.headers["x-content-type-options"]) == (
            "image/jpeg",
            "nosniff",
        )
        assert "paris" not in f"{view}{picture.headers}{picture.content}".lower()
        for number in (1, 2):
            for phone, text in ((host, "paris"), (guest, "=cmd|<i>"), (other, "a tone")):
                if phone.latest.get("game", {}).get("flip") != number:
                    await phone.hear("game", lambda view, number=number: view["flip"] == number)
                await phone.say("answer", flip=number, text=text)
            await host.hear("game", lambda view: view["solution"])
            await host.say("advance")
        await host.hear("room", lambda room: room["phase"] == "over")
        assert (await request("GET", f"{url}/reports/1.xlsx", headers=bearer(guest))).status_code == 403
        page, book, saved = [
            await request("GET", f"{url}/{path}", headers=bearer(host))
            for path in ("reports/1.html", "reports/1.xlsx", "pack.zip")
        ]
        again = (await upload(server.url, host, saved.content)).json()
    assert "=cmd|&lt;i&gt;" in page.text and "<b>" not in page.text
    assert page.headers["content-disposition"].startswith("attachment")
    sheets = load_workbook(io.BytesIO(book.content))
    assert list(sheets["Questions"].values)[1] == (1, "=Where <b>is</b> it?", "Paris", 3, 3, 1, 33)
    assert [cell.data_type for row in sheets["Answers"] for cell in row if cell.value == "=cmd|<i>"] == [
        "s",
        "s",
    ]
    assert [each | {"picture": bool(each.get("picture"))} for each in again["questions"]] == [
        each | {"picture": bool(each.get("picture"))} for each in pack["questions"]
    ]


async def test_a_doubt_comes_with_the_table_and_is_settled_in_the_address(server):
    async with table(server.url, game="buzzer", start=False) as (host, *_):
        file = "Art\tWho painted it?\tMonet"
        refused = (await upload(server.url, host, file)).json()
        assert (refused["code"], refused["tables"][0]["columns"]) == ("bad_pack", ["A", "B", "C"])
        assert (await upload(server.url, host, file, "packs?column=B=nonsense")).json()["code"] == "malformed"
        settled = await upload(server.url, host, file, "packs?column=B=question&column=C=answer")
        assert settled.json()["questions"][0]["answers"] == ["Monet"]
        assert (await upload(server.url, host, b"x" * (11 * 2**20))).json()["code"] == "too_large"
    assert (await request("GET", f"{server.url}/api/pack-template.xlsx?language=de")).content.startswith(
        b"PK"
    )


async def test_a_full_room_drops_the_uploads_that_it_does_not_use_and_all_go_with_it(
    serving, redis_url, monkeypatch
):
    monkeypatch.setattr(uploads, "MAX_ROOM_UPLOADS", 6)
    async with serving(redis=redis_url) as node, table(node.url, game="trivia", start=False) as (host, *_):

        async def picture(colour):
            return (await upload(node.url, host, photo((40, 30), colour), "media")).json()["id"]

        async def status(media_id):
            return (await request("GET", f"{node.url}/api/rooms/{host.code}/media/{media_id}")).status_code

        used, spare = await picture("blue"), await picture("green")
        pack = (await upload(node.url, host, json.dumps([{"q": "Sky?", "a": "x", "picture": used}]))).json()
        await host.say("use_pack", pack=pack["id"])
        await host.hear("room", lambda room: room.get("pack"))
        latest = await picture("black")
        assert [await status(each) for each in (used, f"{used}-small", spare, latest)] == [200, 200, 404, 200]
        await node.store.delete(host.code)
        assert (await status(used), await node.store.upload_sizes(host.code)) == (404, {})


async def test_a_killed_server_keeps_each_confirmed_answer_and_the_rest_of_the_pack():
    sheet = "Question,Answer,Seconds\nSky?,blue,600\nGrass?,green,600"
    with running_server() as server:
        async with table(server.url, game="trivia", players=2, start=False) as (host, guest):
            await host.say("use_pack", pack=(await upload(server.url, host, sheet)).json()["id"])
            await host.say("start")
            await host.hear("game")
            await host.say("answer", flip=1, text="red")
            await host.hear("answered", lambda answered: "yours" in answered)
            server.kill()
            server.start()
            await guest.resume()
            await host.resume()
            assert (await host.hear("answered"))["yours"]["text"] == "red"
            await host.say("answer", flip=1, text="blue")
            assert (await host.hear("error"))["code"] == "wrong_step"
            await guest.say("answer", flip=1, text="blue")
            marks = (await host.hear("game", lambda view: view["solution"]))["marks"]
            await host.say("advance")
            assert (marks[host.id], marks[guest.id] > 500) == (None, True)
            assert (await host.hear("game"))["question"]["text"] == "Grass?"
