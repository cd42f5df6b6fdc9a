"""A setting either takes effect or stops the server from starting."""

import pytest
from pydantic import ValidationError

from buzzroom.server.settings import ServerSettings


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("TRUSTED_PROXIES", "caddy", "caddy would never match"),
        ("TRUSTED_PROXIES", "10.0.0.1 10.0.0.2", "commas"),
        ("TRUSTED_PROXIES", "10.0.0.1:8080", "never match"),
        ("TRUSTED_PROXIES", "*,10.0.0.1", "alone"),
        ("TRUSTED_PROXY", "10.0.0.1", "Did you mean BUZZROOM_TRUSTED_PROXIES"),
        ("ALLOWED_ORIGINS", "example.org", "never match"),
        ("ALLOWED_ORIGINS", "https://*.example.org", "never match"),
        ("ALLOWED_ORIGINS", "https://example.org/party", "never match"),
        ("CREATE_KEY", "trailing ", "no client could send"),
        ("OPERATOR_KEY", "鍵", "no client could send"),
        ("REDIS", "redis://localhost/party", "by its number"),
    ],
)
def test_a_setting_that_could_never_take_effect_is_refused(monkeypatch, name, value, said):
    monkeypatch.setenv(f"BUZZROOM_{name}", value)
    with pytest.raises(ValidationError, match=said):
        ServerSettings()


def test_an_origin_is_kept_as_a_browser_sends_it():
    settings = ServerSettings(allowed_origins="https://Example.org:443/, http://localhost:3000")
    assert settings.allowed_origins == "https://example.org,http://localhost:3000"


def test_what_kubernetes_sets_for_services_and_what_the_console_reads_do_no_harm(monkeypatch):
    for service in ("BUZZROOM", "BUZZROOM_REDIS", "BUZZROOM_ADMIN", "BUZZROOM_API"):
        for ending in ("PORT", "PORT_80_TCP"):
            monkeypatch.setenv(f"{service}_{ending}", "tcp://10.0.0.11:80")
        for ending in ("SERVICE_HOST", "SERVICE_PORT", "PORT_80_TCP_ADDR", "PORT_80_TCP_PORT"):
            monkeypatch.setenv(f"{service}_{ending}", "80")
    monkeypatch.setenv("BUZZROOM_URL", "http://localhost:8000")
    assert ServerSettings().port == 8000
