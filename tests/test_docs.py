"""The manual is true: its commands run, its samples are real, and it lists what the code has."""

import os
import re
import subprocess
import tomllib
from pathlib import Path
from typing import NamedTuple

import pytest
import reference
from programs import WINDOWS_PYTHON

import buzzroom.engine
from buzzroom.server.decks import TEMPLATE, export_deck, read_deck
from buzzroom.server.packs.export import template
from buzzroom.server.packs.reading import read_pack
from support.server import PATIENT_BENCH, program, running_server

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "benchmarks/README.md", *sorted((ROOT / "docs").glob("*.md"))]
TINY = "--rooms 10 --warm-up 1 --seconds 3 --rounds 1 --races 2 --soak-seconds 8"


class Trial(NamedTuple):
    """How the commands that match a pattern are run: smaller, since a later flag overrides an earlier one."""

    smaller: str
    prints: str
    needs: tuple[str, ...] = ()


TRIALS = {
    r"scripts/run deck check .*": Trial("", "A nervous octopus"),
    r"scripts/run pack check .*": Trial("", "Mercury"),
    r".*/trivia.py": Trial("--hall 3 --questions 1", "apart_percent"),
    r".*/packs.py": Trial("--photos 1 --questions 5", "move_ms_meanwhile"),
    r"scripts/run simulate .*": Trial("--games 5", "[Ff]lips"),
    r"scripts/run load .*": Trial("--rooms 2 --seconds 3 --pace instant --max-p99-ms 60000", "p99"),
    r"scripts/run fairness .*": Trial("--races 2 --method friendly --gap 20", "races a cell"),
    r".*/faults.py .*": Trial("--faults 1 --rooms 1", '"disagreements": 0', ("redis-server",)),
    r".*/run.py .*": Trial(TINY, "took_s", ("redis-server", "npm")),
    r".*/buzzer.py": Trial("--players 5 --questions 1", "first_name_ms"),
    r".*/lengths.py": Trial("--games 1", "estimate"),
    r".*/crowds.py": Trial("hall --hall 3 --questions 1", "all_back_s"),
    r".*/slow_phone.py": Trial("--others 2", "standings", ("chromium",)),
    r".*/glass.py": Trial("chromium friendly --samples 2 --races 1", "error_ms", ("chromium", "Xvfb")),
    r".*/neighbours.py": Trial("polling --seconds 1", "p99", ("redis-server",)),
    r".*/windows.py": Trial(
        "--rounds 1 --seconds 2 --races 1 --timers 10", "p99", ("wine", str(WINDOWS_PYTHON))
    ),
}
RUN_ELSEWHERE = {
    r"scripts/test.*": "it is what runs these tests",
    r"scripts/run( serve --testing &)?": "test_installing.py",
    r".* quickdraw|scripts/run serve --reload": "cli/test_new_game.py",
    r"scripts/run (admin|backup) .*": "cli/test_admin.py",
    r"scripts/run serve --share": "server/test_sharing.py",
    r"scripts/run restore .*": "cli/test_restore.py",
    r".*/failovers.py (sentinel|cluster) --kills 50": "server/test_spare_copy.py",
    r"(DOMAIN=\S+ )?docker compose up.*": "test_deployment.py, without Docker",
}


def blocks(language):
    return [
        block
        for page in PAGES
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    ]


COMMANDS = sorted({line.partition(" #")[0].strip() for block in blocks("sh") for line in block.splitlines()})
RUN_HERE = [command for command in COMMANDS if not re.fullmatch("|".join(RUN_ELSEWHERE), command)]


def trial_of(command):
    return next((trial for pattern, trial in TRIALS.items() if re.fullmatch(pattern, command)), None)


@pytest.fixture(scope="module")
def server():
    with running_server("--testing") as running:
        yield running


