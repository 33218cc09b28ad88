"""An author with a workspace of their own, using the public API."""

import secrets

import httpx

from roomy_core.accounts import add_credential, found_workspace
from roomy_core.ids import new_id


def expect(response, status):
    assert response.status_code == status, f"{response.status_code} {response.text[:500]}"
    return response.json() if response.content else None


class Author(httpx.AsyncClient):
    """Paths are relative to /api/v1."""

    def __init__(self, url, token):
        super().__init__(base_url=f"{url}/api/v1", headers={"Authorization": f"Bearer {token}"}, timeout=60)
        self.url, self.token = url, token

    @classmethod
    async def create(cls, url, db, *, operator=False):
        author = cls(url, secrets.token_urlsafe())
        author.workspace_id = new_id()
        async with db.write(author.workspace_id) as tx:
            author.owner = await found_workspace(tx, "Test", new_id(), operator=operator)
            await add_credential(tx, author.owner.member_id, author.token)
        return author

    async def read(self, path, **params):
        return expect(await self.get(path, params=params), 200)

    async def import_novel(self, content, name="novel.txt"):
        data = content.encode() if isinstance(content, str) else content
        return expect(await self.post("/novels", files={"file": (name, data)}), 201)
