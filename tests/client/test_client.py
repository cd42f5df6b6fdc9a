import json
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

import buzzroom.client
from buzzroom.client import (
    BuzzerView,
    CaperVerdict,
    CaperView,
    Door,
    Error,
    Flip,
    GameView,
    Leave,
    Open,
    Refused,
    RoomView,
    Start,
    Sync,
    Synced,
    Verdict,
    Welcome,
    connect,
    create_room,
    session,
)
from buzzroom.client.decoding import decode
from support.proxy import FaultProxy
from support.server import free_port, running_server


@asynccontextmanager
async def revealed_table(*urls):
    """Three players with one card face up. The first is the host."""
    room = await create_room(urls[-1], "caper", {"pace": "instant"})
    async with AsyncExitStack() as stack:
        players = [
            await stack.enter_async_context(
                connect(url, room.code, host_token=room.host_token if first else None)
            )
            for url, first in zip(urls, (True, False, False), strict=True)
        ]
        await players[0].send(Start())
        await players[0].send(Flip(flip=0))
        for player in players:
            await player.wait_for(CaperView, lambda view: view.live)
        yield players


def test_every_released_name_is_still_public():
    released = """
        AddBot Advance Arrange CaperVerdict CaperView Case Client Closing Configure Door EndGame Error
        EvenOut Flip GameView GiveSeat Handicap Leave Links MakeHost Message NewRoom Painted Pass Pause
        Photo Pick Play Redraw Refused Remove Rename RoomView ScoredTap ShowdownView Showing Sit Start Sync
        Synced Tap UseDeck Verdict Vote Waiting WarmUp Welcome Write connect contestants create_room
    """
    assert set(released.split()) <= set(buzzroom.client.__all__) <= set(dir(buzzroom.client))


async def test_a_joined_client_knows_its_seat_and_room(server):
    room = await create_room(server.url, "caper")
    async with connect(server.url, room.code.lower(), name="Ada", host_token=room.host_token) as ada:
        assert room.code in room.join_url
        assert (ada.room.host, ada.room.players[0].name, ada.game) == (ada.id, "Ada", None)
        assert await anext(ada) == Welcome(you=ada.id, token=ada.token, role="player")


async def test_refusals_carry_their_code(server):
    with pytest.raises(Refused) as refusal:
        await create_room(server.url, "chess")
    assert refusal.value.code == "no_such_game"
    with pytest.raises(Refused) as refusal:
        await connect(server.url, "ZZZZZZ")
    assert refusal.value.code == "no_such_room"


async def test_a_password_is_sent_and_a_wrong_one_refused(server):
    room = await create_room(server.url, "caper")
    async with connect(server.url, room.code, host_token=room.host_token) as host:
        await host.send(Door(password="open sesame"))
        await host.wait_for(RoomView, lambda view: view.has_password)
        with pytest.raises(Refused, match="wrong_password"):
            await connect(server.url, room.code, password="guess")
        async with connect(server.url, room.code, password="open sesame") as guest:
            assert len(guest.room.players) == 2


@pytest.mark.parametrize("url", [f"http://127.0.0.1:{free_port()}", "nonsense"], ids=["closed", "no address"])
async def test_no_server_is_a_connection_error(url):
    with pytest.raises(ConnectionError):
        await create_room(url, "caper")
    with pytest.raises(ConnectionError):
        await connect(url, "ABCD")


async def test_an_error_on_the_way_ends_a_wait_but_not_the_client(server):
    room = await create_room(server.url, "caper")
    async with connect(server.url, room.code, host_token=room.host_token) as host:
        await host.send(Start())
        with pytest.raises(Refused, match="too_few_players"):
            await host.wait_for(GameView)
        await host.send({"type": "sync", "sent_us": 7})
        assert (await host.wait_for(Synced)).sent_us == 7


def test_a_tap_is_timed_and_the_others_pass_by_themselves(virtual_time, monkeypatch):
    sent, send = [], session.Session.send
    monkeypatch.setattr(
        session.Session, "send", lambda self, m: sent.append((self.id, m.type)) or send(self, m)
    )

    async def play():
        async with revealed_table(*[virtual_time.url] * 3) as (ada, ben, cleo):
            await ben.tap("grab")
            verdict = await ada.wait_for(CaperVerdict)
            assert verdict.by == ben.id
            assert 0 < verdict.taps[0].claim_us <= verdict.taps[0].arrived_us
            assert {who for who, kind in sent if kind == "pass"} == {ada.id, cleo.id}

    virtual_time.run(play())


