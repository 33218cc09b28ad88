"""The `roomy` command, in real processes."""

import asyncio
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PROGRAM = Path(sys.executable).with_name("roomy")


class Ended(NamedTuple):
    status: int
    out: str
    err: str


async def ended(process, given=None):
    out, err = await process.communicate(given)
    return Ended(process.returncode, out.decode(), err.decode())


class Commands:
    """Keyword arguments become ROOMY_* variables. Whatever still runs at the end is killed."""

    def __init__(self, data_dir, program=PROGRAM):
        self.data_dir, self.program = data_dir, program
        self.settings = {"data_dir": data_dir}
        self._started = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for process in self._started:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def start(self, *arguments, **settings):
        variables = {f"ROOMY_{name.upper()}": str(value) for name, value in (self.settings | settings).items()}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        process = await asyncio.create_subprocess_exec(
            self.program, *map(str, arguments), env=os.environ | variables, cwd=self.data_dir.parent, **pipes
        )
        self._started.append(process)
        return process

    async def run(self, *arguments, stdin=b"", **settings):
        return await ended(await self.start(*arguments, **settings), stdin)

    async def up(self, *arguments, **settings):
        """The process, with the sign-in link that it printed as `.link`."""
        process = await self.start("up", *(arguments or ("--port", 0)), **settings)
        async for line in process.stdout:
            if link := re.search(r"http://\S+", line.decode()):
                process.link = link[0]
                return process
        raise AssertionError(await ended(process))


def one_error(result):
    """The single line with which a command refused."""
    assert (result.status, result.out) == (1, ""), result
    (line,) = result.err.splitlines()
    return line