@pytest.fixture
def run_as_typed(server, first_run, tmp_path):
    def run(command):
        trial = trial_of(command)
        for name in trial.needs:
            program(name)
        (first_run.clone / "quiz.xlsx").write_bytes(template(b"", "en", "xlsx"))
        (first_run.clone / "party.xlsx").write_bytes(export_deck(TEMPLATE, "xlsx"))
        typed = f"{command} {trial.smaller}".replace("http://127.0.0.1:8000", server.url)
        done = subprocess.run(
            typed.replace("figures.json", str(tmp_path / "figures.json")),
            shell=True,
            # This checkout has the development packages, which scripts/python would otherwise install again.
            cwd=ROOT if command.startswith("scripts/python") else first_run.clone,
            env=os.environ | first_run.env | PATIENT_BENCH,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 and re.search(trial.prints, done.stdout), done.stdout + done.stderr

    return run


def test_every_command_is_run_by_some_test():
    assert RUN_HERE and [command for command in RUN_HERE if not trial_of(command)] == []


@pytest.mark.parametrize("command", RUN_HERE)
def test_a_command_runs_as_typed_after_scripts_run(command, run_as_typed):
    run_as_typed(command)


@pytest.mark.parametrize(
    "command",
    [
        "scripts/python benchmarks/run.py no-such-part",
        "scripts/python benchmarks/run.py --help",
        "scripts/run simulate no-such-game",
    ],
)
def test_a_command_that_is_broken_or_only_prints_its_help_is_noticed(command, run_as_typed):
    with pytest.raises(AssertionError):
        run_as_typed(command)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_page_counts_on_buzzroom_being_on_the_path(page):
    assert re.findall(r"`buzzroom [a-z-]+", page.read_text()) == []


def test_every_code_sample_comes_from_an_example_that_the_tests_run():
    files = [
        file
        for pattern in ("*.py", "*.toml", "*.js")
        for folder in ("examples", "cli/template")
        for file in (ROOT / folder).rglob(pattern)
    ]
    samples = blocks("python") + blocks("toml") + blocks("js")
    assert samples
    assert [sample for sample in samples if not any(sample in file.read_text() for file in files)] == []


def test_every_sample_pack_is_read():
    samples = re.findall(r"```(?:csv|text)\n([^`]*)```", (ROOT / "docs/packs.md").read_text())
    readings = [read_pack(sample.encode()) for sample in samples]
    assert [reading.questions[0].answers for reading in readings] == [("Mercury",)] * 3


def test_every_sample_deck_is_read():
    samples = re.findall(
        r"```(?:csv|json|text)\n([^`]*octopus[^`]*)```", (ROOT / "docs/decks.md").read_text()
    )
    assert len(samples) == 4
    assert {read_deck(sample.encode()).deck.twists[0] for sample in samples} == {"on roller skates"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert anchor in anchors + re.findall(r'<a id="(.*?)">', linked.read_text())


def test_the_protocol_page_lists_every_error_code():
    sources = "".join(
        file.read_text() for folder in ("engine", "server") for file in (ROOT / folder).rglob("*.py")
    )
    names = set(re.findall(r'(?:Refusal|over_limit)\(\s*"(\w+)"', sources))
    assert len(names) > 30
    page = (ROOT / "docs/protocol.md").read_text()
    assert [name for name in names if f"`{name}`" not in page] == []


def test_the_reference_is_what_the_models_say():
    stale = [path.name for path, page in reference.pages().items() if path.read_text() != page]
    assert stale == [], "Run scripts/python scripts/reference.py"


def test_every_setting_is_described():
    assert [line for line in reference.missing() if line.startswith("ServerSettings")] == []


def test_the_changelog_begins_with_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[0] == version


def test_the_names_that_the_guide_to_games_shows_exist():
    page = (ROOT / "docs/adding-a-game.md").read_text()
    shown = set(re.findall(r"(?<![\w/])engine\.([A-Z]\w+)|\b(SECOND|Game|Stage|Refusal)\b", page))
    assert shown and {"".join(name) for name in shown} <= set(buzzroom.engine.__all__)
