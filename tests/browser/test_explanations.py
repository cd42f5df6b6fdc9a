"""The screens say what happened and why, and it is true."""

import json

import pytest
from browser.inspector import unreadable
from browser.moves import Seat, buzz, flip, flip_to_challenge, play_step, start
from browser.party import SMALL, TV, Guest, Json, Party
from playwright.async_api import WebSocketRoute, expect

pytestmark = pytest.mark.asyncio(loop_scope="session")

GRAB, GUARD = ({"kind": kind, "colour": "ruby"} for kind in ("grab", "guard"))
SWITCHEROO = {"kind": "switcheroo", "colour": None}


async def caper(party: Party) -> tuple[Guest, Guest, list[Seat]]:
    tv = await party.host("caper", TV, pace="instant", waits="long", display="phones")
    ana = await party.join("Ana")
    seats = [ana, await party.extra("Ben"), await party.extra("Cy")]
    await start(tv, ana)
    return tv, ana, seats


async def returns_to(guest: Guest, **changes: dict[str, object]) -> None:
    """Reloads into a state that only a rare deal reaches: these fields are changed in these messages."""

    def relay(page_side: WebSocketRoute) -> None:
        def change(frame: str | bytes) -> None:
            message = json.loads(frame)
            page_side.send(json.dumps(message | changes.get(message["type"], {})))

        page_side.connect_to_server().on_message(change)

    await guest.page.route_web_socket("**/ws/*", relay)
    await guest.page.reload()


def seats_with(*tops: object, deck: int = 5) -> list[dict[str, object]]:
    return [{"id": f"p{n}", "deck": deck, "pile": 8, "top": top} for n, top in enumerate(tops, 2)]


def over(game: str, *rows: Json) -> Json:
    winners = [row["id"] for row in rows if row["place"] == 1]
    result = {"number": 1, "game": game, "winners": winners, "players": rows, "seats": [], "closest": None}
    return {"phase": "over", "result": result}


def row(player: Json, place: int, score: int, **marks: bool) -> Json:
    return {"id": player["id"], "name": player["name"], "team": None, "place": place, "score": score, **marks}


def ruling(outcome: str, reason: str | None, action: str) -> dict[str, object]:
    return {
        "flip": 0,
        "outcome": outcome,
        "reason": reason,
        "by": "p2",
        "action": action,
        "table": seats_with(GRAB, GUARD, SWITCHEROO),
        "contestants": {"p2": "guard", "p3": "grab"},
        "transfers": [],
    }


async def test_a_foul_and_its_picture_stay_until_the_next_flip_even_after_a_reload(party: Party) -> None:
    tv, ana, seats = await caper(party)
    while ana.id not in (challenge := await flip_to_challenge(tv, seats)):
        racer = next(seat for seat in seats if seat.id in challenge)
        await buzz(tv, racer, challenge[racer.id])
    right = challenge[ana.id]
    await buzz(tv, ana, "guard" if right == "grab" else "grab")
    await ana.sees(".caper:not(.frozen) .caper-verdict")
    await ana.page.reload()
    for guest in (ana, tv):
        await expect(guest.page.locator(".caper-verdict")).to_contain_text(f"had to be {right.title()}")
        await guest.sees(".caper-picture .card")
        await guest.sees(f".caper-picture [data-action={right}]")
    card, button = [await ana.page.locator(each).bounding_box() for each in (".caper-verdict", ".caper-flip")]
    assert card["y"] >= button["y"] + button["height"]
    await flip(tv, seats)
    await expect(ana.page.locator(".caper-verdict")).to_have_count(0)


async def test_a_phone_that_was_away_is_told_that_its_race_was_void(party: Party) -> None:
    tv, ana, seats = await caper(party)
    await flip_to_challenge(tv, seats)
    await ana.page.goto("about:blank")
    await tv.press("Menu", "Pause", "Resume")
    await ana.page.go_back()
    await ana.reads("The race was interrupted")


