"""Restores an empty disk, and then follows the database with snapshots. No request ever waits for one."""

import asyncio
import logging
import secrets
import shutil
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from time import monotonic

from roomy_cli.snapshots.files import LiveDatabase, unpack
from roomy_cli.snapshots.generations import Generation, surplus
from roomy_cli.snapshots.settings import SnapshotSettings
from roomy_cli.snapshots.store import Store
from roomy_core.errors import Conflict, RoomyError, Unavailable
from roomy_core.tables.schema import now
from roomy_gateway.portable.durability import Durability

log = logging.getLogger(__name__)

_LOOK_SECONDS = 0.25
_LONGEST_RETRY_SECONDS = 30


class Keeper:
    def __init__(self, settings: SnapshotSettings, database: Path, status: Durability) -> None:
        self._settings, self._database, self._status = settings, database, status
        self._store = Store(settings)
        self._confirmed_version: int | None = None
        # An upload that was given up may still arrive, and must not be taken for another machine's.
        self._unconfirmed: set[int] = set()

    async def restore(self) -> str | None:
        """Does nothing if there is a database. Returns the secret of the sign-in link that came with a snapshot."""
        if self._database.exists() and self._database.stat().st_size:
            return None
        try:
            stored = await self._store.generations()
            for generation in stored:
                with self._scratch() as packed:
                    token = await self._store.get(generation, packed)
                    if await asyncio.to_thread(unpack, packed, generation.mark, stored[0].mark, self._database):
                        print(f"Restored the snapshot of {generation.taken:%Y-%m-%d %H:%M:%S} UTC.", flush=True)
                        return token
                log.error("snapshot %s is damaged, and is passed over", generation.name)
        except Unavailable as error:
            detail = (
                f"{error.detail} There is no database here, and Roomy will not start empty until it can look there."
            )
            raise Unavailable(error.code, detail) from None
        if stored:
            detail = f"Every snapshot at {self._store.url} is damaged. To start empty, name another folder."
            raise Unavailable("snapshots_damaged", detail)
        return None

    @asynccontextmanager
    async def following(self, token: str) -> AsyncIterator[None]:
        stop = asyncio.Event()
        self._confirmed_version = None
        self._status.changed()
        with closing(LiveDatabase(self._database)) as live:
            follower = asyncio.create_task(self._follow(live, token, stop))
            try:
                yield
            finally:
                stop.set()
                await follower
        if self._status.state == "failing":
            detail = f"The latest changes are on this disk only. {self._status.detail}"
            raise Unavailable("snapshot_not_confirmed", detail)

    async def _follow(self, live: LiveDatabase, token: str, stop: asyncio.Event) -> None:
        not_before, retry = 0.0, 0.5
        while True:
            last, started = stop.is_set(), monotonic()
            try:
                version = await asyncio.to_thread(live.version)
                if version != self._confirmed_version:
                    self._status.changed()
                    if last or started >= not_before:
                        copying = await self._snapshot(live, token)
                        self._confirmed(version)
                        # A large database rests longer, so that copying it takes at most a quarter of the time.
                        not_before = started + max(self._settings.snapshot_seconds, 4 * copying)
                        retry = 0.5
            except Exception as error:
                self._failed(error)
                retry = min(2 * retry, _LONGEST_RETRY_SECONDS)
                not_before = monotonic() + retry
            if last:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), _LOOK_SECONDS)

    async def _snapshot(self, live: LiveDatabase, token: str) -> float:
        """Returns the seconds that the local copy took."""
        before = await self._store.generations()
        newest = before[0] if before else Generation(0, now(), 0)
        if before and newest.mark not in self._unconfirmed | await asyncio.to_thread(live.marks):
            raise self._diverged()
        mine = Generation(newest.number + 1, now().replace(microsecond=0), 1 + secrets.randbelow(2**31 - 1))
        await asyncio.to_thread(live.mark, newest.mark, mine.mark)
        self._unconfirmed.add(mine.mark)
        with self._scratch() as packed:
            started = monotonic()
            await asyncio.to_thread(live.pack, packed)
            copying = monotonic() - started
            await self._store.put(mine, packed, token)
        # Of two machines that upload at once, at least one sees the other's snapshot here, and withdraws its own.
        after = await self._store.generations()
        if any(each.number >= mine.number and each.mark not in self._unconfirmed for each in after):
            await self._store.delete([mine])
            raise self._diverged()
        if mine not in after:
            raise Unavailable("snapshot_store_failed", f"The store at {self._store.url} does not list the snapshot.")
        self._unconfirmed.remove(mine.mark)
        try:
            await self._store.delete(surplus(after, now(), self._settings.snapshot_days))
        except Unavailable as error:
            log.warning("old snapshots were not deleted: %s", error.detail)
        return copying

    def _diverged(self) -> Conflict:
        return Conflict(
            "snapshot_diverged",
            f"The newest snapshot at {self._store.url} is of another or a newer database, so it is left as it is. "
            "To keep this database, name another folder in ROOMY_SNAPSHOT_URL. To use that one, start on an empty "
            "data folder.",
        )

    def _confirmed(self, version: int) -> None:
        if self._status.state == "failing":
            log.warning("snapshots are confirmed again")
        self._confirmed_version = version
        self._status.confirmed()

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, RoomyError):
            cause = error if isinstance(error, OSError | sqlite3.Error) else type(error).__name__
            error = RoomyError("snapshot_copy_failed", f"The database could not be copied: {cause}.")
        if error.detail != self._status.detail:
            log.error("changes are saved on this disk, but their snapshot is not confirmed. %s", error.detail)
        self._status.failed(error)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        """Beside the database, which is private, and under one name, so that a crash leaves nothing for long."""
        folder = self._database.with_name("roomy-snapshot.tmp")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield folder / "copy.db.gz"
        finally:
            shutil.rmtree(folder, ignore_errors=True)
