"""The folder in which `roomy up` keeps its database, and tells the other commands how to reach it."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from roomy_core.errors import Conflict, Invalid


class DataDir:
    def __init__(self, path: Path | None) -> None:
        self.path = (path or user_data_path("roomy")).expanduser().resolve()
        self.database_url = f"sqlite:///{self.path / 'roomy.db'}"
        self._access = self.path / "access.json"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """For one process at a time. The system frees the lock however that process ends."""
        # The folder may be an existing, shared one, so each file is private too.
        os.umask(0o077)
        self.path.mkdir(parents=True, exist_ok=True)
        with (self.path / "lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                where = f", at {url}" if (url := self.access().get("url")) else ""
                raise Conflict("already_running", f"Roomy is already running on {self.path}{where}.") from None
            yield

    def access(self) -> dict[str, str]:
        """The `url` and `token` of the last start, as far as it got."""
        try:
            return dict(json.loads(self._access.read_bytes()))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError):
            raise Invalid("bad_access_file", f"{self._access} is damaged. Delete it and run `roomy up`.") from None

    def remember(self, **access: str) -> None:
        draft = self._access.with_suffix(".new")
        with draft.open("w", encoding="utf-8") as file:
            json.dump(access, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._access)
