from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from buzzroom.engine import MS, Chance, Tap
from buzzroom.engine.match.referee import Cue, Entrant, Referee
from buzzroom.engine.scoring import MAX_ALLOWANCE_US, Lag, Stamp, allowance_us, grade

LAG = Lag(least_us=20 * MS, median_us=40 * MS, high_us=60 * MS)


class Race:
    """Flip 1 is revealed at time 0. Times are in milliseconds."""

    def __init__(self, timing="friendly", players="abc", on_tv=False, seed="1", **handicaps):
        entrants = {player: Entrant(handicaps.get(player, 0) * MS) for player in players}
        self.referee = Referee(timing, entrants=entrants, lags=dict.fromkeys(players, LAG))
        self.referee.reveal(1, 0, Cue.TV if on_tv else Cue.PHONE)
        self.chance, self.beats, self.taps = Chance(seed), {}, []

    def at(self, ms):
        for closing, players in self.referee.ask(ms * MS):
            self.beats |= dict.fromkeys(players, closing)
        if result := self.referee.decide(ms * MS, self.chance):
            self.taps = result.taps
        return self.taps

    def tap(self, player, ms, claim=None, flip=1, lag=LAG, pressed=None):
        times = {"reaction_us": claim and claim * MS, "at_us": pressed and pressed * MS}
        counted = self.referee.tap(player, Tap(flip=flip, action="x", **times), Stamp({}, lag), ms * MS)
        self.at(ms)
        return counted

    def end(self):
        return self.at(10**6) or self.at(10**6)


@pytest.mark.parametrize(
    ("timing", "claim", "score"),
    [
        ("friendly", 300, 300),
        ("friendly", 101, 260),
        ("friendly", 900, 600),
        ("friendly", None, 580),
        ("strict", 300, 510),
        ("strict", 550, 550),
        ("arrival", 300, 600),
        ("arrival", None, 600),
    ],
)
def test_a_claim_is_held_between_the_allowance_and_the_arrival(timing, claim, score):
    race = Race(timing)
    race.tap("a", 600, claim)
    (tap,) = race.end()
    assert (tap.score_us, tap.clamped) == (score * MS, claim not in (None, score))


def test_strict_allows_the_ping_behind_that_very_reveal():
    pinged = Lag(median_us=40 * MS, pinged_flip=7, ping_us=190 * MS)
    assert [allowance_us("strict", pinged, flip) for flip in (7, 8)] == [240 * MS, 90 * MS]


def test_no_allowance_exceeds_800_ms():
    assert allowance_us("friendly", Lag(median_us=700 * MS), 1, screen_delay_us=300 * MS) == 800 * MS


def test_the_quicker_hand_wins_on_the_slower_network():
    race = Race(players="ab")
    race.tap("a", 310, claim=305)
    race.tap("b", 560, claim=300)
    assert [tap.id for tap in race.taps] == ["b", "a"]


def test_a_race_closes_once_all_have_tapped_or_passed():
    race = Race()
    race.tap("a", 320, claim=300)
    assert {player: closing.beat_us for player, closing in race.beats.items()} == dict.fromkeys(
        "abc", 300 * MS
    )
    race.referee.pass_on("b", 1)
    assert not race.at(330)
    race.referee.pass_on("c", 1)
    assert race.at(330)


def test_a_silent_client_costs_at_most_its_allowance():
    race = Race()
    race.tap("a", 320, claim=300)
    assert race.referee.deadline_us() == (300 + 340) * MS
    assert not race.at(639)
    assert race.at(640)


def test_a_pass_before_any_tap_or_for_an_older_flip_is_no_pass():
    race = Race(players="ab")
    race.referee.pass_on("b", 1)
    race.tap("a", 320)
    race.referee.pass_on("b", 0)
    assert not race.at(330)


def test_a_handicap_is_added_after_the_clamp_and_shortens_the_time_to_beat():
    race = Race(players="ab", b=120)
    race.tap("a", 400, claim=380)
    assert race.beats["b"].beat_us == 260 * MS
    race.tap("b", 410, claim=270)
    assert [(tap.id, tap.score_us) for tap in race.taps] == [("a", 380 * MS), ("b", 390 * MS)]


def test_a_players_first_tap_is_their_only_one():
    race = Race()
    assert race.tap("a", 400, claim=390)
    assert not race.tap("a", 401, claim=200)
    assert [tap.score_us for tap in race.end()] == [390 * MS]


@pytest.mark.parametrize(("late_ms", "counts"), [(340, True), (341, False)])
def test_a_tap_on_the_previous_flip_counts_within_the_allowance_and_comes_first(late_ms, counts):
    race = Race()
    race.referee.reveal(2, 1000 * MS)
    race.tap("a", 1200, claim=190, flip=2)
    assert race.tap("b", 1000 + late_ms, claim=990, flip=1) == counts
    assert race.end()[0].id == ("b" if counts else "a")


