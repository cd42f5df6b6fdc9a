"""What the server may say in any room, whichever game it plays."""

from enum import IntEnum
from operator import not_
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from buzzroom.engine.messages.base import PROTOCOL, Message, Model, Refusal, Settings
from buzzroom.engine.messages.requests import BotLevel, ReactionKind, Role

Phase = Literal["lobby", "playing", "over"]
PausedBy = Literal["host", "idle", "empty", "fault"]
Language = Literal["en", "de", "es"]
Timing = Literal["friendly", "strict", "arrival"]
Outcome = Literal["won", "foul", "void"]
LinkGrade = Literal["good", "fair", "poor"]
Claim = Annotated[
    str | None, Field(exclude_if=not_, description="An absent guest who may be the same person.")
]
Untaught = Annotated[
    bool, Field(exclude_if=not_, description="With `lesson`: they have not had this game's.")
]
Remote = Annotated[
    bool, Field(exclude_if=not_, description="They are somewhere else, and race from their own screen.")
]
TeamNumber = Annotated[
    int | None, Field(exclude_if=not_, description="From 1. Left out for a guest in no team.")
]


class CloseCode(IntEnum):
    """Why the server closed a socket. From 4000 up, an `error` came first and reconnecting is pointless."""

    DONE = 1000
    LIMIT = 1008
    RESTART = 1012
    REPLACED = 4001
    REMOVED = 4002
    REFUSED = 4003
    NO_ROOM = 4004
    BAD_GUESS = 4005


def is_english(language: str) -> bool:
    return language == "en"


class RoomSettings(Settings):
    timing: Timing = "friendly"
    pace: Literal["party", "instant"] = "party"
    display: Literal["tv", "phones"] = Field(
        "tv", description="Where live cards show. `tv` holds only while a big screen is showing."
    )
    seating: Literal["stay", "rotate", "cup", "auto"] = Field(
        "stay", description="For more guests than seats. `auto` turns into `rotate` once there are."
    )
    language: Language = Field(
        "en", exclude_if=is_english, description="Of the built-in deck and the bots. Left out if `en`."
    )
    lesson: bool = Field(
        False, exclude_if=not_, description="A guest's first game of each kind opens with a lesson."
    )
    apart: bool = Field(False, exclude_if=not_, description="Guests are not in one place: no screen deals.")
    generated_names: bool = Field(
        False, exclude_if=not_, description="The room names its guests and teams, and they cannot."
    )
    phone_host: bool | Literal["ask"] = Field(
        False,
        exclude_if=not_,
        description="A phone may take a big screen's controls: at once, or with `ask` if it agrees.",
    )


class Welcome(Message):
    """Sent on joining, and again whenever the room or the seat changed hands: the clock starts afresh."""

    type: Literal["welcome"] = "welcome"
    protocol: int = PROTOCOL
    you: str
    token: str
    role: Role


class Player(Model):
    id: str
    name: str
    connected: bool
    bot: BotLevel | None = Field(None, description="The level, if the seat is a bot's own.")
    held: bool = Field(False, description="A bot holds the seat while its player is away or gone.")
    keyboard: bool = False
    remote: Remote = False
    handicap_ms: int = 0
    reaction_us: int | None = Field(None, description="The median of recent reactions.")
    wins: int = Field(0, description="Games won in this room.")
    team: TeamNumber = None
    untaught: Untaught = False
    bot_played: bool = Field(False, exclude_if=not_, description="A bot has moved for them in this game.")
    claims: Claim = None


class Spectator(Model):
    id: str
    name: str
    connected: bool
    queued: bool = Field(description="Waiting for the next free seat.")
    remote: Remote = False
    team: TeamNumber = None
    untaught: Untaught = False
    claims: Claim = None


class DeckInUse(Model):
    id: str
    mixed: bool
    challengers: int
    twists: int
    contests: int


class PackInUse(Model):
    id: str
    questions: int


class Races(Model):
    """What one player's races in a game add up to."""

    won: int
    fouls: int
    best_us: int | None
    median_us: int | None


class RaceRecord(Races):
    id: str


class ClosestRace(Model):
    winner: str
    runner_up: str
    margin_us: int


class ResultRow(Model):
    """Someone who played a game, as they were at its end."""

    id: str
    name: str
    team: int | None = None
    place: int = Field(description="From 1. Equals share one, and a team takes one.")
    score: int | None = Field(None, description="Null if the game gave them none.")
    bot: bool = Field(False, exclude_if=not_)
    left: bool = Field(False, exclude_if=not_, description="They had left the table before the end.")
    barred: bool = Field(
        False,
        exclude_if=not_,
        description="They could not win: a bot played most of it, or they were removed.",
    )
    removed: bool = Field(
        False, exclude_if=not_, description="The host has removed them, so `name` is hidden."
    )
    record: Races | None = Field(None, exclude_if=not_, description="In a game with races.")


