"""Bounded load on loopback, and what it costs the processes under test."""

import asyncio
import statistics
import time
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp
import psutil

from benchmarks.provider import WORD


def session():
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout(total=180))


async def first_word(response, began, ending):
    """Reads a stream to its end, and gives the seconds from `began` to the provider's first word."""
    response.raise_for_status()
    first, tail = None, b""
    async for chunk in response.content.iter_any():
        tail = tail[-400:] + chunk
        if first is None and WORD.encode() in tail:
            first = time.perf_counter() - began
    assert first is not None, tail
    assert ending in tail, tail
    return first


def family(process):
    return [process, *process.children(recursive=True)]


def cpu_seconds(process):
    """User and system time of a process and all its descendants, living or ended."""
    total = 0
    for each in family(process):
        with suppress(psutil.NoSuchProcess):
            total += sum(each.cpu_times()[:4])
    return total


def megabytes(process):
    return sum(each.memory_info().rss for each in family(process)) / 1e6


def percentile(values, rank):
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


@dataclass
class Measured:
    firsts: list
    seconds: float
    cpu_ms: dict = field(default_factory=dict)
    """Per call, by process."""
    memory_mb: dict = field(default_factory=dict)
    """The most seen, by process."""

    def first_ms(self, rank=50):
        return percentile(self.firsts, rank) * 1000


async def at_rate(call, per_second, seconds):
    """Starts calls evenly spaced, whether or not earlier ones have ended."""
    tasks, began = [], time.perf_counter()
    for number in range(round(per_second * seconds)):
        await asyncio.sleep(began + number / per_second - time.perf_counter())
        tasks.append(asyncio.create_task(call()))
    await asyncio.wait(tasks)
    return await asyncio.gather(*tasks)


async def at_once(call, streams, rounds, call_seconds):
    """Keeps `streams` calls open, with their starts spread over one call's length."""

    async def one_after_another(number):
        await asyncio.sleep(number * call_seconds / streams)
        return [await call() for _ in range(rounds)]

    return [first for each in await asyncio.gather(*map(one_after_another, range(streams))) for first in each]


async def measure(load, processes):
    """Awaits `load`, which gives each call's delay, while watching `processes` by name."""
    before = {name: cpu_seconds(process) for name, process in processes.items()}
    began, task = time.perf_counter(), asyncio.ensure_future(load)
    memory = dict.fromkeys(processes, 0)
    while not task.done():
        await asyncio.wait([task], timeout=2)
        with suppress(psutil.NoSuchProcess):
            memory = {name: max(memory[name], megabytes(process)) for name, process in processes.items()}
    firsts = task.result()
    cpu = {name: (cpu_seconds(process) - before[name]) * 1000 / len(firsts) for name, process in processes.items()}
    return Measured(firsts, time.perf_counter() - began, cpu, memory)


def spread(values, digits=1):
    """The median, with the range when there are several values."""
    middle = f"{statistics.median(values):.{digits}f}"
    return f"{middle} ({min(values):.{digits}f} to {max(values):.{digits}f})" if len(values) > 1 else middle
