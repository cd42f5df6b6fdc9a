"""The big screen's show. Its sound is rendered offline, from the page of a real room."""

from pathlib import Path

import pytest
from browser.inspector import Inspector
from browser.moves import flip, line_up, start
from browser.party import PHONE, TV, Guest, Json, Party, until
from browser.test_buzzer import NOTES_HEARD
from browser.test_trivia import play
from playwright.async_api import expect

from buzzroom.client import Client
from support.media import tone
from support.workbooks import zipped

pytestmark = pytest.mark.asyncio(loop_scope="session")

STUDIO = Path(__file__).with_name("studio.js").read_text(encoding="utf-8")
AUDIBLE = 0.005
# Headless Chromium has no voices.
VOICES = """{
    window.spoken = [];
    window.hushes = 0;
    window.voices = [{ lang: "de-DE", localService: true }, { lang: "en-GB", localService: true }];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    const speech = { getVoices: () => voices, speak: (text) => spoken.push(text), cancel: () => hushes++ };
    Object.defineProperty(window, "speechSynthesis", { value: speech });
}"""
# The news is brief, and a slow machine could miss it.
NEWS = """{
    window.news = [];
    const note = ({ target }) => target.matches(".show-news") && news.push(target.lastChild.textContent);
    addEventListener("animationstart", note);
}"""
HOLDS_THE_PODIUM = """() => {
    const hold = () => document.getAnimations().forEach((animation) => animation.pause());
    new MutationObserver(hold).observe(document.body, { subtree: true, attributeFilter: ["data-revealing"] });
}"""
SEEN_AT = """ms => {
    for (const animation of document.getAnimations()) animation.currentTime = ms;
    const parts = document.querySelectorAll(".podium li, .results-winners h2, .results-table");
    const seen = [...parts].filter((part) => getComputedStyle(part).opacity > 0);
    return seen.map((part) => part.matches("li") ? part.querySelector(".name").textContent : part.tagName);
}"""
LOUDEST = """async (mood) => {
    const { Band } = await import("./static/show/band.js");
    const { EFFECTS } = await import("./static/show/show.js");
    const { Speaker } = await import("./static/ui/speaker.js");
    const seconds = mood === "lobby" ? 80 : 45;
    const audio = new OfflineAudioContext(1, 22050 * seconds, 22050);
    const band = new Band(audio);
    const speaker = new Speaker({ get: (key) => (key === "muted" ? null : "1") }, () => {});
    speaker.audio = Object.defineProperty(audio, "state", { value: "running" });
    // The lobby's fifth round has the most voices.
    if (mood === "lobby") band.bars.set(mood, 128);
    const effects = [["fanfare"], ["win", EFFECTS.leader], ["foul", EFFECTS.tick], ["turn", EFFECTS.arrival]];
    for (let step = 0; step < seconds * 2; step++)
        audio.suspend(step / 2).then(() => {
            band.play(mood, 1, false);
            if (step % 3 === 0) for (const effect of effects[(step / 3) % 4]) speaker.play(effect);
            audio.resume();
        });
    const samples = (await audio.startRendering()).getChannelData(0);
    return samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
}"""


async def in_the_studio(party: Party, game: str, **settings: object) -> Guest:
    tv = await party.host(game, TV, **settings)
    await tv.page.add_init_script(STUDIO + VOICES + NEWS)
    await tv.page.reload()
    await tv.press("Menu", "Sound")
    await expect(tv.page.get_by_role("slider")).to_have_count(2)
    await tv.page.keyboard.press("Escape")
    return tv


async def record(tv: Guest, name: str, seconds: float = 3) -> None:
    """What was still ringing is not part of the take."""
    await tv.page.evaluate("studio.record('', 2)")
    await tv.page.evaluate("take => studio.record(...take)", [name, seconds])


async def levels(tv: Guest) -> Json:
    heard: Json = await tv.page.evaluate("studio.levels()")
    print({name: {key: round(value, 4) for key, value in take.items()} for name, take in heard.items()})
    return heard


async def set_volume(guest: Guest, kind: str, percent: int) -> None:
    await guest.press("Menu", "Sound")
    await guest.page.get_by_role("slider", name=kind).fill(str(percent))
    await guest.page.keyboard.press("Escape")


async def read_aloud(tv: Guest) -> None:
    await tv.press("Menu", "Sound")
    await tv.page.get_by_role("switch", name="aloud").click()
    await tv.page.keyboard.press("Escape")


async def hears_news(tv: Guest, text: str) -> None:
    await tv.page.wait_for_function("text => news.includes(text)", arg=text)