class CupGame(Model):
    cup: int = Field(description="The number of the cup's first game.")
    round: int
    final: bool


class Result(Model):
    """A finished game. It is stored once, and never changes."""

    number: int = Field(description="Among the room's games, from 1. Its replay has the same.")
    game: str
    winners: list[str]
    players: list[ResultRow] = Field(description="Everyone who played, best first.")
    seats: list[str] = Field(description="The table at the end, in seat order.")
    closest: ClosestRace | None = None
    heat: CupGame | None = Field(None, exclude_if=not_)
    entry: int | None = Field(None, exclude_if=not_, description="The playlist's entry that it completed.")
    team_names: dict[int, str] = Field(default_factory=dict, exclude_if=not_)


class AskView(Model):
    """A guest wants to host, and needs others to `vouch` for them."""

    kind: Literal["controls", "reclaim"]
    id: str
    name: str
    yes: int
    needs: int


class Crowd(Model):
    """Stands in a `brief` room for lists that would be too long."""

    players: int = Field(description="Rounded down.")
    watching: int = Field(description="Rounded down.")
    teams: list[int] = Field(description="Those that have a player.")


class LessonView(Model):
    ready: list[str]
    starts_in_ms: int | None = Field(description="Null until the countdown begins.")
    waits_ms: int = Field(0, exclude_if=not_, description="How much longer it waits for the unready.")


class Standing(Model):
    id: str
    place: int = Field(0, description="From 1. Equals share one.")
    games: int = Field(description="Games played to their end.")
    wins: int
    name: str | None = Field(None, exclude_if=not_, description="Only for someone who has left.")
    points: int = Field(
        0, description="From 0 to 100 for the place in each game, and 50 for each game missed."
    )


class PlaylistEntry(Model):
    id: int
    game: str
    settings: dict[str, JsonValue] = Field(
        default_factory=dict, description="Those that are not its defaults."
    )
    deck: DeckInUse | None = None
    pack: PackInUse | None = None
    minutes: int = Field(0, description="About how long it takes these guests.")
    result: int | None = Field(None, description="The number of its result, once played.")


class PlaylistView(Model):
    entries: list[PlaylistEntry]
    cued: int | None = Field(description="The entry whose lobby is open, or which is being played.")
    minutes: int = Field(description="About how long the rest takes, with the breaks between games.")


class Honour(Model):
    """An award, from the evening's results. No bot and no removed guest gets one."""

    kind: Literal[
        "quickest_hand", "closest_race", "most_wins", "high_score", "most_races", "runner_up", "most_fouls"
    ]
    guests: list[str] = Field(description="Those who share it. Of a race, its winner and its runner-up.")
    value: int = Field(description="Microseconds for a hand or a race, and otherwise a count or a score.")
    game: str | None = None


class Finale(Model):
    games: int = Field(description="How many were played to their end.")
    champions: list[str] = Field(description="The best placed people in the standings, or the first twelve.")
    awards: list[Honour]
    names: dict[str, str]


class Heat(Model):
    """One game of a cup."""

    round: int
    final: bool
    players: list[str]
    winners: list[str] = Field(default_factory=list)
    played: bool = False
    result: int | None = Field(None, exclude_if=not_, description="The number of its result, once played.")


