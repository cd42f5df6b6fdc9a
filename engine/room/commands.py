"""What each of the room's own messages does, once the gate has let it through.

A handler returns the next evening. It calls the match last, so that a refusal leaves everything as it was.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import MS
from buzzroom.engine.evening import arrivals, asking, course, door, lesson, playlist, seating
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.guests import Guest, look, named
from buzzroom.engine.evening.table import Table
from buzzroom.engine.game import Game
from buzzroom.engine.match.bots import has_bots
from buzzroom.engine.match.match import Match
from buzzroom.engine.messages import requests
from buzzroom.engine.messages.base import Message, Refusal, Settings
from buzzroom.engine.messages.events import CloseCode, DeckInUse, PackInUse, PlaylistEntry
from buzzroom.engine.pack import NO_PACK, Pack
from buzzroom.engine.room import planning, settings, uploads
from buzzroom.engine.room.publisher import Publisher
from buzzroom.engine.room.uploads import Upload
from buzzroom.engine.room.views import lineup_of, usual_reactions_us


class Context(NamedTuple):
    """What a handler works on. It is made anew for each message."""

    evening: Evening
    table: Table
    now_us: int
    match: Match
    publisher: Publisher
    games: Mapping[str, type[Game]]
    builtin_deck: Deck
    builtin_pack: Pack
    upload: Upload | None

    @property
    def kind(self) -> type[Game]:
        return self.games[self.evening.game]


def start_game(context: Context) -> Evening:
    evening, match = seating.next_table(context.evening, context.table), context.match
    if evening.cup and evening.cup.walkover:
        return replace(evening, lesson=None)
    game_settings, deck, mixed_in = _ready_to_start(context, evening)
    lineup = lineup_of(evening, match.lineup.tv)
    match.start(context.kind, game_settings, deck, lineup, mixed_in, pack_of(context))
    return course.begin(evening, match.state.seq)


def pack_of(context: Context) -> Pack:
    if not context.kind.uses_pack:
        return NO_PACK
    in_use = context.evening.pack
    return uploads.fetched_pack(context.upload, in_use.id) if in_use else context.builtin_pack


def merge(context: Context, kept: Guest, other: Guest) -> Evening:
    """Joins two entries of one person, in the evening, in the running game and on the wire."""
    evening, match = context.evening, context.match
    merged = arrivals.merge(evening, context.table, kept, other, match.state.seq, context.now_us)
    if other.id in evening.attendance:
        match.reseat(other.id, kept.id, is_same=True, has_both=kept.id in evening.attendance)
    context.publisher.move(other.id, kept.id)
    return merged


def _ready_to_start(context: Context, evening: Evening) -> tuple[Settings, Deck, Deck]:
    """The game's settings, its deck, and the host's own cards if they are mixed into it."""
    deck, mixed_in = context.builtin_deck, Deck()
    if evening.deck and context.kind.uses_deck:
        own = uploads.fetched_deck(context.upload, evening.deck.id)
        deck, mixed_in = (
            (own.mixed_with(deck), own) if evening.deck.mixed else (own.mixed_with(Deck()), Deck())
        )
    course.check_can_start(evening, context.table)
    return settings.of_game(evening, context.kind), deck, mixed_in


def _end_match(context: Context, evening: Evening) -> Evening:
    reactions_us = context.match.reactions_us() if context.match.is_running else {}
    context.match.end()
    return replace(course.end(evening, reactions_us), lesson=None, is_closed=False)


def _join(context: Context, sender: Guest, join: requests.Join) -> Evening:
    raise Refusal("already_joined", "This socket has joined already.")


def _leave(context: Context, sender: Guest, leave: requests.Leave) -> Evening:
    context.publisher.dismiss(sender.id, CloseCode.DONE)
    return arrivals.leave(context.evening, sender, context.now_us)


def _sit(context: Context, sender: Guest, sit: requests.Sit) -> Evening:
    return (
        seating.join_queue(context.evening, sender)
        if sit.seated
        else seating.sit_out(context.evening, sender.id)
    )


def _bench(context: Context, sender: Guest, bench: requests.Bench) -> Evening:
    return seating.bench(context.evening, context.evening.guest(bench.id))


def _showing(context: Context, sender: Guest, showing: requests.Showing) -> Evening:
    context.publisher.note_showing(sender.id, showing.visible)
    return context.evening


def _warm_up(context: Context, sender: Guest, warm_up: requests.WarmUp) -> Evening:
    return context.evening.with_guests(sender.reacted([warm_up.reaction_us]))


def _team(context: Context, sender: Guest, team: requests.Team) -> Evening:
    _check_teams(context.table, team.team or 0)
    guest = context.evening.guest(team.id or sender.id)
    return context.evening.with_guests(
        replace(guest, team=team.team, has_picked_team=context.table.is_running)
    )


def _set_remote(context: Context, sender: Guest, change: requests.SetRemote) -> Evening:
    guest = context.evening.guest(change.id or sender.id)
    if guest.kind in ("bot", "keyboard"):
        raise Refusal("not_allowed", "Only a guest with a device of their own can be somewhere else.")
    return context.evening.with_guests(replace(guest, remote=change.remote))


def _name_team(context: Context, sender: Guest, naming: requests.NameTeam) -> Evening:
    evening, team = context.evening, naming.team or sender.team
    if team is None or (team != sender.team and sender.id != evening.hosting.chief):
        raise Refusal("not_allowed", "Join a team before you name it.")
    _check_teams(context.table, team)
    others = {number: name for number, name in evening.team_names.items() if number != team}
    if naming.name and look(naming.name) in map(look, others.values()):
        raise Refusal("name_taken", "Another team has that name.")
    return replace(evening, team_names=others | ({team: naming.name} if naming.name else {}))


def _deal_teams(context: Context, sender: Guest, deal: requests.DealTeams) -> Evening:
    _check_teams(context.table, deal.teams)
    order = enumerate(context.match.shuffled(context.evening.players))
    dealt = (replace(player, team=place % deal.teams + 1 if deal.teams else None) for place, player in order)
    return replace(context.evening.with_guests(*dealt), team_names={})


def _check_teams(table: Table, teams: int) -> None:
    if teams > table.teams:
        raise Refusal("no_such_team", f"{table.title} has at most {table.teams} teams.", most=table.teams)


def _start(context: Context, sender: Guest, start: requests.Start) -> Evening:
    if context.evening.lesson:
        return replace(context.evening, lesson=context.evening.lesson.counting_down(context.now_us))
    evening = seating.next_table(context.evening, context.table)
    if not (context.kind.has_lesson and course.needs_lesson(evening)) or (
        evening.cup and evening.cup.walkover
    ):
        return start_game(context)
    game_settings, deck, _ = _ready_to_start(context, evening)
    # The room holds on to the upload until the lesson is over.
    pack_of(context)
    context.match.check(context.kind, game_settings, deck, len(evening.seats))
    return replace(_end_match(context, evening), lesson=lesson.Lesson(context.now_us + lesson.LONGEST_US))


def _got_it(context: Context, sender: Guest, got_it: requests.GotIt) -> Evening:
    keyboards = [guest for guest in context.evening.players if guest.kind == "keyboard"]
    return course.taught(context.evening, keyboards if sender.kind == "screen" else [sender])


def _end_game(context: Context, sender: Guest, end: requests.EndGame) -> Evening:
    return _end_match(context, context.evening)


def _wrap_up(context: Context, sender: Guest, wrap_up: requests.WrapUp) -> Evening:
    context.match.wrap_up()
    return context.evening


def _playlist(context: Context, sender: Guest, change: requests.Playlist) -> Evening:
    evening = context.evening
    if evening.lesson:
        raise Refusal("wrong_phase", "That has to wait until the game is over.")
    if change.keep is not None:
        evening = playlist.keep(evening, change.keep)
    if change.minutes:
        evening = planning.planned(evening, context.games, context.match, change.minutes)
    if change.add:
        evening = playlist.add(evening, _entry_for(context, evening, change.add))
    if change.cue is not None:
        return _cue(context, evening, playlist.entry_of(evening, change.cue))
    first = playlist.up_next(evening)
    return _cue(context, evening, first) if first and context.table.phase == "lobby" else evening


def _entry_for(context: Context, evening: Evening, listing: requests.Listing) -> PlaylistEntry:
    entry = planning.listed(evening, context.games, listing.game, listing.settings)
    kind = context.games[entry.game]
    if (listing.deck and (listing.pack or not kind.uses_deck)) or (listing.pack and not kind.uses_pack):
        raise Refusal("bad_settings", f"{kind.title} cannot be listed with that deck or pack.")
    if "deck" in listing.model_fields_set:
        entry.deck = _deck_in_use(context, listing.deck, listing.mixed) if listing.deck else None
    if "pack" in listing.model_fields_set:
        entry.pack = _pack_in_use(context, listing.pack) if listing.pack else None
    return entry


def _next_game(context: Context, sender: Guest, next_game: requests.NextGame) -> Evening:
    return _cue(context, context.evening, playlist.to_come(context.evening)[0])


def _cue(context: Context, evening: Evening, entry: PlaylistEntry) -> Evening:
    evening = replace(
        evening, game_settings=evening.game_settings | {entry.game: entry.settings}, cued=entry.id
    )
    evening, kind = settings.choose(evening, context.games, entry.game, {}), context.games[entry.game]
    deck, pack = (
        entry.deck if kind.uses_deck else evening.deck,
        entry.pack if kind.uses_pack else evening.pack,
    )
    return _open_lobby(context, replace(evening, deck=deck, pack=pack))


def _close_evening(context: Context, sender: Guest, close: requests.CloseEvening) -> Evening:
    return replace(_end_match(context, context.evening), is_closed=True)


def _pause(context: Context, sender: Guest, pause: requests.Pause) -> Evening:
    context.match.pause(pause.paused)
    return context.evening


def _configure(context: Context, sender: Guest, configure: requests.Configure) -> Evening:
    before = context.evening.game
    evening = settings.choose(context.evening, context.games, configure.game or before, configure.settings)
    if evening.settings.generated_names and not context.evening.settings.generated_names:
        evening = arrivals.with_generated_names(evening)
    return evening if evening.game == before else _open_lobby(context, evening)


def _open_lobby(context: Context, evening: Evening) -> Evening:
    kind = context.games[evening.game]
    return _end_match(
        context, evening if kind.host_plays or has_bots(kind) else seating.without_bots(evening)
    )


def _use_deck(context: Context, sender: Guest, use: requests.UseDeck) -> Evening:
    evening = context.evening
    if evening.lesson:
        raise Refusal("wrong_phase", "That has to wait until the game is over.")
    if use.deck is None:
        return replace(evening, deck=None)
    deck = uploads.fetched_deck(context.upload, use.deck)
    if not use.mixed:
        uploads.check_alone(evening, context.kind, use.deck, deck)
    return replace(evening, deck=_deck_in_use(context, use.deck, use.mixed))


def _deck_in_use(context: Context, deck_id: str, mixed: bool) -> DeckInUse:
    counts = {kind: len(cards) for kind, cards in uploads.fetched_deck(context.upload, deck_id)}
    return DeckInUse(id=deck_id, mixed=mixed, **counts)


def _pack_in_use(context: Context, pack_id: str) -> PackInUse:
    return PackInUse(id=pack_id, questions=len(uploads.fetched_pack(context.upload, pack_id).questions))


def _use_pack(context: Context, sender: Guest, use: requests.UsePack) -> Evening:
    if context.evening.lesson:
        raise Refusal("wrong_phase", "That has to wait until the game is over.")
    if use.pack is None:
        return replace(context.evening, pack=None)
    return replace(context.evening, pack=_pack_in_use(context, use.pack))


def _door(context: Context, sender: Guest, change: requests.Door) -> Evening:
    return replace(context.evening, door=context.evening.door.changed(change, context.now_us))


def _keep_open(context: Context, sender: Guest, keep: requests.KeepOpen) -> Evening:
    # A new value is stored, and that is what renews a room.
    return replace(context.evening)


def _choose_screen(context: Context, sender: Guest, choose: requests.ChooseScreen) -> Evening:
    evening = context.evening
    if choose.id is not None and evening.guest(choose.id).kind != "screen":
        raise Refusal("no_such_player", "That guest is no big screen.")
    return replace(evening, hosting=replace(evening.hosting, chosen_screen=choose.id))


def _arrange(context: Context, sender: Guest, arrange: requests.Arrange) -> Evening:
    evening = context.evening if arrange.order is None else seating.arrange(context.evening, arrange.order)
    if "first" in arrange.model_fields_set:
        return replace(evening, first=None if arrange.first is None else evening.player(arrange.first).id)
    return evening


def _rename(context: Context, sender: Guest, rename: requests.Rename) -> Evening:
    evening = context.evening
    return evening.with_guests(named(evening.guest(rename.id), rename.name, evening.guests))


def _remove(context: Context, sender: Guest, remove: requests.Remove) -> Evening:
    before = context.evening
    if remove.id == before.hosting.owner != sender.id:
        raise Refusal("not_allowed", "This room is that screen's, so it cannot be removed.")
    # Someone who has left can still be removed, which hides their name.
    guest = before.guests.get(remove.id) if remove.id not in before.removed else None
    evening = arrivals.remove(
        before, guest if guest and guest.played else before.guest(remove.id), context.now_us
    )
    for each in evening.guests.values():
        if each.left and not before.guests[each.id].left:
            context.publisher.dismiss(each.id, CloseCode.REMOVED, Refusal(*door.REMOVED))
    return evening


def _make_host(context: Context, sender: Guest, make_host: requests.MakeHost) -> Evening:
    hosting, guest = context.evening.hosting, context.evening.guest(make_host.id)
    if not (guest.connected and guest.kind in ("person", "screen")):
        raise Refusal("not_allowed", "The new host must be connected, on a device of their own.")
    if hosting.deputy:
        # A phone that has a big screen's controls can pass on only those.
        hosting = replace(hosting, deputy=None if guest.id == hosting.owner else guest.id)
    return replace(
        context.evening, hosting=hosting if context.evening.hosting.deputy else hosting.given_to(guest.id)
    )


def _take_controls(context: Context, sender: Guest, take: requests.TakeControls) -> Evening:
    evening = context.evening
    if sender.id == evening.hosting.owner:
        return replace(evening, hosting=replace(evening.hosting, deputy=None))
    if sender.kind != "person":
        raise Refusal("not_allowed", "The new host must be on a device of their own.")
    return asking.ask_for_controls(evening, sender, context.now_us)


def _reclaim(context: Context, sender: Guest, reclaim: requests.Reclaim) -> Evening:
    if sender.kind != "person":
        raise Refusal("not_allowed", "The new host must be on a device of their own.")
    return asking.reclaim(context.evening, sender, context.now_us)


def _vouch(context: Context, sender: Guest, vouch: requests.Vouch) -> Evening:
    return asking.vouch(context.evening, sender.id, vouch.id, vouch.yes)


def _let_in(context: Context, sender: Guest, let_in: requests.LetIn) -> Evening:
    return seating.let_in(context.evening, context.table)


def _give_seat(context: Context, sender: Guest, give: requests.GiveSeat) -> Evening:
    evening, table, taker = context.evening, context.table, context.evening.guest(give.to)
    earlier = evening.guests.get(give.seat)
    if earlier is None or (give.seat in evening.merged and give.seat not in evening.seats):
        raise Refusal("no_such_player", "Nobody in this room has that id.")
    if not (taker.connected and taker.kind in ("person", "keyboard")):
        raise Refusal("not_allowed", "A seat can only go to a connected guest.")
    if arrivals.is_same_person(evening, earlier, taker) if give.same is None else give.same:
        return merge(context, earlier, taker)
    filled = seating.fill(evening, table, evening.player(give.seat), taker)
    if table.holds(give.seat):
        context.match.reseat(give.seat, taker.id, is_same=False, has_both=False)
    context.publisher.move(taker.id, taker.id)
    return filled


def _add_bot(context: Context, sender: Guest, add: requests.AddBot) -> Evening:
    return seating.add_bot(context.evening, context.table, add.level)


def _handicap(context: Context, sender: Guest, handicap: requests.Handicap) -> Evening:
    return context.evening.with_guests(replace(context.evening.player(handicap.id), handicap_ms=handicap.ms))


def _even_out(context: Context, sender: Guest, even_out: requests.EvenOut) -> Evening:
    evening, usual_us = context.evening, usual_reactions_us(context.evening, context.match)
    if len(usual_us) < 2:
        raise Refusal("no_reactions", "Two players must have warmed up or raced before it can be evened out.")
    slowest_us, most = max(usual_us.values()), requests.MAX_HANDICAP_MS
    handicaps = {player: min((slowest_us - us) // MS, most) for player, us in usual_us.items()}
    return evening.with_guests(
        *(replace(evening.guests[each], handicap_ms=ms) for each, ms in handicaps.items())
    )


COMMANDS: dict[type[Message], Callable[[Context, Guest, Any], Evening]] = {
    requests.Join: _join,
    requests.Leave: _leave,
    requests.Sit: _sit,
    requests.Showing: _showing,
    requests.GotIt: _got_it,
    requests.TakeControls: _take_controls,
    requests.Reclaim: _reclaim,
    requests.Vouch: _vouch,
    requests.WarmUp: _warm_up,
    requests.Team: _team,
    requests.SetRemote: _set_remote,
    requests.NameTeam: _name_team,
    requests.EndGame: _end_game,
    requests.WrapUp: _wrap_up,
    requests.Playlist: _playlist,
    requests.NextGame: _next_game,
    requests.CloseEvening: _close_evening,
    requests.Pause: _pause,
    requests.Door: _door,
    requests.KeepOpen: _keep_open,
    requests.ChooseScreen: _choose_screen,
    requests.Rename: _rename,
    requests.Remove: _remove,
    requests.MakeHost: _make_host,
    requests.GiveSeat: _give_seat,
    requests.Handicap: _handicap,
    requests.EvenOut: _even_out,
    requests.Start: _start,
    requests.Configure: _configure,
    requests.UseDeck: _use_deck,
    requests.UsePack: _use_pack,
    requests.Arrange: _arrange,
    requests.Bench: _bench,
    requests.LetIn: _let_in,
    requests.AddBot: _add_bot,
    requests.DealTeams: _deal_teams,
}