async def test_a_win_under_a_switcheroo_says_so(party: Party) -> None:
    tv, ana, _ = await caper(party)
    for guest in (tv, ana):
        await returns_to(guest, game={"last_verdict": ruling("won", None, "guard")})
        await guest.reads("Switcheroo! Guard was right.")
    await expect(tv.page.locator(".caper-picture .card")).to_have_count(2)


async def test_the_results_explain_a_final_foul_and_mark_whom_a_bot_played_for(party: Party) -> None:
    tv, _, _ = await caper(party)
    ana, ben, cy = tv.room["players"]
    await returns_to(
        tv,
        game={"last_verdict": ruling("foul", "swapped", "grab"), "winners": [ben["id"]]},
        room=over("caper", row(ben, 1, 0), row(ana, 2, -9), row(cy, 3, -2, barred=True)),
    )
    await expect(tv.page.locator(".results")).to_contain_text("Foul by Ana! Switcheroo! It had to be Guard.")
    await expect(tv.page.locator(".scoreboard tr:has(.mark:text('away')) .name")).to_have_text(["Cy"])
    assert await unreadable(tv) == []


async def test_a_player_with_no_deck_sees_what_is_left_and_how_to_win(party: Party) -> None:
    _, ana, _ = await caper(party)
    await returns_to(ana, game={"seats": seats_with(GRAB, GRAB, SWITCHEROO, deck=0), "turn": "p3"})
    await ana.reads("Win one race, and you win the game!")
    await expect(ana.page.locator(".mine .caper-counts")).to_contain_text("8 face up")
    await expect(ana.page.locator(".caper-deck.empty")).to_have_count(0)


async def test_a_latecomer_and_a_voter_are_told_first_and_a_tie_and_a_lot_are_named(party: Party) -> None:
    tv = await party.host("showdown", TV, timers="off")
    seats = [await party.extra(name) for name in ("Ana", "Ben", "Cy")]
    other_fan = await party.extra("Di", role="spectator")
    fan = await party.at_door()
    await fan.page.locator("[name=name]").fill("Fan")
    await fan.press("Just watch")
    await start(tv, fan)
    late = await party.join("Late")
    await expect(late.page.locator(".showdown > :first-child")).to_contain_text("in the next round")
    await play_step(tv, seats)
    await play_step(tv, seats)
    await tv.press("Show them all")
    await expect(fan.page.locator(".showdown > :first-child")).to_contain_text("Tap a pair to vote")
    await fan.page.locator("button.pair").first.click()
    await fan.reads("Your vote is in")
    await other_fan.send({"type": "vote", "round": 1, "pair": "pair2"})
    await tv.press("On to judging", "Stop waiting")
    await tv.reads("drawn by lot")
    await expect(tv.page.get_by_text("Tied for audience favourite: 1 vote")).to_have_count(2)


async def test_every_winner_is_crowned_and_a_leader_who_left_is_not(party: Party) -> None:
    tv = await party.host("showdown", TV, timers="off")
    for n in range(8):
        await party.extra(f"Wolfgang-Maximilian Wo{n:02}")
    await start(tv)
    leaver, *winners, last = tv.room["players"]
    rows = [
        *(row(each, 1, 4) for each in winners),
        row(last, 7, 1),
        row(leaver, 8, 9, left=True, barred=True),
    ]
    await returns_to(tv, room=over("showdown", *rows))
    await tv.reads("6 share the win!")
    await expect(tv.page.locator(".podium .name")).to_have_text(
        [f"Wolfgang-Maximilian Wo0{n}" for n in "123456"]
    )
    await expect(tv.page.locator(".podium .first")).to_have_count(6)
    await expect(tv.page.locator(".scoreboard tr", has_text="9 trophies")).to_contain_text("left")
    assert await unreadable(tv) == []


