"""The one exception for everything that the server turns down."""

from typing import Self

from pydantic import ValidationError

from buzzroom.engine.messages.events import Error


class Refused(Exception):
    """The server said no. `code` is one of the protocol's error codes, or `http_NNN` if it gave none."""

    def __init__(self, code: str, message: str, details: dict[str, int] | None = None) -> None:
        super().__init__(code, message, details)
        self.code = code
        self.message = message
        self.details = details or {}

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"

    @classmethod
    def from_error(cls, error: Error) -> Self:
        return cls(error.code, error.message, error.details)

    @classmethod
    def from_response(cls, status: int, body: bytes) -> Self:
        try:
            return cls.from_error(Error.model_validate_json(body))
        except ValidationError:
            return cls(f"http_{status}", f"The server answered with HTTP status {status}.")
