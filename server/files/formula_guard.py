"""The apostrophe that stops a spreadsheet from running a CSV cell as a formula."""

import re

# A text that already starts with apostrophes gets one more, so that removing one always restores it.
_FORMULA = re.compile(r"'*[=+\-@]")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
