"""What each message from a member does. Every handler refuses before it changes anything."""

from collections.abc import Callable
from typing import Any

from buzzroom.engine.messages import requests
from buzzroom.engine.messages.base import Message, Refusal
from buzzroom.engine.messages.events import CloseCode, Synced
from buzzroom.engine.room import records, roster
from buzzroom.engine.room.hosting import HOST_COMMANDS, between_games
from buzzroom.engine.room.party import Party
from buzzroom.engine.room.state import Member
from buzzroom.engine.scoring import Stamp


def obey(party: Party, sender: Member, message: Message, stamp: Stamp) -> None:
    kind = type(message)
    if command := _COMMANDS.get(kind):
        command(party, sender, message)
    elif host_command := HOST_COMMANDS.get(kind):
        if sender.id != party.state.host:
            raise Refusal("not_host", "Only the host can do that.")
        host_command(party, message)
        party.changed()
    elif party.play:
        party.play.take(sender, message, stamp)
    elif not (party.state.game_starts and (message.quiet_when_late or kind in (requests.Tap, requests.Pass))):
        raise Refusal("wrong_phase", "No game is running.")


def _join(party: Party, sender: Member, join: requests.Join) -> None:
    raise Refusal("already_joined", "This socket has joined already.")


def _leave(party: Party, sender: Member, leave: requests.Leave) -> None:
    party.outbox.dismiss(sender.id, CloseCode.DONE)
    roster.depart(party.state, sender, party.running)
    party.changed()


def _sit(party: Party, sender: Member, sit: requests.Sit) -> None:
    if sender.role == "screen":
        raise Refusal("not_allowed", "A big screen takes no seat. Join as a player.")
    if sit.seated == (sender.queued or sender.role == "player"):
        return
    if sender.role == "player":
        between_games(party)
    sender.role, sender.queued = "spectator", sit.seated
    party.changed()


def _sync(party: Party, sender: Member, sync: requests.Sync) -> None:
    party.outbox.tell([sender.id], Synced(sent_us=sync.sent_us, room_us=party.state.now_us))


def _showing(party: Party, sender: Member, showing: requests.Showing) -> None:
    if sender.role != "screen":
        raise Refusal("not_allowed", "Only a big screen can show live cards to the room.")
    if showing.visible != (sender.id in party.showing):
        (party.showing.append if showing.visible else party.showing.remove)(sender.id)
        party.changed()


def _painted(party: Party, sender: Member, painted: requests.Painted) -> None:
    if sender.id == party.stage.tv:
        party.referee.painted(painted.flip, painted.at_us, party.state.now_us)


def _warm_up(party: Party, sender: Member, warm_up: requests.WarmUp) -> None:
    between_games(party)
    records.note_reaction(sender, warm_up.reaction_us)
    party.changed()


_COMMANDS: dict[type[Message], Callable[[Party, Member, Any], None]] = {
    requests.Join: _join,
    requests.Leave: _leave,
    requests.Sit: _sit,
    requests.Sync: _sync,
    requests.Showing: _showing,
    requests.Painted: _painted,
    requests.WarmUp: _warm_up,
}
