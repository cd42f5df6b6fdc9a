"""A room's results over HTTP."""

from buzzroom.engine.replay import check_replay
from support.rooms import GAMES
from support.server import running_server
from support.sockets import bearer, play_all, replay_of, request, table


async def test_a_result_is_served_as_it_was_shown_whoever_leaves_and_after_a_restart(tmp_path):
    with running_server(data=tmp_path) as server:
        async with table(server.url) as phones:
            host, pest, leaver = phones
            await play_all(phones)
            shown = (await host.hear("room", lambda room: room["phase"] == "over"))["result"]
            await leaver.say("leave")
            await host.hear("room", lambda room: len(room["players"]) == 2)
            await host.say("add_bot")
            await host.say("start")
            await host.say("end_game")
            await host.hear("room", lambda room: room["phase"] == "lobby")
    with running_server(data=tmp_path) as server:
        route = f"{server.url}/api/rooms/{host.code}/results"
        assert (await request("GET", f"{route}/1", headers=bearer(pest))).json() == shown
        listed = (await request("GET", route, headers=bearer(pest))).json()
        assert [(each["number"], each["game"]) for each in listed] == [(1, "caper"), (2, None)]
        for number in (0, 2, 3, -1, 10**30):
            answer = await request("GET", f"{route}/{number}", headers=bearer(pest))
            assert (answer.status_code, answer.json()["code"]) == (404, "no_such_result")
        assert (await request("GET", f"{route}/1")).status_code in (401, 403)


async def test_a_removed_name_is_in_no_result_or_replay():
    with running_server() as server:
        async with table(server.url) as phones:
            host, pest, _ = phones
            await play_all(phones)
            await host.hear("room", lambda room: room["phase"] == "over")
            await host.say("remove", id=pest.id)
            await host.hear("room", lambda room: len(room["players"]) == 2)
            route = f"{server.url}/api/rooms/{host.code}/results"
            answers = [await request("GET", each, headers=bearer(host)) for each in (route, f"{route}/1")]
            replay = await replay_of(server.url, host)
    assert not any("Guest 1" in answer.text for answer in (*answers, replay))
    assert "Guest 2" in answers[1].text and "Guest 2" in replay.text
    assert check_replay(replay.content, GAMES)
