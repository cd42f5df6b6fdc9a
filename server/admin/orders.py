"""What one node may ask of all the nodes, and what each answers."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field


class Report(BaseModel):
    type: Literal["report"] = "report"


class Locate(BaseModel):
    """Asks where a room's guests connect from."""

    type: Literal["locate"] = "locate"
    code: str


class Announce(BaseModel):
    type: Literal["announce"] = "announce"
    message: str


class Close(BaseModel):
    type: Literal["close"] = "close"
    code: str
    message: str


class Ban(BaseModel):
    type: Literal["ban"] = "ban"
    address: str
    is_banned: bool


class Drain(BaseModel):
    type: Literal["drain"] = "drain"
    node: str
    is_draining: bool


Order = Annotated[Report | Locate | Announce | Close | Ban | Drain, Field(discriminator="type")]
NodeState = Literal["ready", "overloaded", "draining", "no_store"]


class NodeStatus(BaseModel):
    name: str
    version: str
    pid: int
    state: NodeState
    uptime_s: int
    rooms: int = Field(description="The rooms that it owns.")
    connections: int


class Answer(BaseModel):
    node: NodeStatus
    sockets: int = 0
    """How many the order reached."""
    codes: list[str] = Field(default_factory=list)
    """The rooms that the node owns."""
    addresses: dict[str, str] = Field(default_factory=dict)
    """Guests' addresses, by the digest of their token."""
    proxies: list[str] = Field(default_factory=list)
    """Addresses that stand for everyone behind a proxy."""
