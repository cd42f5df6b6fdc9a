"""Makes and deletes rooms over HTTP."""

from collections.abc import Mapping

import httpx
from pydantic import BaseModel, JsonValue, ValidationError

from buzzroom.client.refused import Refused
from buzzroom.client.wire import KEY_HEADER, tls_context

TIMEOUT_S = 15


class NewRoom(BaseModel):
    code: str
    host_token: str
    join_url: str


async def create_room(
    url: str, game: str, settings: Mapping[str, JsonValue] | None = None, key: str | None = None
) -> NewRoom:
    """Raises `Refused` if the server says no, and `ConnectionError` if there is no such server."""
    response = await _request(
        "POST", url, "rooms", key, json={"game": game, "settings": dict(settings or {})}
    )
    try:
        return NewRoom.model_validate_json(response.content)
    except ValidationError:
        raise ConnectionError(f"{url} does not answer like a Buzzroom server.") from None


async def delete_room(url: str, room: NewRoom, key: str | None = None) -> None:
    await _request("DELETE", url, f"rooms/{room.code}", key, token=room.host_token)


async def _request(
    method: str, url: str, path: str, key: str | None, json: object = None, token: str | None = None
) -> httpx.Response:
    headers = ({KEY_HEADER: key} if key else {}) | ({"Authorization": f"Bearer {token}"} if token else {})
    try:
        # No proxy from the environment: the room's sockets will not use one either.
        async with httpx.AsyncClient(verify=tls_context(), trust_env=False, timeout=TIMEOUT_S) as http:
            response = await http.request(method, f"{url.rstrip('/')}/api/{path}", json=json, headers=headers)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ConnectionError(f"Could not reach {url}: {str(error) or type(error).__name__}") from error
    if not response.is_success:
        raise Refused.from_response(response.status_code, response.content)
    return response
