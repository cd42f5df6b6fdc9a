"""Short cuts for the commonest WebSocket frames. Every other frame is left to `websockets`."""

from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]

_WHOLE_TEXT, _MASKED = 0x81, 0x80
_SHORT = 126
"""A payload under this has its length in the frame's second byte."""
_SHORT_HEADER_BYTES = 6


def text_frame(payload: bytes) -> bytes:
    size = len(payload)
    if size < _SHORT:
        return b"%c%c%b" % (_WHOLE_TEXT, size, payload)
    if size < 2**16:
        return b"%c%c%b%b" % (_WHOLE_TEXT, _SHORT, size.to_bytes(2), payload)
    return Frame(Opcode.TEXT, payload).serialize(mask=False)


def ping_frame(payload: bytes) -> bytes:
    return Frame(Opcode.PING, payload).serialize(mask=False)


def lone_text(data: bytes, most_bytes: int = _SHORT) -> bytes | None:
    """The payload, if these bytes are exactly one short text message from a client."""
    size = len(data) - _SHORT_HEADER_BYTES
    if 0 <= size < _SHORT and size <= most_bytes and data[0] == _WHOLE_TEXT and data[1] == _MASKED | size:
        return apply_mask(data[_SHORT_HEADER_BYTES:], data[2:_SHORT_HEADER_BYTES])
    return None


def least_bytes(frame: Frame) -> int:
    """No client can have sent this frame in fewer."""
    size = len(frame.data)
    return size + _SHORT_HEADER_BYTES + (0 if size < _SHORT else 2)
