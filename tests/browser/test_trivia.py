"""Trivia and its packs, as hosts and guests meet them."""

import asyncio
import io
import json
import zipfile

import pytest
from browser.moves import start
from browser.party import LAPTOP, PHONE, Guest, Party, open_party, until
from playwright.async_api import expect

from support.media import photo
from support.server import running_server
from support.workbooks import zipped

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def bring(host: Guest, file: bytes | str) -> None:
    await host.press("Questions")
    buffer = file.encode() if isinstance(file, str) else file
    await host.page.locator("[type=file]").first.set_input_files(
        {"name": "quiz", "mimeType": "", "buffer": buffer}
    )


async def play(host: Guest, file: bytes | str) -> None:
    await bring(host, file)
    await host.press("Play these")
    await until(lambda: host.room.get("pack"))


async def downloaded(host: Guest, *presses: str) -> bytes:
    async with host.page.expect_download() as download:
        await host.press(*presses)
    return (await (await download.value).path()).read_bytes()


@pytest.mark.everyday
async def test_a_whole_game_of_each_kind_of_question_ends_in_a_report(party: Party) -> None:
    tv = await party.host("trivia", pace="instant")
    ana = await party.join("Ana", PHONE, locale="de-DE")
    await play(tv, "Question;Answer;Wrong\nSky?;blue;green\nBand?;The Beatles;\nMetres?;1000;")
    await start(tv, ana)
    await ana.page.locator(".trivia-option", has_text="blue").dblclick()
    await ana.reads("Richtig!")
    assert len(ana.sent("answer")) == 1 and ana.sent("answer")[0]["reaction_us"] > 0
    await tv.page.keyboard.press("Space")
    await ana.page.locator(".trivia-typing input").fill("<b>Fab</b> Four")
    await ana.page.keyboard.press("Enter")
    await ana.reads("Leider falsch")
    await tv.press("Accept")
    await ana.reads("Richtig!")
    await tv.press("Next question")
    await ana.page.locator("[inputmode=decimal]").fill("12.000")
    await ana.reads("Das ist 12\u202f000")
    await ana.press("Senden")
    await until(lambda: tv.view["votes"] == [{"text": "12000", "count": 1, "right": True}])
    await tv.press("Show the results")
    await tv.reads("Ana wins!")
    assert b"&lt;b&gt;Fab&lt;/b&gt; Four" in await downloaded(tv, "Report", "A page to print")


async def test_three_taps_lead_from_the_front_page_to_a_question(party: Party) -> None:
    host = await party.device(PHONE)
    await host.page.goto(party.url())
    for selector in ("[data-game=trivia] .hot", "dialog [value=phone]", ".lobby-start button"):
        await host.page.locator(selector).click()
    await host.sees(".trivia-prompt")
    assert (host.view["built_in"], host.view["total"]) == (True, 10)


async def test_an_answer_outlives_a_reload_and_one_that_a_dead_link_lost_is_sent_again(party: Party) -> None:
    tv = await party.host("trivia", pace="instant")
    ana, _ = await party.join("Ana"), await party.extra("Ben")
    await play(tv, "Question;Answer;Wrong;Seconds\nSky?;blue;green;600")
    await start(tv, ana)
    await ana.page.evaluate("WebSocket.prototype.send = () => {}")
    await ana.page.locator(".trivia-option", has_text="green").click()
    await ana.reads("Sending…")
    for _ in range(2):
        await ana.page.reload()
        await ana.reads("Your answer is in")
        await expect(ana.page.locator(".trivia-option[aria-pressed=true]")).to_have_text("green")
    await ana.page.locator(".trivia-option", has_text="blue").click(force=True)
    await tv.reads("1 of 2 in")
    assert len(ana.sent("answer")) == 1


async def test_a_question_waits_for_the_slowest_phones_picture(party: Party) -> None:
    tv = await party.host("trivia")
    ana, is_let_through = await party.join("Ana"), asyncio.Event()

    async def hold(route) -> None:
        await is_let_through.wait()
        await route.continue_()

    await ana.page.route("**/media/*", hold)
    await play(
        tv, zipped({"a.csv": "Question,Answer,Picture\nWhere?,Paris,paris.jpg", "paris.jpg": photo((90, 60))})
    )
    await start(tv, ana)
    await tv.reads("Fetching the picture")
    is_let_through.set()
    await ana.sees(".trivia-prompt")
    assert await ana.page.evaluate("document.querySelector('.pack-picture img').src.startsWith('blob:')")
    assert ana.sent("loaded") and "paris" not in (await ana.page.content()).lower()


