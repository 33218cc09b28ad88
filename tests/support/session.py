"""An author in a browser: the same client, with a session cookie in place of the token."""

from contextlib import asynccontextmanager

from tests.support.author import Author, expect


@asynccontextmanager
async def session_of(author):
    """A new session each time."""
    async with Author(author.url, author.token) as client:
        del client.headers["Authorization"]
        client.workspace_id = getattr(author, "workspace_id", None)
        expect(await client.post(f"{author.url}/auth/token", json={"token": author.token}), 204)
        yield client
