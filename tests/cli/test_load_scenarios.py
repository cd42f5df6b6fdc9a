"""The load tester on other people's tests: their games, stages, TVs and audiences, and merged reports."""

import asyncio
import json
import re
from collections import Counter
from pathlib import Path

import apsw
import pytest
from typer.testing import CliRunner

from buzzroom.cli import app
from buzzroom.client.load.latencies import Latencies
from buzzroom.client.load.ledger import Ledger
from buzzroom.client.load.scenario import Scenario, Step
from buzzroom.client.load.switchboard import Switchboard
from buzzroom.client.load.tally import Tally
from buzzroom.client.load.worker import Worker
from buzzroom.server import serving
from buzzroom.server.games import installed_games
from buzzroom.server.sockets.link import SocketLink
from support.server import running_server

EXAMPLES = Path(__file__).parents[2] / "examples"


def load(*flags):
    return CliRunner().invoke(app, ["load", *map(str, flags)], catch_exceptions=False)


def report_of(virtual_time, *flags):
    return json.loads(load("--url", virtual_time.url, "--json", "--players", 3, *flags).stdout)


def stored_rooms(folder):
    return apsw.Connection(str(folder / "rooms.sqlite3")).execute("SELECT count(*) FROM rooms").get


def words_of(result):
    return " ".join(re.sub(r"\x1b\[[0-9;]*m|│", "", result.output).split())


@pytest.fixture
def quiz(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / "quiz-buzzer")
    from buzzroom_quiz import Quiz

    monkeypatch.setattr(serving, "installed_games", lambda: installed_games() | {"quiz": Quiz})


@pytest.fixture
def said(monkeypatch):
    """All that the server's sockets were sent."""
    messages, on_message = [], SocketLink.on_message

    def note(link, data, *rest):
        messages.append(json.loads(data))
        on_message(link, data, *rest)

    monkeypatch.setattr(SocketLink, "on_message", note)
    return messages


def test_the_example_scenario_plays_its_plug_in_with_players_dropping(virtual_time, quiz):
    flags = ("--scenario", EXAMPLES / "quiz_load.py", "--rooms", 2, "--seconds", 30, "--drop", 1)
    report = report_of(virtual_time, *flags)
    assert (report["game"], report["error_examples"]) == ("quiz", {})
    assert report["latency"]["count"] > 4 and report["verdict_latency"]["count"] > 2
    assert report["counts"]["resumes"] > 0 and report["p99_ms"] < 100


@pytest.mark.parametrize("flags", [("--pace", "instant", "--seconds", 1), ("--seconds", 25, "--players", 8)])
def test_it_plays_buzzer_from_a_big_screen(virtual_time, said, flags):
    virtual_time.slow_down(4)
    report = report_of(virtual_time, "--game", "buzzer", "--rooms", 1, *flags)
    assert report["error_examples"] == {} and report["connections"] == report["players"] + 1
    assert report["counts"]["sent_rule"] > 0 and report["verdict_latency"]["count"] > 0
    assert "instant" not in flags or report["counts"]["games"] > 0
    assert "at_us" in [message for message in said if message["type"] == "tap"][-1]


@pytest.mark.parametrize("flags", [("--pace", "instant", "--seconds", 1), ("--seconds", 25, "--drop", 1)])
def test_it_plays_trivia_and_checks_every_mark(virtual_time, flags):
    virtual_time.slow_down(4)
    report = report_of(virtual_time, "--game", "trivia", "--rooms", 1, "--players", 4, *flags)
    assert report["error_examples"] == {}
    assert report["moves"]["answer"]["count"] >= 4 and report["counts"]["sent_advance"] > 0


