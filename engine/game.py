"""The interface between a room and a game. A game knows no socket, store or clock; a room knows no rule."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from pydantic import JsonValue

from buzzroom.engine.chance import Chance
from buzzroom.engine.deck import Deck
from buzzroom.engine.messages.base import Message, Refusal, Settings
from buzzroom.engine.messages.events import GameView, Outcome, ReportEntry, ScoredTap, Verdict
from buzzroom.engine.messages.requests import BotLevel
from buzzroom.engine.pack import Pack


class Stage(Protocol):
    """The room, as one call to its game sees it. What a call asks for takes effect only if it succeeds.

    Times are microseconds on a clock that stops in a pause.
    """

    @property
    def now_us(self) -> int: ...

    @property
    def players(self) -> list[str]:
        """The seated players' ids, in seat order."""

    @property
    def first(self) -> str:
        """Who starts."""

    @property
    def host(self) -> str | None:
        """Who has a host's powers, which is never a stand-in. To keep a move for them, set its `sent_by`."""

    @property
    def quizmaster(self) -> str | None:
        """Who may be shown a quiz's answers: a host who only runs the game, and is no big screen."""

    @property
    def teams(self) -> dict[int, list[str]]:
        """The players of each team, by its number. A player may be in none. See `Game.max_teams`."""

    @property
    def deck(self) -> Deck:
        """The room's written cards. Only in `Game.start`: keep what the game can need."""

    @property
    def pack(self) -> Pack:
        """With `Game.uses_pack`: the host's questions, or else the built-in ones. It is there in every call.

        The host may change it once the game is over, so keep in your fields what a view shows.
        """

    def draw_pile(self, cards: Sequence[str], count: int) -> dict[int, str]:
        """Up to `count` of the cards, in dealing order, under shuffled numbers from 0. Only in `Game.start`.

        Those that the room has not seen come first. Of a mixed deck, half are the host's while they last.
        """

    def mark_seen(self, cards: Iterable[str]) -> None:
        """Puts these cards last in the room's later draw piles."""

    @property
    def language(self) -> str:
        """The room's: `en`, `de` or `es`."""

    @property
    def chance(self) -> Chance:
        """For shuffles and draws. A seeded room repeats them."""

    @property
    def flip(self) -> int:
        """The number of the last reveal; 0 at the start."""

    @property
    def live(self) -> bool:
        """Whether taps count."""

    @property
    def taps(self) -> list[ScoredTap]:
        """In `Game.decide`: every tap of the race, best first. See `wait_us` of `open_race`."""

    def name(self, player: str) -> str:
        """The name of anyone in the room, or an empty text once they have gone."""

    def is_absent(self, player: str) -> bool:
        """Whether the player has left or been away for so long that a bot holds the seat."""

    def has_left(self, player: str) -> bool: ...

    def is_connected(self, player: str) -> bool: ...

    def is_bot(self, player: str) -> bool:
        """Whether the seat is a bot's own. Its view is sent to no client."""

    def paced(self, low_us: int, high_us: int | None = None) -> int:
        """The length of a pause made for people: as given, or random up to `high_us`; 0 at instant pace."""

    def set_timer(self, name: str, delay_us: int) -> None:
        """Has `Game.timer` called later, replacing any timer of that name. Timers wait while taps race."""

    def cancel_timer(self, name: str) -> None:
        """Cancels the timer of that name, if there is one."""

    def cancel_timers(self) -> None: ...

    def open_race(self, *, without: Iterable[str] = (), wait_us: int = 0, line: bool = False) -> None:
        """Makes the next view a reveal: `flip` goes up, and taps are timed from it.

        The taps of the players in `without` are ignored. A race is decided as soon as its best tap is known.
        With `wait_us`, it also waits until everyone has tapped, for at most so long after the best tap.
        With `line`, it waits for no link that is slower than usual, and stays open after `Game.decide`.
        """

    def close_race(self) -> None:
        """Ignores taps until the next reveal."""

    def is_current(self, flip: int) -> bool:
        """Whether a move names the last reveal. One that has not happened yet is refused."""

    def ask(self, within_us: int) -> None:
        """Makes the next view a question to every seat: `flip` goes up, and answers are timed from it.

        Each player sends your `Answer` move once. The room keeps those secret, confirms and counts them,
        and calls `Game.collect` once the time is up or all who are connected have answered.
        """

    def stop_asking(self) -> None:
        """Has `Game.collect` called now, with the answers that are in."""

    def declare(self, verdict: Verdict) -> None:
        """Announces how a race ended, and closes it. The room adds the taps."""

    def quiet(self, *, but: Iterable[str] = ()) -> None:
        """Says that this call changed nothing that anyone can see, so no view is sent. It is still stored.

        The viewers in `but` do get theirs. Use it for a private change, such as a vote.
        """

    def report(self, entry: ReportEntry) -> None:
        """Adds a question that is over to the game's report, which the host can download."""

    def wait_for_anyone(self) -> None:
        """Pauses the room until a player acts."""

    def finish(self, winners: list[str], scores: Mapping[str, int] | None = None) -> None:
        """Ends the game. The result places the other players by their `scores`, the highest first.

        In a game with bots, a winner who has left or was away for most of it gives way to the next best.
        """


