"""The folder in a bucket that holds the snapshots."""

import asyncio
import hmac
import re
from base64 import urlsafe_b64encode
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from cryptography.fernet import Fernet, InvalidToken
from obstore.exceptions import BaseError
from obstore.store import S3Store

from roomy_cli.snapshots.generations import Generation, among
from roomy_cli.snapshots.settings import SnapshotSettings
from roomy_core.errors import Unavailable

if TYPE_CHECKING:
    from obstore.store import S3Credential

_LIST_SECONDS = 15
_LINK = "sealed-link"


class Store:
    def __init__(self, settings: SnapshotSettings) -> None:
        self.url = str(settings.snapshot_url)
        bucket, _, prefix = self.url.removeprefix("s3://").partition("/")
        secret = settings.snapshot_secret_access_key.get_secret_value()
        key_id = settings.snapshot_access_key_id.get_secret_value()
        credential: S3Credential = {"access_key_id": key_id, "secret_access_key": secret, "expires_at": None}
        endpoint = str(settings.snapshot_endpoint or f"https://s3.{settings.snapshot_region}.amazonaws.com").rstrip("/")
        self._s3 = S3Store(
            bucket,
            prefix=prefix or None,
            region=settings.snapshot_region,
            # This setting and the provider outrank the AWS_* variables, and no metadata service is ever asked.
            aws_endpoint_url_s3=endpoint,
            credential_provider=lambda: credential,
            disable_bulk_delete=True,
            client_options={
                "allow_http": endpoint.startswith("http:"),
                "connect_timeout": "5s",
                "read_timeout": "120s",
                "timeout": "6h",
            },
            retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=10)},
        )
        # Reading the bucket is not enough to sign in: the link's secret opens only with this very key.
        self._seal = Fernet(urlsafe_b64encode(hmac.digest(secret.encode(), b"roomy sign-in link", "sha256")))

    async def generations(self) -> list[Generation]:
        async with self._reported(), asyncio.timeout(_LIST_SECONDS):
            listing = await self._s3.list_with_delimiter_async()
        return among(each["path"] for each in listing["objects"])

    async def put(self, generation: Generation, packed: Path, token: str) -> None:
        attributes = {_LINK: self._seal.encrypt(token.encode()).decode()}
        async with self._reported():
            await self._s3.put_async(generation.name, packed, attributes=attributes, max_concurrency=2)

    async def get(self, generation: Generation, packed: Path) -> str | None:
        """Returns the sign-in link's secret, unless the store's key has changed since."""
        with packed.open("wb") as file:
            async with self._reported():
                reply = await self._s3.get_async(generation.name)
                sealed = reply.attributes.get(_LINK, "")
                async for chunk in reply.stream(1 << 20):
                    file.write(chunk)
        with suppress(InvalidToken):
            return self._seal.decrypt(sealed).decode()
        return None

    async def delete(self, generations: Iterable[Generation]) -> None:
        async with self._reported():
            for generation in generations:
                with suppress(FileNotFoundError):
                    await self._s3.delete_async(generation.name)

    @asynccontextmanager
    async def _reported(self) -> AsyncIterator[None]:
        try:
            yield
        except (BaseError, TimeoutError, FileNotFoundError) as error:
            # The store's whole reply can quote the key's id and a signature.
            code = re.search(r"<Code>(\w+)</Code>", str(error))
            cause = f"refused the request ({code[1]})" if code else "gave no usable answer"
            raise Unavailable("snapshot_store_failed", f"The store at {self.url} {cause}.") from None
