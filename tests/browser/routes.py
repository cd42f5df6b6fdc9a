"""The way through each game, for `walk.py`. A new game needs one function here, and a line in `ROUTES`.

The walk's server lets no long wait run out, so a route ends each by a move.
"""

import json

from browser.moves import buzz, flip, flip_to_challenge, line_up, longest_deck, play_step, upload
from browser.party import until
from browser.walk import Route, Walk, pause

from support.media import photo, tone
from support.workbooks import zipped

CASE = ("Nobody who has watched this wombat work could doubt the outcome for a moment. " * 4)[:280]


async def caper(walk: Walk) -> None:
    tv, seats = walk.tv, walk.seats
    await flip(tv, seats)
    await walk.look("first card", ".caper[data-flip='1']")
    await pause(walk)
    challenge = await flip_to_challenge(tv, seats)
    async with walk.stillness():
        fouler = walk.extras[-1]
        await buzz(tv, fouler, "guard" if challenge.get(fouler.id) == "grab" else "grab")
        await walk.look("foul", ".caper-verdict.foul")
    has_seen_a_race = has_seen_no_deck = False
    while not tv.view["winners"]:
        challenge = await flip_to_challenge(tv, seats)
        if not has_seen_no_deck and any(not seat["deck"] for seat in tv.view["seats"]):
            await walk.look("one race to win", ".caper-last")
            has_seen_no_deck = True
        racer = next(seat for seat in reversed(seats) if seat.id in challenge)
        if has_seen_a_race or racer not in walk.extras:
            await buzz(tv, racer, challenge[racer.id])
            continue
        async with walk.stillness():
            await buzz(tv, racer, challenge[racer.id])
            for extra in walk.extras:
                await extra.send({"type": "tap", "flip": tv.view["flip"], "action": "grab"})
            await walk.look("photo finish", ".caper-verdict.won")
        has_seen_a_race = True
    assert has_seen_a_race and has_seen_no_deck


async def choose_where_to_look(walk: Walk) -> None:
    """A full table is hardest on a phone, and a small one shows a phone that is only a buzzer."""
    if walk.is_full and walk.host is not walk.tv:
        await walk.host.press("At their own phone")
    else:
        await until(lambda: walk.tv.room["tv"])


async def showdown(walk: Walk) -> None:
    tv, host, seats = walk.tv, walk.host, walk.seats
    for step in ("challenger", "twist"):
        await walk.look(step, f"[data-step={step}]")
        await play_step(tv, seats)
    await walk.look("reveal", ".pair")
    await host.press("Show them all")
    await walk.look("case", "[data-step=case]")
    await pause(walk)
    for n, fan in enumerate(walk.audience):
        await fan.send({"type": "vote", "round": 1, "pair": f"pair{n % 10 + 1}"})
    if walk.is_full:
        for n, seat in enumerate(each for each in walk.extras if each.id != tv.view["judge"]):
            await seat.send(
                {"type": "case", "round": 1, "text": CASE, "pair": f"pair{n % 3 + 1}" if n else None}
            )
        await until(lambda: len(tv.view["cases"]) > n)
    if tv.view["step"] == "case":
        await play_step(tv, seats, CASE * walk.is_full)
    await walk.look("judge", "[data-step=judge]")
    await play_step(tv, seats)
    await walk.look("result", ".winner", leader=walk.name_of(tv.view["authors"]["challenger"]))
    await host.press("Move on")


async def bring_the_longest_cards(walk: Walk) -> None:
    if walk.is_full:
        await upload(walk.host, longest_deck())
        await walk.look("deck", ".deck-preview", "host")
        await walk.host.press("Play only these")
        await until(lambda: walk.tv.room["deck"])


def questions(is_longest: bool) -> list[dict[str, object]]:
    """A choice with a picture, a typed answer with a sound, and a number."""

    def text(start: str, most: int) -> str:
        return f"{start} {CASE * 3}"[:most].strip() if is_longest else start

    options = [text(name, 120) for name in ("Lisbon", "Porto", "Faro", "Braga", "Évora", "Sintra")]
    extras = {"round": text("Cities", 60), "explanation": text("It lies on the Tagus.", 600), "seconds": 600}
    extras["notes"] = text("Ask who has been.", 600)
    choice = {
        "options": options if is_longest else options[:4],
        "right option letters": "A",
        "picture": "a.jpg",
    }
    return [
        {"question": text("Which city is this?", 400), **choice, **extras},
        {"question": text("Who sings this?", 400), "answer": text("Amália", 120), "sound": "a.wav", **extras},
        {"question": text("How long is the bridge?", 400), "answer": 12345, "points": 2, **extras},
    ]


