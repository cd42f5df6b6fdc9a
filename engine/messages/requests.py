"""What a client may say in any room, whichever game it plays."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, JsonValue

from buzzroom.engine.messages.base import Count, Id, Message, Model, Name, Secret

MAX_HANDICAP_MS = 1000

Role = Literal["player", "screen", "spectator"]
ReactionKind = Literal["laugh", "clap", "wow", "love", "think", "cry"]
BotLevel = Literal["easy", "normal", "hard"]


class Join(Message):
    """The first message on a socket."""

    type: Literal["join"] = "join"
    name: Annotated[Name | None, BeforeValidator(lambda name: None if name == "" else name)] = None
    role: Role = "player"
    token: Secret | None = Field(None, description="Resumes the seat that `welcome` gave this token.")
    host_token: Secret | None = None
    password: Secret | None = None
    keyboard: Secret | None = Field(
        None, description="A big screen's token: this player uses a few keys of that screen's keyboard."
    )
    device: Secret | None = Field(None, description="A random text that a browser keeps. A removal bars it.")
    heartbeat: bool = Field(
        False,
        description="A promise to answer `heartbeat`. Pongs then no longer show that the sender is there.",
    )
    brief: bool = Field(False, description="Asks for only what a phone's screen shows, in `brief` messages.")
    remote: bool = Field(False, description="A new guest is not in the room. See `set_remote`.")
    reclaim: bool = Field(
        False, description="The host, on a new phone: waits at the door until most players `vouch` for them."
    )


class Leave(Message):
    """Gives up the seat and its token for good."""

    type: Literal["leave"] = "leave"


class Sit(Message):
    """Asks for the next free seat, or between games gives one up to watch."""

    type: Literal["sit"] = "sit"
    seated: bool = True


class Sync(Message):
    """A heartbeat and a probe of the room's clock. Answered by `synced`."""

    type: Literal["sync"] = "sync"
    sent_us: Count = Field(0, description="Any clock of the sender's; it comes back unchanged.")


class Showing(Message):
    """From a big screen: whether it is visible, in sync, and ready to show live cards."""

    type: Literal["showing"] = "showing"
    visible: bool


class Painted(Message):
    """From the screen that deals, or with `strict` timing from a phone: it has painted a reveal."""

    type: Literal["painted"] = "painted"
    flip: Count
    at_us: float = Field(-1, description="From a big screen: when it did, on the room's clock.")


class Tap(Message):
    """A press of a buzzer. A time that is negative or not finite counts as none."""

    type: Literal["tap"] = "tap"
    flip: Count
    action: Id
    reaction_us: float | None = Field(None, description="Phone play: from this device's paint to the press.")
    at_us: float | None = Field(None, description="TV play: the moment of the press on the room's clock.")


class Answer(Message):
    """Subclass it, with a `type` and fields of your own, for the move that answers `Stage.ask`."""

    is_answer = True

    flip: Count
    reaction_us: float | None = Field(None, description="From this device's paint to the answer.")
    at_us: float | None = Field(None, description="Or else: the moment of the answer on the room's clock.")


class Pass(Message):
    """Answers `closing`: the time to beat has gone by with no tap."""

    type: Literal["pass"] = "pass"
    flip: Count


class WarmUp(Message):
    """A reaction measured in the lobby's warm-up, for "Even it out"."""

    type: Literal["warm_up"] = "warm_up"
    reaction_us: int = Field(ge=100_000, le=3_000_000)


class Start(Message):
    """Host or stand-in: starts a game, or the next one. In a lesson, it skips the rest of the lesson."""

    type: Literal["start"] = "start"


class EndGame(Message):
    """Host: abandons the running game, or leaves a finished one, for the lobby."""

    type: Literal["end_game"] = "end_game"


class WrapUp(Message):
    """Host: the game ends after its present round, with a winner. It also ends the host's pause."""

    type: Literal["wrap_up"] = "wrap_up"


