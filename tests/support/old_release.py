"""The release before this one, taken from the clone's history. It borrows this environment's dependencies."""

import io
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

from support.server import program

RELEASE = "8dd2de3"
ROOT = Path(__file__).parents[2]


def old_release(folder):
    """The command that runs it, and the environment variables that the command needs."""
    parts = ["cli", "client", "engine", "process", "server", "web", "pyproject.toml"]
    archive = subprocess.check_output([program("git"), "archive", RELEASE, *parts], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(package := folder / "buzzroom", filter="data")
    (package / "__init__.py").touch()
    project = tomllib.loads((package / "pyproject.toml").read_text())["project"]
    (details := folder / f"buzzroom-{project['version']}.dist-info").mkdir()
    (details / "METADATA").write_text(f"Name: buzzroom\nVersion: {project['version']}\n")
    games = (f"{name} = {place}\n" for name, place in project["entry-points"]["buzzroom.games"].items())
    (details / "entry_points.txt").write_text("[buzzroom.games]\n" + "".join(games))
    return (sys.executable, "-m", "buzzroom.cli"), {"PYTHONPATH": str(folder)}
