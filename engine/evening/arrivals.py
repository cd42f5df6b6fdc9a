"""Guests coming and going: admission, absence, leaving, removal, and joining two entries of one person."""

from collections.abc import Collection
from dataclasses import replace

from buzzroom.engine.evening import guests as guest_list
from buzzroom.engine.evening import seating, turns
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.guests import Credentials, Guest, Kind, Presence, Turn, digest, look
from buzzroom.engine.evening.names import default_name, generated_name
from buzzroom.engine.evening.table import Table
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.requests import Join

# Places beyond the limit on watchers, so that a full room cannot lock its host out.
HOST_RESERVE = 3
# So many leavers are remembered, in case they come back.
MOST_LEAVERS = 200


def admit(
    evening: Evening, table: Table, join: Join, fresh_token: str, max_watchers: int, now_us: int
) -> tuple[Evening, str]:
    """The evening with the guest whom a join resumes, or with a new one, and that guest's id."""
    claims_host = evening.hosting.is_token(join.host_token)
    if known := guest_list.bearer(evening.guests, join.token or fresh_token):
        # After a short drop the room has not noticed, and then there is nothing to store or to tell.
        evening = evening if known.connected else _return(evening, known)
        owner = evening.guests.get(evening.hosting.owner or "")
        # A reload, or a join that is sent again, must not undo a hand-over to someone who is here.
        is_free = owner is None or evening.hosting.is_inherited or (join.token and not owner.connected)
        return (_own(evening, known.id) if claims_host and is_free else evening), known.id
    if join.token:
        evening.door.check_not_barred(digest(join.device) if join.device else None)
        raise Refusal("bad_token", "That seat is no longer yours. Join again with your name.")
    if join.host_token and not claims_host:
        raise Refusal("bad_token", "That is not this room's host token.")
    kind: Kind = "screen" if join.role == "screen" else "keyboard" if join.keyboard else "person"
    password = evening.door.password if kind == "screen" else None
    credentials = Credentials(digest(fresh_token), digest(join.device) if join.device else None, password)
    name = (None if evening.public else join.name) or default_name(join.role, evening.settings.language)
    earlier = _same_person(evening, name, credentials.device, claims_host) if kind == "person" else None
    if not claims_host:
        evening.door.check_not_barred(credentials.device)
        if join.reclaim and not (earlier and earlier.id == evening.hosting.chief):
            guest = Guest("", name, credentials=credentials, presence=Presence.OUTSIDE, joined_us=now_us)
            return _add(evening, replace(guest, remote=join.remote))
        if not (earlier and earlier.is_inside):
            evening = _pass_door(evening, join, credentials.device, now_us)
    if earlier:
        # They keep a name that the host gave them.
        is_renamed = not _is_named_for_them(evening, kind, claims_host) and (
            earlier.left or not guest_list.answers_to(earlier, look(name))
        )
        guest = guest_list.named(earlier, name, evening.guests) if is_renamed else earlier
        evening, guest_id = _return(evening, replace(guest, credentials=credentials)), earlier.id
    else:
        is_generated = _is_named_for_them(evening, kind, claims_host)
        name = generated_name(int(digest(fresh_token), 16)) if is_generated else name
        namesakes = (
            guest_list.namesakes(evening.guests, name) if kind == "person" and not is_generated else ()
        )
        game = evening.games if table.is_running else 0
        guest = Guest(
            "", name, kind, None, credentials, joined_us=now_us, joined_in_game=game, namesakes=namesakes
        )
        evening, guest_id = _add(evening, guest_list.named(guest, name, evening.guests))
    if join.remote and kind != "keyboard":
        evening = evening.with_guests(replace(evening.guests[guest_id], remote=True))
    if claims_host:
        evening = _own(evening, guest_id)
    if join.role == "player":
        evening = seating.settle(seating.join_queue(evening, evening.guests[guest_id]), table)
    if guest_id in evening.seats or (earlier and earlier.is_inside):
        return evening, guest_id
    return _make_space(evening, table, max_watchers + HOST_RESERVE * claims_host, now_us), guest_id


def drop(evening: Evening, guests: Collection[str], now_us: int) -> Evening:
    """These guests have lost their connections."""
    dropped = (evening.guests[guest] for guest in guests)
    return evening.with_guests(
        *(
            replace(guest, presence=Presence.AWAY if guest.is_inside else Presence.LEFT, since_us=now_us)
            for guest in dropped
        )
    )


