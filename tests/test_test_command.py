"""What `scripts/test` does on a machine that has Python and nothing else."""

import os
import subprocess
import sys

import pytest
from programs import GROUPS

from support.installing import ROOT

NEEDS_CHROMIUM, NEEDS_NOTHING = "tests/browser/test_hosting.py", f"{__file__}::test_every_need_has_a_remedy"


@pytest.mark.parametrize(("ci", "exit_code"), [("", 0), ("true", 1)])
@pytest.mark.slow
def test_what_cannot_run_is_named_with_its_remedy_and_fails_only_in_ci(ci, exit_code, tmp_path):
    done = subprocess.run(
        [
            sys.executable,
            ROOT / "scripts/test",
            "--all",
            "-q",
            "-p",
            "no:cacheprovider",
            NEEDS_CHROMIUM,
            NEEDS_NOTHING,
        ],
        env=os.environ | {"PATH": str(tmp_path), "CI": ci},
        capture_output=True,
        text=True,
    )
    *_, summary = done.stdout.splitlines()
    assert done.returncode == exit_code, done.stdout + done.stderr
    assert " passed" in summary and (" error" if ci else " skipped") in summary
    assert "Play in Chromium" in done.stdout and "sudo apt install chromium" in done.stdout
    assert "Windows CPython under Wine" in done.stdout


def test_every_need_has_a_remedy():
    assert all(need.remedy for group in GROUPS for need in group.needs)