async def test_a_host_types_a_pack_on_a_phone_and_it_outlives_a_reload_and_the_room(party: Party) -> None:
    host = await party.host("trivia", PHONE, name="Ana")
    await host.press("Questions", "Type a question")
    await host.page.locator(".pack-form textarea").fill("Which towr?")
    await host.press("Play these")
    await host.reads("A choice needs two options.")
    for number, text in ((1, "Eiffel"), (2, "Pisa")):
        await host.page.get_by_label(f"Option {number}", exact=True).fill(text)
    file = {"name": "me.jpg", "mimeType": "image/jpeg", "buffer": photo((90, 60))}
    await host.page.locator("[accept='image/*']").set_input_files(file)
    await host.sees(".pack-thumbnail[src^=blob]")
    await host.press("Type a question", "Number")
    await host.page.locator(".pack-form textarea").fill("How tall?")
    await host.page.locator("[name=answer]").fill("330")
    await host.press("Move question 2 up")
    await host.reads("may forget them")
    await host.page.unroute("**/api/rooms")
    await host.page.goto(party.url())
    await host.page.locator("[data-game=buzzer] .hot").click()
    await host.page.locator("dialog [value=phone]").click()
    await host.press("Questions")
    await host.page.locator(".pack-summary", has_text="towr").click()
    await host.page.locator(".pack-form textarea").fill("Which tower?")
    assert zipfile.ZipFile(io.BytesIO(await downloaded(host, "Download"))).namelist() == [
        "2.jpg",
        "pack.xlsx",
    ]
    await host.press("Play these")
    await host.reads("2 questions of your own")
    party.code = host.room["code"]
    await party.extra("Ben"), await party.extra("Cy")
    await until(lambda: len(host.room["players"]) == 2)
    for message in ({"type": "configure", "settings": {"lesson": False}}, {"type": "start"}):
        await host.send(message)
    await host.reads("How tall?")
    await host.press("Show the question", "Next question")
    await host.reads("Which tower?")
    assert host.view["key"]["answers"] == ["Eiffel"] and host.view["key"]["picture"]


async def test_the_host_picks_the_columns_and_the_encoding_where_the_file_does_not_say(party: Party) -> None:
    party.expected_errors.append("status of 422")
    tv = await party.host("trivia")
    await bring(tv, "Kunst\tWer malte den müden Bär?\tMonet".encode("mac_roman"))
    for column, role in (("A", "Round"), ("B", "Question"), ("C", "Right answer")):
        await tv.page.get_by_label(f"Column {column}").select_option(label=role)
    await tv.press("Read it like this")
    await tv.page.get_by_label("try another encoding").select_option("mac-roman")
    await expect(tv.page.locator(".pack-summary")).to_have_text("1Wer malte den müden Bär?")
    await expect(tv.page.get_by_text("set aside")).to_have_count(0)


async def test_a_team_names_itself_and_a_teacher_has_names_generated(party: Party) -> None:
    tv = await party.host("trivia")
    ana = await party.join("Ana")
    await ana.page.get_by_role("button", name="Team 1").click()
    await ana.press("Name your team")
    await ana.page.locator("dialog input").fill("<Owls>")
    await ana.press("Save")
    await until(lambda: tv.room.get("team_names") == {"1": "<Owls>"})
    await tv.press("Settings", "Sport")
    await tv.page.get_by_label("Give everyone a made-up name").click()
    await until(lambda: tv.room["settings"].get("generated_names"))
    await party.at_door()
    await until(lambda: len(tv.room["players"]) == 2)
    assert "Ana" not in json.dumps(tv.room) and tv.room["settings"]["categories"] == ["sport"]


async def test_the_workbench_has_a_tv_and_phones_that_keep_their_seats(party: Party) -> None:
    with running_server(env={"BUZZROOM_WORKBENCH": "1"}) as server:
        async with open_party(party.browser, server.port) as bench:
            author = await bench.device(LAPTOP)
            await author.page.goto(bench.url("workbench"))
            await author.press("Trivia", "Add a phone")
            tv = author.page.frame_locator("[name=TV]")
            await expect(tv.locator(".roster li:not(.vacant)")).to_have_count(4, timeout=60_000)
            await tv.locator(".lobby-start button").click()
            await author.page.reload()
            await (
                author.page.frame_locator("[name=Dee]").locator(".room[data-role=player] .trivia").wait_for()
            )
    refused = await party.device()
    party.expected_errors.append("404")
    assert (await refused.page.goto(party.url("workbench"))).status == 404