async def spoken(tv: Guest, count: int) -> list[str]:
    await tv.page.wait_for_function("count => spoken.length >= count", arg=count)
    return list(await tv.page.evaluate("spoken.map(({ text, lang }) => `${lang} ${text}`)"))


async def test_music_and_effects_have_their_own_volumes_and_mute_silences_both(party: Party) -> None:
    tv = await in_the_studio(party, "showdown")
    await record(tv, "lobby")
    await tv.press("Mute")
    await party.extra("Ana")
    await hears_news(tv, "Ana is here!")
    await tv.page.evaluate("studio.record('muted', 3)")
    await tv.press("Mute")
    await set_volume(tv, "Music", 0)
    await record(tv, "no music")
    await party.extra("Ben")
    await hears_news(tv, "Ben is here!")
    await tv.page.evaluate("studio.record('arrival', 1)")
    await set_volume(tv, "Effects", 0)
    await party.extra("Cy")
    await hears_news(tv, "Cy is here!")
    await tv.page.evaluate("studio.record('neither', 1)")
    await set_volume(tv, "Music", 100)
    await record(tv, "loud")
    heard = await levels(tv)
    assert heard["loud"]["rms"] > 1.5 * heard["lobby"]["rms"] > 1.5 * AUDIBLE
    assert heard["arrival"]["rms"] > AUDIBLE
    assert [heard[name]["peak"] for name in ("muted", "no music", "neither")] == [0, 0, 0]
    await tv.page.reload()
    await tv.press("Menu", "Sound")
    await expect(tv.page.get_by_role("slider", name="Music")).to_have_value("100")
    await expect(tv.page.get_by_role("slider", name="Effects")).to_have_value("0")


async def test_no_mood_clips_at_full_volume_with_effects_on_top(party: Party) -> None:
    page = (await party.device()).page
    await page.goto(party.url())
    peaks = {mood: await page.evaluate(LOUDEST, mood) for mood in ("lobby", "thinking", "hurry", "calm")}
    print(peaks)
    assert all(0.3 < peak < 1 for peak in peaks.values())


async def test_the_show_is_silent_and_still_while_cards_are_live(party: Party) -> None:
    tv = await in_the_studio(party, "caper", pace="instant", waits="long")
    seats = []
    for name in ("Ana", "Ben", "Cy"):
        seats.append(await party.extra(name))
        await hears_news(tv, f"{name} is here!")
    await record(tv, "lobby")
    await start(tv)
    await tv.page.evaluate("studio.record('dealt', 2)")
    await tv.page.evaluate(NOTES_HEARD)
    await flip(tv, seats)
    await tv.page.wait_for_function("() => notes.length")
    await tv.page.evaluate("studio.record('flip', 0.5)")
    await party.extra("Late")
    await until(lambda: "Late" in str(tv.room))
    await tv.page.evaluate("studio.record('live', 3)")
    assert await tv.page.locator(".show-news").count() == 0
    await tv.send({"type": "end_game"})
    await tv.sees(".lobby")
    await record(tv, "lobby again")
    heard = await levels(tv)
    assert heard["dealt"]["peak"] == heard["live"]["peak"] == 0 < heard["flip"]["peak"]
    assert heard["lobby"]["rms"] > AUDIBLE and heard["lobby again"]["rms"] > AUDIBLE


async def test_open_buzzers_have_no_music_and_the_voice_stops_at_a_buzz(party: Party) -> None:
    tv = await in_the_studio(party, "buzzer")
    ana, _ = [await party.extra(name) for name in ("Ana", "Ben")]
    await play(tv, "Question;Answer\nWhich sea?;Baltic\nWhich hill?;Tara")
    await read_aloud(tv)
    await start(tv)
    await record(tv, "shut")
    assert await spoken(tv, 0) == []
    await tv.page.keyboard.press("Space")
    assert await spoken(tv, 1) == ["en-GB Which sea?"]
    await record(tv, "open")
    await line_up(tv, ana)
    await tv.page.wait_for_function("() => hushes === 1")
    await tv.page.keyboard.press("ArrowUp")
    await hears_news(tv, "Ana takes the lead!")
    assert await spoken(tv, 1) == ["en-GB Which sea?"]
    heard = await levels(tv)
    assert heard["shut"]["rms"] > AUDIBLE and heard["open"]["peak"] == 0


