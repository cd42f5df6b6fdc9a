"""Makes and deletes rooms over HTTP."""

from collections.abc import Mapping

import httpx
from pydantic import BaseModel, JsonValue, ValidationError

from buzzroom.client.credentials import without_credentials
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
        "POST", url, "api/rooms", key, json={"game": game, "settings": dict(settings or {})}
    )
    try:
        return NewRoom.model_validate_json(response.content)
    except ValidationError:
        raise ConnectionError(f"{without_credentials(url)} does not answer like a Buzzroom server.") from None


async def delete_room(url: str, room: NewRoom, key: str | None = None) -> None:
    await _request("DELETE", url, f"api/rooms/{room.code}", key, token=room.host_token)


async def is_alive(url: str, key: str | None = None) -> bool:
    """Any answer counts, but for the server errors with which a proxy stands in for a dead server."""
    try:
        await _request("GET", url, "livez", key)
    except Refused as refusal:
        return not refusal.code.startswith("http_5")
    except ConnectionError:
        return False
    return True


async def _request(
    method: str, url: str, path: str, key: str | None, json: object = None, token: str | None = None
) -> httpx.Response:
    headers = ({KEY_HEADER: key} if key else {}) | ({"Authorization": f"Bearer {token}"} if token else {})
    shown = without_credentials(url)
    # A URL's name and password would take the token's place in the Authorization header.
    address = f"{(shown if token else url).rstrip('/')}/{path}"
    try:
        # No proxy from the environment: the room's sockets will not use one either.
        async with httpx.AsyncClient(verify=tls_context(), trust_env=False, timeout=TIMEOUT_S) as http:
            response = await http.request(method, address, json=json, headers=headers)
    except httpx.InvalidURL:
        raise ConnectionError(f"Not a server's address: {shown}") from None
    except httpx.HTTPError as error:
        raise ConnectionError(f"Could not reach {shown}: {str(error) or type(error).__name__}") from error
    if not response.is_success:
        raise Refused.from_response(response.status_code, response.content)
    return response
