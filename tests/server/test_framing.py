import json
import random
from itertools import pairwise

import pytest
from websockets.frames import Frame, Opcode

from buzzroom.server.sockets.framing import lone_text, ping_frame, text_frame
from support.sockets import eventually, table


def from_client(payload, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


def sync(number, padding=0):
    return json.dumps({"type": "sync", "sent_us": number}).encode() + b" " * padding


async def only_socket(node):
    (link,) = node.links
    await eventually(lambda: not link._stopwatch.wants_samples)
    return link._socket


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, 65_535, 65_536])
def test_frames_are_the_ones_that_the_library_writes(size):
    payload = b"%" * size
    assert text_frame(payload) == Frame(Opcode.TEXT, payload).serialize(mask=False)
    assert ping_frame(payload[:125]) == Frame(Opcode.PING, payload[:125]).serialize(mask=False)
    assert lone_text(from_client(payload)) == (payload if size < 126 else None)


def test_all_else_is_left_to_the_library():
    whole = from_client(b"hello")
    for data in (
        *(whole[:cut] for cut in range(len(whole))),
        whole + whole,
        bytes([whole[0] | 0x40]) + whole[1:],
        Frame(Opcode.TEXT, b"no mask").serialize(mask=False),
        from_client(b"hello", fin=False),
        *(from_client(b"hi", opcode) for opcode in (Opcode.BINARY, Opcode.PING, Opcode.CLOSE, Opcode.CONT)),
    ):
        assert lone_text(data) is None


async def test_messages_arrive_whole_and_in_order_however_the_stream_is_cut(serving):
    luck = random.Random(1)
    async with serving(testing=True) as node, table(node.url, players=1, start=False) as (phone,):
        socket = await only_socket(node)
        for first in range(0, 300, 3):
            frames = [from_client(sync(first + n, luck.choice([0, 0, 95, 200]))) for n in range(3)]
            stream = b"".join(frames)
            cuts = {luck.randrange(len(stream)), len(frames[0]), len(stream) - len(frames[2])}
            for start, stop in pairwise(sorted({0, *luck.sample(sorted(cuts), 2), len(stream)})):
                socket.data_received(stream[start:stop])
        assert [(await phone.hear("synced"))["sent_us"] for _ in range(300)] == list(range(300))
        assert socket._unparsed_bytes == 0


async def test_the_rest_of_a_frame_is_never_taken_for_a_message(serving):
    async with serving() as node, table(node.url, players=1, start=False) as (phone,):
        socket, inner = await only_socket(node), from_client(sync(1))
        socket.data_received(bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0]))
        socket.data_received(inner)
        assert (await phone.hear("error"))["code"] == "malformed"
        assert "synced" not in phone.latest


async def test_a_message_inside_another_is_a_protocol_error(serving):
    async with serving() as node, table(node.url, players=1, start=False) as (phone,):
        socket = await only_socket(node)
        socket.data_received(from_client(b"{", fin=False))
        socket.data_received(from_client(sync(1)))
        await phone.socket.wait_closed()
        assert phone.socket.close_code == 1002


async def test_a_low_size_limit_holds_for_short_frames_too(serving):
    async with serving(max_message_bytes=110) as node, table(node.url, players=1, start=False) as (phone,):
        await phone.socket.send(sync(1).ljust(111).decode())
        assert await phone.refusal() == ("too_large", 1009)
