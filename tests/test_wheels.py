"""Buzzroom installs with no compiler: each pinned package has a wheel for each host's laptop."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from support.installing import ROOT

PLATFORMS = (
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


def resolve(platform, python):
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "-c", "constraints.txt"]
    flags = ["--only-binary", ":all:", "--python-platform", platform, "--python-version", python]
    plain = ["--quiet", "--no-header", "--no-annotate", "--python", sys.executable]
    return subprocess.run([*command, *flags, *plain], cwd=ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def resolved():
    laptops = list(product(PLATFORMS, PYTHONS))
    # The first fills the cache for the rest.
    first = resolve(*laptops[0])
    with ThreadPoolExecutor(6) as threads:
        return dict(
            zip(laptops, [first, *threads.map(lambda laptop: resolve(*laptop), laptops[1:])], strict=True)
        )


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_dependency_is_pinned_and_has_a_wheel(resolved, platform, python):
    done = resolved[platform, python]
    assert done.returncode == 0, done.stderr
    pins = (ROOT / "constraints.txt").read_text().lower().replace("_", "-").splitlines()
    assert done.stdout and set(done.stdout.split()) <= set(pins)
