"""The load tester as a build's gate: each move's figures, thresholds, a baseline, and the manual's CI job."""

import json
import os
import random
import re
import signal
import subprocess
from collections import Counter

import pytest
import yaml
from typer.testing import CliRunner

from buzzroom.cli import app
from buzzroom.client.load.baseline import compare
from buzzroom.client.load.ledger import Ledger
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.tally import Tally
from support.installing import ROOT
from support.server import free_port, program


def load(*flags):
    return CliRunner().invoke(app, ["load", *map(str, flags)], env={"COLUMNS": "300"}, catch_exceptions=False)


def run_of(seed=0, flip_ms=10, refused=0, seconds=30, each_second=50, **scenario):
    """A run whose flips take about so long, with taps of about 40 ms, and a pause now and then."""
    ledger, chance = Ledger(Scenario(("http://127.0.0.1:1",), **scenario)), random.Random(seed)
    for second in range(seconds):
        tally, pause_ms = (
            Tally("steady", 1, counts=Counter(actions=2 * each_second)),
            80 * (chance.random() < 0.1),
        )
        for move, ms in (("flip", flip_ms), ("tap", 40)):
            tally.moves_sent[move] = each_second
            for n in range(each_second):
                took_ms = ms * chance.lognormvariate(0, 0.2) + pause_ms * (n < each_second / 10)
                tally.time(move, round(1000 * took_ms), is_race=move == "tap")
        for _ in range(0 if second else refused):
            tally.error("wrong_phase", "Not now.", "flip")
        ledger.add([tally])
    return ledger.report()


@pytest.fixture
def saved(tmp_path):
    def save(**run):
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.json"
        file.write_text(run_of(**run).model_dump_json())
        return file

    return save


def verdicts(report, baseline):
    return {change.metric: change.verdict for change in compare(report, baseline)}


@pytest.mark.parametrize(
    ("game", "moves"),
    [("caper", {"flip", "tap"}), ("showdown", {"play", "case", "pick"}), ("buzzer", {"open", "tap", "rule"})],
)
def test_each_kind_of_move_has_its_percentiles_and_its_error_rate(virtual_time, game, moves):
    virtual_time.slow_down(10)
    flags = ("--game", game, "--rooms", 1, "--players", 3, "--seconds", 1, "--pace", "instant", "--json")
    report = json.loads(load("--url", virtual_time.url, *flags).stdout)
    assert moves <= set(report["moves"])
    for move in map(report["moves"].get, moves):
        assert 0 < move["p50_ms"] <= move["p95_ms"] <= move["p99_ms"] and move["error_rate"] == 0
    timed = report["latency"]["count"] + report["verdict_latency"]["count"]
    assert sum(move["count"] for move in report["moves"].values()) == timed


def test_a_refusal_counts_against_the_move_that_was_refused(virtual_time, tmp_path):
    (tmp_path / "mine.py").write_text(
        "GAME = 'buzzer'\nHOST = 'screen'\nasync def play(room):\n"
        "    await room.act(room.host, {'type': 'open'})\n"
        "    await room.act(room.players[1], {'type': 'close'})\n"
    )
    flags = ("--scenario", tmp_path / "mine.py", "--rooms", 1, "--seconds", 3, "--json")
    report = json.loads(load("--url", virtual_time.url, *flags).stdout)
    assert {name: move["error_rate"] for name, move in report["moves"].items()} == {"open": 0, "close": 1}
    assert report["error_rate"] == 0.5


@pytest.mark.parametrize(
    ("refused", "flags", "failure"),
    [
        (0, "--max flip.p50=12 --max tap.p95=100ms --max p99.9=200 --max-p95-ms 30", None),
        (0, "--max tap.p50=12", "tap p50 is 40"),
        (0, "--max tap.p50=12 --max tap.p50=50", None),
        (0, "--max-p95-ms 5", "p95 is 1"),
        (0, "--max filp.p95=100", "No filp was sent, so there is no filp p95. The moves were: flip, tap."),
        (30, "", "30 errors; at most 0"),
        (30, "--max error_rate=1.5%", None),
        (30, "--max error_rate=0.5%", "error_rate is 1.00%"),
        (30, "--max error_rate=1.5% --max-errors 10", "30 errors; at most 10"),
        (30, "--max flip.error_rate=1.5%", "flip error_rate is 2.00%"),
        (30, "--max flip.error_rate=3%", None),
        (30, "--max tap.error_rate=3%", "30 errors; at most 0"),
    ],
)
def test_a_threshold_can_be_set_on_any_figure(saved, refused, flags, failure):
    result = load("--merge", saved(refused=refused), *flags.split())
    failures = re.findall("Failed: (.*)", result.stdout)
    assert (result.exit_code, len(failures)) == ((1, 1) if failure else (0, 0)), failures
    assert all(each.startswith(failure) for each in failures)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (("--max", "p42=1"), "write a threshold as"),
        (("--max", "error_rate=1"), "write a threshold as"),
        (("--max", "p95=5%"), "write a threshold as"),
        (("--max-slowdown", 10), "needs a --baseline"),
        (("--baseline", __file__), "is not a report"),
    ],
)
def test_a_gate_that_makes_no_sense_is_refused_before_any_load(flags, reason):
    result = load("--url", f"http://127.0.0.1:{free_port()}", *flags)
    assert result.exit_code == 2 and reason in result.output


