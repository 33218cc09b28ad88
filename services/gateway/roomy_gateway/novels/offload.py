"""Runs work on a whole book in a short-lived process.

A thread would hold the interpreter's lock against every stream, and leave its peak of memory in the gateway.
Input and output pass through nameless temporary files, so the gateway holds one chapter at a time.
"""

import gc
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO, Any, TypeAlias

from roomy_core.errors import RoomyError, TooLarge

Task: TypeAlias = Callable[[Iterator[Any]], Iterator[object]]

# Below this, starting a process costs more than the work.
LIGHT_BYTES = 128 * 1024
SECONDS = 300
_REFUSED, _CRASHED = 3, 4


class Job:
    """`put` the input, `run`, then iterate over what the task yielded. Closing it erases both files."""

    def __init__(self, task: Task) -> None:
        self.heavy = False
        self._input, self._output = TemporaryFile(), TemporaryFile()  # noqa: SIM115
        self.put(task)

    def put(self, item: object) -> None:
        pickle.dump(item, self._input)
        self.heavy |= self._input.tell() > LIGHT_BYTES

    def run(self) -> Iterator[Any]:
        """Blocks until the task has ended."""
        self._input.seek(0)
        if self.heavy:
            self._run_apart()
        else:
            _perform(self._input, self._output)
        self._output.seek(0)
        return _load(self._output)

    def close(self) -> None:
        self._input.close()
        self._output.close()

    def _run_apart(self) -> None:
        import subprocess

        command = [sys.executable, "-P", "-m", __name__]
        try:
            status = subprocess.run(command, stdin=self._input, stdout=self._output, timeout=SECONDS).returncode
        except subprocess.TimeoutExpired:
            status = -1
        if status < 0:
            raise TooLarge("book_too_heavy", "This book needs more time or memory than the server has for it.")
        self._output.seek(0)
        if status == _REFUSED:
            kind, code, detail, extra = pickle.load(self._output)
            raise kind(code, detail, **extra)
        if status:
            raise RuntimeError(pickle.load(self._output) if status == _CRASHED else f"exit status {status}")


def _load(file: IO[bytes]) -> Iterator[Any]:
    while True:
        try:
            yield pickle.load(file)
        except EOFError:
            return


def _perform(source: IO[bytes], target: IO[bytes]) -> None:
    items = _load(source)
    for result in next(items)(items):
        pickle.dump(result, target)


def _main() -> int:
    # The process ends with its task, and collecting among millions of spans would take a third of its time.
    gc.disable()
    target, sys.stdout = sys.stdout.buffer, sys.stderr
    status: int
    failure: object
    try:
        _perform(sys.stdin.buffer, target)
    except RoomyError as error:
        status, failure = _REFUSED, (type(error), error.code, error.detail, error.extra)
    except Exception as error:
        # An exception's message may quote the book, so only its type and place are passed on.
        status, failure = _CRASHED, "".join([f"{type(error).__name__}\n", *traceback.format_tb(error.__traceback__)])
    else:
        target.flush()
        return 0
    target.seek(0)
    target.truncate()
    pickle.dump(failure, target)
    target.flush()
    return status


if __name__ == "__main__":
    os._exit(_main())