class Listing(Model):
    """A game for the playlist."""

    game: Id
    settings: dict[str, JsonValue] = Field(
        default_factory=dict, description="The game's own. Others are as the room last had them."
    )
    deck: Id | None = Field(None, description="An upload's id. Null is the built-in deck.")
    mixed: bool = False
    pack: Id | None = Field(None, description="An upload's id. Null is the game's own questions.")


class Playlist(Message):
    """Host, between games: changes the playlist. Its fields take effect in this order.

    An entry that has been played stays. In the lobby, the first entry that has not is then cued.
    """

    type: Literal["playlist"] = "playlist"
    keep: Annotated[list[Count], Field(max_length=100)] | None = Field(
        None, description="The ids of the entries still to play, in their new order. The others are dropped."
    )
    minutes: int | None = Field(
        None, ge=5, le=300, description="Replaces those with games for about so long."
    )
    add: Listing | None = None
    cue: Count | None = Field(
        None,
        description="Opens this entry's lobby, in which changes of settings, deck and pack are kept in it.",
    )


class NextGame(Message):
    """Host or stand-in, between games: opens the lobby of the playlist's first game still to play."""

    type: Literal["next_game"] = "next_game"


class CloseEvening(Message):
    """Host, between games: shows everyone the `finale`. `end_game` or a new game reopens the evening."""

    type: Literal["close_evening"] = "close_evening"


class Pause(Message):
    """Host, stand-in, or the only person at the table: pauses or resumes the game."""

    type: Literal["pause"] = "pause"
    paused: bool = True


class Configure(Message):
    """Host, between games: picks the game and changes the settings that are named."""

    type: Literal["configure"] = "configure"
    game: Id | None = None
    settings: dict[str, JsonValue] = Field(default_factory=dict)


class UseDeck(Message):
    """Host, between games: plays an uploaded deck, or with no `deck` the built-in one."""

    type: Literal["use_deck"] = "use_deck"
    deck: Id | None = None
    mixed: bool = False


class UsePack(Message):
    """Host, between games: plays an uploaded pack of questions, or with no `pack` the game's own."""

    type: Literal["use_pack"] = "use_pack"
    pack: Id | None = None


class Door(Message):
    """Host: who may come in. Absent fields stay as they are, and an empty password removes it."""

    type: Literal["door"] = "door"
    locked: bool | None = None
    password: Secret | None = None
    hide_code: bool | None = None
    reactions: bool | None = Field(None, description="Whether guests may send `react`.")
    admit_screen: bool = Field(False, description="Lets the next big screen past the lock and the password.")
    readmit: bool | Id = Field(
        False, description="Lets the devices of all removed guests join again, or that of one in `barred`."
    )


class KeepOpen(Message):
    """Counts as a change, so that a room which is about to expire does not."""

    type: Literal["keep_open"] = "keep_open"


class Arrange(Message):
    """Host, between games: the seat order, and who starts."""

    type: Literal["arrange"] = "arrange"
    order: Annotated[list[Id], Field(max_length=1000)] | None = None
    first: Id | None = None


class Rename(Message):
    """Host: renames a player or a spectator."""

    type: Literal["rename"] = "rename"
    id: Id
    name: Name


class Remove(Message):
    """Host: removes a player, a bot, a spectator or a screen."""

    type: Literal["remove"] = "remove"
    id: Id


class MakeHost(Message):
    """Host: hands over hosting."""

    type: Literal["make_host"] = "make_host"
    id: Id


class GiveSeat(Message):
    """Host: joins two entries that are one person, or has a guest fill a seat, cards and all."""

    type: Literal["give_seat"] = "give_seat"
    seat: Id = Field(description="The earlier entry, or whose seat it is.")
    to: Id = Field(description="A connected guest.")
    same: bool | None = Field(
        None,
        description="True joins the two under the id of `seat`. False has `to` fill the seat under "
        "their own id. By default an absent guest is joined with a newcomer, and other seats are filled.",
    )


