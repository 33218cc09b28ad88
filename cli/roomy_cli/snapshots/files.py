"""The SQLite side of a snapshot. Everything here blocks, so it is called in a thread."""

import gzip
import os
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

# Two integers of the file's header hold the marks, so they follow the database wherever it is copied.
_MARKS = ("application_id", "user_version")


class LiveDatabase:
    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)

    def version(self) -> int:
        """Changes with each commit by another connection, in any process."""
        return self._pragma("data_version")

    def marks(self) -> set[int]:
        """Of the snapshots that this database is known to continue."""
        return {self._pragma(name) for name in _MARKS}

    def mark(self, last: int, coming: int) -> None:
        """Both are kept, since a crash may leave it unknown whether the coming snapshot arrived."""
        with self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            for name, value in zip(_MARKS, (last, coming), strict=True):
                connection.execute(f"PRAGMA {name} = {value:d}")

    def pack(self, packed: Path) -> None:
        """The copy is one read transaction, which under write-ahead logging holds up no writer."""
        plain = packed.with_suffix("")
        with closing(sqlite3.connect(plain)) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            self._connection.backup(copy)
            _check(copy, "quick_check")
        with plain.open("rb") as source, gzip.open(packed, "wb", compresslevel=1) as target:
            shutil.copyfileobj(source, target, 1 << 20)

    def close(self) -> None:
        self._connection.close()

    def _pragma(self, name: str) -> int:
        return int(self._connection.execute(f"PRAGMA {name}").fetchone()[0])


def _check(connection: sqlite3.Connection, how: str) -> None:
    if connection.execute(f"PRAGMA {how}(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("the database is damaged")


def unpack(packed: Path, mark: int, newest_mark: int, database: Path) -> bool:
    """Makes `database` from a snapshot, if that is whole and is what its name says."""
    plain = packed.with_suffix("")
    try:
        with gzip.open(packed) as source, plain.open("wb") as target:
            shutil.copyfileobj(source, target, 1 << 20)
        with closing(sqlite3.connect(plain)) as connection:
            _check(connection, "integrity_check")
        with closing(LiveDatabase(plain)) as restored:
            if mark not in restored.marks():
                return False
            restored.mark(mark, newest_mark)
    except sqlite3.OperationalError:
        raise  # A full disk, say, which is no reason to fall back on an older snapshot.
    except (gzip.BadGzipFile, EOFError, zlib.error, sqlite3.DatabaseError):
        return False
    with plain.open("rb") as file:
        os.fsync(file.fileno())
    # SQLite would replay a log that a lost database left behind.
    for suffix in ("-wal", "-shm"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    plain.replace(database)
    return True
