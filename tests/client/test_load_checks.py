"""The load tester's checks must be able to fail, and its figures must add up."""

import asyncio
import json
import re

import pytest

from buzzroom.client import CaperView, ShowdownView
from buzzroom.client.decoding import decode
from buzzroom.client.load import page, schedule, table, worker
from buzzroom.client.load.audit import Audit
from buzzroom.client.load.latencies import Latencies
from buzzroom.client.load.ledger import Ledger
from buzzroom.client.load.scenario import Scenario, Step
from buzzroom.client.load.scripts import CaperScript, ShowdownScript
from buzzroom.client.load.switchboard import Switchboard
from buzzroom.client.load.tally import Recorder, Tally
from buzzroom.client.load.thresholds import Gate, Threshold
from buzzroom.engine.games.showdown.messages import Card, Hand
from support.proxy import FaultProxy

SCENARIO = Scenario(("http://127.0.0.1:1",))


def view(seq, decks=(12, 12, 11), turn="a"):
    seats = [{"id": id, "deck": deck, "pile": 0, "top": None} for id, deck in zip("abc", decks, strict=True)]
    still = {"live": False, "flipped": None, "hint": [], "redealt": False, "rest_ms": 0, "idle_flip_ms": 0}
    return CaperView(seq=seq, flip=0, turn=turn, seats=seats, pause_us=0, **still)


@pytest.mark.parametrize(
    ("seen", "errors"),
    [
        ([("a", view(1)), ("a", view(2)), ("b", view(1)), ("b", view(2))], []),
        ([("a", view(2)), ("a", view(1))], ["out_of_order"]),
        ([("a", view(1)), ("a", view(1))], ["out_of_order"]),
        ([("a", view(1)), ("b", view(1, turn="b"))], ["seats_disagree"]),
        ([("a", view(1, (12, 12, 10))), ("b", view(1, (12, 12, 10)))], ["cards_not_conserved"]),
    ],
)
def test_the_audit_finds_what_is_wrong_and_nothing_else(seen, errors):
    recorder = Recorder()
    audit = Audit(CaperScript(), recorder)
    audit.arrive("a")
    audit.arrive("b")
    for seat, shown in seen:
        audit.see(seat, shown)
        audit.settle()
    assert list(recorder.tally.errors) == errors


def test_a_view_settles_when_the_last_seat_has_it():
    audit = Audit(CaperScript(), Recorder())
    audit.arrive("a")
    audit.arrive("b")
    audit.see("a", view(1))
    assert audit.settle() == []
    audit.see("b", view(1))
    assert audit.settle() == [view(1)]


def test_a_card_in_two_hands_is_a_fault():
    held = ShowdownView.model_construct(hand=Hand(challengers=[Card(id="c1", text="A moth")], twists=[]))
    assert ShowdownScript().fault({"a": held}) is None
    assert ShowdownScript().fault({"a": held, "b": held})


async def play(url, tallies):
    await worker.Worker(
        Scenario((url,), rooms=1, players=3, seconds=1, pace="instant"), 0, Switchboard(1), tallies
    ).run()


def test_a_card_that_goes_missing_on_the_wire_is_an_error(virtual_time, monkeypatch):
    def lose_a_card(frame):
        fields = json.loads(frame)
        if fields["type"] == "game":
            fields["seats"][0]["pile"] -= 1
        return decode(json.dumps(fields).encode())

    monkeypatch.setattr(table, "decode", lose_a_card)
    tallies = []
    virtual_time.slow_down(10)
    virtual_time.run(play(virtual_time.url, tallies.append))
    assert {kind for tally in tallies for kind in tally.errors} == {"cards_not_conserved"}


async def test_an_action_that_is_never_answered_is_an_error_and_a_latency(server):
    recorder = Recorder()
    async with FaultProxy(server.port) as proxy:
        room = schedule.ScheduledTable(Scenario((proxy.url,), players=3, pace="instant"), recorder)
        await room.open()
        while not room.is_waiting:  # noqa: ASYNC110
            await asyncio.sleep(0)
        await room.close()
    assert recorder.tally.errors == {"unanswered": 1}
    assert len(recorder.tally.action_us) == 1


def test_percentiles_leave_out_the_ramp_and_errors_do_not():
    ledger, ramp = Ledger(SCENARIO), Tally("ramp", 1, action_us=[9_000_000])
    ramp.error("server_full", "No room.")
    ledger.add([ramp])
    ledger.add([Tally("steady", 1, action_us=list(range(1000, 101_000, 1000))[half::2]) for half in (0, 1)])
    report = ledger.report()
    assert (report.p50_ms, report.p99_ms) == pytest.approx((50, 99), rel=0.002)
    assert (report.errors, report.warnings) == (1, [])


@pytest.mark.parametrize(
    ("strain", "warnings"),
    [
        ({"cpu_s": 0.95}, ["The generator is a bottleneck"]),
        ({"cpu_s": 0.05, "lateness_us": [50_000] * 2 + [0] * 50}, []),
        (
            {"cpu_s": 0.05, "lateness_us": [50_000] * 1000},
            ["This machine rang the tester's timers 50 ms late"],
        ),
    ],
)
def test_the_generator_is_called_the_bottleneck_only_if_it_fills_its_core(strain, warnings):
    ledger = Ledger(SCENARIO)
    ledger.add([Tally("steady", 1, **strain)])
    assert [re.split("[:(]", warning)[0].strip() for warning in ledger.report().warnings] == warnings


def test_a_quiet_stage_does_not_hide_one_that_fills_the_generators_core():
    ledger = Ledger(Scenario(SCENARIO.urls, steps=(Step(20, 1), Step(2, 500))))
    for step, cpu_s in [(0, 0.01)] * 20 + [(1, 0.99)] * 2:
        ledger.add([Tally("steady", 1, cpu_s, step=step)])
    assert "bottleneck: it used 99% of a core" in ledger.report().warnings[0]


def test_a_threshold_is_not_met_by_measuring_nothing():
    ledger = Ledger(SCENARIO)
    ledger.add([Tally("steady", 1)])
    assert Gate([Threshold.parse("p99=25")]).breaches(ledger.report()) == [
        "No action was timed, so there is no p99."
    ]


def test_the_servers_words_stay_text_in_the_page():
    ledger, tally = Ledger(SCENARIO), Tally("steady", 1)
    tally.error("<b>", "<script>alert(1)</script>")
    ledger.add([tally])
    html = page.render(ledger.report())
    assert "&lt;script&gt;" in html and "<script" not in html and "<b>" not in html


def test_percentiles_are_true_to_three_digits_from_microseconds_to_an_hour():
    samples_us = sorted(round(1.0022**power) for power in range(10_000))
    latencies = Latencies()
    latencies.add(samples_us)
    for percentile, rank in ((0, 1), (50, 5000), (99.9, 9990), (100, 10_000)):
        assert 1 <= round(latencies.ms(percentile) * 1000) / samples_us[rank - 1] < 1.001


def test_histograms_that_travel_as_json_merge_into_that_of_all_their_samples():
    whole, merged = Latencies(), Latencies()
    for samples_us in (range(0, 90_000, 7), range(40_000, 2_000_000, 999)):
        part = Latencies()
        part.add(samples_us)
        whole.add(samples_us)
        merged.merge(Latencies.model_validate_json(part.model_dump_json()))
    assert merged == whole and merged.ms(99) == whole.ms(99)
