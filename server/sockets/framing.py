"""The server's WebSocket frames, as bytes that can be written to many sockets."""

from websockets.frames import Frame, Opcode


def text_frame(payload: bytes) -> bytes:
    return Frame(Opcode.TEXT, payload).serialize(mask=False)


def ping_frame(payload: bytes) -> bytes:
    return Frame(Opcode.PING, payload).serialize(mask=False)