def test_runs_of_one_server_differ_only_within_the_noise_although_their_p99s_are_far_apart():
    runs = [run_of(seed) for seed in range(12)]
    assert max(run.p99_ms for run in runs) > 3 * min(run.p99_ms for run in runs)
    assert {verdict for a in runs for b in runs for verdict in verdicts(a, b).values()} == {
        "within the noise"
    }


def test_a_baseline_shows_which_move_got_slower_or_quicker():
    slower, before = run_of(1, flip_ms=15), run_of(2)
    assert [verdicts(slower, before)[name] for name in ("flip.p50", "tap.p50")] == [
        "worse",
        "within the noise",
    ]
    assert verdicts(before, slower)["flip.p50"] == "better"


def test_a_baseline_shows_more_errors_and_less_throughput():
    found = verdicts(run_of(refused=30, each_second=40, pace="instant"), run_of(pace="instant"))
    assert (found["error_rate"], found["actions_per_s"]) == ("worse", "worse")


def test_a_handful_of_samples_proves_nothing(saved):
    few, baseline = saved(flip_ms=100, seconds=2, each_second=3), saved()
    result = load("--merge", few, "--baseline", baseline, "--max-slowdown", 10)
    assert result.exit_code == 1 and "too few to tell" in result.stdout and "worse" not in result.stdout


def test_a_short_run_can_show_a_slower_median_but_says_nothing_of_its_p99():
    found = verdicts(run_of(flip_ms=100, seconds=8), run_of())
    assert (found["flip.p50"], found["flip.p99"]) == ("worse", "too few to tell")


def test_a_slowdown_fails_the_build_only_if_asked_and_only_beyond_its_limit(saved, tmp_path):
    flags = ("--merge", saved(seed=1, flip_ms=15), "--baseline", saved(seed=2, rooms=20))
    shown = load(*flags, "--html", tmp_path / "page")
    for text in (shown.stdout, (tmp_path / "page").read_text(encoding="utf-8")):
        assert "worse" in text and "within the noise" in text and "rooms 20, and now 10" in text
    gated = [load(*flags, "--max-slowdown", percent).exit_code for percent in (20, 80)]
    assert [shown.exit_code, *gated] == [0, 1, 0]


def test_a_report_of_the_earlier_release_serves_as_a_baseline(saved):
    flags = ("--baseline", ROOT / "tests/fixtures/load-report-0.1.json", "--json")
    compared = {
        change["metric"] for change in json.loads(load("--merge", saved(), *flags).stdout)["comparison"]
    }
    assert {"p50", "p95", "p99", "tap.p50", "error_rate"} <= compared


@pytest.mark.slow
@pytest.mark.parametrize(("most_ms", "exit_code"), [(60_000, 0), (0, 1)])
def test_the_manuals_ci_job_has_ten_lines_and_gates_a_build(tmp_path, most_ms, exit_code):
    program("curl")
    (job,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/load-testing.md").read_text(), re.DOTALL)
    assert len(job.splitlines()) <= 10
    script = yaml.safe_load(job)["jobs"]["load"]["steps"][-1]["run"].replace("8000", str(free_port()))
    smaller = f"--rooms 2 --seconds 3 --pace instant --max flip.p95={most_ms}"
    with (tmp_path / "log").open("w") as log:
        env = os.environ | {"BUZZROOM_DATA": str(tmp_path)}
        command = ["bash", "-e", "-c", f"{script.strip()} {smaller}"]
        shell = subprocess.Popen(command, cwd=ROOT, env=env, stdout=log, stderr=log, process_group=0)
        try:
            assert shell.wait() == exit_code, (tmp_path / "log").read_text()
        finally:
            os.killpg(shell.pid, signal.SIGKILL)
    assert "Each kind of move" in (tmp_path / "log").read_text()