@pytest.mark.parametrize(
    ("line", "kind", "example"),
    [
        (
            "assert room.view.points == 99",
            "check_failed",
            "mine.py, line 4: AssertionError: assert room.view",
        ),
        ("room.view.nothing", "scenario_failed", "mine.py, line 4: AttributeError"),
        (
            "await room.act('p9', {'type': 'open'})",
            "scenario_failed",
            "not the id of one of this room's seats",
        ),
        (
            "await room.act(room.host, {'type': 'open'}, lambda view: 1 / 0)",
            "scenario_failed",
            "ZeroDivision",
        ),
        ("await room.act(room.players[1], {'type': 'open'})", "not_host", "Only the host"),
        ("await room.act(room.host, {'type': 'open'}, lambda view: False)", "unanswered", "never answered"),
        ("await room.wait_for(lambda view: view.live, 1)", "scenario_failed", "line 4: TimeoutError"),
    ],
)
def test_what_goes_wrong_in_a_scenario_is_an_error(virtual_time, quiz, tmp_path, line, kind, example):
    (tmp_path / "mine.py").write_text(f"GAME = 'quiz'\n\nasync def play(room):\n    {line}\n")
    report = report_of(virtual_time, "--scenario", tmp_path / "mine.py", "--rooms", 1, "--seconds", 2)
    assert list(report["error_counts"]) == [kind] and example in report["error_examples"][kind]
    assert report["failures"]


@pytest.mark.parametrize(
    ("source", "flags", "reason"),
    [
        ("async def play(room): ...", (), "GAME: Field required"),
        ("GAME = 'quiz'\ndef play(room): ...", (), "async def play"),
        ("GAME = 'quiz'\nSTAGES = [5]\nasync def play(room): ...", (), "SECONDS:ROOMS"),
        ("GAME = ", (), "SyntaxError"),
        ("\nimport no_such_module", (), "line 2: ModuleNotFoundError"),
        (None, ("--stage", "0:5"), "SECONDS:ROOMS"),
        (None, ("--stage", "5:0"), "needs a room"),
        (None, ("--stage", "5:5", "--rooms", 2), "take the place of"),
        (None, ("--merge", __file__), "either a server"),
    ],
)
def test_a_bad_plan_is_refused_before_any_load(virtual_time, tmp_path, source, flags, reason):
    if source:
        (tmp_path / "mine.py").write_text(source)
        flags = ("--scenario", tmp_path / "mine.py")
    result = load("--url", virtual_time.url, *flags)
    assert result.exit_code == 2 and reason in words_of(result)


def test_stages_ramp_hold_spike_and_fall_and_leave_no_room_behind(virtual_time, tmp_path):
    stages = ("2:2", "2:2", "1:6", "2:6", "1:1", "2:1")
    report = report_of(virtual_time, *(f"--stage={stage}" for stage in stages))
    rooms = [second["connections"] / 3 for second in report["timeline"] if second["stage"] == "steady"]
    assert [rooms[at] for at in (0, 1, 3, 5, 6, 9)] == [1, 2, 2, 6, 6, 1]
    assert [f"{stage['seconds']}:{stage['rooms']}" for stage in report["stages"]] == list(stages)
    assert sum(stage["latency"]["count"] for stage in report["stages"]) == report["latency"]["count"] > 0
    assert (report["errors"], report["rooms"], stored_rooms(tmp_path / "rooms")) == (0, 6, 0)


def test_rooms_stay_if_asked(virtual_time, tmp_path):
    report_of(virtual_time, "--rooms", 2, "--seconds", 1, "--keep-rooms")
    assert stored_rooms(tmp_path / "rooms") == 2


def test_workers_together_keep_to_stages_with_fewer_rooms_than_there_are_workers(virtual_time):
    steps = tuple(map(Step.parse, ("2:0", "1:1", "2:1", "1:4", "2:4", "1:2", "5:2")))
    scenario = Scenario((virtual_time.url,), rooms=4, players=3, seconds=14, steps=steps)
    board, tallies = Switchboard(3), [[], [], []]

    async def three_workers():
        await asyncio.gather(*(Worker(scenario, n, board, tallies[n].append).run() for n in range(3)))

    virtual_time.run(three_workers())
    steady = ([tally.connections for tally in each if tally.stage == "steady"] for each in tallies)
    sockets = [sum(second) for second in zip(*steady, strict=True)]
    assert [sockets[at] for at in (0, 1, 4, 7, 13)] == [0, 0, 3, 12, 6]


@pytest.mark.slow
def test_three_processes_open_one_room_for_a_stage_of_one():
    with running_server("--testing") as server:
        stages = ("--stage", "1:1", "--stage", "2:1", "--stage", "1:3")
        result = load("--url", server.url, "--json", "--players", 3, "--processes", 3, *stages)
    timeline = json.loads(result.stdout)["timeline"]
    before_the_spike = [second["connections"] for second in timeline if second["stage"] != "drain"][:-1]
    assert max(before_the_spike) == 3