class AddBot(Message):
    """Host, between games: seats a bot."""

    type: Literal["add_bot"] = "add_bot"
    level: BotLevel = "normal"


class Handicap(Message):
    """Host: adds this much to each of a player's reactions."""

    type: Literal["handicap"] = "handicap"
    id: Id
    ms: int = Field(ge=0, le=MAX_HANDICAP_MS)


class EvenOut(Message):
    """Host: sets handicaps so that all measured players' median reactions come level."""

    type: Literal["even_out"] = "even_out"


class Team(Message):
    """Joins a team, or with null leaves it: between games, or once as a latecomer. The host moves anyone."""

    type: Literal["team"] = "team"
    team: int | None = Field(ge=1)
    id: Id | None = None


class NameTeam(Message):
    """Between games: names the sender's team, or with null takes its name away. The host names any."""

    type: Literal["name_team"] = "name_team"
    name: Name | None
    team: int | None = Field(None, ge=1)


class DealTeams(Message):
    """Host, between games: deals the players at random into this many teams. 0 clears them."""

    type: Literal["deal_teams"] = "deal_teams"
    teams: int = Field(ge=0)


class GotIt(Message):
    """The sender has had the lesson, and is ready to play. A big screen says so for the keyboard seats."""

    type: Literal["got_it"] = "got_it"


class TakeControls(Message):
    """With `phone_host`, in the lobby: a player asks for the big screen's controls. It can take them back."""

    type: Literal["take_controls"] = "take_controls"


class Reclaim(Message):
    """The sender is the absent host, on a new phone, and asks the players to `vouch` for that."""

    type: Literal["reclaim"] = "reclaim"


class Vouch(Message):
    """Answers the room's `ask`."""

    type: Literal["vouch"] = "vouch"
    id: Id = Field(description="Who asked.")
    yes: bool = True


class LetIn(Message):
    """Host, between a cup's games: gives those who are `late` a heat, or one alone a bye."""

    type: Literal["let_in"] = "let_in"


class ChooseScreen(Message):
    """Host: only this big screen may show live cards. Null leaves it to the room."""

    type: Literal["choose_screen"] = "choose_screen"
    id: Id | None


class SetRemote(Message):
    """Says whether a guest is somewhere else: the sender, or from the host anyone.

    A remote guest is shown live cards even if a big screen deals, and their taps carry `reaction_us`.
    """

    type: Literal["set_remote"] = "set_remote"
    remote: bool = True
    id: Id | None = None


class Bench(Message):
    """Host, between games: sends a player to the back of the queue. One who is away gives up their place."""

    type: Literal["bench"] = "bench"
    id: Id


class RaceAlong(Message):
    """From a guest with no seat: a tap that never touches the game. Answered by `placed`."""

    type: Literal["race_along"] = "race_along"
    flip: Count
    action: Id
    seat: Id | None = Field(None, description="The player whose part it takes. Null is whichever fits.")
    reaction_us: float | None = None
    at_us: float | None = None


class React(Message):
    """Shows everyone one of a fixed set of pictures."""

    type: Literal["react"] = "react"
    reaction: ReactionKind


ROOM_REQUESTS: tuple[type[Message], ...] = (
    *(Join, Leave, Sit, Sync, Showing, Painted, Tap, Pass, WarmUp, RaceAlong, React, GotIt, Team, SetRemote),
    *(Start, EndGame, Pause, Configure, UseDeck, UsePack, Door, Arrange, Bench, DealTeams, ChooseScreen),
    *(Rename, Remove, MakeHost, GiveSeat, AddBot, Handicap, EvenOut, TakeControls, Reclaim, Vouch, LetIn),
    *(NameTeam, KeepOpen, WrapUp, Playlist, NextGame, CloseEvening),
)
"""No game's move may have the type of one of these."""
