"""Shapes that several of the accounts routes share."""

from typing import Annotated, Literal

from pydantic import StringConstraints

from roomy_gateway.shapes import Body, Reply

Role = Literal["owner", "member"]
Id = Annotated[str, StringConstraints(max_length=100)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Secret(Body):
    token: str


class User(Reply):
    id: str
    name: str
    email: str | None
    operator: bool


class Membership(Reply):
    id: str
    name: str
    role: Role
