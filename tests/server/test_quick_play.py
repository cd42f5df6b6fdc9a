"""One request seats a visitor at a public table, on one node or several."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack, nullcontext

import pytest

from support.server import running_redis
from support.sockets import Phone, eventually, new_room, request


async def ask(node, game="caper"):
    return await request("POST", f"{node.url}/api/quick-play", json={"game": game})


async def code_from(node):
    answer = await ask(node)
    assert answer.status_code == 200, answer.text
    return answer.json()["code"]


async def test_quick_play_is_off_unless_it_is_turned_on_and_is_limited(serving):
    async with serving() as node:
        assert (await ask(node)).status_code == 404
    async with serving(quick_play=True, quick_plays_per_minute=1) as node:
        answers = [await ask(node, game) for game in ("showdown", None, "caper", "caper")]
    assert [answer.status_code for answer in answers] == [422, 422, 200, 429]


@pytest.mark.parametrize("count", [1, 2], ids=["sqlite", "two nodes"])
async def test_twenty_visitors_at_once_fill_four_tables_and_a_freed_seat_is_found_again(serving, count):
    async def visit(node):
        return await (await stack.enter_async_context(Phone(node.url, await code_from(node)))).join()

    async def is_listed(people):
        async with nodes[0].quick_play._tables() as (tables, _):
            return sorted(len(table.people) for table in tables.values() if not table.promises) == people

    with running_redis() if count > 1 else nullcontext() as redis:
        async with AsyncExitStack() as stack:
            settings = {"quick_play": True, "redis": redis and redis.url}
            nodes = [await stack.enter_async_context(serving(**settings)) for _ in range(count)]
            phones = await asyncio.gather(*(visit(nodes[n % count]) for n in range(20)))
            tables = Counter(phone.code for phone in phones)
            assert sorted(tables.values()) == [2, 6, 6, 6]
            assert {(phone.latest["welcome"]["role"], phone.room["host"]) for phone in phones} == {
                ("player", None)
            }
            leaver = next(phone for phone in phones if tables[phone.code] == 6)
            await leaver.say("leave")
            await eventually(lambda: is_listed([2, 5]))
            assert await code_from(nodes[-1]) == leaver.code


async def test_a_promised_seat_is_freed_if_nobody_comes_and_a_closed_room_is_not_offered(serving):
    async with serving(quick_play=True) as node:
        codes = [await code_from(node) for _ in range(7)]
        assert len(set(codes)) == 2
        await node.store.delete(codes[-1])
        node.clock.advance(16)
        assert {await code_from(node) for _ in range(6)} == {codes[0]}
        assert await code_from(node) not in codes


async def test_a_links_preview_names_the_game_and_tells_a_guesser_nothing(serving):
    async def page(query):
        return (await request("GET", f"{node.url}/{query}")).text

    async with serving(site_name='Pub "Quiz" <night>', guesses_per_minute=1) as node:
        code = (await new_room(node.url, "showdown", language="es"))["code"]
        invitation = await page(f"?room={code}")
        assert (
            'og:title" content="Ven a jugar a Showdown en Pub &quot;Quiz&quot; &lt;night&gt;"' in invitation
        )
        picture = await request("GET", invitation.split('og:image" content="')[1].split('"')[0])
        assert picture.headers["content-type"] == "image/png"
        assert await page("?room=XXXX") == await page(f"?room={code}") == await page("")
