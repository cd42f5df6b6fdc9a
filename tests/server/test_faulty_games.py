"""A game's fault stays in its own room."""

from importlib.metadata import EntryPoint

import pytest

from buzzroom.engine.games.caper.game import Caper
from buzzroom.engine.room import snapshot
from buzzroom.server import games
from support.rooms import GAMES
from support.sockets import eventually, metric, play_all, table


async def test_a_game_that_fails_is_paused_with_nothing_lost_and_harms_no_other_room(
    serving, monkeypatch, caplog
):
    async with serving() as node, table(node.url) as phones, table(node.url, game="showdown") as others:
        dealt = phones[0].game["seats"]
        with monkeypatch.context() as patch:
            patch.setattr("buzzroom.engine.games.caper.table.Table._turn_to", lambda *_: 1 / 0)
            await phones[0].say("flip", flip=0)
            for phone in phones:
                assert (await phone.hear("error"))["code"] == "game_fault"
        assert "ZeroDivisionError" in caplog.text
        assert [record.fields["event"] for record in caplog.records if record.exc_info] == ["room_faulted"]
        await play_all(others)
        await phones[0].say("pause", paused=False)
        assert (await phones[0].hear("game"))["seats"] == dealt
        assert await play_all(phones)


@pytest.mark.parametrize("unstorable", ["game", "room"])
async def test_what_cannot_be_stored_stops_no_other_room(serving, monkeypatch, unstorable):
    def spoil(game, stage, sender, move):
        if unstorable == "game":
            game.flipped = object()
        else:
            stage.finish([object()])

    async with serving() as node, table(node.url) as phones, table(node.url, game="showdown") as others:
        failures, registry = await metric(node.url, "buzzroom_store_failures_total"), node.registry
        monkeypatch.setattr(Caper, "move", spoil)
        await phones[0].say("flip", flip=0)
        assert (await phones[0].hear("error"))["code"] == "game_fault"
        await play_all(others)
        assert (await metric(node.url, "buzzroom_store_failures_total"), node.registry) == (
            failures,
            registry,
        )


async def stored_game(node, phone):
    return snapshot.load(await node.store.read(phone.code), GAMES).game


async def test_a_quiet_change_with_no_timer_near_is_stored_at_once(serving, monkeypatch):
    def count_quietly(game, stage, sender, move):
        game.voids += 1
        stage.quiet()

    async def is_stored():
        return (await stored_game(node, phones[0])).voids == 1

    async with serving() as node, table(node.url) as phones:
        monkeypatch.setattr(Caper, "move", count_quietly)
        await phones[0].say("flip", flip=0)
        assert await eventually(is_stored)


async def test_a_quiet_change_that_waits_for_its_timer_is_stored_when_the_node_stops(serving):
    async with serving() as node, table(node.url, pace="party") as phones:
        await phones[0].say("flip", flip=0)
        await phones[0].say("sync")
        await phones[0].hear("synced")
        assert not (await stored_game(node, phones[0])).flip_due
        await node.hand_over()
        assert (await stored_game(node, phones[0])).flip_due


def test_a_bad_plug_in_is_left_out_with_one_line_and_the_rest_are_served(tmp_path, monkeypatch, caplog):
    start = "from buzzroom.engine.games.caper.game import Caper\nclass Mine(Caper):\n    "
    sources = {
        "exits": "raise SystemExit(1)",
        "typo": "def (",
        "twin": f"{start}pass",
        "pageless": f"{start}name, web = 'pageless', ('no_such_package', 'web')",
        "viewless": f"{start}name, view_model = 'viewless', None",
        "sound": f"{start}name = 'sound'",
    }
    for name, source in sources.items():
        (tmp_path / f"plug_in_{name}.py").write_text(source)
    entries = [
        *games.entry_points(group="buzzroom.games"),
        *(EntryPoint(name, f"plug_in_{name}:Mine", "") for name in sources),
    ]
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(games, "entry_points", lambda group: entries)
    assert list(games.installed_games()) == [*GAMES, "sound"]
    assert len(caplog.text.splitlines()) == len(sources) - 1
    assert "plug_in_pageless:Mine was left out: ModuleNotFoundError: No module named" in caplog.text