async def bring_a_pack(walk: Walk, count: int = 3) -> None:
    host, files = walk.host, {"a.jpg": photo((900, 1600)), "a.wav": tone()}
    pack = zipped({"quiz.json": json.dumps(questions(walk.is_full)[:count]), **files})
    await host.press("Questions")
    await host.page.locator("[type=file]").first.set_input_files(
        {"name": "a.zip", "mimeType": "", "buffer": pack}
    )
    await host.page.locator(".pack-summary").first.click()
    await walk.look("pack", ".pack-thumbnail", "host")
    await host.press("Play these")
    await until(lambda: walk.tv.room.get("pack"))


async def written_question(walk: Walk) -> None:
    tv, host = walk.tv, walk.host
    await host.press("Show the question")
    await walk.look("written question", ".buzzer-written")
    await line_up(tv, *walk.extras[:2])
    await walk.look("written answering", "[data-step=answering]", leader=walk.name_of(walk.extras[0].id))
    if host is tv:
        await host.press("Show the answer")
    await host.press("Next question")
    await walk.look("written solution", ".buzzer-option.right", "tv", "player", "spectator")


async def trivia(walk: Walk) -> None:
    tv, host, player = walk.tv, walk.host, walk.pages.get("player")
    for number, kind in enumerate(("choice", "typed", "number"), 1):
        await walk.look(kind, f"[data-kind={kind}]")
        if number == 1:
            await pause(walk)
        if player and kind == "choice":
            await player.page.locator(".trivia-option").nth(1).click()
            await walk.look("answered", ".trivia-receipt.stored", "player")
        for n, extra in enumerate(walk.extras):
            typed = f"{n} {CASE}"[:120] if walk.is_full else "Mariza"
            given = {"choice": {"choice": n % 4}, "typed": {"text": typed}, "number": {"text": f"{n}999"}}
            await extra.send({"type": "answer", "flip": number, **given[kind]})
        await until(lambda: tv.last("answered").get("count", 0) >= len(walk.extras) or not tv.view["live"])
        if tv.view["live"]:
            await host.send({"type": "advance"})
        await until(lambda: tv.view["solution"])
        await walk.look(
            f"{kind} solution", ".trivia-leaders", leader=walk.name_of(next(iter(tv.view["scores"])))
        )
        await host.press("Next question" if number < 3 else "Show the results")


async def buzzer(walk: Walk) -> None:
    tv, host = walk.tv, walk.host
    await walk.look("shut", "[data-step=shut]")
    await written_question(walk)
    await host.press("Open the buzzers")
    await walk.look("open", "[data-step=open]")
    hands = walk.extras[::-1]
    await line_up(tv, *hands[:2])
    for hand in hands[2:]:
        await hand.tap("buzz")
    if player := walk.pages.get("player"):
        await player.touch(".buzzer")
    await until(lambda: tv.view["buzzed"] == len(walk.seats))
    await walk.look("answering", "[data-step=answering]", leader=walk.name_of(hands[0].id))
    await pause(walk)
    await host.press("Wrong", "Right")
    await until(lambda: tv.view["right"])
    leader = walk.name_of(tv.view["right"])
    await walk.look("right", "[data-step=right]", leader=leader)
    await host.press("Open the buzzers")
    await walk.look("second question", "[data-step=open]", "tv", "spectator", leader=leader)
    await host.press("Next question", "Scores")
    await walk.look("scores", ".buzzer-editor", "host")
    await host.press("End the quiz")
    await walk.look("ending", ".buzzer-console > p", "host")
    await host.press("End the quiz")


ROUTES = {
    "caper": Route(caper, {"pace": "instant", "waits": "long"}, prepare=choose_where_to_look),
    "showdown": Route(
        showdown,
        {"timers": "long", "max_rounds": 1},
        when_full={"cases": "typed", "redraw": True, "blank_card": True},
        prepare=bring_the_longest_cards,
    ),
    "buzzer": Route(buzzer, {"answer_s": 60}, prepare=lambda walk: bring_a_pack(walk, 1)),
    "trivia": Route(trivia, {"pace": "instant"}, {"quizmaster": True}, bring_a_pack, has_lesson=False),
}
