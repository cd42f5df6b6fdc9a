"""The manual is true: its commands run, its samples are real, and it lists what the code has."""

import os
import re
import subprocess
from pathlib import Path

import pytest

import buzzroom.engine
from buzzroom.engine.messages.events import ROOM_EVENTS
from buzzroom.engine.messages.requests import ROOM_REQUESTS
from buzzroom.server.decks import TEMPLATE, export_deck, read_deck
from buzzroom.server.settings import ServerSettings
from support.server import program, raced_or_gave_up, running_server

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "benchmarks/README.md", *sorted((ROOT / "docs").glob("*.md"))]

# Commands that take minutes run here at a smaller size. A later flag overrides an earlier one.
SMALLER = {
    "scripts/run simulate": "--games 5",
    "scripts/run load": "--rooms 2 --seconds 5 --pace instant --max-p99-ms 60000",
    "scripts/run fairness": "--races 2 --method friendly --gap 20",
    "scripts/python scripts/faults.py": "--faults 1 --rooms 1",
    "scripts/python benchmarks/": "--help",
}
RUN_ELSEWHERE = {
    r"scripts/test.*": "it is what runs these tests",
    r"scripts/run( serve --testing &)?": "test_installing.py",
    r".* quickdraw|scripts/run serve --reload": "cli/test_new_game.py",
    r"scripts/run (admin|backup) .*": "cli/test_admin.py",
    r"(DOMAIN=\S+ )?docker compose up.*": "test_deployment.py, without Docker",
}


def blocks(language):
    return [
        block
        for page in PAGES
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    ]


COMMANDS = sorted({line.partition(" #")[0].strip() for block in blocks("sh") for line in block.splitlines()})


@pytest.fixture(scope="module")
def server():
    with running_server("--testing") as running:
        yield running


@pytest.mark.parametrize("command", [c for c in COMMANDS if not re.fullmatch("|".join(RUN_ELSEWHERE), c)])
def test_a_command_runs_as_typed_after_scripts_run(command, server, first_run):
    smaller = next((flags for start, flags in SMALLER.items() if command.startswith(start)), "")
    if "faults.py" in command:
        program("redis-server")
    (first_run.clone / "party.xlsx").write_bytes(export_deck(TEMPLATE, "xlsx"))
    done = subprocess.run(
        f"{command} {smaller}".replace("http://127.0.0.1:8000", server.url),
        shell=True,
        # This checkout has the development packages, which scripts/python would otherwise install again.
        cwd=ROOT if command.startswith("scripts/python") else first_run.clone,
        env=os.environ | first_run.env,
        capture_output=True,
        text=True,
    )
    if " fairness" in command:
        assert raced_or_gave_up(done, "ms apart"), done.stderr
    else:
        assert done.returncode == 0 and done.stdout, done.stderr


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
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_protocol_page_lists_every_message_and_error_code():
    sources = "".join(
        file.read_text() for folder in ("engine", "server") for file in (ROOT / folder).rglob("*.py")
    )
    names = set(re.findall(r'(?:Refusal|over_limit)\(\s*"(\w+)"', sources))
    assert len(names) > 30
    names |= {message.model_fields["type"].default for message in ROOM_REQUESTS + ROOM_EVENTS}
    page = (ROOT / "docs/protocol.md").read_text()
    assert [name for name in names if f"`{name}`" not in page] == []


def test_the_hosting_page_lists_every_setting():
    page = (ROOT / "docs/hosting-online.md").read_text()
    assert [name for name in ServerSettings.model_fields if f"`{name.upper()}`" not in page] == []


def test_the_names_promised_to_game_authors_are_still_there():
    promised = (
        "MS SECOND Chance Deck Game GameView Message Model Plan Refusal ScoredTap "
        "Settings Stage Tap Verdict BotLevel Outcome"
    )
    assert set(promised.split()) <= set(buzzroom.engine.__all__) <= set(dir(buzzroom.engine))
