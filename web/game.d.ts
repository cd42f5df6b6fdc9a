// The interface between the shell and a game's module.

/** An element as `h` describes it. */
interface Sketch {
  selector: string;
  props: Props;
  children: (Sketch | string)[];
}
type Child = Sketch | string | number | false | null | undefined | Child[];

/** Attributes, `on…` listeners, and three specials. */
interface Props {
  /** Tells siblings apart. A new key makes a new element. */
  key?: string | number;
  /** CSS custom properties, without their dashes. */
  vars?: Record<string, string | number>;
  /** Called once, when the element has entered the page. */
  mount?: (element: HTMLElement) => void;
  [name: string]: unknown;
}

type Outgoing = { type: string; [field: string]: unknown };
type Sound = "flip" | "buzz" | "win" | "foul" | "turn" | "fanfare";

/** A sound of a game's own: its notes in hertz, one after another. A 0 is a rest. */
interface Tune {
  wave: OscillatorType;
  notes: number[];
  noteS: number;
  /** A pattern for `navigator.vibrate`. */
  shakeMs?: number[];
}

/** `lobby` is cheerful, `thinking` sparse, `hurry` urgent, and `calm` has no beat, to lie under talk. */
type Mood = "lobby" | "thinking" | "hurry" | "calm";

/** What a game asks of the big screen's show at this moment. */
interface Cues {
  /** Without it there is silence. A game of races gets only `calm`, and only while it is not `live`. */
  music?: Mood | false | null;
  /** What is left on the clock. `thinking` turns to `hurry` at 8 s, and from 5 s the `role=timer` element ticks. */
  leftMs?: number | null;
  /** Points by player id, or by `team<number>`. A new sole leader is announced. Leave out scores that are secret. */
  scores?: Record<string, number> | false | null;
  /** Read aloud once, if the host has turned that on, and cut short when it changes. Give only what is on the screen. */
  read?: string | false | null;
  /** The language of `read`, if it is not the room's. */
  language?: string;
}

interface BuzzerLook {
  label: string;
  /** A `KeyboardEvent.key` that presses it too. */
  key?: string;
  icon?: Child;
  /** Called at each press, after the tap has gone. */
  pressed?(): void;
}

/** What a host's button does, which gives it its key: Space, →, ←, ↑, ↓, +, −, T, S, F and Escape. */
type HostIntent =
  "next" | "skip" | "undo" | "right" | "wrong" | "more" | "less" | "timer" | "scores" | "finish" | "cancel";

/** Something typed or marked and not yet sent. */
interface Draft {
  /** Empty until it is set. */
  value: string;
  /** Keeps the value, and draws again. */
  set(value: string): void;
  /** Spread these into an `input` or a `textarea`, and it keeps what is typed. */
  field: Props;
}

interface Kit {
  /** `h("p.note", {lang: "en"}, "text")`. The props may be left out. Text stays text. */
  h(selector: string, props?: Props | Child, ...children: Child[]): Sketch;
  /** A text from the game's catalogue or the shell's, with its `{slots}` filled. */
  t(key: string, values?: Record<string, string | number>): string;
  /** A button that taps `action` on the flip that is showing, fairly timed. */
  buzzer(action: string, look: BuzzerLook): Child;
}

/** For a guest who waits for a seat, in a game of reflexes. */
interface RaceAlong {
  /** Its presses never touch the game. */
  buzzer: Kit["buzzer"];
  /** How they would have placed, and their leaderboard. Its height is fixed. */
  result: Child;
}

/** One player's result. */
interface Score {
  id: string;
  score: string;
}