def test_older_taps_and_those_from_before_a_verdict_are_ignored():
    race = Race()
    race.tap("a", 300)
    race.end()
    race.referee.reveal(2, 10**9)
    assert not race.tap("b", 10**6 + 1, flip=1)
    race.referee.reveal(3, 10**9)
    race.referee.reveal(4, 10**9)
    assert not race.tap("b", 10**6 + 1, flip=2)


def test_an_exact_tie_is_drawn_and_not_given_by_seat_or_arrival():
    def winner(seed, order):
        race = Race(players="ab", seed=str(seed))
        for player in order:
            race.tap(player, 400, claim=300)
        return race.taps[0].id

    assert 70 < Counter(winner(seed, "ab") for seed in range(200))["a"] < 130
    assert all(winner(seed, "ab") == winner(seed, "ba") for seed in range(20))


def test_on_a_tv_a_reaction_is_the_press_less_the_paint():
    race = Race("strict", on_tv=True)
    race.referee.painted(1, 150 * MS, 160 * MS)
    race.tap("a", 470, claim=101, pressed=450)
    assert race.beats["b"].beat_at_us == 450 * MS
    (tap,) = race.end()
    assert (tap.score_us, tap.allowance_us) == (300 * MS, 240 * MS)


@pytest.mark.parametrize(("pressed", "flip"), [(1300, 2), (1050, 1)])
def test_a_press_after_the_tvs_paint_answers_it_even_if_the_phone_had_not_heard(pressed, flip):
    race = Race(on_tv=True)
    race.referee.painted(1, 20 * MS, 30 * MS)
    race.referee.reveal(2, 1000 * MS, Cue.TV)
    race.referee.painted(2, 1020 * MS, 1030 * MS)
    race.tap("a", 1320, flip=1, pressed=pressed)
    assert race.end()[0].flip == flip


def test_a_race_waits_for_a_late_paint_report():
    race = Race(on_tv=True)
    race.tap("a", 420, pressed=400)
    assert not race.beats
    race.referee.painted(1, 30 * MS, 500 * MS)
    assert race.end()[0].score_us == 370 * MS


@pytest.mark.parametrize(("painted", "pressed"), [(None, 400), (30, None), (99_000, 400)])
def test_with_no_paint_or_no_sync_a_tap_has_no_claim(painted, pressed):
    race = Race(on_tv=True)
    if painted:
        race.referee.painted(1, painted * MS, 40 * MS)
    race.tap("a", 420, claim=200, pressed=pressed)
    (tap,) = race.end()
    assert (tap.claim_us, tap.score_us) == (None, 400 * MS)


@pytest.mark.parametrize(
    ("timing", "median", "high", "mark"),
    [
        ("friendly", 10, 40, "good"),
        ("friendly", 240, 260, "fair"),
        ("friendly", 60, 500, "poor"),
        ("friendly", 900, 900, "poor"),
        ("strict", 10, 90, "poor"),
        ("arrival", 70, 70, "poor"),
    ],
)
def test_a_link_is_graded_for_the_rooms_timing(timing, median, high, mark):
    assert grade(timing, Lag(median_us=median * MS, high_us=high * MS)) == mark


HANDS = st.lists(
    st.tuples(st.integers(100, 130), st.integers(0, 339), st.integers(0, 339)), min_size=1, max_size=6
)


@given(HANDS, st.integers())
def test_delivery_order_within_the_allowance_never_changes_the_winner(hands, seed):
    def winner(network):
        race = Race(players=[str(n) for n in range(len(hands))], seed=str(seed))
        for arrives, player, reaction in sorted(
            (h[0] + h[network], str(n), h[0]) for n, h in enumerate(hands)
        ):
            if not race.at(arrives):
                race.tap(player, arrives, claim=reaction)
        return race.end()[0]

    assert winner(1).id == winner(2).id
    assert winner(1).score_us == min(hand[0] for hand in hands) * MS


TIMINGS = st.sampled_from(["friendly", "strict", "arrival"])
LAGS = st.builds(Lag, *[st.integers(0, 10**7)] * 3, st.integers(0, 2), st.integers(0, 10**7))


@given(TIMINGS, st.booleans(), LAGS, st.integers(0, 10**7), st.floats(), st.floats(), st.floats())
def test_every_race_ends_and_no_claim_gains_more_than_the_allowance(
    timing, on_tv, lag, arrived, claim, at, paint
):
    race = Race(timing, on_tv=on_tv)
    race.referee.lags["b"] = lag
    race.referee.painted(1, paint, arrived)
    assert not race.referee.tap("c", Tap(flip=2, action="x", reaction_us=claim), Stamp({}, lag), arrived)
    race.referee.tap("a", Tap(flip=1, action="x", reaction_us=claim, at_us=at), Stamp({}, lag), arrived)
    (tap,) = race.at((arrived + MAX_ALLOWANCE_US) // MS + 1)
    assert max(arrived - tap.allowance_us, 0) <= tap.score_us <= arrived
    assert tap.allowance_us <= MAX_ALLOWANCE_US
