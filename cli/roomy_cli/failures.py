"""An expected failure ends a command with one line, never a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from roomy_cli.terminal import one_line
from roomy_core.errors import RoomyError


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except RoomyError as error:
        sys.exit(f"roomy: {one_line(error.detail)} ({one_line(error.code)})")
    except BrokenPipeError:
        raise  # Typer ends quietly on this, as `| head` expects.
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(one_line(f"roomy: {where}{error.strerror or error}"))
