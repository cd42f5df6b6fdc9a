"""What the first run does on machines that are set up in awkward ways."""

import shutil
import subprocess
import sys

import bootstrap
import pytest


def test_buzzroom_starts_although_python_skips_the_pth_file_as_it_does_in_icloud(first_run, tmp_path):
    (link,) = first_run.clone.glob(".venv/lib/*/site-packages/__editable__*buzzroom*.pth")
    python = [first_run.clone / ".venv/bin/python", "-P", "-c", "import buzzroom.process"]
    hidden = link.rename(link.with_suffix(".hidden"))
    try:
        assert subprocess.run(python, capture_output=True).returncode == 1
        said = subprocess.check_output(
            [first_run.clone / "scripts/run", "--version"], cwd=tmp_path, text=True
        )
        assert said.startswith("buzzroom ")
    finally:
        hidden.rename(link)
        shutil.rmtree(link.with_name("buzzroom"), ignore_errors=True)


def test_a_python_without_venv_is_told_the_package_for_its_own_version(tmp_path, monkeypatch):
    python = tmp_path / "python"
    lacks_venv = '[ "$1" = -m ] && echo "ensurepip is not available" && exit 1'
    python.write_text(f'#!/bin/sh\n{lacks_venv}\nexec {sys.executable} "$@"\n')
    python.chmod(0o755)
    monkeypatch.setattr(bootstrap, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(bootstrap, "_new_enough_python", lambda: str(python))
    with pytest.raises(SystemExit, match=rf"apt install python3\.{sys.version_info[1]}-venv"):
        bootstrap._make_environment()
