"""Who may come in: the lock, the password, and the browsers of those who were removed."""

import unicodedata

from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.requests import Door, Join
from buzzroom.engine.room.screens import is_trusted
from buzzroom.engine.room.state import Member, RoomState, digest

SCREEN_WAIT_US = 300 * SECOND
MOST_REMOVED = 200
REMOVED = ("removed", "The host removed you from the room.")
_SMART_PUNCTUATION = str.maketrans("‘’‚“”„–—", "'''\"\"\"--")


def check(state: RoomState, join: Join) -> None:
    """Refuses a newcomer who may not come in."""
    device, host = join.device and digest(join.device), state.member(state.host)
    if device in state.removed_devices:
        raise Refusal(*REMOVED)
    if join.role == "screen" and (
        state.now_us < state.screen_awaited_us or (device and host and host.device == device)
    ):
        state.screen_awaited_us = 0
        return
    if join.keyboard and state.settings.apart:
        raise Refusal("not_allowed", "This room's guests are apart, so each needs a device of their own.")
    screen = state.bearer(join.keyboard) if join.keyboard else None
    if join.keyboard and (screen is None or screen.role != "screen"):
        raise Refusal("bad_token", "A keyboard seat needs the token of one of this room's big screens.")
    if screen and is_trusted(state, screen):
        return
    if state.locked:
        raise Refusal("locked", "The host has locked this room. Ask them to unlock it.")
    if state.password_digest and not (screen and screen.password_digest == state.password_digest):
        if not join.password:
            raise Refusal("password_required", "This room has a password. Ask the host for it.")
        # The first release stored a password exactly as it was typed.
        if state.password_digest not in map(state.salted, (_as_meant(join.password), join.password)):
            raise Refusal("wrong_password", "That is not this room's password.")


def change(state: RoomState, door: Door) -> None:
    if door.locked is not None:
        state.locked = door.locked
    if door.hide_code is not None:
        state.hide_code = door.hide_code
    if door.reactions is not None:
        state.reactions = door.reactions
    if door.password is not None:
        state.password_digest = state.salted(meant) if (meant := _as_meant(door.password)) else None
    if door.admit_screen:
        state.screen_awaited_us = state.now_us + SCREEN_WAIT_US
    if door.readmit:
        state.removed_devices = []


def keep_out(state: RoomState, member: Member) -> None:
    """Bars a removed member's browser, unless a host uses it too."""
    hosts = [each.device for each in state.members if each.id in (state.host, state.owner)]
    if member.device and member.device not in hosts:
        state.removed_devices = [*state.removed_devices, member.device][-MOST_REMOVED:]


def _as_meant(password: str) -> str:
    """Undoes what a phone's keyboard adds: a space, a capital at the start, and curly punctuation."""
    plain = " ".join(unicodedata.normalize("NFKC", password).translate(_SMART_PUNCTUATION).split())
    return plain[:1].lower() + plain[1:]