class RoomView(Message):
    """Who is here and how the room is set."""

    type: Literal["room"] = "room"
    code: str
    game: str
    phase: Phase
    host: str | None
    players: list[Player]
    spectators: list[Spectator]
    screens: list[str] = Field(description="The ids of the connected big screens.")
    tv: str | None = Field(description="The screen that shows live cards; null when the phones do.")
    first: str | None = Field(description="Who starts; null for the first seat.")
    settings: dict[str, JsonValue] = Field(description="The room's settings and the chosen game's.")
    deck: DeckInUse | None
    pack: PackInUse | None = Field(None, exclude_if=not_)
    minutes: int = Field(description="About how long a game takes with these players and settings.")
    paused: PausedBy | None
    locked: bool
    has_password: bool
    hide_code: bool
    games: int = Field(description="How many games have started. Replays are numbered from 1 to this.")
    records: list[RaceRecord] = Field(description="Each player's races, once the game is over.")
    closest: ClosestRace | None
    lesson: LessonView | None = Field(None, exclude_if=not_)
    owner: str | None = Field(None, exclude_if=not_, description="Whose room it is, while another hosts.")
    removed: int = Field(0, exclude_if=not_, description="How many devices are barred.")
    barred: list[str] = Field([], exclude_if=not_, description="The guests whose those are, for `readmit`.")
    standings: list[Standing] = Field(
        default_factory=list, description="Everyone who has played, best first."
    )
    up_next: list[str] = Field(
        default_factory=list,
        description="Who plays the next game, as far as is known. With `stay`, the queue.",
    )
    bracket: list[Heat] = Field(default_factory=list, description="A cup's games, as far as they are known.")
    champions: list[str] = Field(default_factory=list, description="From a cup's end until the next game.")
    late: list[str] = Field(
        default_factory=list, exclude_if=not_, description="Too late for a heat. The host may `let_in`."
    )
    result: Result | None = Field(None, exclude_if=not_, description="While the game is over.")
    may: dict[str, list[str]] = Field(
        default_factory=dict,
        description="What may be sent just now, by role and by id. A client may send what its role's "
        "list and its own hold. Taps, probes, `leave` and moves that are for anyone are not listed. "
        "`assign_team` is `team` for someone else.",
    )
    standing_in: bool = Field(False, exclude_if=not_, description="`host` only stands in for someone.")
    ask: AskView | None = Field(None, exclude_if=not_)
    no_seat: Literal["table_full", "in_game", "too_few_cards", "cup"] | None = Field(
        None, exclude_if=not_, description="Why those who are queued have no seat."
    )
    names: dict[str, str] = Field(
        default_factory=dict, exclude_if=not_, description="Of those who are mentioned and not listed."
    )
    team_names: dict[int, str] = Field(default_factory=dict, exclude_if=not_, description="By number.")
    wrapping_up: bool = Field(False, exclude_if=not_, description="The game ends after this round.")
    playlist: PlaylistView | None = Field(None, exclude_if=not_)
    finale: Finale | None = Field(None, exclude_if=not_, description="While the evening is closed.")
    crowd: Crowd | None = Field(None, exclude_if=not_, description="Only in a large room's `brief` form.")
    reactions: bool = Field(True, exclude_if=bool, description="Whether `react` is taken. Left out if true.")
    public: bool = Field(False, exclude_if=not_, description="A quick-play room, which has no host.")
    starts_in_ms: int | None = Field(None, exclude_if=not_, description="Until a public room's next game.")
    host_plays: bool = Field(True, exclude_if=bool, description="Left out if true.")
    stand_ins: bool = Field(
        True, exclude_if=bool, description="A bot plays for whoever is `held`. Left out if true."
    )
    room_clock: bool = Field(
        False, exclude_if=not_, description="Taps carry `at_us`, with or without a TV. Left out if false."
    )


class Links(Message):
    """Link quality for the room's timing, sent when it changes. Whoever is not named has a good link."""

    type: Literal["links"] = "links"
    grades: dict[str, LinkGrade]


class GameView(Message):
    """The whole game as one client may see it. Each game adds its fields; the room fills in these."""

    type: Literal["game"] = "game"
    game: str = ""
    seq: int = 0
    winners: list[str] = Field(default_factory=list)
    winners_on_paper: list[str] | None = Field(
        None, exclude_if=not_, description="Who the game's rules named, if one of them was barred."
    )


class BriefView(Message):
    """To a client whose `join` set `brief`: how a view has changed, in place of the whole of it."""

    type: Literal["brief"] = "brief"
    of: Literal["room", "game"]
    afresh: bool = Field(False, description="Forget the earlier fields first.")
    set: dict[str, JsonValue] = Field(default_factory=dict, description="The fields that have changed.")
    unset: list[str] = Field(default_factory=list, description="The fields that have gone.")
    own: dict[str, JsonValue] | None = Field(
        None, description="What lists that were cut short say of this client. Left out while it is unchanged."
    )


class Reseated(Message):
    """From the next view on, all that `old` had in the running game is `new`'s."""

    type: Literal["reseated"] = "reseated"
    old: str
    new: str
    same: bool = Field(description="They are one person.")


class Knocking(Message):
    """Answers a `join` with `reclaim`. `welcome` or an `error` follows within two minutes."""

    type: Literal["knocking"] = "knocking"


class Closing(Message):
    """Someone has tapped. Answer `pass` once the time to beat has gone by with no tap of your own."""

    type: Literal["closing"] = "closing"
    flip: int
    beat_us: int = Field(description="The time to beat, from the paint of that flip, less your handicap.")
    beat_at_us: int | None = Field(None, description="TV play: the same moment on the room's clock.")


class ScoredTap(Model):
    """One tap with all the evidence that its score comes from."""

    id: str
    action: str
    flip: int
    arrived_us: int = Field(description="From writing the reveal to this player to reading the tap.")
    claim_us: int | None
    least_rtt_us: int
    allowance_us: int
    handicap_us: int
    score_us: int = Field(description="The reaction that the server accepts, plus the handicap.")
    clamped: bool
    false_start: bool
    foul: str | None = Field(None, exclude_if=not_, description="Why this tap could not have won, if so.")
    stand_in: bool = Field(False, exclude_if=not_, description="A bot tapped for a player who was away.")
    uncertainty_us: int = Field(
        0, exclude_if=not_, description="On the room's clock: how far this device's clock could be out."
    )