def test_it_resumes_its_seat_and_never_replays_a_tap(virtual_time):

    async def play():
        async with (
            FaultProxy(virtual_time.port) as proxy,
            revealed_table(proxy.url, virtual_time.url, virtual_time.url) as players,
        ):
            ada, ben, _ = players
            seat, proxy.accepting = ada.id, False
            proxy.cut()
            await ben.wait_for(RoomView, lambda room: not room.players[0].connected)
            await ada.tap("grab")
            proxy.accepting = True
            assert (await ada.wait_for(Welcome)).you == seat
            await ada.send(Sync())
            await ada.wait_for(Synced)
            await ben.tap("guard")
            assert [tap.id for tap in (await ada.wait_for(CaperVerdict)).taps] == [ben.id]

    virtual_time.run(play())


def test_it_claims_no_reaction_to_a_reveal_that_it_only_caught_up_on(virtual_time):

    async def play():
        async with (
            revealed_table(*[virtual_time.url] * 3) as (ada, _, _),
            connect(virtual_time.url, ada.room.code, token=ada.token) as again,
        ):
            await again.tap("grab")
            assert (await again.wait_for(CaperVerdict)).taps[0].claim_us is None

    virtual_time.run(play())


def test_it_notices_a_socket_that_died_in_silence(virtual_time):

    async def play():
        room = await create_room(virtual_time.url, "caper")
        async with FaultProxy(virtual_time.port) as proxy, connect(proxy.url, room.code) as ada:
            first = await ada.wait_for(Welcome)
            proxy.freeze()
            assert await ada.wait_for(Welcome) == first

    virtual_time.run(play())


async def test_it_rides_out_a_restart_of_the_server():
    with running_server("--testing") as server:
        room = await create_room(server.url, "caper")
        async with connect(server.url, room.code) as ada:
            first = await ada.wait_for(Welcome)
            server.kill()
            server.start()
            assert await ada.wait_for(Welcome) == first


async def test_a_final_close_ends_the_events_and_is_not_fought(server):
    room = await create_room(server.url, "caper")
    async with connect(server.url, room.code) as old, connect(server.url, room.code, token=old.token) as new:
        last = [event async for event in old][-1]
        assert isinstance(last, Error) and last.code == "replaced"
        assert new.id == old.id and new.connected and not old.connected
        with pytest.raises(Refused, match="replaced"):
            await old.send(Sync())


async def test_leaving_ends_the_events(server):
    room = await create_room(server.url, "caper")
    async with connect(server.url, room.code) as ada:
        await ada.send(Leave())
        with pytest.raises(ConnectionError):
            await ada.wait_for(GameView)


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "confetti", "colour": "red"},
        {"type": "game", "game": "quiz", "seq": 3, "winners": [], "question": "Why?"},
        {"type": "verdict", "outcome": "a newer outcome"},
    ],
)
def test_what_is_unknown_keeps_its_fields(fields):
    event = decode(json.dumps(fields).encode())
    assert event.model_dump() == fields
    assert isinstance(event, GameView) == (fields["type"] == "game")


async def test_in_buzzer_a_tap_is_timed_on_the_rooms_clock_and_the_probes_are_no_events(server):
    room = await create_room(server.url, "buzzer")
    async with (
        connect(server.url, room.code, host_token=room.host_token) as host,
        connect(server.url, room.code) as ana,
        connect(server.url, room.code),
    ):
        await ana.send(Sync(sent_us=7))
        assert (await ana.wait_for(Synced)).sent_us == 7
        for message in (Start(), Open()):
            await host.send(message)
        await ana.wait_for(BuzzerView, lambda view: view.live)
        # The answer to its first probe came before that view did.
        assert ana._session.room_offset_us is not None
        await ana.tap("buzz")
        (tap,) = (await host.wait_for(Verdict)).taps
        assert tap.id == ana.id and tap.claim_us is not None