async def test_the_longest_case_and_the_timer_stay_in_view_on_a_long_page(party: Party) -> None:
    tv = await party.host("showdown", cases="typed", timers="long", pace="instant")
    judge, ben = await party.extra("Ana"), await party.join("Ben", SMALL)
    seats = [judge, ben, *[await party.extra(f"Guest {n}") for n in range(8)]]
    await start(tv, ben)
    await play_step(tv, seats)
    await play_step(tv, seats)
    await ben.page.locator("button.pair").last.click()
    box = ben.page.locator("textarea")
    await box.fill(("It is simply the best of them all. " * 8)[:280])
    await ben.reads("280/280")
    assert await ben.page.evaluate("scrollY") > 0
    assert await box.evaluate("box => box.scrollHeight <= box.clientHeight")
    for part in (box, ben.page.locator(".timer")):
        await expect(part).to_be_in_viewport(ratio=1)


async def test_a_foul_on_six_cards_fits_the_smallest_phone_and_the_tv(party: Party) -> None:
    tv, ana, _ = await caper(party)
    foul = ruling("foul", "no_challenge", "grab") | {"table": seats_with(*[GRAB] * 6), "contestants": {}}
    for guest in (tv, ana):
        await returns_to(guest, game={"last_verdict": foul})
        await expect(guest.page.locator(".caper-picture .card")).to_have_count(6)
        await expect(guest.page.get_by_role("img", name="Don't press")).to_be_in_viewport(ratio=1)
    assert await unreadable(tv) == []


async def test_a_foul_on_twins_says_why_and_marks_the_guests_own_card(party: Party) -> None:
    _, ana, _ = await caper(party)
    twins = ruling("foul", "no_challenge", "grab") | {
        "table": seats_with(GRAB, GRAB, None),
        "contestants": {},
    }
    await ana.hear(ana.view | {"last_verdict": twins})
    await expect(ana.page.locator(".caper-verdict")).to_contain_text("Twins don't race")
    await expect(ana.page.locator(".caper-picture.own > .card").first).to_have_css("outline-style", "solid")


async def test_a_dead_heat_gives_no_credit_to_a_quicker_hand(party: Party) -> None:
    tv, _, _ = await caper(party)
    taps = [{"id": f"p{n}", "score_us": 300_000, "handicap_us": 0, "clamped": False} for n in (2, 3)]
    verdict = ruling("won", None, "guard") | {"type": "verdict", "taps": taps, "overturned": True}
    for margin_us, note in (
        (9000, "Ahead by 9\u00a0ms. The quicker hand"),
        (0, "A dead heat, decided by lot."),
    ):
        await tv.hear(verdict | {"margin_us": margin_us})
        await expect(tv.page.locator(".photo-finish > p")).to_contain_text(note)
    await expect(tv.page.locator(".photo-finish")).not_to_contain_text("quicker")


async def test_showdown_says_who_is_gone_what_a_bot_did_and_that_time_is_short(party: Party) -> None:
    tv = await party.host("showdown", TV, timers="long")
    judge, ana = await party.extra("Ada"), await party.join("Ana")
    seats = [judge, ana, await party.extra("Cy")]
    await start(tv, ana)
    await ana.hear(ana.view | {"left_ms": 9000})
    await expect(ana.page.locator(".spoken")).to_contain_text("Ten seconds left.")
    await ana.hear(ana.room | {"players": [each | {"bot_played": True} for each in ana.room["players"]]})
    await expect(ana.page.locator(".toast")).to_have_text("A bot played for you while you were away.")
    await play_step(tv, seats)
    await play_step(tv, seats)
    await tv.reads("Ada reads out the pairs.")
    await judge.close()
    await tv.reads("Here come the pairs.")
    await tv.press("Show them all")
    await tv.sees("[data-step=case]")
    await tv.hear(tv.view | {"cases": [{"by": ana.id, "text": "Beep", "pair": "pair1", "by_bot": True}]})
    await expect(tv.page.locator(".quote")).to_have_text("Ana's bot: Beep")