async def test_music_ducks_under_the_voice_and_a_questions_sound_and_the_clock_ticks(party: Party) -> None:
    tv = await in_the_studio(party, "trivia", pace="instant")
    await party.extra("Ana")
    sheet = "Question;Answer;Sound;Seconds\nWhich sea?;Baltic;;600\nWho sings?;Amália;a.wav;600"
    await play(tv, zipped({"quiz.csv": sheet, "a.wav": tone()}))
    await read_aloud(tv)
    await tv.page.evaluate("addEventListener('play', ({ target }) => { target.loop = true }, true)")
    await start(tv)
    assert await spoken(tv, 1) == ["en-GB Which sea?"]
    await record(tv, "voice", 5)
    await tv.page.evaluate("spoken[0].onend()")
    await record(tv, "thinking", 5)
    await tv.page.keyboard.press("ArrowRight")
    await tv.press("Next question")
    await tv.page.wait_for_function("() => document.querySelector('audio')?.loop")
    await record(tv, "sound", 5)
    await set_volume(tv, "Music", 0)
    await record(tv, "early", 1)
    await tv.page.evaluate("""() => {
        const { animate } = Element.prototype;
        Element.prototype.animate = function (...how) { return animate.apply((window.pulsed = this), how) };
    }""")
    await tv.hear({**tv.view, "left_ms": 5000, "seq": tv.view["seq"] + 1}, and_no_more=True)
    await tv.page.wait_for_function("() => window.pulsed?.matches('[role=timer]')")
    await tv.page.evaluate("studio.record('tick', 0.5)")
    heard = await levels(tv)
    assert heard["thinking"]["rms"] > AUDIBLE
    assert all(0 < heard[name]["rms"] < heard["thinking"]["rms"] / 4 for name in ("voice", "sound"))
    assert heard["early"]["peak"] == 0 < heard["tick"]["peak"]
    assert await spoken(tv, 1) == ["en-GB Which sea?"]


async def test_a_contest_is_read_in_its_language_and_no_voice_means_no_switch(party: Party) -> None:
    tv = await in_the_studio(party, "showdown", language="de")
    for name in ("Ana", "Ben", "Cy"):
        await party.extra(name)
    await read_aloud(tv)
    await start(tv)
    assert await spoken(tv, 1) == [f"de-DE {tv.view['contest']['text']}"]
    await tv.press("Mute")
    await tv.page.wait_for_function("() => hushes === 1")
    await tv.press("Mute", "Menu", "Sound")
    look = Inspector()
    await tv.sees(".volume")
    await look("sound", tv)
    assert look.faults == []
    await tv.page.evaluate("voices.shift(), speechSynthesis.onvoiceschanged()")
    await tv.reads("no voice for the room's language (Deutsch)")
    await expect(tv.page.get_by_role("switch", name="aloud")).to_have_count(0)


async def test_a_phone_loads_no_show_and_has_only_a_volume_for_effects(party: Party) -> None:
    await party.host("trivia")
    ana = await party.join("Ana", PHONE)
    await ana.press("Menu", "Sound")
    await expect(ana.page.get_by_role("slider")).to_have_count(1)
    loaded = await ana.page.evaluate("performance.getEntries().map(({ name }) => name)")
    assert [name.rpartition("/")[2] for name in loaded if "/show/" in name] == ["en.json"]


async def end_a_quiz(tv: Guest, hands: list[Client]) -> None:
    await start(tv)
    for points, hand in enumerate(hands, 1):
        await tv.send({"type": "set_score", "id": hand.id, "points": points})
    await tv.send({"type": "finish"})
    await tv.sees(".podium")


async def test_the_podium_rises_from_third_to_first_once_and_holds_up_no_button(party: Party) -> None:
    tv = await party.host("buzzer", TV)
    await tv.page.evaluate(HOLDS_THE_PODIUM)
    hands = [await party.extra(name) for name in ("Third", "Second", "First")]
    await end_a_quiz(tv, hands)
    assert await tv.page.evaluate(SEEN_AT, 0) == []
    await tv.page.locator(".results-actions .primary").click(trial=True)
    assert await tv.page.evaluate(SEEN_AT, 1000) == ["Third"]
    assert await tv.page.evaluate(SEEN_AT, 2000) == ["Second", "Third"]
    everything = ["H2", "First", "Second", "Third", "SECTION"]
    assert await tv.page.evaluate(SEEN_AT, 3000) == everything
    await expect(tv.page.locator("[data-revealing]")).to_have_count(0)

    await tv.page.reload()
    await tv.sees(".podium")
    assert await tv.page.evaluate(SEEN_AT, 0) == everything

    await tv.page.emulate_media(reduced_motion="reduce")
    await end_a_quiz(tv, hands)
    assert await tv.page.evaluate(SEEN_AT, 0) == everything
    await party.extra("Late")
    await tv.sees(".show-news")
    assert await tv.page.evaluate("document.getAnimations().length") == 0
