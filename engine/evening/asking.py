"""A guest asks to host: for a big screen's controls, or for their own room back on a new phone."""

from dataclasses import replace

from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.guests import Guest
from buzzroom.engine.evening.hosting import ASK_US, Ask
from buzzroom.engine.messages.base import Refusal


def has_controls_on_offer(evening: Evening) -> bool:
    """They are not offered to a stream's audience."""
    hosting = evening.hosting
    owner = evening.guests.get(hosting.owner or "")
    is_at_a_screen = owner is not None and owner.kind == "screen" and owner.connected and not hosting.deputy
    return is_at_a_screen and bool(evening.settings.phone_host) and not evening.door.hide_code


def has_lost_host(evening: Evening) -> bool:
    chief = evening.guests.get(evening.hosting.chief or "")
    return chief is not None and chief.kind == "person" and not chief.connected


def ask_for_controls(evening: Evening, guest: Guest, now_us: int) -> Evening:
    hosting = evening.hosting
    if evening.settings.phone_host is True:
        return replace(evening, hosting=replace(hosting, deputy=guest.id))
    return _ask(evening, Ask("controls", guest.id, (hosting.owner or "",), now_us + ASK_US))


def reclaim(evening: Evening, guest: Guest, now_us: int) -> Evening:
    """The voters are the players who were here first, on other devices. With none, the big screens are."""
    if not has_lost_host(evening):
        raise Refusal(
            "not_allowed", "The host is still connected. If that was your phone, try again in a moment."
        )
    device = guest.credentials.device
    earlier = [
        other
        for other in evening.guests.values()
        if other.connected
        and other.id != guest.id
        and other.joined_us <= guest.joined_us
        and (device is None or other.credentials.device != device)
    ]
    playing = {*evening.seats, *evening.queue}
    voters = [other.id for other in earlier if other.kind == "person" and other.id in playing]
    voters = voters or [other.id for other in earlier if other.kind == "screen"]
    if not voters:
        raise Refusal("not_allowed", "Nobody is here who could say that you are the host.")
    return _ask(evening, Ask("reclaim", guest.id, tuple(voters), now_us + ASK_US))


def vouch(evening: Evening, voter: str, asker: str, yes: bool) -> Evening:
    ask = evening.hosting.ask
    if ask is None or ask.guest != asker:
        raise Refusal("wrong_step", "That guest is no longer asking.")
    ask = replace(ask, yes=(*ask.yes, voter)) if yes else replace(ask, no=(*ask.no, voter))
    return replace(evening, hosting=replace(evening.hosting, ask=ask))


def outcome(evening: Evening, in_lobby: bool, now_us: int) -> bool | None:
    """Whether the open ask is granted, or None while that is undecided."""
    ask = evening.hosting.ask
    assert ask
    is_moot = not (
        has_lost_host(evening) if ask.kind == "reclaim" else in_lobby and has_controls_on_offer(evening)
    )
    if is_moot or ask.is_lost(evening.guests, now_us):
        return False
    return ask.is_granted(evening.guests) or None


def _ask(evening: Evening, ask: Ask) -> Evening:
    if open_ask := evening.hosting.ask:
        if open_ask.guest == ask.guest:
            return evening
        raise Refusal("not_allowed", "Someone else is asking to host. Try again in a moment.")
    return replace(evening, hosting=replace(evening.hosting, ask=ask))
