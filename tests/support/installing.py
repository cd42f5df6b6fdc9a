"""Installs packages outside the checkout."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from support.server import program

ROOT = Path(__file__).parent.parent.parent


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_of_project(folder):
    """A repository of the project's files as they are now, committed or not."""
    listing = run(program("git"), "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes((ROOT / name).read_bytes())
            (folder / name).chmod((ROOT / name).stat().st_mode)
    run("git", "init", "-q", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "-qm",
        "Copy",
        cwd=folder,
    )
    return folder


def install_apart(folder, *requirements):
    """A new environment with these packages. It borrows their dependencies, but not this checkout."""
    venv.create(folder)
    python = folder / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", *requirements)
    (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert str(folder) in run(python, "-c", "import buzzroom.web; print(buzzroom.web.__file__)", cwd=folder)
    return [folder / "bin" / "buzzroom"]