def age(evening: Evening, table: Table, now_us: int) -> tuple[Evening, int | None]:
    """Gives up on those who have been away too long, and says when it next will."""
    away = [guest for guest in evening.guests.values() if guest.presence in (Presence.AWAY, Presence.ABSENT)]
    if not away:
        return evening, None
    promised, aged, due_us = turns.promised(evening, table), [], []
    # An empty room needs no timer, since nobody could take a place.
    is_watched = any(guest.connected and guest.kind != "bot" for guest in evening.guests.values())
    for before in away:
        guest = before
        while step := guest_list.next_presence(guest):
            at_us, presence = step
            if presence is Presence.GONE and (guest.id in promised or not is_watched):
                break
            if now_us < at_us:
                due_us.append(at_us)
                break
            guest = replace(guest, presence=presence)
        if guest is not before:
            aged.append(guest)
    return evening.with_guests(*aged), min(due_us, default=None)


def leave(evening: Evening, guest: Guest, now_us: int) -> Evening:
    """The guest gives up their token. `seating` frees their seat once the game does not need it."""
    credentials = Credentials(device=guest.credentials.device)
    since_us = now_us if guest.connected else guest.since_us
    return replace(
        evening.with_guests(
            replace(guest, presence=Presence.LEFT, since_us=since_us, credentials=credentials)
        ),
        queue=tuple(each for each in evening.queue if each != guest.id),
        hosting=evening.hosting.without(guest.id),
        first=None if evening.first == guest.id else evening.first,
    )


def remove(evening: Evening, guest: Guest, now_us: int) -> Evening:
    """The guest goes, with all else that their browser has open, unless a host uses that browser too."""
    device, hosting = guest.credentials.device, evening.hosting
    hosts = {evening.guests[host].credentials.device for host in (hosting.owner, hosting.deputy) if host}
    removed = [guest]
    # Keyboard seats share their screen's browser, and each is a different person.
    if device and device not in hosts and guest.kind != "keyboard":
        removed = [each for each in evening.guests.values() if each.credentials.device == device]
        evening = replace(evening, door=evening.door.barring(device, guest.id))
    for each in removed:
        evening = leave(evening, each, now_us)
        if each.kind != "bot":
            hidden = replace(evening.guests[each.id], name=evening.hidden_name, credentials=Credentials())
            has_past = each.played or each.id in evening.attendance or each.id in evening.carried
            ids = dict.fromkeys((*evening.removed, each.id) if has_past else evening.removed)
            evening = replace(evening.with_guests(hidden), removed=tuple(ids))
    return evening


def is_same_person(evening: Evening, earlier: Guest, guest: Guest) -> bool:
    """What a host who gives a seat away most likely means, if they did not say."""
    if guest_list.claim_of(guest, evening.guests) == earlier.id:
        return True
    was_alongside = bool(guest.played) and guest.joined_us + guest_list.UNNOTICED_US < earlier.since_us
    has_own_past = guest.id in evening.past.totals and guest.joined_us <= earlier.since_us
    return earlier.kind != "bot" and not (earlier.connected or earlier.left or was_alongside or has_own_past)


def merge(evening: Evening, table: Table, kept: Guest, other: Guest, seq: int, now_us: int) -> Evening:
    """Two entries are one person, who goes on under the first's id and name with the second's phone."""
    is_spent = kept.id in evening.removed or kept.id in evening.merged
    if kept.id == other.id or {kept.kind, other.kind} - {"person", "keyboard"} or is_spent:
        raise Refusal("not_allowed", "Only two different people's entries can be joined.")
    joined = replace(
        guest_list.named(kept, kept.name, evening.guests | {other.id: kept}) if kept.left else kept,
        kind=other.kind,
        credentials=other.credentials,
        remote=other.remote,
        presence=Presence.HERE,
        team=kept.team or other.team,
        turn=Turn(max(kept.turn.games, other.turn.games), kept.turn.last_game),
        taught=tuple(dict.fromkeys(kept.taught + other.taught)),
        played=tuple(dict.fromkeys(kept.played + other.played)),
    ).reacted(other.reactions_us)
    evening = seating.take_place_of(evening, kept.id, other.id, table)
    attendance = dict(evening.attendance)
    if other.id in attendance:
        theirs = attendance[other.id] if other.id in evening.seats else attendance.pop(other.id)
        attendance[kept.id] = (
            attendance.get(kept.id, theirs).joined_with(theirs, seq) if kept.id in attendance else theirs
        )
    merged = {entry: kept.id if guest == other.id else guest for entry, guest in evening.merged.items()}
    spent = replace(other, presence=Presence.LEFT, since_us=now_us, credentials=Credentials())
    return replace(
        evening.with_guests(joined, spent),
        merged=merged | {other.id: kept.id},
        attendance=attendance,
        hosting=evening.hosting.renamed(other.id, kept.id),
        first=kept.id if evening.first == other.id else evening.first,
    )


