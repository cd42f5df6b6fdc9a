"""Rooms that a release stored at any stage of an evening open whole, and play on."""

import gzip
import json
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from buzzroom.engine.replay import check_replay
from support.record_evenings import ask, digest, play_next, reaches
from support.rooms import GAMES
from support.sockets import Phone, bearer, replay_of, request
from support.stored import server_on

FIXTURES = Path(__file__).parent / "fixtures"
HEAT = ("round", "final", "players", "winners", "played")


def ids(rows, *fields):
    return [[row.get(field) for field in ("id", *fields)] for row in rows]


@pytest.mark.parametrize("file", sorted(FIXTURES.glob("*/buzzer-replay.json")), ids=lambda f: f.parent.name)
def test_a_recorded_quiz_is_confirmed(file):
    assert check_replay(file.read_bytes(), GAMES) == 2


async def check_it_is_whole(url, phones, stored):
    host, was = phones[0], stored["room"]
    assert [phone.id for phone in phones] == list(stored["tokens"])
    for field in ("phase", "host", "game"):
        assert host.room[field] == was[field]
    assert ids(host.room["players"], "name") == ids(was["players"], "name")
    if "standings" in was:
        assert sorted(ids(host.room["standings"], "games", "wins")) == sorted(
            ids(was["standings"], "games", "wins")
        )
        assert [[heat[field] for field in HEAT] for heat in host.room["bracket"]] == [
            [heat[field] for field in HEAT] for heat in was["bracket"]
        ]
    for number, recorded in enumerate(stored["replays"], 1):
        replay = await replay_of(url, host, number)
        check_replay(replay.content, GAMES)
        assert digest(replay.json()) == recorded
    if was["phase"] == "over":
        route = f"{url}/api/rooms/{host.code}/results/{len(stored['replays'])}"
        result = (await request("GET", route, headers=bearer(host))).json()
        assert result == host.room["result"]
        assert result["winners"] == stored["winners"][-1]


async def play_on(phones, stored):
    host, *hands = phones
    if stored["scene"] == "in mid-quiz":
        assert (await host.hear("game"))["scores"] == stored["game"]["scores"]
        await ask(host, hands[0])
        await host.say("rule", right=True)
        await host.say("finish")
        await reaches(host, "over")
        assert ids(host.room["result"]["players"], "score")[0] == [hands[0].id, 2]
        return
    await play_next(phones)
    if stored["scene"] == "in mid-cup":
        await play_next(phones)
        *heats, final = host.room["bracket"]
        assert final["played"] and {*stored["winners"][0], *heats[1]["winners"]} <= set(final["players"])


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("evenings-*")), ids=lambda folder: folder.name)
@pytest.mark.parametrize("store", ["sqlite", pytest.param("redis", marks=pytest.mark.slow)])
async def test_a_stored_evening_opens_with_its_tokens_standings_and_replays(folder, store, tmp_path):
    unpacked = tmp_path / "unpacked"
    unpacked.mkdir()
    for file in folder.glob("*.gz"):
        (unpacked / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
    with server_on(store, unpacked, tmp_path) as server:
        for stored in json.loads((unpacked / f"{store}-guests.json").read_text()):
            async with AsyncExitStack() as stack:
                phones = []
                for token in stored["tokens"].values():
                    phone = await stack.enter_async_context(Phone(server.url, stored["code"]))
                    phones.append(await phone.join(token=token))
                await check_it_is_whole(server.url, phones, stored)
                await play_on(phones, stored)
                number = phones[0].room["result"]["number"]
                assert number > len(stored["replays"])
                check_replay((await replay_of(server.url, phones[0], number)).content, GAMES)