class Verdict(Message):
    """The result of a race. A game may add fields. The next `game` shows what it changed."""

    type: Literal["verdict"] = "verdict"
    game: str = ""
    flip: int = 0
    outcome: Outcome
    reason: str | None = Field(None, description="Why it was a foul or void.")
    by: str | None = None
    action: str | None = None
    taps: list[ScoredTap] = Field(default_factory=list, description="Best first.")
    margin_us: int | None = Field(None, description="To the next tap with no `foul`; 0 is a drawn tie.")
    too_close: bool = Field(False, exclude_if=not_, description="The margin is within the uncertainty.")
    overturned: bool = Field(False, description="Another tap reached the server first.")


class Photo(Message):
    """The photo finish again, with a tap that came within a second after the verdict.

    A race closes before slower hands land, so clients keep sending a first tap on the decided flip for
    that second. Such a tap gets its bar and changes nothing else.
    """

    type: Literal["photo"] = "photo"
    flip: int
    taps: list[ScoredTap]
    margin_us: int | None
    too_close: bool = Field(False, exclude_if=not_)


class Placed(Message):
    """Answers `race_along`: at once for a foul or a late press, and otherwise with the verdict."""

    type: Literal["placed"] = "placed"
    flip: int
    score_us: int
    foul: str | None
    place: int | None = Field(description="Among the players' taps; null for a foul.")
    margin_us: int | None = Field(description="Behind the quickest player, so negative when ahead.")
    points: int = Field(description="The sender's total.")


class SidelineScore(Model):
    id: str
    points: int = 0
    best_us: int | None = None


class SidelineBoard(Message):
    """The best ten of those who have raced along. Sent on joining, and at most once a second."""

    type: Literal["sideline"] = "sideline"
    leaders: list[SidelineScore]


class Answered(Message):
    """While everyone is asked: how many have answered. With `yours`, it confirms that an answer is stored."""

    type: Literal["answered"] = "answered"
    flip: int
    count: int
    of: int = Field(description="Those who have answered, and those who are waited for.")
    yours: dict[str, JsonValue] | None = Field(None, exclude_if=lambda answer: answer is None)


class ReportedAnswer(Model):
    id: str
    text: str = Field("", exclude_if=not_, description="Empty if it was spoken.")
    right: bool | None = Field(description="Null if it was never ruled on.")
    time_us: int
    points: int = 0


class ReportEntry(Message):
    """One question of a game's report. It is only in replays, and a later one of its number replaces it."""

    type: Literal["report"] = "report"
    number: int
    text: str = ""
    solution: list[str] = Field(default_factory=list)
    asked: int = Field(description="How many could have answered.")
    answers: list[ReportedAnswer]


class Reaction(Message):
    type: Literal["reaction"] = "reaction"
    id: str
    reaction: ReactionKind


class Synced(Message):
    type: Literal["synced"] = "synced"
    sent_us: int
    room_us: int = Field(description="The room's time when the probe was read.")
    held_us: int = Field(0, exclude_if=not_, description="How long the answer then waited, if over 1 ms.")


class Heartbeat(Message):
    """To a silent socket whose `join` set `heartbeat`. Any message answers it, such as `sync`."""

    type: Literal["heartbeat"] = "heartbeat"


class Waiting(Message):
    """The room is out of reach because its store is. The socket stays open, and `welcome` ends the wait."""

    type: Literal["waiting"] = "waiting"
    message: str


class Notice(Message):
    """The operator's announcement to every socket, or a warning to one room. It is plain text."""

    type: Literal["notice"] = "notice"
    message: str
    expires_in_s: int | None = Field(
        None,
        exclude_if=not_,
        description="The room expires in so long, unless it changes. See `keep_open`.",
    )


class Error(Message):
    """A request was turned down, and the room is unchanged."""

    type: Literal["error"] = "error"
    code: str
    message: str
    details: dict[str, int] = Field(default_factory=dict, description="The figures in the message.")
    field: str | None = Field(None, exclude_if=not_, description="What was `malformed`, such as `join.name`.")


def error_for(refusal: Refusal) -> Error:
    return Error(code=refusal.code, message=refusal.message, details=refusal.details, field=refusal.field)


ROOM_EVENTS: tuple[type[Message], ...] = (
    *(Welcome, RoomView, Links, GameView, Closing, Verdict, Photo, Synced, Heartbeat, Waiting, Error),
    *(Reaction, Placed, SidelineBoard),
    *(Notice, BriefView, Reseated, Knocking, Answered, ReportEntry),
)
