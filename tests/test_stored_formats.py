"""What any release stored must open whole in this one. The fixtures are never recorded again."""

import json
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from buzzroom.engine.replay import check_replay
from support.rooms import GAMES
from support.sockets import Phone, bearer, play_all, replay_of, request
from support.stored import server_on

FORMATS = pytest.mark.parametrize(
    "folder", sorted((Path(__file__).parent / "fixtures").glob("format-*")), ids=lambda folder: folder.name
)


def cards(view):
    if view["game"] == "caper":
        return view["flip"], [seat["deck"] + seat["pile"] for seat in view["seats"]]
    return [view[field] for field in ("round", "step", "hand", "keeper", "trophies")]


@FORMATS
@pytest.mark.parametrize("game", ["caper", "showdown"])
def test_a_recorded_game_is_confirmed(folder, game):
    data = (folder / f"{game}-replay.json").read_bytes()
    assert check_replay(data, GAMES) == data.count(b'"type":"verdict"') >= (game == "caper")


@FORMATS
@pytest.mark.parametrize("store", ["sqlite", "redis", "redis+cluster"])
async def test_a_stored_room_opens_with_its_seats_cards_deck_and_journal(folder, store, tmp_path):
    with server_on(store, folder, tmp_path) as server:
        for room in json.loads((folder / f"{store.partition('+')[0]}-guests.json").read_text()):
            async with AsyncExitStack() as stack:
                phones = [
                    await stack.enter_async_context(Phone(server.url, room["code"])) for _ in room["seats"]
                ]
                for phone, seat in zip(phones, room["seats"], strict=True):
                    assert (await phone.join(token=seat["token"])).id == seat["id"]
                    assert cards(await phone.hear("game")) == cards(seat["view"])
                assert [player["name"] for player in phone.room["players"]] == ["Otter", "Käfer", "<b>Newt"]
                deck = await request(
                    "GET", f"{server.url}/api/rooms/{room['code']}/deck.json", headers=bearer(phones[0])
                )
                assert deck.json() == room["deck"]
                await play_all(phones)
                for number in (1, 2):
                    replay = await replay_of(server.url, phones[0], number)
                    check_replay(replay.content, GAMES)
                    assert replay.json()["entries"][-2]["message"]["winners"]