class Plan(NamedTuple):
    """What a bot will say, and how long after seeing the view. A tap's delay is its reaction time."""

    move: Message
    delay_us: int


class Reply(NamedTuple):
    """One player's answer to `Stage.ask`."""

    player: str
    move: Any
    time_us: int
    """From the glass to the finger, within the room's allowance. It is never over the time that was given."""


class Brief(NamedTuple):
    """The public view, cut down to what a phone shows, so that its size does not grow with the room."""

    view: GameView
    own: Mapping[str, Mapping[str, JsonValue]]
    """For each player, what the cut lists no longer say of them."""
    named: Iterable[str] = ()
    """The guests whose names a phone needs for it."""


class Game(ABC):
    """One running game. Subclass it as a dataclass: its fields are what is stored.

    After each call the room sends fresh views. To turn a move down, raise `Refusal`. A call that raises
    anything is undone.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    min_players: ClassVar[int]
    max_players: ClassVar[int]
    web: ClassVar[tuple[str, str]]
    """The package, and the folder in it, that hold the game's `game.js`."""
    settings_model: ClassVar[type[Settings]] = Settings
    view_model: ClassVar[type[GameView]]
    verdict_model: ClassVar[type[Verdict]] = Verdict
    moves: ClassVar[tuple[type[Message], ...]] = ()
    actions: ClassVar[tuple[str, ...]] = ()
    """The buzzers that a tap may name. A game without races has none."""
    room_clock: ClassVar[bool] = False
    """Times races from `open_race` on the room's clock, with no false start. For a cue that is spoken."""
    early_lock_us: ClassVar[int] = 0
    """With `room_clock`: a hand that presses before a race opens is ignored for so long."""
    host_plays: ClassVar[bool] = True
    """If false, the host only runs the game, and gets no seat."""
    host_runs_if: ClassVar[str | None] = None
    """The name of a setting that is false by default, and with which the host only runs the game."""
    stand_ins: ClassVar[bool] = True
    """If false, bots play only their own seats, and a player who is away just misses their turns."""
    has_lesson: ClassVar[bool] = True
    """If false, it needs no explaining, and starts at once."""
    reflex: ClassVar[bool] = False
    """Its races take no thought, so their times say how quick a player is, and "Even it out" uses them."""
    max_teams: ClassVar[int] = 0
    """With 2 or more, players can form teams in the lobby."""
    has_secrets: ClassVar[bool] = False
    """If false, one view is built and sent to everyone."""
    uses_deck: ClassVar[bool] = False
    uses_pack: ClassVar[bool] = False
    """The host can bring a pack of questions, and gets a report."""
    when_apart: ClassVar[Mapping[str, Any]] = {}
    """The settings that are fixed while the guests are not in one place."""
    when_short: ClassVar[Mapping[str, Any]] = {}
    """The settings of its short version. A timed playlist also tries the first one's `examples`."""

    @classmethod
    @abstractmethod
    def start(cls, stage: Stage, settings: Any) -> Self:
        """Sets up a game. `settings` is an instance of `settings_model`."""

    @abstractmethod
    def move(self, stage: Stage, sender: str, move: Any) -> None:
        """Takes one of `moves`, from anyone in the room whom its `sent_by` allows."""

    def lets(self, sender: str, move: Any) -> bool:
        """Whether the rules give this guest a move that its `sent_by` keeps for the host or a stand-in."""
        return False

    @abstractmethod
    def view(self, stage: Stage, viewer: str | None) -> GameView:
        """All that this viewer may see. None is the public, whose view goes into the journal."""

    def view_key(self, viewer: str) -> Hashable:
        """Viewers with equal keys share one view, which is built once. The key None gives the public view."""
        return viewer if self.has_secrets else None

    @classmethod
    def brief(cls, view: Any) -> Brief | None:
        """For a game of many players: what phones get in place of this public view."""
        return None

    def check_answer(self, move: Any) -> None:
        """Raises `Refusal` for an `Answer` that the player may send again, such as one that is no number."""
        return

    def collect(self, stage: Stage, replies: list[Reply]) -> None:
        """Takes the answers to `Stage.ask`, the quickest first."""
        stage.quiet()

    def timer(self, stage: Stage, name: str) -> None:
        """A timer ran out."""
        stage.quiet()

    def decide(self, stage: Stage, tap: ScoredTap) -> None:
        """Takes the best tap of a race, and must `declare` its verdict."""
        stage.declare(Verdict(outcome="won"))

    def follow(self, stage: Stage, tap: ScoredTap) -> None:
        """Takes each tap after `decide` in a race with a `line`. One that was held up may be the best."""
        stage.quiet()

    def interrupt(self, stage: Stage, tapped: bool) -> None:
        """The last reveal can no longer be timed fairly: the server stalled or moved, or the host paused.

        If `tapped`, a race was under way, and must be declared void. One with a `line` may go on while
        `stage.live` is true.
        """
        stage.declare(Verdict(outcome="void", reason="interrupted"))

    def roster_changed(self, stage: Stage) -> None:
        """A player came, left, became absent or returned."""
        stage.quiet()

    def merge(self, stage: Stage, kept: str, other: str) -> None:
        """Two players are one person, on a new phone. `other` then leaves, so give `kept` what was theirs.

        By default, where a field maps players to whole numbers, as scores do, those are added up.
        """
        for field in fields(self):  # type: ignore[arg-type]
            numbers = getattr(self, field.name)
            if isinstance(numbers, dict) and type(numbers.get(kept, 0)) is type(numbers.get(other)) is int:
                numbers[kept], numbers[other] = numbers.get(kept, 0) + numbers[other], 0

    def settings_to_keep(self) -> Mapping[str, Any]:
        """Asked once the game has ended: settings that were changed in it, and that a rematch should have."""
        return {}

    def wrap_up(self, stage: Stage) -> None:
        """The host wants to stop soon. Call `stage.finish` now, or once the present round is over.

        By default it ends now, and the most points win. Those are in the field `scores`, or else in the only
        field that maps players to whole numbers.
        """
        found = {
            field.name: numbers
            for field in fields(self)  # type: ignore[arg-type]
            if isinstance(numbers := getattr(self, field.name), dict)
            and all(type(number) is int for number in numbers.values())
            and (field.name == "scores" or numbers.keys() & set(stage.players))
        }
        scores = found.get("scores", next(iter(found.values())) if len(found) == 1 else None)
        if scores is None or (scores and not scores.keys() & set(stage.players)):
            raise Refusal("cannot_wrap_up", "This game cannot name a winner early. Play on, or end it.")
        scores = dict.fromkeys(stage.players, 0) | scores
        stage.finish([player for player in scores if scores[player] == max(scores.values())], scores)

    def capacity(self) -> int:
        """How many seats the room may fill while the game runs. With 0, latecomers watch."""
        return 0

    def holds(self, player: str) -> bool:
        """Whether the player is part of the game. A leaver's seat stays, with a bot, while this is true."""
        return True

    @classmethod
    def check(cls, settings: Any, players: int, deck: Deck) -> None:
        """Raises `Refusal` if a game cannot start like this."""
        return

    @classmethod
    def bot(cls, view: Any, me: str, level: BotLevel, chance: Chance) -> Plan | None:
        """A bot's next move, from nothing but its seat's view."""
        return None

    @classmethod
    def minutes(cls, settings: Any, players: int) -> int:
        """About how long a game takes."""
        return 10

    @classmethod
    def minutes_for_pack(cls, settings: Any, players: int, questions: int) -> int:
        """The same, with a host's pack of so many questions."""
        return cls.minutes(settings, players)

    @classmethod
    def outcome(cls, view: Any, tap: ScoredTap) -> Outcome | None:
        """For checking replays: what the best tap on this public view comes to, if the view can tell."""
        return None

    @classmethod
    def foul(cls, view: Any, tap: ScoredTap) -> str | None:
        """Why this tap on this public view could not win, in a word. It is marked so, and sets no record."""
        if tap.false_start:
            return "false_start"
        return "foul" if cls.outcome(view, tap) == "foul" else None

    @classmethod
    def audit(cls, before: Any, verdict: Any, after: Any, present: list[str]) -> str | None:
        """For checking replays: why one public view cannot follow another, with this verdict or None between.

        `present` are the players whose seats no bot holds.
        """
        return None
