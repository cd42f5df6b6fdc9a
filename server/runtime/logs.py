"""Log output, plain or JSON. Nothing logs a request's address line, a token or a guest's text."""

import json
import logging
from datetime import UTC, datetime

_events = logging.getLogger("buzzroom.events")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry)


def log_event(event: str, **fields: str) -> None:
    """One line on a room's life or an operator's action. Its values are quoted, so none can forge a line."""
    pairs = " ".join(f"{name}={json.dumps(value)}" for name, value in fields.items())
    _events.info("%s %s", event, pairs, extra=event_fields(event, **fields))


def event_fields(event: str, **fields: str) -> dict[str, object]:
    """The `extra` that gives any log call these fields in JSON."""
    return {"fields": {"event": event, **fields}}


def configure_logs(as_json: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(
        JsonFormatter() if as_json else logging.Formatter("%(asctime)s %(levelname)s %(message)s")
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    (logging.getLogger("buzzroom") if as_json else _events).setLevel(logging.INFO)
