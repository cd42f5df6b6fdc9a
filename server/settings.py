"""Everything an operator can set. Each field is also the environment variable `BUZZROOM_<NAME>`."""

from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from buzzroom.server.redis_address import read_redis_address


class ServerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BUZZROOM_", env_ignore_empty=True, frozen=True)

    host: str = "0.0.0.0"
    port: int = Field(8000, ge=0, le=65535)
    any_port: bool = False
    data: Path = Field(default_factory=lambda: user_data_path("buzzroom", appauthor=False))
    redis: str | None = None
    public_url: str | None = None
    root_path: str = ""
    testing: bool = False
    json_logs: bool = False
    quick_play: bool = False

    trusted_proxies: str = ""
    allowed_origins: str = ""
    create_key: str | None = None
    operator_key: str | None = None
    admin_key: str | None = None

    site_name: str | None = Field(None, max_length=60)
    terms_url: str | None = None
    privacy_url: str | None = None

    room_ttl_s: PositiveFloat = 24 * 3600
    join_timeout_s: PositiveFloat = 10
    request_timeout_s: PositiveFloat = 10
    max_message_bytes: PositiveInt = 4096
    max_backlog_bytes: PositiveInt = 256 * 1024
    max_journal_bytes: PositiveInt = 32 * 2**20
    max_store_bytes: PositiveInt = 2 * 2**30
    stored_bytes_per_address_per_day: PositiveInt = 256 * 2**20
    messages_per_second: PositiveInt = 40
    max_connections: PositiveInt = 10_000
    max_connections_per_address: PositiveInt = 200
    max_requests_per_address: PositiveInt = 4000
    connections_per_minute: PositiveInt = 1200
    max_rooms: PositiveInt = 20_000
    rooms_per_address_per_hour: PositiveInt = 60
    max_spectators: PositiveInt = 150
    guesses_per_minute: PositiveInt = 60
    files_per_minute: PositiveInt = 60
    quick_plays_per_minute: PositiveInt = 60

    @field_validator("root_path")
    @classmethod
    def _one_leading_slash(cls, path: str) -> str:
        return f"/{path.strip('/')}".rstrip("/")

    @field_validator("public_url")
    @classmethod
    def _is_web_address(cls, url: str | None) -> str | None:
        if url and not (urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname):
            raise ValueError("give a whole address, such as https://party.example.org")
        return url and url.rstrip("/")

    @field_validator("terms_url", "privacy_url")
    @classmethod
    def _is_web_page(cls, url: str | None) -> str | None:
        cls._is_web_address(url)
        return url

    @field_validator("admin_key")
    @classmethod
    def _is_its_own_key(cls, key: str | None, info: ValidationInfo) -> str | None:
        if key and key in (info.data.get("create_key"), info.data.get("operator_key")):
            raise ValueError("choose a key that differs from the create key and the operator key")
        if key and not (key.isascii() and key.isprintable() and key == key.strip()):
            raise ValueError("use ASCII letters, digits and punctuation, which any client can send")
        return key

    @field_validator("redis")
    @classmethod
    def _is_redis_address(cls, url: str | None) -> str | None:
        if url:
            read_redis_address(url)
        return url


def comma_list(setting: str) -> list[str]:
    return [item.strip() for item in setting.split(",") if item.strip()]