interface Table<View = Wire.GameView, Verdict = Wire.Verdict> extends Kit {
  view: View;
  room: Wire.RoomView;
  you: string;
  role: Wire.Welcome["role"];
  /** Whether the server offers this guest a command, or a move whose `sent_by` keeps it for hosts. */
  may(type: string): boolean;
  /** If the game has a `brief` and this phone was sent it: what it says of this guest. Otherwise null. */
  own: Record<string, unknown> | null;
  /** Whether this device is where reveals show. If not, draw nothing that could be raced on. */
  showsLive: boolean;
  /** Whether the page has the class `big-screen`: its role is `screen`, and it is larger than a phone. */
  isBigScreen: boolean;
  /** The last race's result, until the next reveal. */
  verdict: Verdict | null;
  /** Time since the view came, without pauses; and since the verdict came. */
  viewAgeMs: number;
  verdictAgeMs: number;
  name(id: string): string;
  /** Avatar and name, with marks for absence, link quality, handicap and keys. */
  player(id: string): Child;
  /** A team's flag and name. */
  team(team: number): Child;
  /** Whether this guest is somewhere else, and cannot see the big screen. */
  isRemote: boolean;
  /** A team's name alone, as text. */
  teamTitle(team: number): string;
  /** While everyone is asked: how many have answered, and what this guest did. Until `isStored`, it may be refused. */
  answers: { count: number; of: number; yours: Record<string, unknown> | null; isStored: boolean };
  /** Sends the game's `Answer` move, timed from the glass to this event, and again if a lost link lost it. */
  answer(message: Outgoing, event: Event): void;
  /** A pack's picture, in an element that takes the room that it is given; and its sound, with controls. */
  picture(id: string): Child;
  sound(id: string): Child;
  /** Starts fetching a picture or a sound, and says whether it is here. */
  hasFetched(id: string): boolean;
  /** The verdict's taps as bars; nothing when there is no verdict. */
  photoFinish(): Child;
  /** Null unless this guest waits for a seat. They race in the part of the player `seat`, or of the last one. */
  raceAlong(seat: string | null): RaceAlong | null;
  /** Kept on this device, for this seat, until the next game. It survives a lost connection and a reload. */
  draft(key: string): Draft;
  /** A button for whoever runs the game, with the key that every game has for that intent. */
  hostButton(intent: HostIntent, label: Child, press: () => void, props?: Props): Child;
  /**
   * Call it from `render` with each thing that a screen reader should know of the present state. A text is
   * spoken when the frame before did not have it, so a game needs no live region of its own.
   */
  say(text: string | false | null | undefined): void;
  send(message: Outgoing): void;
  /**
   * Call it from `render` with a move that is not finished. It is sent when it changes, five times a second
   * at most, and again after each new view, so neither a lost connection nor a pause loses it.
   */
  sendDraft(message: Outgoing): void;
  /**
   * On a big screen, shows the list's children a page at a time if they do not fit. They fit in the height
   * `--most`, if that is set around it, or in what is left of a flex column of class `fills`.
   * A child with `data-heading` is on every page, and while one has `data-follow` its page stays up.
   * With `withinMs`, all pages are shown in so long.
   */
  paged(list: Sketch, withinMs?: number): Child;
  play(sound: Sound | Tune): void;
  /** Draws again, at once or after a delay. A new message always does. */
  redraw(delayMs?: number): void;
}

/** New content for the element that the selector `within` finds, which must be positioned and in view. */
interface Part {
  within: string;
  content: Child;
}

/** What `game.js` exports. Only `render` is required. */
interface GameModule {
  render(table: Table): Child;
  /**
   * The least that a race needs drawn. On a reveal the shell draws this first, and calls `render` once
   * it is showing, so that a slow phone is hardly later.
   */
  reveal?(table: Table): Part | null;
  /** Called on a big screen after each frame and a few times a second, but never in a game of reflexes. */
  show?(table: Table): Cues;
  /** A style sheet beside the module. Scope its rules to `.game-<name>`, which is around all that it draws. */
  stylesheet?: string;
  /** The catalogues in `locales/`; the first is the fallback. Keys start with the game's name. */
  languages?: string[];
  /** The game has bots, so the shell offers them. */
  bots?: boolean;
  /**
   * The lobby's choices, by setting, in place of those that the server derives from the game's settings.
   * Either kind is labelled by `<game>.<setting>` and `<game>.<setting>.<value>`, or else by its name.
   */
  settings?: Record<string, (string | number | boolean | null)[]>;
  /** The settings that matter only while the room has no pack of its own. */
  withoutPack?: string[];
  /** The game plays its own sounds for a verdict, so the shell plays none. */
  ownSounds?: boolean;
  cover?(kit: Kit): Child;
  help?(kit: Kit): { picture: Child; text: string }[];
  /** A score that the game gave to `finish`, in words. Without it, results show the number. */
  score?(kit: Kit, score: number): string;
  /** Each player's score in words, from the last view, in place of `score`. The places are the server's. */
  standings?(table: Table): Score[];
  /** Why the game ended as it did, if that needs saying. It goes under the results' headline. */
  ending?(table: Table): Child;
  /** One try of the practice race, picked by `chance` in [0, 1). Its cue shows only when `shown`.
   * The first try has a `chance` of 0, and `step` counts the tries that have gone well. */
  warmUp?(kit: Kit, chance: number, shown: boolean, step: number): Drill;
  /** What up to three keys or gamepad buttons of a seat do: tap an action, or send `{type: move, flip}`. */
  keyboard?: { label: string; tap?: string; move?: string }[];
}

/** One try of a practice race. */
interface Drill {
  content: Child;
  /** If it is empty, the right thing is not to press. */
  action: string;
  /** The instruction, which stays up during the try. */
  text?: string;
  /** Said after a mistake, and after rightly not pressing. */
  why?: string;
  /** The lesson goes on after this try. */
  more?: boolean;
  /** It takes thought, so its time does not count towards a handicap. */
  isTricky?: boolean;
}
