"""What can be checked of the client without a browser."""

import json
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
WEB = ROOT / "web"
SOURCES = {path: path.read_text(encoding="utf-8") for path in WEB.rglob("*.js")}


def slots_by_key(catalogue: Path) -> dict[str, set[str]]:
    texts = json.loads(catalogue.read_text(encoding="utf-8"))
    assert all(texts.values())
    return {key: set(re.findall(r"\{(\w+)\}", text)) for key, text in texts.items()}


@pytest.mark.parametrize("language", ["es", "de"])
@pytest.mark.parametrize(
    "folder", ["locales", *(f"games/{game.name}/locales" for game in sorted(WEB.glob("games/*")))]
)
def test_a_translation_has_every_text_with_the_same_slots(folder: str, language: str) -> None:
    assert slots_by_key(WEB / folder / f"{language}.json") == slots_by_key(WEB / folder / "en.json")


def test_every_text_that_the_code_names_is_in_a_catalogue() -> None:
    known = {key for catalogue in WEB.rglob("en.json") for key in slots_by_key(catalogue)}
    named = {key for source in SOURCES.values() for key in re.findall(r'\bt\(\s*"([^"]+)"', source)}
    assert named
    assert named - known == set()


def test_every_error_code_has_a_sentence_of_the_clients_own() -> None:
    raised = re.compile(r'(?:Refusal\(|over_limit\(|^[A-Z_]+ = \()\s*"([a-z_]+)",\s*f?"[A-Z{]', re.MULTILINE)
    server = [path for folder in ("engine", "server") for path in (ROOT / folder).rglob("*.py")]
    codes = {code for path in server for code in raised.findall(path.read_text(encoding="utf-8"))}
    codes |= {
        code
        for path in server
        for code in re.findall(r'(?:Refusal|over_limit|refused)\(\s*"(\w+)"', path.read_text("utf-8"))
    }
    codes |= {code for source in SOURCES.values() for code in re.findall(r'\bcode: "(\w+)"', source)}
    assert {"no_such_room", "game_fault", "bad_deck", "bad_key", "rate_limited"} <= codes
    slots = {key: slots for path in WEB.rglob("en.json") for key, slots in slots_by_key(path).items()}
    assert {code for code in codes if f"error.{code}" not in slots} == set()
    # The importer writes its refusals in the request's language.
    assert [key for key in slots if key.startswith("error.") and "message" in slots[key]] == [
        "error.bad_deck",
        "error.bad_pack",
    ]


def test_nothing_turns_text_into_markup() -> None:
    markup = re.compile("innerHTML|outerHTML|insertAdjacentHTML|document.write")
    assert [path.name for path, source in SOURCES.items() if markup.search(source)] == []


def test_the_shell_names_no_game() -> None:
    shell = {path: source for path, source in SOURCES.items() if WEB / "games" not in path.parents}
    assert WEB / "pages" / "room.js" in shell
    assert [name for name, source in shell.items() if re.search("caper|showdown", source, re.I)] == []


def test_the_message_types_are_current() -> None:
    generated = runpy.run_path(str(ROOT / "scripts" / "web_types.py"))["declarations"]()
    assert (WEB / "messages.d.ts").read_text(encoding="utf-8") == generated, "Run scripts/web_types.py."
