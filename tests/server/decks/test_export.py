"""Exported decks stay text and read back the same."""

import json
from io import BytesIO
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from buzzroom.engine.deck import Deck
from buzzroom.server.decks import TEMPLATE, builtin_deck, export_deck, read_deck

Format = Literal["csv", "xlsx", "json"]
every_format = pytest.mark.parametrize("format", ["csv", "xlsx", "json"])
AWKWARD = Deck(
    challengers=("=1+1", "'=1+1", "'tis", "+1", "- dash", "@home", "#N/A", "007", "_x0041_"),
    twists=("twist", "contest", "text", 'a "b", c; d', "a;twist;contest;b", "a|type|text|b", "twist: wet"),
)


@every_format
@pytest.mark.parametrize("deck", [TEMPLATE, AWKWARD, builtin_deck()])
def test_an_export_reads_back_with_no_notes(deck: Deck, format: Format) -> None:
    reading = read_deck(export_deck(deck, format))
    assert (reading.deck, reading.notes) == (deck, [])


@every_format
@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.text(max_size=20) | st.text("'\"=-,;| a", max_size=6), max_size=8))
def test_any_imported_deck_survives_an_export(format: Format, texts: list[str]) -> None:
    deck = read_deck(json.dumps({"twists": texts, "contests": ["Best nap"]}).encode()).deck
    assert read_deck(export_deck(deck, format)).deck == deck


def test_every_xlsx_cell_is_text() -> None:
    sheet = load_workbook(BytesIO(export_deck(AWKWARD, "xlsx"))).worksheets[0]
    assert {cell.data_type for row in sheet for cell in row} == {"s"}
    assert sheet["B2"].value == "=1+1"


def test_a_csv_formula_gets_an_apostrophe() -> None:
    assert export_deck(Deck(twists=("=1+1",)), "csv").endswith(b"twist,'=1+1\r\n")
