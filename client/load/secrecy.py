"""Takes a run's secrets out of words that others wrote: a server's errors, and a scenario's exceptions."""

import os
import re
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

HIDDEN = "***"
SECRET_NAME = re.compile(r"(^|_)(KEY|TOKEN|SECRET|PASSWORD|PASSWD)(_|$)", re.IGNORECASE)
# Variables such as USE_KEY=1 hold no secret, and hiding them would garble every message.
SHORTEST_FROM_ENVIRONMENT = 6


def hide_secrets(text: str, urls: Iterable[str] = (), key: str | None = None) -> str:
    secrets = {key or ""}
    for url in map(urlsplit, urls):
        if secret := url.password or url.username:
            login = unquote(f"{url.username}:{url.password or ''}")
            secrets |= {secret, unquote(secret), b64encode(login.encode()).decode()}
    secrets |= {
        value
        for name, value in os.environ.items()
        if SECRET_NAME.search(name) and len(value) >= SHORTEST_FROM_ENVIRONMENT
    }
    text = re.sub(r"(?<=://)[^\s/]*@", "", text)
    for secret in sorted(secrets - {""}, key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    return text