def forget_leavers(evening: Evening) -> Evening:
    """Keeps those whom the running game needs, and the latest people who have played and may come back."""
    left = [guest for guest in evening.guests.values() if guest.left]
    free = [guest for guest in left if guest.id not in evening.seats and guest.id not in evening.attendance]
    people = (guest for guest in free if guest.kind == "person" and guest.played)
    may_return = [
        guest for guest in people if guest.id not in evening.removed and guest.id not in evening.merged
    ]
    kept = sorted(may_return, key=lambda guest: guest.since_us)[-MOST_LEAVERS:]
    if len(kept) == len(free):
        return evening
    forgotten = {guest.id for guest in free} - {guest.id for guest in kept}
    return replace(
        evening, guests={each: guest for each, guest in evening.guests.items() if each not in forgotten}
    )


def _same_person(evening: Evening, name: str, device: str | None, claims_host: bool) -> Guest | None:
    """A browser that is back under its name or in the game that it left, or the owner with the token."""
    wanted, owner = look(name), evening.guests.get(evening.hosting.owner or "")
    for guest in evening.guests.values() if device else ():
        if (
            guest.kind == "person"
            and guest.credentials.device == device
            and guest.presence is not Presence.OUTSIDE
        ):
            is_missed = guest.id in evening.attendance and not guest.connected
            if is_missed or evening.public or guest_list.answers_to(guest, wanted):
                return guest
    if claims_host and owner and owner.kind == "person" and not owner.connected:
        return owner if guest_list.answers_to(owner, wanted) else None
    return None


def _pass_door(evening: Evening, join: Join, device: str | None, now_us: int) -> Evening:
    door, guests, chief = evening.door, evening.guests, evening.guests.get(evening.hosting.chief or "")
    is_hosts = device is not None and chief is not None and chief.credentials.device == device
    if join.role == "screen" and (is_hosts or now_us < door.screen_awaited_us):
        return replace(evening, door=replace(door, screen_awaited_us=0))
    if join.keyboard and evening.settings.apart:
        raise Refusal("not_allowed", "This room's guests are apart, so each needs a device of their own.")
    screen = guest_list.bearer(guests, join.keyboard) if join.keyboard else None
    if join.keyboard and (screen is None or screen.kind != "screen"):
        raise Refusal("bad_token", "A keyboard seat needs the token of one of this room's big screens.")
    if not (screen and evening.hosting.trusts(screen, guests)):
        door.check_unlocked(is_host_away=chief is not None and chief.kind == "person" and not chief.connected)
        if not (screen and screen.credentials.password == door.password):
            door.check_password(join.password)
    return evening


def _add(evening: Evening, guest: Guest) -> tuple[Evening, str]:
    number = evening.guests_ever + 1
    return replace(evening.with_guests(replace(guest, id=f"p{number}")), guests_ever=number), f"p{number}"


def _return(evening: Evening, guest: Guest) -> Evening:
    if guest.presence is Presence.GONE and guest.id in evening.queue:
        guest = turns.levelled(evening, guest)
    is_outside = guest.presence is Presence.OUTSIDE
    return evening.with_guests(guest if is_outside else replace(guest, presence=Presence.HERE, since_us=0))


def _own(evening: Evening, guest: str) -> Evening:
    hosting = evening.hosting
    return evening if hosting.owner == guest else replace(evening, hosting=hosting.given_to(guest))


def _make_space(evening: Evening, table: Table, most: int, now_us: int) -> Evening:
    """If the room has too many watchers, the one who has been away longest goes, unless a place is theirs."""
    seated = set(evening.seats)
    watchers = [guest for guest in evening.guests.values() if guest.is_inside and guest.id not in seated]
    if len(watchers) <= most:
        return evening
    kept = {evening.hosting.owner, evening.hosting.deputy, *turns.promised(evening, table)}
    away = [guest for guest in watchers if not guest.connected and guest.id not in kept]
    if not away:
        raise Refusal("room_full", f"This room is full: at most {most} can watch.", most=most)
    return leave(evening, min(away, key=lambda guest: guest.since_us), now_us)


def with_generated_names(evening: Evening) -> Evening:
    """Takes away every name that a guest chose, but the host's."""
    for guest in evening.guests.values():
        if guest.kind == "person" and guest.id != evening.hosting.chief:
            name = generated_name(int(digest(guest.id + evening.door.salt), 16))
            evening = evening.with_guests(guest_list.named(guest, name, evening.guests))
    return replace(evening, team_names={})


def _is_named_for_them(evening: Evening, kind: Kind, is_host: bool) -> bool:
    return evening.public or (evening.settings.generated_names and kind == "person" and not is_host)
