"""What play costs the server may only fall. Raising a figure needs its reason in the commit.

`scripts/python tests/support/costs.py` prints the figures, and with `--calls` it shows where the calls go.
"""

import json
import sys

import pytest

from support.installing import ROOT, run

RECORDED = {
    "calls for a flip": 393,
    "bytes stored for a flip": 2357,
    "bytes sent for a flip": 6766,
    "bytes sent for a question to 10": 19_782,
    "bytes sent for a question to 100": 189_753,
}
# A gain smaller than this need not be recorded.
SLACK = 0.02


@pytest.fixture(scope="module")
def counted():
    return json.loads(run(sys.executable, ROOT / "tests/support/costs.py"))


@pytest.mark.parametrize("cost", RECORDED)
def test_a_cost_does_not_rise_and_a_gain_is_recorded(counted, cost):
    now, recorded = counted[cost], RECORDED[cost]
    assert now <= recorded, f"The {cost} rose from {recorded} to {now}."
    assert now >= recorded * (1 - SLACK), f"The {cost} fell from {recorded}. Lower the figure to {now}."
