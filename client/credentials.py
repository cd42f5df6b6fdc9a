"""Keeps the name and password of a URL out of everything that is shown."""

import re


def without_credentials(url: str) -> str:
    """It cuts up to the last `@`, since a mistyped URL may have any character in its password."""
    return re.sub(r"^(\w+://)?.*@", r"\1", url, flags=re.DOTALL)
