"""Times steps, and prints them worst first."""

import time
from statistics import median
from typing import NamedTuple

import sqlalchemy as sa

from benchmarks import load

READ, WRITE, JOB = 50, 100, 5000
"""Milliseconds that a kind of step should take at most. A job works through a whole book."""
TIMES = 5


class Timing(NamedTuple):
    first: float
    ms: float
    cpu: float
    statements: int
    kilobytes: float


class Clock:
    """CPU is that of this process, which holds the client and all four services, and of the database's server."""

    def __init__(self, db, server, *, verbose):
        self.size, self._server, self._verbose = "", server, verbose
        self._steps, self._statements = {}, []
        sa.event.listen(db.engine.sync_engine, "before_cursor_execute", self._sent)
        sa.event.listen(db.engine.sync_engine, "after_cursor_execute", self._answered)

    @property
    def names(self):
        return [name for name, _ in self._steps]

    def _sent(self, connection, *_):
        connection.info["sent"] = time.perf_counter()

    def _answered(self, connection, _, statement, *__):
        self._statements.append((time.perf_counter() - connection.info["sent"], statement))

    def _server_cpu(self):
        return load.cpu_seconds(self._server) if self._server else 0

    async def time(self, name, call, target=READ, times=1):
        """Gives the last call's result."""
        walls, cpus, server = [], [], self._server_cpu()
        for _ in range(times):
            self._statements.clear()
            began, cpu = time.perf_counter(), time.process_time()
            result = await call()
            walls.append(1000 * (time.perf_counter() - began))
            cpus.append(1000 * (time.process_time() - cpu))
        cpu = median(cpus) + 1000 * (self._server_cpu() - server) / times
        size = len(getattr(result, "content", b"")) / 1000
        self.note(name, target, Timing(walls[0], median(walls), cpu, len(self._statements), size))
        if self._verbose and self._statements:
            seconds, statement = max(self._statements)
            words = " ".join(statement.split())
            print(f"    slowest, {1000 * seconds:.0f} ms: {words[:40]} … {words[-260:]}", flush=True)
        return result

    def note(self, name, target, timing):
        self._steps.setdefault((name, target), {})[self.size] = timing
        if self._verbose:
            print(
                self.size, name, *(f"{key}={value:.0f}" for key, value in timing._asdict().items() if value), flush=True
            )

    def table(self, most):
        def gap(step):
            return max(timing.ms for timing in self._steps[step].values()) / step[1]

        yield "| Step | Target, ms | Small, ms | Large, ms | Large, first | CPU, ms | Statements | kB |"
        yield "|---|" + "--:|" * 7
        steps = sorted(self._steps, key=gap, reverse=True)
        for name, target in steps[:most]:
            small, large = map(self._steps[name, target].get, ("small", "large"))
            shown = large or small
            cells = (target, small and small.ms, large and large.ms, large and large.first, *shown[2:])
            yield f"| {name} | " + " | ".join("" if cell is None else f"{cell:.0f}" for cell in cells) + " |"
        yield f"\n{sum(gap(step) <= 1 for step in steps)} of {len(steps)} steps are within their target."