def test_a_tv_paints_each_card_and_its_whole_room_keeps_the_clock(virtual_time, said):
    report = report_of(virtual_time, "--rooms", 2, "--tvs", 0.5, "--spectators", 1, "--seconds", 25)
    kinds = Counter(message["type"] for message in said)
    assert (report["errors"], report["connections"], kinds["showing"]) == (0, 9, 1)
    assert 0.25 < kinds["painted"] / kinds["flip"] < 0.75
    # Five devices send a burst of 16, and then one every 2 s.
    assert 5 * 26 <= kinds["sync"] <= 5 * 28 + 6
    assert "void_races" not in report["counts"]


def test_in_tv_play_taps_are_on_the_rooms_clock(virtual_time, said):
    virtual_time.slow_down(2)
    report = report_of(virtual_time, "--rooms", 1, "--tvs", 1, "--pace", "instant", "--seconds", 1)
    assert report["errors"] == 0 and report["counts"]["games"] > 0
    assert "at_us" in [message for message in said if message["type"] == "tap"][-1]


def test_an_audience_votes_in_showdown(virtual_time, said):
    flags = ("--game", "showdown", "--rooms", 1, "--spectators", 4, "--drop", 1, "--seconds", 45)
    report = report_of(virtual_time, *flags)
    votes = Counter(message["round"] for message in said if message["type"] == "vote")
    assert (report["error_examples"], votes[1]) == ({}, 4)


def saved_report(file, samples_ms, began_s=1000, game="caper"):
    ledger = Ledger(Scenario(("http://127.0.0.1:1",), game=game, steps=(Step(10, 10),), seconds=10))
    for second in range(10):
        samples_us = [1000 * ms for ms in samples_ms[second::10]]
        counts = Counter(actions=len(samples_us))
        tally = Tally(
            "steady", 1, 0, 60, counts, verdict_us=samples_us, moves_sent=Counter(flip=len(samples_us))
        )
        for sample_us in samples_us:
            tally.time("flip", sample_us)
        ledger.add([tally])
    file.write_text(ledger.report().model_copy(update={"began_s": began_s}).model_dump_json())
    return f"--merge={file}"


def test_merged_percentiles_are_those_of_all_the_samples(tmp_path):
    quick, slow = (
        saved_report(tmp_path / "a", range(1, 991)),
        saved_report(tmp_path / "b", [5000] * 10, 1000.2),
    )
    merged, whole = json.loads(load(quick, slow, "--json", "--html", tmp_path / "page").stdout), Latencies()
    whole.add(1000 * ms for ms in [*range(1, 991), *[5000] * 10])
    assert (merged["p50_ms"], merged["p99_ms"]) == (whole.ms(50), whole.ms(99))
    assert merged["moves"]["flip"] == merged["latency"] | {"sent": 1000, "errors": 0, "error_rate": 0}
    assert merged["stages"][0]["latency"] == merged["latency"] == merged["verdict_latency"]
    assert (merged["rooms"], merged["connections"], merged["actions"], merged["warnings"]) == (
        20,
        120,
        1000,
        [],
    )
    assert "<svg" in (tmp_path / "page").read_text(encoding="utf-8")
    assert load(quick, slow, "--max-verdict-p99-ms", 1000).exit_code == 0
    assert "verdict p99 is" in words_of(missed := load(quick, slow, "--max-verdict-p99-ms", 900))
    assert missed.exit_code == 1


def test_reports_that_do_not_belong_together_are_not_passed_off_as_one_load(tmp_path):
    first, later = saved_report(tmp_path / "a", [1] * 10), saved_report(tmp_path / "b", [1] * 10, 2000)
    merged = json.loads(load(first, later, "--json").stdout)
    assert merged["connections"] == 60 and "seldom had the whole load" in merged["warnings"][0]
    for other, reason in (
        (first, "twice"),
        (saved_report(tmp_path / "c", [1], game="showdown"), "differ in their game"),
        (f"--merge={__file__}", "not a report"),
    ):
        result = load(first, other)
        assert result.exit_code == 2 and reason in words_of(result)
