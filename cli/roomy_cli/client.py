"""The public API, for the commands that are its clients."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

from roomy_cli.data_dir import DataDir
from roomy_core.errors import Invalid, NotFound, RoomyError, Unavailable
from roomy_core.proxies import LOOPBACK


class Api:
    """Paths are relative to /api/v1. A refusal is raised as a `RoomyError`; as `Unavailable` if it may pass."""

    def __init__(self, data_dir: Path | None) -> None:
        self._url, token = _access(DataDir(data_dir))
        self._http = httpx.Client(
            base_url=f"{str(self._url).rstrip('/')}/api/v1",
            headers={"Authorization": f"Bearer {token}"},
            timeout=httpx.Timeout(60, connect=5),
            # A proxy cannot reach this computer's own Roomy, and must not see its token.
            trust_env=self._url.host not in LOOPBACK,
        )

    def call(self, method: str, path: str, **options: Any) -> Any:
        with self.stream(method, path, **options) as response:
            try:
                return response.json() if response.read() else None
            except ValueError:
                raise self._not_roomy(response) from None

    def items(self, path: str, **params: object) -> Iterator[Any]:
        """Every item of a list, page after page."""
        while True:
            page = self.call("GET", path, params=params)
            yield from page["items"]
            if not page["next"]:
                return
            params["cursor"] = page["next"]

    @contextmanager
    def stream(self, method: str, path: str, **options: Any) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, path, **options) as response:
                if not response.is_success:
                    raise self._refusal(response)
                yield response
        except httpx.RequestError as error:
            hint = " Is `roomy up` running?" if self._url.host in LOOPBACK else ""
            detail = f"No answer from Roomy at {self._url}: {str(error).rstrip('.') or type(error).__name__}.{hint}"
            raise Unavailable("unreachable", detail) from None

    def _refusal(self, response: httpx.Response) -> RoomyError:
        if response.headers.get("content-type") != "application/problem+json":
            return self._not_roomy(response)
        response.read()
        problem = response.json()
        detail = "Roomy refused the token. Check ROOMY_TOKEN." if response.status_code == 401 else problem["detail"]
        return (Unavailable if response.status_code == 503 else RoomyError)(problem["code"], detail)

    def _not_roomy(self, response: httpx.Response) -> RoomyError:
        kind = Unavailable if response.is_server_error else RoomyError
        return kind("unexpected_reply", f"{self._url} answered HTTP {response.status_code}, but not as Roomy does.")


def _access(folder: DataDir) -> tuple[httpx.URL, str]:
    given, token = os.environ.get("ROOMY_URL"), os.environ.get("ROOMY_TOKEN", "").strip()
    kept = {} if given and token else folder.access()
    address = given or kept.get("url")
    if not address:
        detail = f"Roomy has not been started on {folder.path}. Run `roomy up`, or set ROOMY_URL and ROOMY_TOKEN."
        raise NotFound("not_started", detail)
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.userinfo:
        raise Invalid("bad_setting", "ROOMY_URL must look like https://roomy.example.org.")
    # The kept token goes only to the Roomy that it belongs to.
    if not token and url.host in LOOPBACK and url.port == httpx.URL(kept.get("url", "")).port:
        token = kept.get("token", "")
    if not token:
        raise Invalid("bad_setting", f"Set ROOMY_TOKEN to an API token for {url}.")
    if not (token.isascii() and token.isprintable()):
        raise Invalid("bad_setting", "ROOMY_TOKEN holds characters that no token has.")
    return url, token
